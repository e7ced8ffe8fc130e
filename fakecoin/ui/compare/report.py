"""One comparison on the page: the standings beside a chart, and the figures to take away."""

import json
from collections.abc import Callable

import streamlit as st

from fakecoin.detect.calibration import LENGTHS
from fakecoin.detect.evaluation.results import MAIN_LENGTH, Comparison, main_length
from fakecoin.report import comparison as wording
from fakecoin.ui.compare import curves, standings
from fakecoin.ui.linked import Choice

_CHARTS = {
    "By length": curves.show_by_length,
    "ROC": curves.show_roc,
    "Until caught": curves.show_time_to_catch,
    "Calibration": curves.show_calibration,
    "Guesses": standings.show_guesses,
    "Speed": curves.show_speed,
}
_BY_STUDY = {"By study": standings.show_sources}

LENGTH = Choice("first", MAIN_LENGTH, LENGTHS)
CHART = Choice("chart", "By length", [*_CHARTS, *_BY_STUDY])


def show_report(comparison: Comparison) -> None:
    if caveat := wording.caveat(comparison):
        st.warning(caveat, icon=":material/warning:")
    headline = st.container()
    left, right = st.columns(2, gap="large")
    with left:
        lengths = [int(length) for length in comparison["people"]]
        choice = Choice(LENGTH.key, int(main_length(comparison)), lengths)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("Flips", width="content")
            length = str(choice.segments("Flips", label_visibility="collapsed"))
        standings.show_caught(comparison, length)
    with right:
        offered = {**_CHARTS, **(_BY_STUDY if comparison["sources_left_out"] else {})}
        chart = Choice(CHART.key, CHART.default, list(offered))
        offered[chart.segments("Chart", label_visibility="collapsed", wrap=True)](
            comparison, length
        )
    if sentences := wording.findings(comparison, length):
        headline.markdown(f"**{sentences[0]}** {' '.join(sentences[1:])}")
    with st.container(horizontal=True):
        offer("Table (CSV)", lambda: _table(comparison), "comparison.csv")
        offer("Every figure (JSON)", lambda: json.dumps(comparison).encode(), "comparison.json")


def offer(label: str, content: Callable[[], bytes], file_name: str) -> None:
    """A download that is made only when it is asked for."""
    st.download_button(label, content, file_name, on_click="ignore", icon=":material/download:")


def _table(comparison: Comparison) -> bytes:
    from fakecoin.files.export import rows_to_csv

    headings = ["method", "held_out", "length", "people", "caught", "low", "high"]
    rows = (
        [
            name,
            result["held_out"],
            int(length),
            comparison["people"][length],
            *at["caught"].values(),
            *(at["behind"].values() if at["behind"] else [None] * 3),
        ]
        for name, result in comparison["methods"].items()
        for length, at in result["at"].items()
    )
    return rows_to_csv([*headings, "learned_lead", "lead_low", "lead_high"], rows)
