"""Lesson 2: long runs are normal, and Varga's trick."""

import streamlit as st

from fakecoin.flips import MAX_FLIPS, longest_run
from fakecoin.simulate import PRESETS, IdealCoin
from fakecoin.simulate.runs import (
    chance_of_no_run,
    chance_of_run,
    longest_run_distribution,
    usual_longest_run,
)
from fakecoin.ui.bars import Bar, bars
from fakecoin.ui.lessons.screen import Place, Question, ask, headline, moral
from fakecoin.ui.tape import tape

_VARGA_FLIPS = 200
_VARGA_RUN = 6

_LONGEST = Question(
    "You flip a fair coin 200 times.",
    "How long is the longest run of one side, most likely?",
    ("3 in a row", "5 in a row", "7 in a row", "12 in a row"),
    answer=2,
)
_VARGA = Question(
    "Half a class flips a coin 200 times; half makes it up. "
    "Their teacher, Varga, calls any list without six in a row a fake.",
    "How often is an honest student accused?",
    ("1 in 30", "1 in 5", "1 in 2", "9 in 10"),
    answer=0,
)


def longest(place: Place) -> bool:
    if not ask(_LONGEST, place):
        return False
    title = st.container()
    left, right = st.columns([2, 1], gap="large")
    with right:
        moral(
            "A long run looks too orderly to be luck, so people leave it out.",
            "But there are many places for one to start: each doubling of the flips adds about "
            "one to the longest run.",
        )
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            flips = st.number_input("Flips", 1, MAX_FLIPS, 200, key="run_flips")
            st.button("Halve", on_click=_scale, args=(0.5,))
            st.button("Double", on_click=_scale, args=(2,))

    chances = longest_run_distribution(flips)
    likeliest, (low, high) = int(chances.argmax()), usual_longest_run(flips)
    with title:
        headline(f"{likeliest} in a row, in {flips:,} flip{'s' * (flips > 1)}")
    shown = [
        Bar(str(length), chance, f"{chance:.0%}" * (chance >= 0.005), not low <= length <= high)
        for length, chance in enumerate(chances.tolist())
        if max(1, likeliest - 5) <= length <= likeliest + 6
    ]
    with left:
        st.html(bars(shown, axis="The longest run"))
        st.caption(
            f"Exact chances. The longest run is {low} to {high} in "
            f"{chances[low : high + 1].sum():.0%} of sequences."
        )
    return True


def vargas_trick(place: Place) -> bool:
    if not ask(_VARGA, place):
        return False
    accused = chance_of_no_run(_VARGA_FLIPS, _VARGA_RUN)
    headline(f"Only {accused:.1%} of the time")
    examples = (
        ("real", "A fair coin", IdealCoin()),
        ("fake", "A faker who switches too often", PRESETS["switches-too-often"].source),
    )
    for column, (kind, name, source) in zip(st.columns(2, gap="large"), examples, strict=True):
        batch = source.sample(_VARGA_FLIPS, 101, rng=0)
        typical = batch[longest_run(batch).argsort(kind="stable")[len(batch) // 2]]
        column.html(
            tape(typical, columns=25, mark_longest=True)
            + f'<p class="label {kind}"><b>{name}</b> longest run {longest_run(typical)}</p>'
        )
    moral(
        "Many fakers break every run before it reaches six, for fear that it would give them away.",
        f"A coin has such a run {chance_of_run(_VARGA_FLIPS, _VARGA_RUN):.1%} of the time, so "
        "lacking one is the giveaway; having one proves nothing.",
    )
    st.caption("Both lists are simulated, each with the median longest run of its kind.")
    return True


def _scale(factor: float) -> None:
    flips = round(st.session_state["run_flips"] * factor)
    st.session_state["run_flips"] = min(max(flips, 1), MAX_FLIPS)
