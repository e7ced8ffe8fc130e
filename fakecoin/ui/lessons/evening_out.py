"""Lesson 4: the surplus of heads grows while their share settles."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from fakecoin.flips import Floats, Ints
from fakecoin.lessons.surplus import flip_coins, mean_gap
from fakecoin.report import charts, colours
from fakecoin.ui.lessons.screen import Place, Question, ask, headline, moral, pick_size, show_large

_COINS = 15
_QUESTION = Question(
    "After 100 flips of a fair coin, the counts of heads and tails are 8 apart on average.",
    "How far apart are they after 10,000 flips?",
    ("Level", "About 1", "About 8", "About 80"),
    answer=3,
)


def evening_out(place: Place) -> bool:
    if not ask(_QUESTION, place):
        return False
    title, stage = st.container(), st.container()
    left, right = st.columns([2, 1], gap="large")
    with left:
        moral(
            "The “law of averages” says that a surplus of heads will be paid back in tails.",
            "It is only diluted: the gap grows like the square root of the flips, so its share "
            "shrinks.",
        )
    with right:
        flips = pick_size(f"Flips of {_COINS} simulated coins", (100, 1000, 10_000, 10**6), 10_000)

    with title:
        headline(f"About {mean_gap(flips):,.0f} apart, after {flips:,} flips")
    records = flip_coins(flips, _COINS, rng=flips)
    gap, share = stage.columns(2, gap="large")
    with gap:
        figure = _fan(records.flips, records.surplus, "Heads minus tails", "The gap grows")
        show_large(figure, "gap")
    with share:
        figure = _fan(records.flips, records.share, "Share of heads", "The share settles")
        reach = min(0.5, 8 / flips**0.5)
        show_large(
            figure.update_yaxes(tickformat=".3~%", range=[0.5 - reach, 0.5 + reach]), "share"
        )
    return True


def _fan(flips: Ints, paths: Ints | Floats, axis: str, title: str) -> go.Figure:
    """All coins as one faint trace, which draws quicker than many, and the first in bold."""
    line = {"type": "scatter", "mode": "lines"}
    others = line | {
        "x": np.tile(np.append(flips, np.nan), len(paths) - 1),
        "y": np.pad(paths[1:].astype(float), ((0, 0), (0, 1)), constant_values=np.nan).ravel(),
        "line": {"color": colours.faded(colours.ACCENT, 0.4), "width": 1.5},
    }
    first = line | {"x": flips, "y": paths[0], "line": {"color": colours.HEADS, "width": 4}}
    return charts.chart([others, first], x="Flips", y=axis).update_layout(
        title_text=title, margin_t=56, xaxis_tickformat=",d"
    )
