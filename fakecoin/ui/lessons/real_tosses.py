"""Lesson 5: the same-side bias of a real toss, and how many tosses it takes to see it."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from fakecoin.lessons.same_side import (
    PUBLISHED_HEADS,
    PUBLISHED_SAME_SIDE,
    PUBLISHED_TOSSES,
    luck_margin,
    measured_rate,
)
from fakecoin.report import charts, colours
from fakecoin.simulate.source import SAME_SIDE_RATE
from fakecoin.ui.lessons.screen import (
    Place,
    Question,
    ask,
    headline,
    line_name,
    moral,
    pick_size,
    show_large,
)

_BIAS = Question(
    "You toss an ordinary coin and catch it.",
    "Starting heads up, how often does it land heads?",
    ("Exactly 50%", "51%", "55%", "60%"),
    answer=1,
)


def same_side_bias(place: Place) -> bool:
    if not ask(_BIAS, place):
        return False
    rates = np.array([PUBLISHED_HEADS, PUBLISHED_SAME_SIDE]) / PUBLISHED_TOSSES
    points = {
        "type": "scatter",
        "mode": "markers+text",
        "x": rates,
        "y": [0, 1],
        "error_x": {
            "type": "constant",
            "value": luck_margin(PUBLISHED_TOSSES),
            "thickness": 4,
            "width": 0,
            "color": colours.NEUTRAL,
        },
        "text": [
            f"Heads, from any start<br><b>{rates[0]:.1%}</b>",
            f"As it started<br><b>{rates[1]:.1%}</b>",
        ],
        "textposition": "top center",
        "textfont": {"size": 30},  # Sets the distance from the point.
        "marker": {"size": 28, "color": [colours.HEADS, colours.ACCENT]},
    }
    figure = charts.chart([points], x="How often the coin landed so").update_layout(
        xaxis={"tickformat": ".1%", "range": [0.493, 0.513], "dtick": 0.005, "showgrid": True},
        yaxis={"visible": False, "range": [-0.4, 1.8]},
    )
    headline("About 51%: it tends to land as it started")
    left, right = st.columns([2, 1], gap="large")
    with left:
        show_large(figure, "same-side")
    with right:
        moral(
            "We take a fair coin to mean a fair toss, but a tossed coin wobbles and spends a "
            "little longer with its starting side up.",
            "Neither heads nor tails is favoured, so the toss is fair if the caller cannot see "
            "how it starts.",
        )
    st.caption(
        f"{PUBLISHED_TOSSES:,} real tosses, pooled, with 95% intervals; some tossers have more "
        "bias and some none. Data: Bartoš et al., arXiv:2310.04153."
    )
    return True


def tosses_to_see_it(place: Place) -> bool:
    from fakecoin.study.planning import Plan  # SciPy is slow to import.

    plan = Plan()
    assert plan.size
    sizes = 100, 500, 4000, plan.size.tosses
    question = Question(
        "You want to check that 51% for yourself.",
        "How many tosses give you a good chance of seeing it?",
        [f"{size:,}" for size in sizes],
        answer=3,
    )
    if not ask(question, place):
        return False
    title = st.container()
    left, right = st.columns([2, 1], gap="large")
    with right:
        moral(
            "When a few hundred tosses show no bias, we conclude that there is none.",
            "Luck hides a small effect: strong evidence for this one, four times in five, takes "
            f"{plan.size.tosses:,} tosses.",
        )
        tosses = pick_size("Tosses", (*sizes, 100_000), plan.size.tosses)
    with title:
        headline(f"{tosses:,} tosses show it {_chance(plan.chance_with(tosses))} of the time")

    with left:
        least = plan.least_rate(tosses)
        show_large(_bells(tosses, least), "power")
        st.caption(
            f"Shaded: the studies that see the bias. They find over {least:.1%}, which makes "
            "the odds on a bias 10 to 1."
        )
    return True


def _bells(tosses: int, least: float) -> go.Figure:
    """What a study of this size may find, with the bias and without."""
    margin = luck_margin(tosses)
    low, high = 0.5 - 2 * margin, SAME_SIDE_RATE + 2 * margin

    def bell(rate: float, start: float, **style: object) -> dict[str, object]:
        rates = np.linspace(start, high, 150).tolist()
        heights = list(map(measured_rate(tosses, rate).pdf, rates))
        return {"type": "scatter", "mode": "lines", "x": rates, "y": heights, **style}

    shade = colours.faded(colours.ACCENT, 0.45)
    above = 1.08 * measured_rate(tosses, 0.5).pdf(0.5)
    traces = [
        bell(0.5, low, line={"color": colours.NEUTRAL, "width": 4, "dash": "dot"}),
        bell(SAME_SIDE_RATE, low, line={"color": colours.ACCENT, "width": 4}),
        bell(SAME_SIDE_RATE, least, fill="tozeroy", fillcolor=shade, line={"width": 0}),
        line_name("No bias", 0.5, above, "middle left"),
        line_name("A 51% bias", SAME_SIDE_RATE, above, "middle right"),
    ]
    return charts.chart(traces, x="The rate that your study might find").update_layout(
        xaxis_tickformat=".3~%", yaxis_visible=False
    )


def _chance(chance: float) -> str:
    if chance < 0.01:
        return "under 1%"
    return f"{chance:.0%}" if chance < 0.99 else "over 99%"
