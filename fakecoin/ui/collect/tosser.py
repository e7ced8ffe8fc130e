"""The tosser's screen, made for a phone: a name, a coin, then the Record page's pad.

It shows how many tosses there are, and never how they landed: whoever watches a rate may steer it.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import streamlit as st

from fakecoin.classroom import NoSuchRoomError, Stage
from fakecoin.classroom.room import MAX_NICKNAME, clean_code
from fakecoin.classroom.study_room import Brief, Tosser
from fakecoin.errors import InputError
from fakecoin.report.classroom import qr_code
from fakecoin.report.html import tag
from fakecoin.report.study_room import own_progress
from fakecoin.study.recording import Notebook
from fakecoin.ui import store
from fakecoin.ui.classroom import links
from fakecoin.ui.classroom.connection import admission, redraw_when, visitor_address
from fakecoin.ui.collect import membership
from fakecoin.ui.collect.membership import RoomRecording
from fakecoin.ui.copy_button import copy_button
from fakecoin.ui.frame import add_style, dialog_button, reporting_errors
from fakecoin.ui.record.notebook import download_notebook, joined_studies
from fakecoin.ui.record.sitting import (
    HOW_TO_TOSS,
    ask_details,
    correct_sitting,
    local_time,
    sitting_pad,
    with_new_sitting,
)
from fakecoin.ui.text import plain
from fakecoin.wording import counted

BATCH_SECONDS = 2
CLOSED_POLL_SECONDS = 10
LONGEST_SITTING = timedelta(hours=12)
"""A later visit begins a new sitting, so that tosses carry the date on which they were made."""

STYLE = Path(__file__).with_name("collect.css")


def tosser_screen(code: str, browser_token: str) -> None:
    add_style(STYLE)
    membership.read_ahead()
    tosser = membership.own_tosser(clean_code(code), browser_token)
    with st.container():
        membership.take_personal_link(tosser)
    room, brief, member = tosser.look()
    is_open = room.stage is Stage.OPEN
    if member is None:
        admission().check(browser_token, visitor_address())
        _welcome(tosser, brief, is_open=is_open)
    else:
        membership.note_joined(tosser.code, member)
        _show_member(RoomRecording.of(tosser, member), brief, is_open=is_open)
    if not is_open:
        redraw_when(lambda: tosser.look()[0] != room, every=CLOSED_POLL_SECONDS)


def offer_what_is_left(code: str) -> None:
    """For one whose place in a study is gone: this browser still has what was tossed on it."""
    notebook = membership.kept_here(joined_studies()[code]).read()
    with st.container(horizontal=True):
        label = f"Download the {counted(notebook.tosses, 'toss')} on this device"
        if notebook.tosses and st.button(label, key=f"left-{code}"):
            download_notebook(notebook)
            st.rerun()
        if st.button("Clear the study from this device", key=f"clear-{code}"):
            membership.leave(code)


def _welcome(tosser: Tosser, brief: Brief, *, is_open: bool) -> None:
    st.html(tag("h1", "collect-title", brief.title))
    if tosser.code in joined_studies():
        st.warning(
            "The owner has removed you from this study, with your tosses. "
            "To join again, clear it from this device first."
        )
        offer_what_is_left(tosser.code)
    elif not is_open:
        st.info("This study is closed. If its owner reopens it, you can join here.")
    else:
        st.markdown(
            f"This study asks you to toss a real coin {counted(brief.target, 'time')}, and key in "
            "how it lands. You can stop at any time, and carry on another day."
        )
        _show_instructions(brief)
        with st.form("join", border=False), reporting_errors():
            name = st.text_input("Your name", key="nickname", max_chars=MAX_NICKNAME)
            if st.form_submit_button("Join", key="join-room", type="primary", width="stretch"):
                tosser.join(name)
                st.rerun()
        st.caption(
            "Only the study's owner sees your name, your tosses and when you made them. "
            "**Joined before?** Open your personal link, or ask the owner for a new one."
        )


def _show_member(recording: RoomRecording, brief: Brief, *, is_open: bool) -> None:
    top = tag("b", "", recording.tosser), tag("span", "", brief.title)
    st.html(tag("div", "collect-top", *top))
    with st.container(), reporting_errors():
        if is_open:
            recording = recording.send()
    notebook = recording.read()
    if not is_open:
        _show_closed(recording, brief)
    elif notebook.sittings and _is_recent(notebook):
        _collect_tosses(recording, notebook, brief)
    else:
        _begin_visit(recording, brief)
    with st.container(horizontal=True):
        if dialog_button("Instructions", "help", type="tertiary"):
            _instructions(brief)
        if dialog_button("Your personal link", "link", type="tertiary"):
            _personal_link(recording)
        if st.button("Download your tosses", type="tertiary"):
            _download(recording)
    if not store.lasts():
        st.warning(
            "This browser's storage is blocked or full. Keep your personal link, and do not close "
            "or reload this tab until the pad says “Saved”."
        )


@st.dialog("Instructions")
def _instructions(brief: Brief) -> None:
    _show_instructions(brief)
    st.markdown(HOW_TO_TOSS)


def _is_recent(notebook: Notebook) -> bool:
    return local_time() - datetime.fromisoformat(notebook.sittings[-1].began) < LONGEST_SITTING


def _show_instructions(brief: Brief) -> None:
    if brief.instructions:
        st.html(tag("p", "collect-instructions", brief.instructions))


def _show_closed(recording: RoomRecording, brief: Brief) -> None:
    st.html(own_progress(Notebook(recording.member.sittings).tosses, brief.target))
    st.info("The owner has closed this study. Thank you for tossing!")
    if waiting := recording.waiting():
        st.warning(
            f"{counted(waiting, 'toss')} did not reach the study before it closed. This device "
            "keeps what is missing, and sends it if you come back here after the study reopens."
        )


def _begin_visit(recording: RoomRecording, brief: Brief) -> None:
    if tosses := recording.everywhere().tosses:
        st.subheader("Welcome back", anchor=False)
        st.html(own_progress(tosses, brief.target))
    else:
        st.subheader("Pick up a coin", anchor=False)
        st.markdown(HOW_TO_TOSS)
    _show_instructions(brief)
    _ask_for_coin(recording)
    with st.container(border=True):
        st.markdown(
            "**Keep your personal link.** It takes you back to your tosses on any device, also if "
            "this browser forgets you."
        )
        _offer_link(recording.sender, key="begin")


def _ask_for_coin(recording: RoomRecording) -> None:
    with reporting_errors():
        notebook = recording.read()
        earlier = notebook.sittings or recording.member.sittings
        details = ask_details(recording, earlier[-1] if earlier else None)
        if st.button("Start recording", key="start-sitting", type="primary", width="stretch"):
            recording.save(with_new_sitting(notebook, *details))


@st.dialog("Another coin")
def _another_coin(recording: RoomRecording) -> None:
    st.caption("What you have recorded is kept, and a new trial begins.")
    _ask_for_coin(recording)


def _collect_tosses(recording: RoomRecording, notebook: Notebook, brief: Brief) -> None:
    tosser, member, current = recording.sender, recording.member, notebook.sittings[-1]
    others = [sitting for sitting in member.sittings if sitting.id != current.id]
    held = next((s for s in member.sittings if s.id == current.id), replace(current, entry=""))
    tosses = Notebook(member.sittings).tosses

    def save(entry: str, edits: int) -> None:
        nonlocal tosses
        try:
            tosses = tosser.save(replace(held, entry=entry), edits)
        except InputError:
            if _has_changed(tosser):
                st.rerun()
            raise

    sitting_pad(
        recording,
        replace(notebook, sittings=(*others, held)),
        lambda _: st.html(own_progress(tosses, brief.target)),
        known_edits=member.edits.get(current.id, 0),
        save=save,
        send_every=BATCH_SECONDS,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if held.coin:
            st.markdown(f"With **{plain(held.coin)}**")
        if dialog_button("Another coin", "next"):
            _another_coin(recording)
        if dialog_button("Edit details", "correct"):
            correct_sitting(recording)


def _has_changed(tosser: Tosser) -> bool:
    """Whether the study has closed or gone, or the tosser was removed."""
    try:
        room, _, member = tosser.look()
    except NoSuchRoomError:
        return True
    return room.stage is not Stage.OPEN or member is None


def _download(recording: RoomRecording) -> None:
    if not (notebook := recording.everywhere()).rows():
        st.toast("Key in a toss first.")
        return
    download_notebook(notebook)
    st.rerun()


def _offer_link(tosser: Tosser, *, key: str) -> None:
    link = links.personal_link(tosser.code, tosser.token)
    with st.container(horizontal=True, vertical_alignment="center"):
        copy_button("Copy the link", link, key=f"{key}-copy")
        if st.button("Save it as a file", key=f"{key}-file"):
            store.download(f"study-{tosser.code}-link.txt", f"{link}\n".encode(), "text/plain")
            st.rerun()


@st.dialog("Your personal link")
def _personal_link(recording: RoomRecording) -> None:
    tosser = recording.sender
    st.markdown(
        "Open it, or scan this, to carry on from another device. Keep it to yourself: whoever has "
        "it can toss in your name."
    )
    st.html(tag("div", "collect-qr", qr_code(links.personal_link(tosser.code, tosser.token))))
    _offer_link(tosser, key="own-link")
    if not st.toggle("Sharing this device?"):
        return
    with reporting_errors():
        st.markdown("Your tosses stay in the study, and only your link will open them again.")
        if st.button("Forget me on this device"):
            recording.send()  # If it is refused, nothing is cleared.
            membership.leave(tosser.code)
