"""Lesson 3: the chance of a switch after a run, for a coin and for people."""

import streamlit as st

from fakecoin.flips import parse_flips
from fakecoin.lessons.switching import FIRST_FLIPS, peoples_switching
from fakecoin.report import charts, colours
from fakecoin.ui.lessons.screen import Place, Question, ask, headline, line_name, moral, show_large
from fakecoin.ui.tape import tape
from fakecoin.ui.text import plain

_QUESTION = Question(
    "A fair coin has just come up heads three times in a row.",
    "What is the chance that the next flip is tails?",
    ("40%", "50%", "75%", "94%"),
    answer=1,
)


def gamblers_fallacy(place: Place) -> bool:
    picture = f'<div class="picture">{tape(parse_flips("THHH"), columns=4, phone_columns=4)}</div>'
    if not ask(_QUESTION, place, picture):
        return False
    people = peoples_switching()
    lengths = list(range(1, len(people.rates) + 1))
    coin = {
        "type": "scatter",
        "mode": "lines",
        "x": [0.6, lengths[-1] + 0.6],
        "y": [0.5, 0.5],
        "line": {"color": colours.REAL, "width": 6},
    }
    made_up = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": lengths,
        "y": people.rates,
        "error_y": {"array": people.margins, "thickness": 2, "width": 0},
        "texttemplate": " %{y:.0%}",
        "textposition": [
            "top right" if (rate or 0) > 0.5 else "bottom left" for rate in people.rates
        ],
        "line": {"color": colours.FAKE, "width": 3, "dash": "dot"},
        "marker": {"size": 16},
    }
    names = (
        line_name("A coin", lengths[-1] + 0.6, 0.53, "middle left"),
        line_name("People making flips up", 0.7, 0.69, "middle right"),
    )
    figure = charts.chart(
        [coin, made_up, *names], x="After a run of", y="Chance of a switch"
    ).update_layout(
        xaxis={"dtick": 1, "range": coin["x"]},
        yaxis={"tickformat": ".0%", "dtick": 0.1, "range": [0.25, 0.72]},
    )
    headline("50%: a coin has no memory")
    left, right = st.columns([2, 1], gap="large")
    with left:
        show_large(figure, "switches")
    with right:
        moral(
            "The gambler's fallacy is the feeling that a switch falls due, and people act on it: "
            "they cut short runs off too often.",
            "A coin is never due, and never hot either, unlike the streaky people who make most "
            "of the long runs.",
        )
    st.caption(
        f"The first {FIRST_FLIPS} flips of {people.people} people, pooled, with 95% intervals. "
        f"Data: {plain(people.credit)}."
    )
    return True
