"""Lesson 6: Bayes' rule, and what "caught" means when few are fakers."""

import streamlit as st

from fakecoin.lessons.screening import STUDENTS, Hall
from fakecoin.report.lessons import hall_of_students
from fakecoin.ui.lessons.screen import (
    Place,
    Question,
    ask,
    headline,
    moral,
    pick_size,
    show_large,
)

_FAKERS = 20
_CAUGHT = Question(
    f"Of {STUDENTS:,} students, {_FAKERS} make up their flips. The detector catches 3 fakers in 4, "
    "and wrongly accuses 1 honest student in 20.",
    "It says “caught”. How likely is that student to be a faker?",
    ("About 2%", "About 25%", "About 75%", "About 95%"),
    answer=1,
)


def caught_so_guilty(place: Place) -> bool:
    if not ask(_CAUGHT, place):
        return False
    title = st.container()
    left, right = st.columns([2, 1], gap="large")
    with right:
        moral(
            "It clears 95% of honest students, so an accusation sounds 95% sure.",
            "But when fakers are rare, most of those caught are honest. Bayes' rule allows for "
            "how common fakers are.",
        )
        hall = Hall.with_fakers(pick_size("Fakers in the hall", (4, _FAKERS, 100, 500), _FAKERS))
    with title:
        called = hall.caught + hall.accused
        headline(f"{hall.guilty_share:.0%}: of {called} caught, {hall.caught} are fakers")
    with left:
        show_large(hall_of_students(hall), "hall")
        st.caption(
            "A dot is a student. The rates are about those of a round of 100 flips in the game."
        )
    return True
