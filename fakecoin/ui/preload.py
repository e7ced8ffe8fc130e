"""Fetching Plotly while the visitor reads a page, so that its first chart is not kept waiting."""

import streamlit as st

from fakecoin.ui import charts


def preload_charts() -> None:
    """Draw an empty chart out of sight. Call it last on the page."""
    with st.container(key="preloaded"):
        st.html("<style>div:has(> .st-key-preloaded) { display: none; }</style>")
        charts.show(charts.chart([]), key="preloaded-chart")
