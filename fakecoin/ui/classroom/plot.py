"""The class as dots over a cloud of real coins: switches against longest run."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from fakecoin.classroom.results import Result, switch_rate
from fakecoin.flips import Flips, longest_run
from fakecoin.report import colours
from fakecoin.report.charts import chart, chart_text
from fakecoin.ui.charts import show_chart

LARGE_CLASS = 60
TOP_RUN = 14
"""Longer runs are drawn at this height, so that one held key does not flatten the plot."""

_NUDGE = 0.3
_OUTLINE = {"color": "white", "width": 1.5}


@dataclass(frozen=True)
class Dots:
    """One entry of the legend."""

    name: str
    results: Sequence[Result]
    colour: str
    symbol: str


def show_plot(coins: Flips, groups: Sequence[Dots], *, named: bool) -> None:
    # The style sheet gives this container its height, from the projector's.
    with st.container(key="class-plot"):
        figure = _figure(coins, groups, named)
        show_chart(figure, height="stretch")


def _figure(coins: Flips, groups: Sequence[Dots], named: bool) -> go.Figure:
    lengths = [len(result.flips) for group in groups for result in group.results]
    size = 12 if len(lengths) > LARGE_CLASS else 20
    dots = [_dots(group, size, named) for group in groups if group.results]
    figure = chart(
        [_cloud(coins[:, : median_high(lengths)]), *dots],
        x="Share of switches",
        y="Longest run",
    )
    runs = list(range(2, TOP_RUN + 1, 2))
    fonts = {"title": {"font": {"size": 20}}, "tickfont": {"size": 17}}
    figure.update_layout(height=None, legend={"font": {"size": 17}, "itemsizing": "constant"})
    figure.update_xaxes(fonts, tickformat=".0%")
    figure.update_yaxes(
        fonts, range=[0.4, TOP_RUN + 0.7], tickvals=runs, ticktext=[*runs[:-1], f"{TOP_RUN}+"]
    )
    return figure


def _cloud(coins: Flips) -> dict[str, Any]:
    # Both measures come in steps; spreading each coin over its step turns the grid into a cloud.
    across, up = np.random.default_rng(0).uniform(-0.5, 0.5, (2, len(coins)))
    return {
        "x": switch_rate(coins) + across / (coins.shape[1] - 1),
        "y": np.minimum(longest_run(coins), TOP_RUN) + up,
        "name": f"{len(coins):,} simulated real coins",
        "mode": "markers",
        "marker": {"color": colours.faded(colours.NEUTRAL, 0.25), "size": 8},
        "hoverinfo": "skip",
    }


def _dots(group: Dots, size: int, named: bool) -> dict[str, Any]:
    results = group.results
    runs = np.array([longest_run(result.flips) for result in results])
    # Equal students would hide each other; each keeps the same nudge from step to step.
    nudges = np.array(
        [random.Random(result.entry.id).uniform(-_NUDGE, _NUDGE) for result in results]
    )
    return {
        "x": [float(switch_rate(result.flips)) for result in results],
        "y": np.minimum(runs, TOP_RUN) + nudges,
        "name": group.name,
        "mode": "markers",
        "marker": {"color": group.colour, "symbol": group.symbol, "size": size, "line": _OUTLINE},
        "customdata": [
            [chart_text(result.entry.nickname) if named else "Someone", int(run), len(result.flips)]
            for result, run in zip(results, runs, strict=True)
        ],
        "hovertemplate": "<b>%{customdata[0]}</b><br>%{x:.0%} switches in %{customdata[2]} flips"
        "<br>longest run %{customdata[1]}<extra></extra>",
    }
