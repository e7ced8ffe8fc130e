"""Lesson 1: a coin beside a person, and your score against the detector's."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from fakecoin.flips import count_switches, longest_run, to_text
from fakecoin.lessons.coins import Pair, deal, deal_own
from fakecoin.report.html import tag, tape
from fakecoin.report.lessons import scores
from fakecoin.ui import store
from fakecoin.ui.lessons.screen import (
    Place,
    Question,
    headline,
    is_answered,
    label,
    moral,
    next_button,
    show_option,
    show_progress,
)
from fakecoin.ui.linked import Number

LETTERS = "AB"
SET = Number("set", 1, 1, 999_999, 1)


@dataclass(frozen=True)
class _Deck:
    pairs: Sequence[Pair]
    about: str = "Both are simulated: one as a fair coin, one as a person making flips up."
    fake: str = "Simulated person"
    real: str = "Fair coin"
    note: str = (
        "The simulated people are drawn from the detector's own model of real ones, "
        "so it plays at home."
    )


def spot_the_fake(place: Place) -> bool:
    """The rounds in turn, then the result."""
    body = st.container()
    with st.container(key="set-choice"):
        deck = _deck(place, SET.field("Set of pairs", on_change=place.restart))
    with body:
        if place.round < len(deck.pairs):
            _round(place, deck)
        else:
            _result(place, deck)
    return place.round >= len(deck.pairs)


def _deck(place: Place, number: int) -> _Deck:
    """The class's own sequences if it has any, and otherwise simulated ones."""
    if not (voting := place.voting) or not voting.fakes:
        return _Deck(deal(number))
    # From the secret, so that no student can work out which side is the fake.
    seed = [number, *voting.instructor.secret.encode()]
    pairs = store.remembered(
        "own pairs", (number, voting), lambda: deal_own(voting.fakes, voting.reals, seed)
    )
    if voting.room.simulated:
        return _Deck(pairs)
    if not voting.reals:
        about = "One of you made one up. The other is a simulated coin."
        return _Deck(pairs, about, "Made up", "Simulated coin", "")
    about = "Both come from this class: one was tossed, and one made up."
    return _Deck(pairs, about, "Made up", "Tossed", "")


def _round(place: Place, deck: _Deck) -> None:
    pair, number = deck.pairs[place.round], f"Round {place.round + 1} of {len(deck.pairs)}."
    question = Question(
        number,
        "Which one is the fake?",
        [f"{letter} is the fake" for letter in LETTERS],
        pair.fake,
        list(map(to_text, pair.sides)),
    )
    if answered := is_answered(question, place):
        headline(question.options[pair.fake])
        about = f"{_said(place)}; the detector said {LETTERS[pair.detector_pick]}."
    else:
        headline(question.text)
        about = deck.about
    st.html(tag("p", "about", f"{number} {about}"))

    for side, column in enumerate(st.container(key="pair").columns(2, gap="large")):
        flips = pair.sides[side]
        with column:
            st.html(tape(flips, columns=20))
            if not answered:
                show_option(question, side, place, shortcut=LETTERS[side])
                continue
            kind, name = ("fake", deck.fake) if side == pair.fake else ("real", deck.real)
            detail = f"{count_switches(flips)} switches, longest run {longest_run(flips)}"
            st.html(label(kind, f"{LETTERS[side]}: {name}", detail))
    if not answered:
        show_progress(question, place)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(scores(_hits(place, deck.pairs), len(deck.pairs)))
        if answered:
            last = place.round + 1 == len(deck.pairs)
            next_button("The result" if last else "Next pair", place.next_round)


def _said(place: Place) -> str:
    guess, counts = place.guesses[-1], place.counts
    if guess is None:
        return f"The class was split, {counts[0]} to {counts[1]}" if counts else "Nobody voted"
    if counts:
        return f"The class said {LETTERS[guess]}, by {max(counts)} to {min(counts)}"
    return f"You said {LETTERS[guess]}"


def _result(place: Place, deck: _Deck) -> None:
    hits = _hits(place, deck.pairs)
    yours, its = map(sum, hits.values())
    win = "The class wins" if place.voting else "You win"
    headline(win if yours > its else "A draw" if yours == its else "The detector wins")
    st.html(scores(hits, len(deck.pairs), style="final"))
    flips = deck.pairs[0].sides.shape[1]
    moral(
        "We expect chance to look evenly mixed, so we distrust a coin's streaks and clumps, and "
        "leave habits of our own in what we make up.",
        f"A coin has no habits: it switches about {flips // 2} times in {flips} flips, and what "
        "came before never tells what comes next.",
    )
    st.caption(deck.note)
    st.button("Play another set", shortcut="S", on_click=_next_set, args=(place,))


def _hits(place: Place, pairs: Sequence[Pair]) -> dict[str, list[bool]]:
    """Who was right in each round played."""
    played = list(zip(place.guesses, pairs, strict=False))
    return {
        "Class" if place.voting else "You": [guess == pair.fake for guess, pair in played],
        "Detector": [pair.detector_pick == pair.fake for _, pair in played],
    }


def _next_set(place: Place) -> None:
    st.session_state[SET.key] = st.session_state[SET.key] % SET.high + 1
    place.restart()
