"""The first screen: join a room, open one, or go back to one of your own."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import streamlit as st

from fakecoin.classroom import Instructor, NoSuchRoomError, Stage
from fakecoin.classroom.room import (
    CODE_LENGTH,
    MAX_ROOM_FLIPS,
    MIN_ROOM_FLIPS,
    USUAL_FLIPS,
    by_student,
    clean_code,
)
from fakecoin.ui.classroom import links
from fakecoin.ui.classroom.connection import (
    admission,
    disk_is_passing,
    visitor_address,
    waiting_for_storage,
)
from fakecoin.ui.classroom.keyring import keep_secret, own_secrets
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.lessons.phones import use_phones_of
from fakecoin.ui.sitemap import PAGES
from fakecoin.wording import counted

MAX_LISTED_ROOMS = 50

_MODES = {
    "A secret half tosses": {},
    "Everyone fakes": {"everyone_fakes": True},
    "Pairs": {"pairs": True},
}
_STEPS = {
    "Project the code": "Students join on their phones, or hand in a sheet.",
    "Each gets a secret task": "Toss a real coin, or make the flips up.",
    "Reveal": "The detector says who faked, then the truth comes out.",
}


def entrance() -> None:
    # Read first: the browser's answer reruns the page, which would swallow a click made before it.
    secrets = own_secrets()
    students, instructors = st.columns([2, 3], border=True)
    with students:
        st.subheader("Students", anchor=False)
        ask_for_code()
    with instructors:
        st.subheader("Instructors", anchor=False)
        _offer_a_room()
    label = "Tossing over weeks? :primary[**Collect real tosses for a study →**]"
    st.page_link(PAGES["Collect"].script, label=label)
    with waiting_for_storage():
        admission().database.check()
        _warn_of_a_passing_disk()
        _list_own_rooms(secrets)
    st.space()
    for column, (step, detail) in zip(st.columns(len(_STEPS)), _STEPS.items(), strict=True):
        column.markdown(f"**{step}**  \n{detail}")


def ask_for_code(where: str = "on the screen") -> None:
    with st.form("code", border=False):
        typed = st.text_input(
            "Room code",
            placeholder=f"The {CODE_LENGTH} letters {where}",
            max_chars=2 * CODE_LENGTH,
            autocomplete="off",
        )
        submitted = st.form_submit_button("Find the room", key="find-room", width="stretch")
    if submitted:
        with reporting_errors():
            links.go_to("room", clean_code(typed))
            st.rerun()


def _offer_a_room() -> None:
    with st.form("room", border=False):
        with st.container(horizontal=True):
            length = st.number_input(
                "Flips each",
                MIN_ROOM_FLIPS,
                MAX_ROOM_FLIPS,
                USUAL_FLIPS,
                step=10,
                width=150,
                help="Tossing 100 takes about five minutes. More flips catch more fakers.",
            )
            mode = st.segmented_control(
                "Tasks",
                _MODES,
                default=next(iter(_MODES)),
                required=True,
                help="In pairs, each student or group gives one real and one made-up sequence.",
            )
        with st.container(horizontal=True):
            real = st.form_submit_button("Open a room", type="primary", width="stretch")
            on_paper = st.form_submit_button("No phones: use paper", width="stretch")
            simulated = st.form_submit_button("Try with a simulated class", width="stretch")
    if real or on_paper or simulated:
        with reporting_errors():
            instructor = _open_room(length, simulated=simulated, **_MODES[mode])
            keep_secret(instructor)
            if real:
                use_phones_of(instructor.code)
            links.go_to("teach", instructor.code)
            if on_paper:
                links.go_to_paper(instructor.code)
            st.rerun()


def _open_room(length: int, *, simulated: bool, **tasks: Any) -> Instructor:
    admission().count_new_room(visitor_address(), simulated=simulated)
    if not simulated:
        return Instructor.open_room(admission().database, length, **tasks)
    # Imported late, so that the entrance opens without loading the detector.
    from fakecoin.classroom.simulated import open_simulated_room

    return open_simulated_room(admission().database, length, **tasks)


def _warn_of_a_passing_disk() -> None:
    if disk_is_passing():
        st.warning(
            "This app forgets its rooms whenever it sleeps or restarts. "
            "Download a class's flips before you leave.",
        )


def _list_own_rooms(secrets: dict[str, str]) -> None:
    labels = {}
    for code, secret in list(secrets.items())[::-1][:MAX_LISTED_ROOMS]:
        with suppress(NoSuchRoomError):
            room, entries = Instructor(admission().database, code, secret).look()
            offset = timedelta(minutes=st.context.timezone_offset or 0)
            opened = datetime.fromtimestamp(room.opened_at, UTC) - offset
            labels[code] = (
                f"**{room.label}** · {opened.day} {opened:%b, %H:%M} · "
                f"{counted(len(by_student(entries)), 'student')}"
                f"{' · open' if room.stage is Stage.OPEN else ''}"
            )
    if labels:
        st.subheader("Your rooms", anchor=False)
        with st.container(horizontal=True):
            for code, label in labels.items():
                st.button(label, key=f"own-{code}", on_click=links.go_to, args=("teach", code))
