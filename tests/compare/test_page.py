"""The page's less travelled states, without a browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from fakecoin.flips import NamedSequence, parse_flips
from fakecoin.ui.compare import jobs
from fakecoin.ui.handoff import SentSequences

ROOT = Path(__file__).parents[2]


def open_page(state=None, **query):
    page = AppTest.from_file(ROOT / "streamlit_app.py", default_timeout=60)
    page.switch_page("pages/compare.py")
    page.query_params.update(query)
    for key, value in (state or {}).items():
        page.session_state[key] = value
    page.run()
    assert not page.exception
    return page


def sent(*texts, is_fake=True):
    sequences = [NamedSequence(str(n), parse_flips(text), is_fake) for n, text in enumerate(texts)]
    return {"sent_sequences": SentSequences("Room 7", sequences)}


def text_of(page):
    return " ".join(one.value for one in [*page.markdown, *page.caption, *page.info, *page.error])


@pytest.mark.parametrize("chart", ["By length", "ROC", "Until caught", "Calibration", "By study"])
def test_one_short_sequence_is_enough_for_every_chart(chart):
    page = open_page(sent("HHT" * 7), view="sent", chart=chart, first="199")
    assert not page.error
    assert "At 20 flips the learned filter" in text_of(page)


@pytest.mark.parametrize("sequences", [sent("HT" * 20, is_fake=False), sent("HT"), sent()])
def test_with_nothing_to_catch_it_shows_the_verdicts(sequences):
    page = open_page(sequences, view="sent")
    assert (len(page.error), len(page.dataframe)) == (0, 1)


def test_simulated_fakers_are_compared_live_and_called_simulated():
    page = open_page(view="simulated", count="10")
    assert "simulated from the paper's own model" in text_of(page)
    assert "At 100 flips the learned filter" in text_of(page)


def test_the_last_game_is_judged():
    assert "These 60 flips are called fake" in text_of(
        open_page({"last_game": "HHT" * 20}, view="game")
    )


@pytest.mark.parametrize(("view", "message"), [("sent", "are gone"), ("x", "does not exist")])
def test_a_stale_link_opens_the_recorded_benchmark(view, message):
    text = text_of(open_page(view=view))
    assert message in text
    assert "real people" in text


def test_large_jobs_go_without_the_slow_filter_and_larger_ones_are_refused(monkeypatch):
    monkeypatch.setattr(jobs, "MAX_PAPER_FLIPS", 50)
    monkeypatch.setattr(jobs, "MAX_TOTAL_FLIPS", 100)
    page = open_page(sent("HT" * 40), view="sent")
    assert (len(page.error), "filter is left out" in text_of(page)) == (0, True)
    assert "This page takes" in open_page(sent("HT" * 60), view="sent").error[0].value
