"""Showing a chart on a page."""

from typing import Literal

# Plotly uses pandas if it finds it loaded, even while another visitor's thread is still loading it.
import pandas  # noqa: F401
import plotly.graph_objects as go
import streamlit as st

from fakecoin.report.charts import chart, download_buttons, download_script


def show_chart(
    figure: go.Figure,
    *,
    key: str | None = None,
    height: Literal["content", "stretch"] = "content",
    static: bool = False,
) -> None:
    """With buttons to download it. The file is named after ``key``, or else the axes."""
    name = key or f"{figure.layout.yaxis.title.text or ''} {figure.layout.xaxis.title.text or ''}"
    config = {"displayModeBar": False, "staticPlot": static}
    with st.container(height=height, gap=None, border=False):
        st.plotly_chart(figure, key=key, height=height, config=config)
        st.html(download_buttons(name) + download_script(), unsafe_allow_javascript=True)


def preload_charts() -> None:
    """Fetch Plotly while the visitor reads. Call it last.

    Not on phones, of which a hall may hold hundreds that never open a chart.
    """
    if "Mobi" not in st.context.headers.get("User-Agent", ""):
        load_plotly()


def load_plotly() -> None:
    """Draw a chart out of sight, which gives the page's scripts ``window.Plotly``."""
    with st.container(key="preloaded"):
        st.html("<style>div:has(> .st-key-preloaded) { display: none; }</style>")
        show_chart(chart([]), key="preloaded-chart")
