"""The order of the lessons, and moving through them."""

from collections.abc import Callable

import streamlit as st

from fakecoin.ui.lessons import false_alarms, questions, spot_the_fake
from fakecoin.ui.lessons.phones import current_voting
from fakecoin.ui.lessons.screen import Place, next_button
from fakecoin.ui.linked import Choice
from fakecoin.ui.sitemap import PAGES

Screen = Callable[[Place], bool]
"""Draws itself, and says whether it has been played to its end."""

LESSONS: dict[str, tuple[Screen, ...]] = {
    "Spot the fake": (spot_the_fake.spot_the_fake,),
    "Long runs": (questions.longest, questions.vargas_trick),
    "Gambler's fallacy": (questions.gamblers_fallacy,),
    "Evening out": (questions.evening_out,),
    "Real tosses": (questions.same_side_bias, questions.tosses_to_see_it),
    "False alarms": (false_alarms.caught_so_guilty,),
}
LESSON = Choice("lesson", "Spot the fake", list(LESSONS))
CONTROLS = (LESSON, spot_the_fake.SET)


def find_place(lesson: str) -> Place:
    """A lesson opens on its first question. A question starts afresh if the room changes."""
    place: Place = st.session_state.get("place", Place(lesson))
    if place.lesson != lesson:
        place = Place(lesson)
    voting = current_voting()
    if voting != place.voting:
        place.restart()
    place.voting = voting
    st.session_state["place"] = place
    return place


def show_screen(place: Place) -> bool:
    return LESSONS[place.lesson][place.part](place)


def show_ways_on(place: Place) -> None:
    lessons = list(LESSONS)
    st.button("Ask again", type="tertiary", shortcut="Q", on_click=_ask_again, args=(place,))
    if place.part + 1 < len(LESSONS[place.lesson]):
        next_button("Next question", lambda: _go(place.lesson, place.part + 1))
    elif place.lesson != lessons[-1]:
        next_button("Next lesson", lambda: _go(lessons[lessons.index(place.lesson) + 1], 0))
    elif st.button("Record your own tosses", key="next-page", type="primary", shortcut="N"):
        st.switch_page(PAGES["Record"].script)


def _ask_again(place: Place) -> None:
    if place.voting:
        place.voting.forget(place)
    place.restart()


def _go(lesson: str, part: int) -> None:
    st.session_state[LESSON.key] = lesson
    st.session_state["place"] = Place(lesson, part)
