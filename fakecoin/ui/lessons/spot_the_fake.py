"""Lesson 1: a coin beside a simulated person, and your score against the detector's."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.flips import count_switches, longest_run
from fakecoin.lessons.coins import FLIPS, ROUNDS, Pair, deal
from fakecoin.report.html import tag, tape
from fakecoin.ui.lessons.screen import Place, guess_button, headline, label, moral, next_button
from fakecoin.ui.linked import Number

LETTERS = "AB"
SET = Number("set", 1, 1, 999_999, 1)


def spot_the_fake(place: Place) -> bool:
    """The rounds in turn, then the result."""
    body = st.container()
    with st.container(key="set-choice"):
        pairs = deal(SET.field("Set of pairs", on_change=_restart, args=(place,)))
    with body:
        if place.round < ROUNDS:
            _round(place, pairs)
        else:
            _result(place, pairs)
    return place.round == ROUNDS


def _round(place: Place, pairs: Sequence[Pair]) -> None:
    pair, is_guessed = pairs[place.round], len(place.guesses) > place.round
    if is_guessed:
        you, detector = place.guesses[-1], pair.detector_pick
        headline(f"{LETTERS[pair.fake]} is the fake")
        about = f"You said {LETTERS[you]}; the detector said {LETTERS[detector]}."
    else:
        headline("Which one is the fake?")
        about = "Both are simulated: one as a fair coin, one as a person making flips up."
    st.html(tag("p", "about", f"Round {place.round + 1} of {ROUNDS}. {about}"))

    for side, column in enumerate(st.container(key="pair").columns(2, gap="large")):
        flips = pair.sides[side]
        with column:
            st.html(tape(flips, columns=20))
            if not is_guessed:
                guess_button(f"{LETTERS[side]} is the fake", side, place, shortcut=LETTERS[side])
                continue
            kind, name = (
                ("fake", "Simulated person") if side == pair.fake else ("real", "Fair coin")
            )
            detail = f"{count_switches(flips)} switches, longest run {longest_run(flips)}"
            st.html(label(kind, f"{LETTERS[side]}: {name}", detail))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(_scores(place, pairs))
        if is_guessed:
            last = place.round + 1 == ROUNDS
            next_button("The result" if last else "Next pair", place.next_round)


def _result(place: Place, pairs: Sequence[Pair]) -> None:
    yours, its = map(sum, _hits(place, pairs))
    headline("You win" if yours > its else "A draw" if yours == its else "The detector wins")
    st.html(_scores(place, pairs, style="final"))
    moral(
        "We expect chance to look evenly mixed, so we distrust a coin's streaks and clumps, and "
        "leave habits of our own in what we make up.",
        f"A coin has no habits: it switches about {FLIPS // 2} times in {FLIPS} flips, and what "
        "came before never tells what comes next.",
    )
    st.caption(
        "The simulated people are drawn from the detector's own model of real ones, "
        "so it plays at home."
    )
    st.button("Play another set", on_click=_next_set, args=(place,))


def _hits(place: Place, pairs: Sequence[Pair]) -> tuple[list[bool], list[bool]]:
    """Who was right in each round played: you, and the detector."""
    played = list(zip(place.guesses, pairs, strict=False))
    return (
        [guess == pair.fake for guess, pair in played],
        [pair.detector_pick == pair.fake for _, pair in played],
    )


def _scores(place: Place, pairs: Sequence[Pair], style: str = "") -> str:
    rows = []
    for name, hits in zip(("You", "Detector"), _hits(place, pairs), strict=True):
        marks = [tag("i", "right", "✓") if hit else tag("i", "wrong", "✕") for hit in hits]
        marks += [tag("i", "")] * (ROUNDS - len(hits))
        rows.append(tag("p", "", tag("b", "", f"{name}: {sum(hits)}"), tag("span", "", *marks)))
    return tag("div", f"scores {style}", *rows)


def _restart(place: Place) -> None:
    place.round = 0
    place.guesses.clear()


def _next_set(place: Place) -> None:
    st.session_state[SET.key] = st.session_state[SET.key] % SET.high + 1
    _restart(place)
