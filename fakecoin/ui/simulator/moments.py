"""The chance of heads and the covariances: their paths, and wanted against measured."""

import streamlit as st

from fakecoin.report import charts, colours
from fakecoin.simulate.experiment import BAND, SEQUENCES, WINDOW, Outcome
from fakecoin.ui.charts import show_chart
from fakecoin.ui.simulator import CHART_MARGINS
from fakecoin.ui.simulator.gauges import Gauge, show_gauges
from fakecoin.ui.simulator.settings import moment_names

_DASHES = ("solid", "dash", "dot", "dashdot")


def show_paths(outcome: Outcome) -> None:
    p, *covariances = outcome.path.T
    line = {"type": "scatter", "mode": "lines", "x0": outcome.batch.shape[1] - len(p) + 1}
    traces = [line | {"name": "p", "y": p, "line": {"color": colours.HEADS, "width": 3}}]
    palette = [colour for colour in colours.SERIES if colour != colours.HEADS]
    for lag, path in enumerate(covariances):
        style = {"color": palette[lag], "dash": _DASHES[lag % len(_DASHES)], "width": 2.5}
        traces.append(
            line | {"name": f"β{'₁₂₃₄₅₆₇₈'[lag]}", "y": path, "yaxis": "y2", "line": style}
        )

    p_reach = max(0.15, 1.15 * abs(p - 0.5).max())
    reach = max(0.4, 1.15 * abs(outcome.path[:, 1:]).max())
    figure = charts.chart(traces, x="Flip", y="Heads", height=350).update_layout(
        margin=CHART_MARGINS,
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
    st.subheader("Its habits, flip by flip", anchor=False)
    show_chart(figure, key="paths")
    st.caption(_about_paths(outcome))


def show_moments(outcome: Outcome) -> None:
    wanted = "wanted" if outcome.is_set else "average"
    names = moment_names(len(outcome.wanted) - 1)
    st.subheader(f"{wanted.capitalize()} against measured", anchor=False)
    show_gauges(
        [
            Gauge(
                name,
                f"{wanted} {target:z.2f}, measured {value:z.2f}",
                scale=(-1, 1) if lag else (0, 1),
                value=value,
                band=(outcome.band[0, lag], outcome.band[1, lag]),
                tick=target,
            )
            for lag, (name, target, value) in enumerate(
                zip(names, outcome.wanted, outcome.measured, strict=True)
            )
        ],
        tick=wanted,
        value="measured above",
        band=f"{BAND:.0%} of sequences",
    )
    st.caption(_about_band(outcome))


def _about_band(outcome: Outcome) -> str:
    if not outcome.is_set:
        return f"The average and the band are those of {SEQUENCES} simulated people."
    drifts = " Wanted is the average along the path." * (outcome.rejected_share is not None)
    return f"The band comes from {SEQUENCES} simulated sequences; more flips narrow it.{drifts}"


def _about_paths(outcome: Outcome) -> str:
    if not outcome.is_set:
        return f"A person has no set p or β, so these are measured over the last {WINDOW} flips."
    if outcome.rejected_share is None:
        return "This source's habits never change. A drifting faker's do."
    return (
        f"{outcome.rejected_share:.1%} of drift steps led to an impossible setting and were not "
        "taken: the faker kept its habits, weakened if they no longer fitted."
    )
