"""The reveal, one slide a step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_high

import streamlit as st

from fakecoin.classroom import Entry, Room, Stage
from fakecoin.classroom.results import Guess, RealCoins, Result, best_fakers, real_coins
from fakecoin.classroom.shared_habits import Count, SharedHabit, shared_habits
from fakecoin.detect.live import CAUGHT_ODDS, MIN_FLIPS
from fakecoin.ui import colours
from fakecoin.ui.classroom.export import offer_the_flips
from fakecoin.ui.classroom.judging import judged
from fakecoin.ui.classroom.markup import Html, counted, flip_tape, percent, roster, tag
from fakecoin.ui.classroom.plot import class_plot
from fakecoin.ui.jobs import heavy_job

PODIUM = ("🥇", "🥈", "🥉")
MAX_RUNNERS_UP = 9


@dataclass(frozen=True)
class _Look:
    meaning: str
    tone: str
    colour: str
    symbol: str


_GUESSES = {
    Guess.CAUGHT: _Look(f"odds of {CAUGHT_ODDS} to 1 or more", "fake", colours.FAKE, "diamond"),
    Guess.SUSPECTED: _Look("more likely fake than real", "suspect", colours.HEADS, "square"),
    Guess.NOT_CAUGHT: _Look("could well be a coin", "real", colours.REAL, "circle"),
}


def reveal(room: Room, entries: Sequence[Entry]) -> None:
    results, coins = _prepare(room, entries)
    if not results:
        _heading("Nothing to reveal yet", f"Nobody has entered {MIN_FLIPS} flips.")
        st.info("Go back to the room and reopen it, so that students can join.")
        return
    slides = {
        Stage.PLOT: lambda: _show_class(room, results, coins, len(entries)),
        Stage.GUESSES: lambda: _show_guesses(results, coins),
        Stage.TRUTH: lambda: _show_truth(results, coins),
        Stage.FAKERS: lambda: _show_best_fakers(results),
        Stage.HABITS: lambda: _show_habits(results),
    }
    slides[room.stage]()
    if room.stage is Stage.HABITS:
        offer_the_flips(room, entries, key="reveal")


def _prepare(room: Room, entries: Sequence[Entry]) -> tuple[list[Result], RealCoins]:
    # Later steps only read the caches, and must not queue behind other visitors' jobs.
    if st.session_state.get("prepared_reveal") != entries:
        with heavy_job("The detector is reading the flips…"):
            judged(entries)
            real_coins(room.length)
        st.session_state["prepared_reveal"] = entries
    return judged(entries), real_coins(room.length)


def _heading(title: str, detail: str) -> None:
    st.html(tag("div", "class-slide", tag("h1", "", title), tag("p", "", detail)))


def _show_plot(
    results: Sequence[Result],
    coins: RealCoins,
    groups: Mapping[str, tuple[Sequence[Result], str, str]],
    *,
    named: bool = True,
) -> None:
    usual_length = median_high(len(result.flips) for result in results)
    with st.container(key="class-plot"):
        figure = class_plot(coins.flips[:, :usual_length], groups, named=named)
        st.plotly_chart(figure, height="stretch", config={"displayModeBar": False})


def _show_class(room: Room, results: Sequence[Result], coins: RealCoins, joined: int) -> None:
    detail = "Each dot is one of you. The grey cloud is where real coins land."
    if unfinished := sum(len(result.flips) < room.length for result in results):
        detail += f" Unfinished, and judged on the flips they have: {unfinished}."
    if left_out := joined - len(results):
        detail += f" Left out with under {MIN_FLIPS} flips: {left_out}."
    _heading("Who looks like a coin?" if room.everyone_fakes else "Who is faking?", detail)
    _show_plot(results, coins, {"The class": (results, colours.ACCENT, "circle")}, named=False)


def _show_guesses(results: Sequence[Result], coins: RealCoins) -> None:
    groups = _by_guess(results)
    _heading(
        f"The detector has caught {len(groups[Guess.CAUGHT])} "
        f"and suspects {len(groups[Guess.SUSPECTED])}",
        "It saw nothing but the flips. Each figure is its chance that you faked, from even odds.",
    )
    plot, names = st.columns(2, gap="medium")
    with plot:
        styled = {
            guess.value.capitalize(): (groups[guess], look.colour, look.symbol)
            for guess, look in _GUESSES.items()
        }
        _show_plot(results, coins, styled)
    names.html(_sorted_names(results, _by_chance(results, coins, truth=False), truth=False))


def _show_truth(results: Sequence[Result], coins: RealCoins) -> None:
    fakers = [result for result in results if result.faked]
    honest = [result for result in results if not result.faked]
    escaped = sum(not result.guessed_right for result in fakers)
    _heading(
        f"It was right about {sum(r.guessed_right for r in results)} of {len(results)}",
        f"{escaped} of {counted(len(fakers), 'faker')} slipped past it. "
        "A ring marks each wrong guess.",
    )
    plot, names = st.columns(2, gap="medium")
    with plot:
        styled = {
            "Faked": (fakers, colours.FAKE, "diamond"),
            "Tossed a coin": (honest, colours.REAL, "circle"),
        }
        _show_plot(results, coins, styled)
    names.html(_sorted_names(results, _by_chance(results, coins, truth=True), truth=True))


def _by_guess(results: Sequence[Result]) -> dict[Guess, list[Result]]:
    ranked = sorted(results, key=lambda result: -result.log_evidence)
    return {guess: [result for result in ranked if result.guess is guess] for guess in Guess}


def _sorted_names(results: Sequence[Result], note: str, *, truth: bool) -> Html:
    """The class in three groups. With ``truth`` each name turns over where it stands."""
    sections, shown = [], 0
    for guess, group in _by_guess(results).items():
        look, chips = _GUESSES[guess], []
        for result in group:
            classes, label = f"pops {look.tone}", percent(result.p_faker)
            if truth:
                tone, label = ("fake", "faked") if result.faked else ("real", "coin")
                classes = f"turns {tone} {'' if result.guessed_right else 'wrong'}"
            name = tag("bdi", "", result.entry.nickname)
            chips.append(
                tag("li", classes, name, tag("small", "", label), turn=shown / len(results))
            )
            shown += 1
        if chips:
            title = tag("h3", "", guess.value.capitalize(), tag("small", "", look.meaning))
            sections += [title, roster(chips, len(results))]
    return tag("div", "class-groups", *sections, tag("p", "class-note", note))


def _by_chance(results: Sequence[Result], coins: RealCoins, *, truth: bool) -> str:
    """Before the truth, the number of honest students is still a secret."""
    honest = [result for result in results if not result.faked] if truth else []
    students = honest or results
    caught, suspected = coins.chances(students)
    expected = f"about {len(students) * (caught + suspected):.1f}"
    rates = f"{percent(caught)} of real coins get caught and {percent(suspected)} suspected"
    if not honest:
        return f"Had all {len(results)} been honest, chance alone would accuse {expected}: {rates}."
    return (
        f"Chance alone would accuse {expected} of {counted(len(honest), 'honest student')}: "
        f"{rates}. Here it accused {sum(not result.guessed_right for result in honest)}."
    )


def _show_best_fakers(results: Sequence[Result]) -> None:
    ranking = best_fakers(results)
    if not ranking:
        _heading("No fakers this time", "Everyone who entered flips tossed a coin.")
        return
    _heading("The best fakers", "The lower the detector's chance of a faker, the better the fake.")
    places = [
        tag(
            "div",
            "class-place",
            tag("span", "medal", medal),
            tag("h2", "", tag("bdi", "", result.entry.nickname)),
            tag("p", "", f"{percent(result.p_faker)} faker · {result.guess.value}"),
            flip_tape(result.flips),
            place=place,
        )
        for place, (medal, result) in enumerate(zip(PODIUM, ranking, strict=False))
    ]
    runners_up = [
        tag(
            "li",
            "",
            f"{place}. ",
            tag("bdi", "", r.entry.nickname),
            tag("small", "", percent(r.p_faker)),
        )
        for place, r in enumerate(ranking[len(PODIUM) :][:MAX_RUNNERS_UP], len(PODIUM) + 1)
    ]
    st.html(tag("div", "class-podium", *places) + roster(runners_up, len(runners_up) * 3))


def _show_habits(results: Sequence[Result]) -> None:
    habits = shared_habits(
        [result.flips for result in results if result.faked],
        [result.flips for result in results if not result.faked],
    )
    if not habits:
        _heading("No habits to show", "A coin has none, and nobody faked.")
        return
    _heading(
        "Fakers, here is what you have in common",
        "A coin has no memory. People do, and it shows. The line marks what a coin does.",
    )
    st.html(tag("div", "class-habits", *map(_habit_row, habits)))


def _habit_row(habit: SharedHabit) -> Html:
    def bar(count: Count, tone: str, who: str) -> str:
        if count.share is None:
            return ""
        label = tag("span", "", tag("b", "", f"{count.share:.0%}"), f" {who}")
        return tag("div", f"bar {tone}", label, share=count.share)

    strength = "beyond chance" if habit.beyond_chance else "could be chance"
    detail = f"{habit.shared_by.times} of {counted(habit.shared_by.out_of, 'faker')} · {strength}"
    words = tag("div", "", tag("h3", "", habit.deed), tag("small", "", detail))
    bars = bar(habit.fakers, "fake", "fakers"), bar(habit.honest, "real", "honest")
    return tag("section", "", words, tag("div", "bars", *bars, coin=habit.coin))
