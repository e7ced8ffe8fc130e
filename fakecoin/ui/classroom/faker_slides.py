"""The last two slides: the best fakers, and the habits that the fakers share."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from fakecoin.classroom.results import Result, best_fakers
from fakecoin.detect.habits import Count, SharedHabit, shared_habits
from fakecoin.report.classroom import flip_tape, heading, roster
from fakecoin.report.html import tag
from fakecoin.ui.classroom.judging import standing_text
from fakecoin.wording import counted

MEDALS = ("🥇", "🥈", "🥉")
MAX_PLACES = 9


def show_best_fakers(results: Sequence[Result]) -> None:
    ranking = best_fakers(results)
    if not ranking:
        st.html(heading("No fakers this time", "Everyone who entered flips tossed a coin."))
        return
    detail = "Who lasted longest, and then who has the lowest chance of a faker."
    st.html(heading("The best fakers", detail))
    places = list(enumerate(ranking[:MAX_PLACES]))
    podium = [_on_podium(*place) for place in places[: len(MEDALS)]]
    runners_up = [_runner_up(*place) for place in places[len(MEDALS) :]]
    st.html(tag("div", "class-podium", *podium) + roster(runners_up, 2 * MAX_PLACES))


def _on_podium(place: int, result: Result) -> Markup:
    medal = tag("span", "medal", MEDALS[place])
    name = tag("h2", "", tag("bdi", "", result.entry.nickname))
    verdict = tag("p", "", _outcome(result))
    return tag("div", "class-place", medal, name, verdict, flip_tape(result.flips), place=place)


def _runner_up(place: int, result: Result) -> Markup:
    name = tag("bdi", "", result.entry.nickname)
    return tag("li", "", f"{place + 1}. ", name, tag("small", "", _outcome(result)))


def _outcome(result: Result) -> str:
    standing = standing_text(result)
    return f"caught {standing}" if result.caught_at else f"{standing} faker"


def show_habits(results: Sequence[Result]) -> None:
    habits = shared_habits(
        [result.flips for result in results if result.faked],
        [result.flips for result in results if not result.faked],
    )
    if not habits:
        st.html(heading("No habits to show", "A coin has none, and nobody faked."))
        return
    detail = "A coin has no memory; people do. Each bar shows how often, and the line marks a coin."
    st.html(heading("Fakers, here is what you have in common", detail))
    st.html(tag("div", "class-habits", *map(_habit_row, habits)))


def _habit_row(habit: SharedHabit) -> Markup:
    def bar(count: Count, tone: str, who: str) -> str:
        if count.share is None:
            return ""
        label = tag("span", "", tag("b", "", f"{count.share:.0%}"), f" {who}")
        return tag("div", f"bar {tone}", label, share=count.share)

    strength = "beyond chance" if habit.beyond_chance else "could be chance"
    sharing = f"shared by {habit.shared_by.times} of {counted(habit.shared_by.out_of, 'faker')}"
    words = tag("div", "", tag("h3", "", habit.deed), tag("small", "", f"{sharing} · {strength}"))
    bars = bar(habit.fakers, "fake", "fakers"), bar(habit.honest, "real", "honest")
    return tag("section", "", words, tag("div", "bars", *bars, coin=habit.coin))
