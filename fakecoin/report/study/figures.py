"""The study's charts. They draw what they are given, for the page and the report alike."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from fakecoin.report import colours
from fakecoin.report.charts import MOST_NAMED, chart, chart_text, intervals, rows_chart
from fakecoin.study.analysis import GroupRate
from fakecoin.study.estimates import Shrunken
from fakecoin.study.evidence import STRONG
from fakecoin.study.planning import Plan
from fakecoin.study.priors import RatePrior
from fakecoin.study.sensitivity import SameSideEvidence
from fakecoin.study.trends import PracticeStage
from fakecoin.wording import counted, odds, power_of_ten, shown_name

_LONGEST_ON_HOVER = 200
_FAIR_LINE = {"color": colours.NEUTRAL, "width": 1, "dash": "dash"}
_GREY = colours.faded(colours.NEUTRAL, 0.7)
_TEXT_ON_HOVER = {"hoverinfo": "text"}


def forest(rates: Sequence[GroupRate], axis: str) -> go.Figure:
    """Each group's observed and shrunken rate, the highest on top."""
    rates = sorted(rates, key=lambda rate: rate.shrunken.value)
    rows = np.arange(len(rates))
    texts = [
        f"{_label(rate.name)}<br>{rate.hits:,} of {rate.tosses:,}: {rate.observed}"
        f"<br>Estimate: {rate.shrunken}"
        for rate in rates
    ]
    is_crowded = len(rates) > MOST_NAMED
    shared = {"hovertext": texts, **_TEXT_ON_HOVER}
    traces = [
        intervals([rate.observed for rate in rates], "x", _GREY, thin=True)
        | {"name": "Observed", "y": rows + 0.18, **shared},
        intervals([rate.shrunken for rate in rates], "x", colours.ACCENT, thin=is_crowded)
        | {"name": "Estimate", "y": rows - 0.12, **shared},
    ]
    figure = rows_chart(traces, [rate.name for rate in rates], axis)
    return _as_rate_axis(figure, "x")


def prior_and_posterior(prior: RatePrior, shrunken: Shrunken, axis: str) -> go.Figure:
    _, low, high = shrunken.typical
    reach = max(high - low, 0.004)
    shown = max(min(low, 0.5) - reach, 0.001), min(max(high, 0.5) + reach, 0.999)
    rates = np.union1d(np.linspace(*shown, 300), np.linspace(low, high, 40).clip(*shown))
    curves = {
        "Before the tosses (prior)": (prior.density(rates), colours.NEUTRAL),
        "After them (posterior)": (shrunken.density(rates), colours.ACCENT),
    }
    traces = [
        {
            "name": name,
            "x": rates,
            "y": density,
            "line": {"color": colour},
            "fill": "tozeroy",
            "fillcolor": colours.faded(colour),
            "hoverinfo": "skip",
        }
        for name, (density, colour) in curves.items()
    ]
    figure = chart(traces, x=axis, y="Plausibility", height=300)
    # All heads puts a spike at 100%, which would flatten everything else.
    inner = (rates > 0.005) & (rates < 0.995)
    top = max(density[inner].max() for density, _ in curves.values())
    figure.update_yaxes(showticklabels=False, showgrid=False, range=[0, 1.15 * top])
    return _as_rate_axis(figure, "x")


def evidence_curves(
    evidence: Mapping[Any, SameSideEvidence], axis: str, *, pooled: bool = True
) -> go.Figure:
    places, (allowing, alike) = list(evidence), zip(*evidence.values(), strict=True)
    curves = {"Allowing for differences": (allowing, {"color": colours.ACCENT, "width": 3})}
    if pooled:
        curves["As if tossers were alike"] = alike, {"color": colours.NEUTRAL, "dash": "dot"}
    traces = [
        {"name": name, "x": places, "y": _squeezed(logs), "mode": "lines+markers", "line": line}
        | {"hovertext": list(map(odds, logs)), "hoverinfo": "x+text"}
        for name, (logs, line) in curves.items()
    ]
    figure = chart(traces, x=axis)
    return _as_evidence_axis(figure, "y", allowing + alike * pooled)


def with_log_axis(figure: go.Figure) -> go.Figure:
    return figure.update_xaxes(type="log", tickvals=[0.1, 0.3, 1, 3, 10])


def practice_chart(stages: Sequence[PracticeStage]) -> go.Figure:
    trace = intervals([stage.rate for stage in stages], "y", colours.ACCENT) | {
        "x": [(stage.first + stage.last) / 2 for stage in stages],
        "hovertext": [
            f"Tosses {first:,} to {last:,} of {counted(tossers, 'tosser')}<br>{rate}"
            for first, last, tossers, rate in stages
        ],
        **_TEXT_ON_HOVER,
    }
    figure = chart([trace], x="The tosser's toss number", y="Same side")
    return _as_rate_axis(figure.update_xaxes(rangemode="tozero", tickformat=","), "y")


def left_out_chart(without: Mapping[str, float], everyone: float) -> go.Figure:
    """From the log Bayes factors without each tosser, and with nobody left out."""
    results = sorted(without.items(), key=lambda result: -result[1])
    names, logs = zip(*results, strict=True)
    trace = {
        "name": "Without this tosser",
        "x": _squeezed(logs),
        "y": list(range(len(results))),
        "mode": "markers",
        "marker": {"color": colours.ACCENT, "size": 9},
        "hovertext": [f"Without {_label(name)}<br>{odds(log_odds)}" for name, log_odds in results],
        **_TEXT_ON_HOVER,
    }
    line = {
        "name": "With everyone",
        "x": _squeezed([everyone] * 2),
        "y": [-1, len(results)],
        "mode": "lines",
        "line": _FAIR_LINE,
        "hoverinfo": "skip",
    }
    figure = rows_chart([trace, line], names, "Evidence for a same-side bias")
    return _as_evidence_axis(figure, "x", [*logs, everyone])


def chance_curve(plan: Plan) -> go.Figure:
    """The chance of strong evidence against the tosses each, with the size needed marked."""
    curve = plan.curve()
    line = {
        "x": list(curve),
        "y": list(curve.values()),
        "mode": "lines",
        "line": {"color": colours.ACCENT, "width": 3},
        "hovertemplate": "%{x:,} tosses each: %{y:.0%}<extra></extra>",
    }
    traces = [line]
    if plan.size:
        each = plan.size.tosses_each
        marker = {"color": colours.ACCENT, "size": 13}
        traces.append(line | {"x": [each], "y": [curve[each]], "mode": "markers", "marker": marker})
    figure = chart(traces, x="Tosses each", y="Chance of strong evidence")
    figure.add_shape(type="line", line=_FAIR_LINE, **_across("y", plan.chance, plan.chance))
    ticks = [step * 10**power for power in range(8) for step in (1, 3)]
    figure.update_xaxes(type="log", tickvals=ticks, tickformat=",")
    return figure.update_yaxes(tickformat=".0%", range=[0, 1.02]).update_layout(showlegend=False)


def _label(name: str) -> str:
    return "<br>".join(map(chart_text, textwrap.wrap(shown_name(name)[:_LONGEST_ON_HOVER], 40)))


def _across(axis: str, low: float, high: float) -> dict[str, Any]:
    """A shape's place: from ``low`` to ``high`` on one axis, and all the way along the other."""
    other = "y" if axis == "x" else "x"
    span = {f"{other}ref": "paper", f"{other}0": 0, f"{other}1": 1}
    return {f"{axis}0": low, f"{axis}1": high, **span}


def _as_rate_axis(figure: go.Figure, axis: str) -> go.Figure:
    figure.add_shape(type="line", line=_FAIR_LINE, **_across(axis, 0.5, 0.5))
    return figure.update_layout({f"{axis}axis": {"tickformat": ".2~%", "showgrid": True}})


def _squeezed(log_bayes_factors: Sequence[float]) -> list[float]:
    """Room for 10 to 1 and 10²⁰ to 1 on one axis."""
    return [math.asinh(log / math.log(10)) for log in log_bayes_factors]


def _as_evidence_axis(figure: go.Figure, axis: str, logs: Sequence[float]) -> go.Figure:
    # The grey band is shown whole, unless everything lies to one side of it.
    floor, ceiling = -STRONG * (min(logs) < STRONG), STRONG * (max(logs) > -STRONG)
    low, high = _squeezed([min(*logs, floor), max(*logs, ceiling)])
    stride = 1 + int((high - low) / (8 if axis == "y" else 4))
    powers = [2**step for step in range(0, 40, stride)]
    digits = [*(-power for power in reversed(powers)), 0, *powers]
    labels = [
        f"{power_of_ten(abs(digit))}:1{'<br>' if axis == 'x' else ' '}"
        f"{'for' if digit > 0 else 'against'}"
        if digit
        else "even"
        for digit in digits
    ]
    band = _across(axis, *_squeezed([-STRONG, STRONG]))
    figure.add_shape(
        type="rect",
        layer="below",
        fillcolor=colours.faded(colours.NEUTRAL, 0.15),
        line_width=0,
        **band,
    )
    ticks = {"tickvals": np.arcsinh(digits), "ticktext": labels, "tickangle": 0}
    return figure.update_layout({f"{axis}axis": ticks | {"range": [low - 0.25, high + 0.25]}})
