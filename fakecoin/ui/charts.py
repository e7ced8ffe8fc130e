"""Showing a chart on a page."""

from typing import Literal

import plotly.graph_objects as go
import streamlit as st


def show_chart(
    figure: go.Figure,
    *,
    key: str | None = None,
    height: Literal["content", "stretch"] = "content",
    static: bool = False,
) -> None:
    config = {"displayModeBar": False, "staticPlot": static}
    st.plotly_chart(figure, key=key, height=height, config=config)
