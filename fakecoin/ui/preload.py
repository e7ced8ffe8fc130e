"""Fetching Plotly while the visitor reads a page, so that its first chart is not kept waiting."""

import streamlit as st

from fakecoin.report import charts
from fakecoin.ui.charts import show_chart


def preload_charts() -> None:
    """Draw an empty chart out of sight. Call it last on the page."""
    with st.container(key="preloaded"):
        st.html("<style>div:has(> .st-key-preloaded) { display: none; }</style>")
        show_chart(charts.chart([]), key="preloaded-chart")
