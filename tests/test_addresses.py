"""No value in a page's address breaks the page."""

import gc
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from fakecoin.ui.linked import Choice, Number

APP = str(Path(__file__).parent.parent / "streamlit_app.py")
ABSURD = ["9" * 5_000, "-1e999", "nan", "", "\0<b>*", "1e308"]
# The pages, and the views of them that have controls of their own.
VIEWS = [
    ("streamlit_app.py", {}),
    ("pages/simulator.py", {"length": "50"}),
    ("pages/compare.py", {}),
    ("pages/compare.py", {"view": "simulated", "count": "10"}),
    ("pages/filter.py", {"flips": "Your own faker"}),
    ("pages/lessons.py", {}),
    ("pages/classroom.py", {}),
    ("pages/collect.py", {}),
    ("pages/study.py", {}),
    ("pages/audit.py", {"view": "Re-coding"}),
]
UNBOUND_KEYS = {"view", "data", "room", "teach", "game", "without", "all"}


def opened(page, query):
    app = AppTest.from_file(APP, default_timeout=120).switch_page(page)
    app.query_params.update(query)
    return app.run()


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_absurd_values_in_every_parameter(page, view, monkeypatch):
    monkeypatch.setenv("FAKECOIN_DATABASE_URL", "sqlite://")
    usual = opened(page, view)
    assert not [*usual.exception, *usual.warning]
    keys = {one.key for one in gc.get_objects() if type(one) in (Number, Choice)}
    keys |= {widget.key for widget in (*usual.number_input, *usual.multiselect) if widget.key}
    for value in ABSURD:
        assert not opened(page, dict.fromkeys(keys | UNBOUND_KEYS, value) | view).exception


def test_a_seed_of_5000_digits_is_named_and_left_out():
    page = opened("pages/simulator.py", {"seed": "9" * 5_000, "p": "0.6", "show": "Habits"})
    assert ["should be a whole number" in warning.value for warning in page.warning] == [True]
    assert (page.number_input("seed").value, page.slider("p").value) == (1, 0.6)
    assert not page.run().warning
