"""Charts of sequences: one measure of many, and the evidence along one."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go

from fakecoin.detect.live import LOG_CAUGHT, faker_probability
from fakecoin.flips import Floats
from fakecoin.report import colours
from fakecoin.report.charts import chart, chart_names, chart_text
from fakecoin.report.comparison import VERDICT_WORDS
from fakecoin.report.measures import (
    CAUGHT,
    SHARES,
    TITLES,
    range_text,
    value_text,
    verdicts_in_words,
    with_range,
)

Figure: TypeAlias = go.Figure

MOST_GROUPS = 24

_MARKERS: dict[str, dict[str, object]] = {
    CAUGHT: {"color": colours.FAKE, "symbol": "diamond"},
    VERDICT_WORDS["fake"]: {"color": colours.FAKE, "symbol": "diamond"},  # A baseline's word.
    VERDICT_WORDS["real"]: {"color": colours.REAL, "symbol": "circle"},
    VERDICT_WORDS["too short"]: {"color": colours.NEUTRAL, "symbol": "circle-open"},
}
_MOST_NUMBERS_AS_GROUPS = 8
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


def measure_figure(
    ids: Sequence[str],
    measured: Mapping[str, list[Any]],
    name: str,
    by: str = "",
    groups: Sequence[Any] | None = None,
) -> go.Figure:
    """A point for each sequence, over a coin's range. ``groups`` are the column named ``by``.

    Each group has a row with its median, but a column of many numbers is an axis.
    """
    values = np.array(measured[name], dtype=float)
    lows, highs = (measured.get(end, [None] * len(ids)) for end in with_range(name)[1:])
    groups = ["All"] * len(ids) if groups is None else groups
    known = set(groups) - {None}
    if len(known) > _MOST_NUMBERS_AS_GROUPS and all(isinstance(one, int | float) for one in known):
        heights, figure = np.array(groups, dtype=float), chart([], y=chart_text(by), height=380)
    else:
        heights, figure = _rows(groups, values, by)

    verdicts = np.array(verdicts_in_words(measured))
    for verdict, marker in _MARKERS.items():
        if len(rows := np.flatnonzero((verdicts == verdict) & ~np.isnan(values))):
            hover = [
                f"{chart_text(ids[row])}: {chart_text(value_text(name, values[row]))}<br>"
                f"A coin: {range_text(name, lows[row], highs[row])}"
                for row in rows.tolist()
            ]
            figure.add_scatter(
                x=values[rows],
                y=heights[rows],
                name=verdict,
                mode="markers",
                marker=marker | {"size": 9 if len(ids) < 200 else 5, "opacity": 0.8},
                hovertext=hover,
                hoverinfo="text",
            )
    _add_coin_band(figure, measured["length"], lows, highs)
    figure.update_xaxes(title_text=TITLES[name], tickformat=".0%" if name in SHARES else None)
    return figure.update_xaxes(zeroline=False).update_layout(showlegend=True)


def evidence_figure(log_evidence: Floats) -> go.Figure:
    """The chance of a faker after each flip, and the line of 20:1."""
    path = {
        "y": faker_probability(np.append(0, log_evidence)),
        "mode": "lines",
        "hovertemplate": "%{y:.1%} after flip %{x}<extra></extra>",
    }
    figure = chart([path], x="Flip", y=TITLES["p_faker"], height=280)
    line = {"dash": "dash", "color": colours.FAKE, "width": 1}
    figure.add_hline(float(faker_probability(LOG_CAUGHT)), line=line)
    return figure.update_yaxes(tickformat=".0%", range=[0, 1.02])


def _rows(groups: Sequence[Any], values: Floats, by: str) -> tuple[Floats, go.Figure]:
    """Each sequence's height within its group's row, and a chart of the rows with their medians."""
    commonest = [group for group, _ in Counter(groups).most_common(MOST_GROUPS)]
    shown = sorted(commonest, key=lambda g: (0, g) if isinstance(g, int | float) else (1, str(g)))
    places = {group: place for place, group in enumerate(shown)}
    rows = np.array([places.get(group, len(shown)) for group in groups], dtype=int)
    sizes = np.bincount(rows)
    names = ["" if group is None else str(group) for group in shown] + ["All others"]
    within = (values[(rows == row) & ~np.isnan(values)] for row in range(len(sizes)))
    medians = {
        "x": [np.median(own) if len(own) else None for own in within],
        "name": "median",
        "mode": "markers",
        "marker": {"symbol": "line-ns-open", "size": 30, "color": colours.ACCENT, "line_width": 3},
        "hoverinfo": "x+name",
        "zorder": 1,
        "legendrank": 1001,
    }
    figure = chart([medians], y=chart_text(by), height=max(300, 190 + 46 * len(sizes)))
    figure.update_yaxes(
        tickvals=list(range(len(sizes))),
        ticktext=[f"{tick} ({n:,})" for tick, n in zip(chart_names(names), sizes, strict=False)],
        range=[len(sizes) - 0.5, -0.5],
        showgrid=False,
        zeroline=False,
    )
    # Spread evenly, and the same way on every run.
    return rows + 0.6 * ((np.arange(len(rows)) * _GOLDEN_RATIO + 0.5) % 1 - 0.5), figure


def _add_coin_band(
    figure: go.Figure, lengths: Sequence[int], lows: Sequence[Any], highs: Sequence[Any]
) -> None:
    """For the median length. Pointing at a sequence gives the range for its own."""
    ranges = sorted(one for one in zip(lengths, lows, highs, strict=True) if one[1] is not None)
    if ranges:
        length, low, high = ranges[len(ranges) // 2]
        figure.add_shape(
            {"type": "rect", "x0": low, "x1": high, "y0": 0, "y1": 1, "yref": "paper"},
            fillcolor=colours.faded(colours.NEUTRAL),
            line_width=0,
            layer="below",
            name=f"a coin, in {length:,} flips",
            showlegend=True,
        )
