"""The instructor's dialog: the secret link, the export, removing a student, deleting the room."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Entry, Instructor, Room
from fakecoin.ui.classroom.keyring import offer_the_key, offer_to_forget_or_delete
from fakecoin.ui.frame import dialog_button, reporting_errors


# A fragment, so that opening the dialog does not draw the slide again.
@st.fragment
def manage_button(instructor: Instructor) -> None:
    if dialog_button("Manage", "manage", type="tertiary", icon=":material/settings:"):
        _manage(instructor)


@st.dialog("Manage the room", width="medium")
def _manage(instructor: Instructor) -> None:
    with reporting_errors():
        room, entries = instructor.look()
        st.markdown(
            "This browser holds the room's key. To run the room from another device, or to keep "
            "the key safe, copy the secret link. Whoever has it can do everything here."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_the_key(instructor, key="manage")
        if entries:
            _offer_removal(instructor, entries)
            _offer_results(instructor, room, entries)
        offer_to_forget_or_delete(instructor)


def _offer_removal(instructor: Instructor, entries: Sequence[Entry]) -> None:
    nicknames = {entry.id: entry.nickname for entry in entries}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Remove a student and their flips",
            nicknames,
            index=None,
            format_func=nicknames.__getitem__,
            key="to_remove",
        )
        if st.button("Remove", disabled=chosen is None) and chosen is not None:
            instructor.remove(chosen)
            st.rerun()


def _offer_results(instructor: Instructor, room: Room, entries: Sequence[Entry]) -> None:
    # Imported late, so that opening a room does not wait for the detector to load.
    from fakecoin.ui.classroom.export import class_table, offer_the_flips

    with st.container(horizontal=True):
        offer_the_flips(instructor, room, entries, key="manage")
    if st.toggle("Show tasks and results (on a projector, this spoils the reveal)"):
        columns = ["id", "task", "guess", "flips"]
        st.dataframe(
            class_table(room, entries), column_order=columns, column_config={"id": "nickname"}
        )
