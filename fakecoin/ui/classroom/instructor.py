"""The instructor's screen, made for a projector: the lobby, then the reveal."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from fakecoin.classroom import Entry, Instructor, Room, Stage, votes
from fakecoin.ui import store
from fakecoin.ui.classroom import SHARED_STYLE, links
from fakecoin.ui.classroom.connection import admission, redraw_when, waiting_for_storage
from fakecoin.ui.classroom.keyring import keep_secret, unlock
from fakecoin.ui.classroom.lobby import lobby
from fakecoin.ui.classroom.manage import manage_button
from fakecoin.ui.frame import add_style, fit_to_screen, reporting_errors
from fakecoin.ui.lessons.phones import use_phones_of
from fakecoin.ui.sitemap import PAGES
from fakecoin.ui.text import plain

POLL_SECONDS = 2
"""How soon the projector follows a step taken on the instructor's other device."""

_LEAVING = "leaving_paper"
_STEP_NAMES = {
    Stage.GUESSES: "The detector's guesses",
    Stage.OWN_UP: "Own up",
    Stage.TRUTH: "The truth",
    Stage.FAKERS: "The best fakers",
    Stage.HABITS: "Shared habits",
}


def instructor_screen(code: str) -> None:
    add_style(SHARED_STYLE, Path(__file__).with_name("projector.css"))
    fit_to_screen()
    with waiting_for_storage():
        instructor = unlock(code)
        if instructor is None:
            _show_locked(code)
            return
        room, entries = instructor.look()
        if links.is_at_paper():
            _show_paper_screen(instructor, room, entries)
            return
        _show_controls(instructor, room, entries)
        # Keyed by stage, so that nothing of one step lingers while the next is drawn.
        with st.container(key=f"stage-{room.stage.name}"):
            _show_stage(instructor, room, entries)
        if not store.lasts():
            st.warning(
                "This browser's storage is blocked, so a refresh would lose the room's key. "
                "Take a copy of it under **Manage**.",
                icon=":material/key:",
            )
        if room.stage < Stage.PLOT:  # The lobby follows the entries by itself.
            redraw_when(lambda: instructor.room() != room, every=POLL_SECONDS)
            # Loading Plotly is most of the reveal's time, so it is done while the class types.
            from fakecoin.ui.charts import preload_charts

            preload_charts()
        else:
            redraw_when(lambda: instructor.look() != (room, entries), every=POLL_SECONDS)


def _show_locked(code: str) -> None:
    st.title("This is the instructor's screen", anchor=False)
    st.markdown("It opens only with the room's secret link, and only while the room exists.")
    with st.form("unlock", width=600):
        link = st.text_input("Paste the secret link", type="password", autocomplete="off")
        if st.form_submit_button("Unlock"):
            with reporting_errors():
                instructor = Instructor(admission().database, code, links.secret_in(link))
                instructor.room()
                keep_secret(instructor)
                st.rerun()
    with st.container(horizontal=True):
        st.button("Join as a student", type="primary", on_click=links.go_to, args=("room", code))
        st.button("Back to the classroom", on_click=links.go_to_entrance)


def _show_paper_screen(instructor: Instructor, room: Room, entries: Sequence[Entry]) -> None:
    # Imported late, so that opening a room does not wait for the file readers.
    from fakecoin.ui.classroom.paper import paper_screen

    with st.container(horizontal=True, vertical_alignment="center"):
        st.badge(plain(room.label), color="gray")
        st.space("stretch")
        # Remembered, since another run may cut this one short before its end.
        leaving = {_LEAVING: True}
        st.button(
            "Done: to the room", type="primary", on_click=st.session_state.update, args=[leaving]
        )
    is_done = _LEAVING in st.session_state
    with st.container(key="stage-paper"):
        paper_screen(instructor, room, entries, is_done=is_done)
    if is_done:
        del st.session_state[_LEAVING]
        links.go_to("teach", room.code)
        st.rerun()


def _show_controls(instructor: Instructor, room: Room, entries: Sequence[Entry]) -> None:
    owns_up = any(entry.owns_up for entry in entries)
    stages = [stage for stage in Stage if owns_up or stage is not Stage.OWN_UP]

    def step(label: str, stage: Stage, shortcut: str | None = None) -> None:
        onward = stage >= Stage.PLOT and stage > room.stage
        # A key for each move, so that a double click cannot take two steps.
        key = f"{room.stage.name}-{stage.name}"
        if st.button(label, key=key, type="primary" if onward else "secondary", shortcut=shortcut):
            instructor.go_to(stage)
            st.rerun()

    with st.container(key="controls", horizontal=True, vertical_alignment="center"):
        st.button(
            "Classroom", type="tertiary", icon=":material/home:", on_click=links.go_to_entrance
        )
        st.badge(plain(room.label), color="orange" if room.simulated else "gray")
        st.space("stretch")
        with st.container(width="content"):
            manage_button(instructor)
        if votes.count(instructor):
            st.button(
                "End the vote", on_click=instructor.end_vote, help="The phones still show it."
            )
        elif st.button("Lessons", type="tertiary"):
            _open_lessons(room)
        if room.stage < Stage.PLOT and st.button(
            "Spot the fake", help="Closes the room. The class votes on pairs of its own sequences."
        ):
            instructor.go_to(Stage.CLOSED)
            _open_lessons(room)
        if room.stage is Stage.OPEN:
            step("Close the room", Stage.CLOSED)
        elif room.stage is Stage.CLOSED:
            step("Reopen the room", Stage.OPEN)
        else:
            step("Back", max(stage for stage in stages if stage < room.stage), shortcut="Left")
        if room.stage < Stage.PLOT:
            step("Start the reveal", Stage.PLOT)
        elif room.stage < Stage.HABITS:
            following = min(stage for stage in stages if stage > room.stage)
            step(_STEP_NAMES[following], following, shortcut="Right")


def _open_lessons(room: Room) -> None:
    use_phones_of(room.code)
    store.go_to(f"./{PAGES['Lessons'].address}")


def _show_stage(instructor: Instructor, room: Room, entries: Sequence[Entry]) -> None:
    if room.stage < Stage.PLOT:
        lobby(instructor, room)
        return
    # Imported late, so that opening a room does not wait for the detector to load.
    from fakecoin.ui.classroom.reveal import reveal

    reveal(instructor, room, entries)
