"""The page's less travelled states, without a browser."""

import json
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from fakecoin.detect import get_detector
from fakecoin.flips import NamedSequence, parse_flips, to_text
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
def test_with_nothing_to_catch_it_shows_who_is_caught(send, texts, is_fake):
    page = send(*texts, is_fake=is_fake)
    assert (len(page.error), len(page.dataframe)) == (0, 1)


def test_sequences_open_on_who_is_caught_by_name_beside_their_own_columns(monkeypatch):
    texts = {"*B*": "HT" * 20, "A": "HHHTHTTTTHHTHHHHHTTH", "C": "HT", "D": "H" * 30}
    named = [
        NamedSequence(name, parse_flips(text), columns={"Verdict": "xy"[place % 2]})
        for place, (name, text) in enumerate(texts.items())
    ]
    monkeypatch.setattr(handoff, "sent_sequences", lambda: handoff.SentSequences("7", named))
    page = open_page(view="sent")
    assert r"2 of 4 sequences caught. Too short to tell: 1.** Caught\: \*B\*\, D" in text_of(page)
    assert page.selectbox(key="by").value == "Verdict"
    table = page.dataframe[0].value.set_index("id")
    assert table.loc["A", ["Verdict", "Longest run"]].tolist() == ["y", 5]
    assert set(table.index[:2]) == {"*B*", "D"}


@pytest.mark.parametrize("name", ["tab", "measure", "by", "all"])
def test_a_damaged_link_still_shows_who_is_caught(send, name):
    assert "1 of 1 sequence caught" in text_of(send("HT" * 20, is_fake=None, **{name: "\0[1"}))


@pytest.mark.parametrize("view", ["people", "game"])
def test_tables_open_on_four_methods(view):
    for query, methods in ({}, 4), ({"all": "true"}, 13):
        html = [one.proto.body for one in open_page(view=view, **query).get("html")]
        table = next(one for one in html if '<table class="compared"' in one)
        assert table.count('scope="row"') == methods


def test_simulated_fakers_are_compared_live_and_called_simulated():
    page = open_page(view="simulated", count="10")
    assert "simulated from the paper's own model" in text_of(page)
    assert "At 100 flips the learned filter" in text_of(page)


def test_a_round_caught_below_20_to_1_is_caught_here_too():
    flips = to_text(((np.random.default_rng(3).random(100) < 0.66).cumsum() % 2).astype(np.int8))
    assert get_detector().judge(flips).caught_at is None
    page = open_page({"game": json.dumps({"game": {"flips": flips}})}, view="game")
    assert any("touched the line at flip 99" in one.proto.body for one in page.get("html"))


def test_the_last_game_is_judged():
    assert "These 60 flips are called fake" in text_of(
        open_page({"game": json.dumps({"game": {"flips": "HHT" * 20}})}, view="game")
    )


def test_a_link_to_no_view_opens_the_recorded_benchmark():
    page = open_page(view="x")
    assert "This link is damaged" in page.warning[0].value
    assert "real people" in text_of(page)


def test_a_link_to_sequences_in_another_browser_says_so():
    assert "not in this browser" in text_of(open_page(view="sent", sent="0" * 32))


def test_a_long_sequence_goes_without_the_slow_filter_and_larger_jobs_are_refused(
    send, monkeypatch
):
    monkeypatch.setattr(jobs, "MAX_PAPER_LENGTH", 50)
    monkeypatch.setattr(jobs, "MAX_TOTAL_FLIPS", 100)
    page = send("HT" * 40, tab="All verdicts")
    assert (len(page.error), "filter is left out" in text_of(page)) == (0, True)
    assert "This page takes" in send("HT" * 60).error[0].value
