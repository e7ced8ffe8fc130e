"""The page's less travelled states, without a browser."""

import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from fakecoin.flips import NamedSequence, parse_flips
from fakecoin.ui import handoff
from fakecoin.ui.compare import jobs
from tests.store import run_with_store

ROOT = Path(__file__).parents[2]


def open_page(texts=(), **query):
    page = AppTest.from_file(ROOT / "streamlit_app.py", default_timeout=60)
    page.switch_page("pages/compare.py")
    page.query_params.update(query)
    run_with_store(page, texts)
    assert not page.exception
    return page


@pytest.fixture
def send(monkeypatch):
    """`send("HTTH", chart="ROC")` opens the page on these sequences."""

    def open_on(*texts, is_fake=True, **query):
        named = [NamedSequence(str(n), parse_flips(text), is_fake) for n, text in enumerate(texts)]
        monkeypatch.setattr(handoff, "sent_sequences", lambda: handoff.SentSequences("7", named))
        return open_page(view="sent", **query)

    return open_on


def text_of(page):
    return " ".join(one.value for one in [*page.markdown, *page.caption, *page.info, *page.error])


@pytest.mark.parametrize("chart", ["By length", "ROC", "Until caught", "Calibration", "By study"])
def test_one_short_sequence_is_enough_for_every_chart(send, chart):
    page = send("HHT" * 7, chart=chart, first="199")
    assert not page.error
    assert "At 20 flips the learned filter" in text_of(page)


@pytest.mark.parametrize(("texts", "is_fake"), [(["HT" * 20], False), (["HT"], True), ([], True)])
def test_with_nothing_to_catch_it_shows_the_verdicts(send, texts, is_fake):
    page = send(*texts, is_fake=is_fake)
    assert (len(page.error), len(page.dataframe)) == (0, 1)


def test_simulated_fakers_are_compared_live_and_called_simulated():
    page = open_page(view="simulated", count="10")
    assert "simulated from the paper's own model" in text_of(page)
    assert "At 100 flips the learned filter" in text_of(page)


def test_the_last_game_is_judged():
    assert "These 60 flips are called fake" in text_of(
        open_page({"game": json.dumps({"game": {"flips": "HHT" * 20}})}, view="game")
    )


def test_a_link_to_no_view_opens_the_recorded_benchmark():
    text = text_of(open_page(view="x"))
    assert "does not exist" in text
    assert "real people" in text


def test_a_link_to_sequences_in_another_browser_says_so():
    assert "not in this browser" in text_of(open_page(view="sent", sent="0" * 32))


def test_large_jobs_go_without_the_slow_filter_and_larger_ones_are_refused(send, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_PAPER_FLIPS", 50)
    monkeypatch.setattr(jobs, "MAX_TOTAL_FLIPS", 100)
    page = send("HT" * 40)
    assert (len(page.error), "filter is left out" in text_of(page)) == (0, True)
    assert "This page takes" in send("HT" * 60).error[0].value
