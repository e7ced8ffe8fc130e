"""The class as dots over a cloud of real coins: switches against longest run."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from fakecoin.classroom.results import Result, switch_rate
from fakecoin.flips import Flips, longest_run
from fakecoin.ui import colours
from fakecoin.ui.charts import chart, chart_text

TOP_RUN = 14
"""Longer runs are drawn at this height, so that one held key does not flatten the plot."""

_NUDGE = 0.3


def class_plot(
    coins: Flips, groups: Mapping[str, tuple[Sequence[Result], str, str]], *, named: bool
) -> go.Figure:
    """``groups`` gives each legend entry its students, colour and symbol."""
    students = sum(len(results) for results, _, _ in groups.values())
    size = 20 if students <= 60 else 12
    dots = [
        _dots(results, named) | {"name": name, "marker": _marker(colour, symbol, size)}
        for name, (results, colour, symbol) in groups.items()
        if results
    ]
    figure = chart(
        [_cloud(coins), *dots], x="Switches: how often the side changed", y="Longest run"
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


def _dots(results: Sequence[Result], named: bool) -> dict[str, Any]:
    runs = np.array([longest_run(result.flips) for result in results])
    # Equal students would hide each other; each keeps the same nudge from step to step.
    nudges = np.array([_NUDGE * (result.entry.id * 4 % 9 / 4 - 1) for result in results])
    return {
        "x": [float(switch_rate(result.flips)) for result in results],
        "y": np.minimum(runs, TOP_RUN) + nudges,
        "mode": "markers",
        "customdata": [
            [chart_text(result.entry.nickname) if named else "Someone", int(run), len(result.flips)]
            for result, run in zip(results, runs, strict=True)
        ],
        "hovertemplate": "<b>%{customdata[0]}</b><br>%{x:.0%} switches in %{customdata[2]} flips"
        "<br>longest run %{customdata[1]}<extra></extra>",
    }


def _marker(colour: str, symbol: str, size: int) -> dict[str, Any]:
    return {
        "color": colour,
        "symbol": symbol,
        "size": size,
        "line": {"color": "white", "width": 1.5},
    }
