"""The first three slides: the class, the detector's guesses, and the truth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st
from markupsafe import Markup

from fakecoin.classroom import Room
from fakecoin.classroom.results import Guess, Result
from fakecoin.detect.live import CAUGHT_ODDS, MIN_FLIPS
from fakecoin.flips import Flips
from fakecoin.report import colours
from fakecoin.report.classroom import heading, roster
from fakecoin.report.html import tag
from fakecoin.ui.classroom.judging import standing_text
from fakecoin.ui.classroom.plot import LARGE_CLASS, Dots, show_plot
from fakecoin.wording import counted


@dataclass(frozen=True)
class _Look:
    meaning: str
    tone: str
    colour: str
    symbol: str


_GUESSES = {
    Guess.CAUGHT: _Look("the evidence touched the line", "fake", colours.FAKE, "diamond"),
    Guess.SUSPECTED: _Look("close, but never at the line", "suspect", colours.HEADS, "square"),
    Guess.NOT_CAUGHT: _Look("could well be a coin", "real", colours.REAL, "circle"),
}


def show_class(room: Room, results: Sequence[Result], coins: Flips, joined: int) -> None:
    detail = "Each dot is one of you. The grey cloud is where real coins land."
    if unfinished := joined - sum(len(result.flips) == room.length for result in results):
        detail += (
            f" Waiting for flips from {counted(unfinished, 'student')}: any still on a phone come "
            f"in if you reopen the room. Until then, each is judged on what has arrived, "
            f"if that is {MIN_FLIPS} or more."
        )
    st.html(heading("Who looks like a coin?" if room.everyone_fakes else "Who is faking?", detail))
    show_plot(coins, [Dots("The class", results, colours.ACCENT, "circle")], named=False)


def show_guesses(results: Sequence[Result], coins: Flips) -> None:
    groups = _by_guess(results)
    caught, suspected = len(groups[Guess.CAUGHT]), len(groups[Guess.SUSPECTED])
    title = f"The detector has caught {caught or 'nobody'} and suspects {suspected or 'nobody'}"
    detail = (
        "It saw nothing but the flips. Beside each name is the flip at which it caught you, or "
        "else its chance that you faked."
    )
    st.html(heading(title, detail))
    dots = [
        Dots(guess.value.capitalize(), groups[guess], look.colour, look.symbol)
        for guess, look in _GUESSES.items()
    ]
    _show_plot_and_names(results, coins, dots, truth=False)


def show_truth(results: Sequence[Result], coins: Flips) -> None:
    fakers = [result for result in results if result.faked]
    honest = [result for result in results if not result.faked]
    right = sum(result.guessed_right for result in results)
    escaped = sum(not result.guessed_right for result in fakers)
    detail = (
        f"{escaped} of {counted(len(fakers), 'faker')} slipped past it. A ring marks a wrong guess."
    )
    st.html(heading(f"It was right about {right} of {len(results)}", detail))
    dots = [
        Dots("Faked", fakers, colours.FAKE, "diamond"),
        Dots("Tossed a coin", honest, colours.REAL, "circle"),
    ]
    _show_plot_and_names(results, coins, dots, truth=True)


def _show_plot_and_names(
    results: Sequence[Result], coins: Flips, dots: Sequence[Dots], *, truth: bool
) -> None:
    plot, names = st.columns([2, 3] if len(results) > LARGE_CLASS else 2, gap="medium")
    with plot:
        show_plot(coins, dots, named=True)
        st.html(tag("p", "class-note", _by_chance(results, truth=truth)))
    names.html(_sorted_names(results, truth=truth))


def _by_guess(results: Sequence[Result]) -> dict[Guess, list[Result]]:
    ranked = sorted(results, key=lambda result: -result.log_evidence)
    return {guess: [result for result in ranked if result.guess is guess] for guess in Guess}


def _sorted_names(results: Sequence[Result], *, truth: bool) -> Markup:
    """The class in three groups. With ``truth`` each name turns over where it stands."""
    turns = iter(np.linspace(0, 1, len(results)))
    sections = []
    for guess, group in _by_guess(results).items():
        if group:
            meaning = tag("small", "", _GUESSES[guess].meaning)
            chips = [_chip(result, next(turns), truth=truth) for result in group]
            sections += [
                tag("h3", "", guess.value.capitalize(), meaning),
                roster(chips, len(results)),
            ]
    return tag("div", "class-groups", *sections)


def _chip(result: Result, turn: float, *, truth: bool) -> Markup:
    """``turn``, from 0 to 1, says when in the slide's animation it appears."""
    if truth:
        tone, label = ("fake", "faked") if result.faked else ("real", "coin")
        classes = f"turns {tone} {'' if result.guessed_right else 'wrong'}"
    else:
        classes, label = f"pops {_GUESSES[result.guess].tone}", standing_text(result)
    name = tag("bdi", "", result.entry.nickname)
    return tag("li", classes, name, tag("small", "", label), turn=turn)


def _by_chance(results: Sequence[Result], *, truth: bool) -> str:
    """Before the truth, the number of honest students is still a secret."""
    honest = [result for result in results if not result.faked] if truth else []
    rate = f"It catches at most {1 / CAUGHT_ODDS:.0%} of real coins"
    expected = f"up to {len(honest or results) / CAUGHT_ODDS:.1f}"
    if not honest:
        return f"{rate}. Had all been honest, chance alone would accuse {expected} on average."
    return (
        f"{rate}: on average {expected} of {counted(len(honest), 'honest student')}. "
        f"Here it caught {sum(not result.guessed_right for result in honest)}."
    )
