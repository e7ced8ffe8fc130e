"""The instructor's screen for sequences from paper, the board or a form."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from fakecoin.classroom import Entry, Instructor, Room, Task
from fakecoin.classroom.paper import Sheet, hand_in, sheets_of
from fakecoin.classroom.room import MAX_NICKNAME, SIDES
from fakecoin.errors import InputError
from fakecoin.files import read_sequences
from fakecoin.flips import parse_flips, to_text
from fakecoin.report.classroom import printable_sheet, progress, sheets_summary
from fakecoin.ui.frame import add_script, reporting_errors
from fakecoin.ui.text import plain
from fakecoin.ui.uploads.panel import upload_panel
from fakecoin.ui.uploads.stored import Uploads
from fakecoin.wording import counted

_NOTICE, _FORMS = "paper notice", "paper forms"
_TRUTHS = {"Not known yet": Task.UNKNOWN, "Made up": Task.FAKE, "Tossed": Task.TOSS}
_PAIR_TRUTHS = {"Not known yet": Task.UNKNOWN, "A is made up": Task.FAKE, "B is": Task.TOSS}


def paper_screen(
    instructor: Instructor, room: Room, entries: Sequence[Entry], *, is_done: bool
) -> None:
    """A teacher who ``is_done`` is leaving, and takes the sheets that have been read along."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("From paper or a form", anchor=False)
        st.download_button(
            "A sheet to print",
            printable_sheet(room),
            file_name="real-or-fake.html",
            mime="text/html",
            on_click="ignore",
            icon=":material/print:",
        )
    st.markdown(
        "You need not know who faked: the detector guesses first, and the class owns up "
        "afterwards. If you do know, keep this screen off the projector."
    )
    keying, reading = st.columns([2, 3], gap="large")
    with keying:
        st.subheader("Key in a sheet", anchor=False)
        _key_in(instructor, room)
        if entries:
            st.html(progress(room, entries))
    with reading, reporting_errors():
        st.subheader("Read a form or a list", anchor=False)
        _read_files(instructor, room, is_done)


def _key_in(instructor: Instructor, room: Room) -> None:
    # A new form after each sheet. One that is refused keeps what was typed.
    number = st.session_state.setdefault(_FORMS, 0)
    truths = _PAIR_TRUTHS if room.pairs else _TRUTHS
    with st.form(f"sheet-{number}", border=False):
        name = st.text_input(
            "Name", key=f"name-{number}", max_chars=MAX_NICKNAME, autocomplete="off"
        )
        typed = [
            st.text_input(
                label, key=f"{label}-{number}", placeholder="HTTH… or 1001…", autocomplete="off"
            )
            for label in ([f"Sequence {side}" for side in SIDES] if room.pairs else ["Flips"])
        ]
        truth = st.radio("The truth", truths, key=f"truth-{number}", horizontal=True)
        submitted = st.form_submit_button("Add this sheet")
    if submitted:
        st.session_state.pop(_NOTICE, None)
        with reporting_errors():
            sheet = Sheet(name, [to_text(parse_flips(text)) for text in typed], truths[truth])
            if not (names := hand_in(instructor, [sheet])):
                raise InputError("The room has this sheet already.")
            lengths = " and ".join(str(len(flips)) for flips in sheet.flips)
            st.session_state[_FORMS] += 1
            st.session_state[_NOTICE] = "keyed", f"Added {names[0]}, with {lengths} flips."
            st.rerun()
    _show_notice("keyed")
    add_script(Path(__file__).with_name("paper.js"))


def _read_files(instructor: Instructor, room: Room, is_done: bool) -> None:
    uploads = Uploads("class", read_sequences, owner=room.code)
    offer = st.container()  # Above the account of the files, which fills a screen.
    if room.pairs:
        label = "A form's answers with two columns of flips, or two lines for each name"
    else:
        label = "A form's answers, or one line each, such as “Student 1, HTTH…”"
    reading = upload_panel(uploads, label)
    with offer, reporting_errors():
        if not reading:
            _show_notice("read")
            return
        sheets = sheets_of(room, reading.sequences)
        st.markdown(plain(sheets_summary(room, sheets)))
        if not room.pairs and set(Counter(sheet.name for sheet in sheets).values()) == {2}:
            st.warning("Each name has two sequences. To judge them as pairs, open a room of Pairs.")
        if st.button(f"Add {counted(len(sheets), 'sheet')} to the room", type="primary") or is_done:
            added = len(hand_in(instructor, sheets))
            known = f" It had {len(sheets) - added} already." if added < len(sheets) else ""
            st.session_state[_NOTICE] = "read", f"Added {counted(added, 'sheet')}.{known}"
            uploads.remove(*(name for name in uploads.files if name not in uploads.faulty))
            if not is_done:
                st.rerun()


def _show_notice(place: str) -> None:
    where, text = st.session_state.get(_NOTICE, ("", ""))
    if where == place:
        st.success(plain(text))
