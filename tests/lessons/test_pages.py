"""Both pages without a browser: every screen and view draws, and the marked answers are right."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from fakecoin.lessons.coins import deal
from fakecoin.ui.simulator.settings import NAMED

HOME = Path(__file__).parents[2] / "streamlit_app.py"


def open_page(name, **link):
    app = AppTest.from_file(HOME, default_timeout=60).switch_page(f"pages/{name}.py")
    app.query_params.update(link)
    return sound(app)


def sound(changed):
    app = changed.run()
    assert not [*app.exception, *app.error]
    return app


def text(app):
    return " ".join(element.proto.body for element in app.get("html"))


def lit_presets(app):
    return [one.label for one in app.button if one.label in NAMED and one.proto.type == "primary"]


def click(app, label):
    return sound(next(button for button in app.button if button.label == label).click())


def test_spot_the_fake_keeps_the_score_of_the_linked_set():
    app = open_page("lessons", set="7")
    for pair in deal(7):
        assert "Simulated person" not in text(app)
        click(app, f"{'AB'[pair.fake]} is the fake")
        sound(app.button("next").click())
    assert "You: 5" in text(app)


def test_next_leads_through_every_question_to_its_answer():
    app = open_page("lessons", lesson="Long runs")
    for guess, answer in [
        ("7 in a row", "7 in a row, in 200 flips"),
        ("1 in 30", "3.5% of the time"),
        ("50%", "no memory"),
        ("About 80", "About 80 apart"),
        ("51%", "About 51%"),
        ("38,000", "show it 81%"),
        ("About 25%", "23%: of 64 caught, 15 are fakers"),
    ]:
        assert answer not in text(app)
        click(app, guess)
        assert answer in text(app)
        assert ">Right<" in text(app)
        if guess != "About 25%":
            sound(app.button("next").click())


@pytest.mark.parametrize(("flips", "likeliest"), [(1, 1), (2_000_000, 20)])
def test_the_longest_run_is_shown_at_any_length(flips, likeliest):
    app = click(open_page("lessons", lesson="Long runs"), "3 in a row")
    assert f">{likeliest} in a row, in" in text(sound(app.number_input[0].set_value(flips)))


@pytest.mark.parametrize("view", ["Habits", "Limits"])
def test_every_preset_is_drawn_and_stays_lit(view):
    app = open_page("simulator", show=view)
    for title in NAMED:
        sound(app.button(f"preset-{title}").click())
        assert lit_presets(app) == [title]


@pytest.mark.parametrize(
    "link", [{"lags": "1e9"}, {"b1": "inf"}, {"seed": "-1"}, {"source": "**x**"}]
)
def test_a_damaged_link_gets_a_message_and_the_default(link):
    app = open_page("simulator", show="Habits", **link)
    assert "This link is damaged" in app.warning[0].value
    assert lit_presets(app) == ["Switches too often"]


def test_the_corner_of_every_range_is_drawn():
    extreme = {"p": "0.99", "lags": "8", "b1": "0", "drift": "0.1", "sign_change": "0.1"}
    app = open_page("simulator", show="Habits", source="Joint sign change", length="50", **extreme)
    assert any("impossible setting" in caption.value for caption in app.caption)


def test_the_filters_experiment_is_drawn_and_stays_until_its_settings_change(monkeypatch):
    monkeypatch.setattr("fakecoin.reproduce.TRIAL_SEEDS", range(1))
    monkeypatch.setattr("fakecoin.reproduce.TRIAL_FAKERS", 5)
    app = click(open_page("filter"), "Run the experiment")
    for change, seeds_shown in (("prior", 1), ("epsilon", 0)):
        sound(app.slider(change).set_value(0.05))
        assert sum("seeds done" in caption.value for caption in app.caption) == seeds_shown
