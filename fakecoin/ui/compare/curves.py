"""The charts of a comparison."""

from collections.abc import Callable, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from fakecoin.detect.calibration import LEVELS, MAIN_LEVEL
from fakecoin.detect.evaluation.results import Comparison, MethodResult
from fakecoin.report import charts, colours
from fakecoin.report import comparison as wording
from fakecoin.ui.charts import show_chart
from fakecoin.ui.compare.standings import featured
from fakecoin.ui.compare.table import show_table

_Points = tuple[Sequence[float], Sequence[float]]
_Trace = dict[str, Any]

_HEIGHT = 430
_DASHES = {"paper": "dash", "mom": "dot"}
_SHARES = {"tickformat": ".0%", "range": [0, 1.02]}
_RARE_BIN = 0.005
"""A posterior that fewer of the sequences get is too noisy to plot."""


def show_by_length(comparison: Comparison, length: str) -> None:
    lengths = [int(flips) for flips in comparison["people"]]
    lines = _lines(
        comparison,
        length,
        lambda result: (lengths, [at["caught"]["value"] for at in result["at"].values()]),
        hover="%{y:.0%} in %{x} flips",
    )
    caught = [at["caught"] for at in comparison["methods"]["learned"]["at"].values()]
    band = {
        "x": lengths + lengths[::-1],
        "y": [share["low"] for share in caught] + [share["high"] for share in caught[::-1]],
        "fill": "toself",
        "fillcolor": colours.faded(colours.ACCENT),
        "mode": "none",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    figure = _chart([band, *lines], x="Flips", y="Caught")
    show_chart(
        figure.update_yaxes(_SHARES).update_xaxes(tickvals=lengths, range=[15, lengths[-1] + 5])
    )
    counts = list(comparison["people"].values())
    st.caption(
        "The band is the learned filter's 95% interval. Each point counts those who made that "
        f"many flips: {counts[0]:,} at {lengths[0]}, {counts[-1]:,} at {lengths[-1]}."
    )


def show_roc(comparison: Comparison, length: str) -> None:
    lines = _lines(
        comparison,
        length,
        lambda result: ([*LEVELS, 1], [*result["at"][length]["roc"], 1]),
        hover="%{y:.0%} caught, %{x:.1%} of coins accused",
    )
    level = LEVELS[MAIN_LEVEL]
    guide = _guide([level, level], [0, 1])
    figure = _chart([guide, *lines], x="Fair coins accused", y=f"Caught in {length} flips")
    ticks = [0.001, 0.01, 0.05, 0.2, 1]
    figure.update_xaxes(
        type="log", range=[-3, 0.03], tickvals=ticks, tickformat=".1~%"
    ).update_yaxes(_SHARES)
    show_chart(figure)
    st.caption(
        "The ROC curve: any method catches more if it may accuse more fair coins. Higher is "
        "better. The table is this chart at the dotted line."
    )


def show_time_to_catch(comparison: Comparison, length: str) -> None:
    def points(result: MethodResult) -> _Points | None:
        shares = result.get("people_caught_by")
        return (list(range(1, len(shares) + 1)), shares) if shares else None

    lines = _lines(comparison, length, points, hover="%{y:.0%} by flip %{x}", name_all=True)
    figure = _chart(lines, x="Flips", y="Caught so far, at 20:1", height=_HEIGHT - 80)
    show_chart(figure.update_yaxes(_SHARES))
    show_table(
        "Flips until caught",
        ["Method", "Half are caught by", "Fair coins caught by flip 200"],
        (
            [
                wording.marked_title(comparison, name),
                _half_caught(result["people_caught_by"]),
                f"{result['coins_caught_by'][-1]:.1%}",
            ]
            for name, result in comparison["methods"].items()
            if "people_caught_by" in result
        ),
    )
    st.caption(
        "Watching every flip, as the game does, and stopping at odds of 20:1. Only methods that "
        "give odds can be watched like this and still accuse at most 5% of fair coins."
    )


def show_calibration(comparison: Comparison, length: str) -> None:
    def points(result: MethodResult) -> _Points | None:
        bins = [
            one for one in result["at"][length].get("calibration", []) if one["share"] >= _RARE_BIN
        ]
        return ([one["stated"] for one in bins], [one["fakers"] for one in bins]) if bins else None

    lines = _lines(
        comparison, length, points, hover="says %{x:.0%}; %{y:.0%} are fakers", name_all=True
    )
    figure = _chart(
        [_guide([0, 1], [0, 1]), *({**line, "mode": "lines+markers"} for line in lines)],
        x=f"Chance of a faker stated after {length} flips",
        y="Really fakers",
    )
    show_chart(figure.update_xaxes(_SHARES).update_yaxes(_SHARES))
    st.caption(
        "When a method says 70%, are 70% of those sequences made up? If so, it lies on the dotted "
        "line; above it, the method is too cautious. Half the sequences here are fair coins."
    )


def show_speed(comparison: Comparison, length: str) -> None:
    colour, methods = featured(comparison, length), comparison["methods"]
    times = {name: result["microseconds_per_flip"] for name, result in methods.items()}
    names = sorted(times, key=times.__getitem__, reverse=True)
    dots = {
        "x": [times[name] for name in names],
        "y": [methods[name]["title"] for name in names],
        "mode": "markers+text",
        "text": [f"{times[name]:.2g}" for name in names],
        "textposition": "middle right",
        "marker": {"size": 11, "color": [colour.get(name, colours.NEUTRAL) for name in names]},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    figure = _chart([dots], x="Microseconds a flip", y="")
    show_chart(figure.update_xaxes(type="log", dtick=1, showgrid=True).update_yaxes(showgrid=False))
    st.caption(
        "Recorded processor time for scoring 256 sequences of 200 flips at once. The counting "
        "methods win here by far: they give one answer at the end, not odds after every flip."
    )


def _lines(
    comparison: Comparison,
    length: str,
    points_of: Callable[[MethodResult], _Points | None],
    *,
    hover: str,
    name_all: bool = False,
) -> list[_Trace]:
    """A line for each method that has points. The featured ones are coloured, named and on top."""
    colour = featured(comparison, length)
    lines = []
    for rank, (name, result) in reversed(list(enumerate(comparison["methods"].items()))):
        if points := points_of(result):
            line = {
                "color": colours.faded(colours.NEUTRAL, 0.9 if name_all else 0.45),
                "width": 1.3,
            }
            if name in colour:
                line = {"color": colour[name], "width": 3, "dash": _DASHES.get(name, "solid")}
            lines.append(
                {
                    "x": points[0],
                    "y": points[1],
                    "name": wording.marked_title(comparison, name),
                    "mode": "lines" if len(points[0]) > 1 else "markers",
                    "line": line,
                    "showlegend": name_all or name in colour,
                    "legendrank": rank,
                    "zorder": int(name in colour),
                    "hovertemplate": f"%{{fullData.name}}: {hover}<extra></extra>",
                }
            )
    return lines


def _guide(x: Sequence[float], y: Sequence[float]) -> _Trace:
    line = {"color": colours.NEUTRAL, "width": 1, "dash": "dot"}
    return {"x": x, "y": y, "mode": "lines", "line": line, "showlegend": False, "hoverinfo": "skip"}


def _chart(traces: Sequence[_Trace], *, x: str, y: str, height: int = _HEIGHT) -> go.Figure:
    return charts.chart(traces, x=x, y=y, height=height).update_layout(legend_traceorder="normal")


def _half_caught(shares: Sequence[float]) -> str:
    flip = next((flip for flip, share in enumerate(shares, 1) if share >= 0.5), None)
    return f"flip {flip}" if flip else f"after flip {len(shares)}"
