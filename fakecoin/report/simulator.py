"""A simulated source as figures, gauges and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from fakecoin.flips import Floats
from fakecoin.lessons.race import Power
from fakecoin.report import charts, colours
from fakecoin.report.html import noted, table, tag
from fakecoin.simulate.bounds import covariance_interval, room_for, rounded_inwards
from fakecoin.simulate.experiment import BAND, SEQUENCES, WINDOW, Simulation

_MARGINS = {"l": 62, "r": 8, "t": 60, "b": 48, "autoexpand": False}
"""Fixed, because Plotly draws a chart again each time that it widens a margin."""
_DASHES = ("solid", "dash", "dot", "dashdot")
_MAP_ROWS = 201


@dataclass(frozen=True)
class _Gauge:
    """A value against a range, on its own scale."""

    name: str
    text: str
    scale: tuple[float, float]
    value: float
    band: tuple[float, float] | None = None
    outline: tuple[float, float] | None = None
    tick: float | None = None


def moment_names(lags: int) -> list[str]:
    """Plain names for p and each covariance."""
    copies = [
        f"Copies {'the last flip' if lag == 1 else f'{lag} flips back'} ({_beta(lag)})"
        for lag in range(1, lags + 1)
    ]
    return ["Chance of heads (p)", *copies]


def power_table(lengths: Sequence[int], powers: Sequence[Power]) -> Markup:
    rows = [
        [
            noted(power.title, f"{power.sequences} so far" if power.sequences < SEQUENCES else ""),
            *(tag("div", "", f"{share:.0%}", share=share) for share in power.shares),
        ]
        for power in powers
    ]
    busy = any(power.sequences < SEQUENCES for power in powers)
    return table("Share caught", ["Caught at flip", *lengths], rows, style="race", busy=busy)


def legend(**names: str) -> Markup:
    """A key, from each mark's class in the style sheet to its meaning."""
    keys = (tag("span", "", tag("i", mark), name) for mark, name in names.items())
    return tag("p", "marks", *keys)


def paths_figure(simulation: Simulation) -> go.Figure:
    """The chance of heads and the covariances, flip by flip."""
    p, *covariances = simulation.path.T
    line = {"type": "scatter", "mode": "lines", "x0": simulation.batch.shape[1] - len(p) + 1}
    traces = [line | {"name": "p", "y": p, "line": {"color": colours.HEADS, "width": 3}}]
    palette = [colour for colour in colours.SERIES if colour != colours.HEADS]
    for index, path in enumerate(covariances):
        style = {"color": palette[index], "dash": _DASHES[index % len(_DASHES)], "width": 2.5}
        traces.append(line | {"name": _beta(index + 1), "y": path, "yaxis": "y2", "line": style})

    p_reach = max(0.15, 1.15 * abs(p - 0.5).max())
    reach = max(0.4, 1.15 * abs(simulation.path[:, 1:]).max())
    return charts.chart(traces, x="Flip", y="Heads", height=350).update_layout(
        margin=_MARGINS,
        hovermode="x unified",
        xaxis={"anchor": "y2"},
        yaxis={"domain": [0.68, 1], "range": [0.5 - p_reach, 0.5 + p_reach], "tickformat": ".0%"},
        yaxis2={
            "domain": [0, 0.6],
            "range": [-reach, reach],
            "title": {"text": "avoids ↔ copies"},
            "hoverformat": ".2f",
            "fixedrange": True,
        },
    )


def about_paths(simulation: Simulation) -> str:
    if not simulation.is_set:
        return f"A person has no set p or β, so these are measured over the last {WINDOW} flips."
    if simulation.rejected_share is None:
        return "This source's habits never change. A drifting faker's do."
    return (
        f"{simulation.rejected_share:.1%} of drift steps led to an impossible setting and were not "
        "taken: the faker kept its habits, weakened if they no longer fitted."
    )


def moment_gauges(simulation: Simulation) -> Markup:
    """Each moment as it was wanted, against what was measured."""
    wanted = "wanted" if simulation.is_set else "average"
    names = moment_names(len(simulation.wanted) - 1)
    gauges = [
        _Gauge(
            name,
            f"{wanted} {target:z.2f}, measured {value:z.2f}",
            scale=(-1, 1) if lag else (0, 1),
            value=value,
            band=(simulation.band[0, lag], simulation.band[1, lag]),
            tick=target,
        )
        for lag, (name, target, value) in enumerate(
            zip(names, simulation.wanted, simulation.measured, strict=True)
        )
    ]
    return _gauges(gauges, tick=wanted, value="measured above", band=f"{BAND:.0%} of sequences")


def about_band(simulation: Simulation) -> str:
    if not simulation.is_set:
        return f"The average and the band are those of {SEQUENCES} simulated people."
    drifts = "" if simulation.rejected_share is None else " Wanted is the average along the path."
    return f"The band comes from {SEQUENCES} simulated sequences; more flips narrow it.{drifts}"


def map_figure(moments: Sequence[float], up: int, nearest: Sequence[float] | None) -> go.Figure:
    """The possible settings. ``moments`` are p and the covariances: β₁ runs across, ``up`` up."""
    heights = np.linspace(-1 if up else 0, 1, _MAP_ROWS)
    rows = np.repeat(np.array(moments)[:, None], _MAP_ROWS, axis=1)
    rows[up] = heights
    outer = np.array([covariance_interval(p) for p in rows[0]]).T
    if up:
        outer[:, (heights < outer[0]) | (heights > outer[1])] = np.nan

    traces = [
        _region("Any two flips", heights, *outer)
        | {"line": {"color": colours.NEUTRAL, "dash": "dot"}},
        _region("Works", heights, *room_for(1, rows[0], rows[1:]))
        | {
            "fill": "toself",
            "fillcolor": colours.faded(colours.REAL, 0.3),
            "line": {"color": colours.REAL},
        },
        _point("Your setting", moments[1], moments[up], "x" if nearest else "circle"),
    ]
    if nearest:
        traces.append(_point("Nearest possible", nearest[1], nearest[up], "diamond"))
    names = moment_names(len(moments) - 1)
    return charts.chart(traces, x=names[1], y=names[up], height=360).update_layout(
        margin=_MARGINS, xaxis_range=[-1.05, 1.05], yaxis_range=[heights[0] - 0.05, 1.05]
    )


def room_gauges(p: float, covariances: Sequence[float]) -> Markup:
    """Each covariance's room, with the others as they are."""
    gauges = []
    for lag, name in enumerate(moment_names(len(covariances))[1:], start=1):
        band = room_on_slider(lag, p, covariances)
        text = f"{band[0]:.2f} to {band[1]:.2f}" if band else "no value fits the others"
        outline = covariance_interval(p)
        gauges.append(_Gauge(name, text, (-1, 1), covariances[lag - 1], band, outline))
    return _gauges(gauges, value="your setting", band="works", outline="any two flips")


def room_on_slider(lag: int, p: float, covariances: Sequence[float]) -> tuple[float, float] | None:
    """The lowest and highest hundredths that work for one covariance, if any does."""
    low, high = map(float, room_for(lag, p, covariances))
    if np.isnan(low):
        return None
    low, high = rounded_inwards(low, high, 2)
    return (low, high) if low <= high else None


def about_room(p: float) -> str:
    low, high = covariance_interval(p)
    return (
        f"With p = {p:g}, no two flips can have a covariance outside {low:g} to {high:g} (the "
        "paper's Proposition 3.2). Its method (Proposition 3.1) also needs the covariances to fit "
        "together, so each has less room when the others are large."
    )


def _beta(lag: int) -> str:
    return f"β{'₁₂₃₄₅₆₇₈'[lag - 1]}"


def _gauges(gauges: Iterable[_Gauge], **names: str) -> Markup:
    return tag("div", "gauges", legend(**names), *map(_gauge, gauges))


def _gauge(gauge: _Gauge) -> Markup:
    low, high = gauge.scale

    def mark(name: str, *ends: float) -> Markup:
        left, right = (min(max((end - low) / (high - low), 0), 1) for end in (ends[0], ends[-1]))
        size = f"; width: {right - left:.1%}" if len(ends) > 1 else ""
        return Markup('<i class="{}" style="left: {:.1%}{}"></i>').format(name, left, size)

    marks = [
        mark("outline", *gauge.outline) if gauge.outline else "",
        mark("band", *gauge.band) if gauge.band else "",
        mark("tick", gauge.tick) if gauge.tick is not None else "",
        mark("value", gauge.value),
    ]
    return Markup(
        '<div class="gauge"><b>{}</b><span>{}</span>'
        '<div class="track" aria-hidden="true">{}</div></div>'
    ).format(gauge.name, gauge.text, Markup().join(marks))


def _region(name: str, heights: Floats, lows: Floats, highs: Floats) -> dict[str, object]:
    """One closed outline for each stretch of heights that has room."""
    rows = np.flatnonzero(~np.isnan(lows))
    x: list[float | None] = []
    y: list[float | None] = []
    for part in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
        x += [*lows[part], *highs[part[::-1]], *lows[part[:1]], None]
        y += [*heights[part], *heights[part[::-1]], *heights[part[:1]], None]
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "hoverinfo": "skip"}


def _point(name: str, x: float, y: float, symbol: str) -> dict[str, object]:
    colour = colours.FAKE if symbol == "x" else colours.ACCENT
    marker = {"symbol": symbol, "size": 15, "color": colour}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [x],
        "y": [y],
        "marker": marker,
    }
