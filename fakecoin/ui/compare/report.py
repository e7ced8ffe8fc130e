"""One comparison on the page: the standings beside a chart, and the figures to take away."""

import json
from collections.abc import Collection

import streamlit as st

from fakecoin.detect.calibration import LENGTHS
from fakecoin.detect.evaluation.results import MAIN_LENGTH, Comparison, main_length
from fakecoin.report import comparison as wording
from fakecoin.report import comparison_panels as panels
from fakecoin.ui.linked import Choice
from fakecoin.ui.panels import offer, offer_table, show_panel

_PANELS = {**panels.CHARTS, "Guesses": panels.guesses, "By study": panels.by_study}

LENGTH = Choice("first", MAIN_LENGTH, LENGTHS)
CHART = Choice("chart", "By length", list(_PANELS))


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
        table = st.container()
        shown = choose_methods(comparison["methods"], panels.featured(comparison, length))
        with table:
            show_panel(panels.standings(comparison, length, shown))
    if sentences := wording.findings(comparison, length):
        headline.markdown(f"**{sentences[0]}** {' '.join(sentences[1:])}")
    with right:
        offered = [name for name in _PANELS if name != "By study" or comparison["sources_left_out"]]
        chart = Choice(CHART.key, CHART.default, offered)
        labels = dict(zip(offered, offered, strict=True))
        chosen = chart.labelled(st.pills, "Chart", labels, label_visibility="collapsed")
        show_panel(_PANELS[chosen](comparison, length, shown))
    with st.container(horizontal=True):
        offer_table("Table (CSV)", lambda: wording.caught_columns(comparison), "comparison.csv")
        offer("Every figure (JSON)", lambda: json.dumps(comparison).encode(), "comparison.json")


def choose_methods(methods: Collection[str], first: Collection[str]) -> list[str]:
    """A table opens on a few methods, and this switch adds the rest."""
    wants_all = st.toggle(f"Show all {len(methods)} methods", key="all", bind="query-params")
    return [method for method in methods if wants_all or method in first]
