"""What every Plotly chart shares: its look, its names and its downloads."""

import html
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup
from rapidfuzz.distance import Prefix

from fakecoin.report import colours
from fakecoin.wording import shown_name

MOST_NAMED = 60
"""Past this many rows a chart names them only on hover."""
_ROW_HEIGHT = 24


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


def intervals(
    estimates: Sequence[tuple[float, float, float]], axis: str, colour: str, *, thin: bool = False
) -> dict[str, Any]:
    """A trace of points with bars, from each value with its low and high end."""
    value, low, high = np.transpose(estimates)
    bars = {"array": (high - value).clip(0), "arrayminus": (value - low).clip(0), "width": 0}
    return {
        axis: value,
        f"error_{axis}": bars | {"color": colour, "thickness": 1 if thin else 2.5},
        "mode": "markers",
        "marker": {"color": colour, "size": 4 if thin else 8},
    }


def rows_chart(traces: Sequence[dict[str, Any]], names: Sequence[str], axis: str) -> go.Figure:
    """Rows are placed by number, from the bottom, so that a name like 2024 or 1/2 stays a name."""
    named = names if len(names) <= MOST_NAMED else []
    figure = chart(traces, x=axis, height=130 + _ROW_HEIGHT * (len(named) or MOST_NAMED // 3))
    return figure.update_yaxes(
        tickvals=list(range(len(named))),
        ticktext=chart_names(named),
        range=[-0.7, len(names) - 0.3],
        showgrid=False,
        zeroline=False,
    )


def download_buttons(name: str) -> Markup:
    """Buttons that save the nearest chart, once ``download_script`` is on the page."""
    buttons = (
        Markup('<button value="{}" aria-label="Download the chart as {}">{}</button>').format(
            kind.lower(), kind, kind
        )
        for kind in ("SVG", "PNG")
    )
    return Markup('<div class="chart-downloads" data-name="{}">{}</div>').format(
        "-".join(re.findall(r"[^\W_]+", name.lower())) or "chart", Markup().join(buttons)
    )


@cache
def download_script() -> Markup:
    return Markup(Path(__file__).with_name("downloads.html").read_text(encoding="utf-8"))


def chart_text(text: str) -> str:
    """Users' text for a tick, legend or hover label, where Plotly reads HTML tags."""
    return html.escape(text, quote=False)


def chart_names(names: Sequence[str], longest: int = 22) -> list[str]:
    """Users' names as ticks. Long ones lose words that others share, and no two come out alike.

    >>> chart_names(["University of Amsterdam group 1", "University of Amsterdam group 2", "A&B"])
    ['University … group 1', 'University … group 2', 'A&amp;B']
    """
    ticks: list[str] = []
    for name in map(shown_name, names):
        tick = _shortened(name, names, longest) if len(name) > longest else name
        ticks.append(f"{tick} ({len(ticks) + 1})" if tick in ticks else tick)
    return list(map(chart_text, ticks))


def _shortened(name: str, names: Sequence[str], longest: int) -> str:
    """The start of a name, and then the place where it parts from the name most like it."""
    parting = max((Prefix.similarity(name, other) for other in names if other != name), default=0)
    if parting < longest - 4:
        return name[: longest - 1] + "…"
    head = longest // 2
    tail = longest - head - 2
    start = min(parting - tail // 3, len(name) - tail + 1)
    return f"{name[:head]}…{name[start : start + tail]}{'…' if start + tail < len(name) else ''}"
