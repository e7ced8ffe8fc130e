"""The instructor's dialog: the secret link, the export, removing a student, deleting the room."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Coin, Entry, Instructor, Room
from fakecoin.classroom.room import by_student
from fakecoin.ui import handoff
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
    nicknames = {own[0].id: name for name, own in by_student(entries).items()}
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
    from fakecoin.report.reveal import class_table

    with st.container(horizontal=True):
        offer_the_flips(instructor, room, entries, key="manage")
    if st.toggle("Show tasks and results (on a projector, this spoils the reveal)"):
        columns = ["id", "task", "guess", "flips"]
        st.dataframe(
            class_table(room, entries), column_order=columns, column_config={"id": "nickname"}
        )


def offer_the_flips(
    instructor: Instructor, room: Room, entries: Sequence[Entry], *, key: str
) -> None:
    """Each button takes the flips as they are when it is pressed."""
    from fakecoin.report.reveal import class_csv

    by_hand = any(entry.coin in (Coin.HEADS_UP, Coin.TAILS_UP) for entry in entries)
    if st.button("Compare detectors on this class", key=f"{key}-compare"):
        handoff.open_class_in_compare(room.code)
    if st.button(
        "Study the real coins' tosses",
        key=f"{key}-study",
        disabled=not by_hand,
        help=None if by_hand else "Nobody tossed a coin by hand and said which side was up.",
    ):
        handoff.open_class_in_study(room.code)
    st.download_button(
        "Download as CSV",
        lambda: class_csv(*instructor.look()),
        file_name=f"{room.label.replace(' ', '-')}.csv",
        mime="text/csv",
        key=f"{key}-csv",
        on_click="ignore",
    )
