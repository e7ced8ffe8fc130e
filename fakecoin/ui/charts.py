"""The look that every Plotly chart shares."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from fakecoin.ui import colours


def chart(
    traces: Sequence[Mapping[str, Any]], *, x: str = "", y: str = "", height: int = 340
) -> go.Figure:
    """A figure with the product's layout. ``x`` and ``y`` are the axis titles."""
    return go.Figure(
        data=list(traces),
        layout={
            "template": {},
            "height": height,
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "colorway": colours.SERIES,
            "font": {"size": 14},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            # Fixed ranges let a finger on a chart scroll the page.
            "xaxis": {"title": {"text": x}, "fixedrange": True, "automargin": True},
            "yaxis": {"title": {"text": y}, "fixedrange": True, "automargin": True},
        },
    )


def show(figure: go.Figure, *, key: str | None = None) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def chart_text(text: str) -> str:
    """Users' text for a tick, legend or hover label, where Plotly reads HTML tags."""
    return html.escape(text, quote=False)
