"""The owner's screen: progress against the target, the invitation, and managing the room."""

import time
from pathlib import Path

import streamlit as st

from fakecoin.classroom import Room, Stage
from fakecoin.classroom.address import join_link
from fakecoin.classroom.study_room import (
    MAX_INSTRUCTIONS,
    MAX_TITLE,
    MAX_TOSSERS,
    MAX_TOSSES,
    Brief,
    Owner,
)
from fakecoin.report.classroom import invitation
from fakecoin.report.html import tag
from fakecoin.report.study_room import (
    overall_progress,
    planned_target,
    progress_table,
    target_words,
)
from fakecoin.ui import handoff, store
from fakecoin.ui.classroom import links
from fakecoin.ui.classroom.connection import waiting_for_storage
from fakecoin.ui.classroom.keyring import offer_the_key, offer_to_forget_or_delete, own_study_room
from fakecoin.ui.collect.tosser import STYLE
from fakecoin.ui.copy_button import copy_button
from fakecoin.ui.frame import add_style, dialog_button, reporting_errors
from fakecoin.ui.record.notebook import notebook_csv
from fakecoin.ui.text import plain
from fakecoin.wording import counted

USUAL_TOSSERS = 20
REFRESH_SECONDS = 5


def owner_screen(code: str) -> None:
    add_style(Path(links.__file__).with_name("shared.css"), STYLE)
    with waiting_for_storage():
        if (owner := own_study_room(code)) is None:
            st.title("This is the owner's screen", anchor=False)
            st.markdown("It opens only with the room's secret link, and while the room exists.")
            st.button("Join as a tosser", type="primary", on_click=links.go_to, args=("room", code))
            return
        room, brief = owner.room(), owner.brief()
        st.html(tag("h1", "collect-title", brief.title))
        _show_controls(owner, room)
        joining, progress = st.columns([1, 2], gap="medium")
        with joining:
            _invite(room)
        with progress:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(
                    "**Keep a copy of the room's key,** as a browser may forget it within a week. "
                    "It opens everyone's tosses, so do not send it to tossers."
                )
                # A click away, so that the only link in view is the one for tossers.
                with st.popover("Save the key", icon=":material/key:"):
                    offer_the_key(owner, key="owner")
            _show_progress(owner, brief)


def ask_for_brief(action: str, old: Brief | None = None) -> Brief | None:
    """Once the button is pressed. Not a form, so that the planner follows the numbers."""
    title = st.text_input(
        "Title",
        old.title if old else "",
        max_chars=MAX_TITLE,
        placeholder="Such as Same-side bias, spring term",
    )
    with st.container(horizontal=True):
        tossers = st.number_input(
            "Tossers you expect", 1, MAX_TOSSERS, old.tossers if old else USUAL_TOSSERS
        )
        planned = planned_target(tossers)
        own = st.number_input(
            "Target for each",
            1,
            MAX_TOSSES,
            old.target if old and old.target != planned_target(old.tossers) else None,
            step=100,
            placeholder=f"{planned:,}",
            key="target",
        )
    target = own or planned
    st.caption(target_words(tossers, target))
    instructions = st.text_area(
        "Instructions for the tossers (optional)",
        old.instructions if old else "",
        max_chars=MAX_INSTRUCTIONS,
        placeholder="Such as which coins to use, and by when",
        height=68,
    )
    if st.button(action, type="primary"):
        return Brief(title, tossers, target, instructions)
    return None


def _show_controls(owner: Owner, room: Room) -> None:
    """Each button takes the tosses as they are when it is pressed."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Open in Toss study", type="primary", icon=":material/insights:"):
            handoff.open_study_room("Toss study", room.code)
        if st.button("Audit the tosses", icon=":material/search:"):
            handoff.open_study_room("Audit", room.code)
        if st.button("Download the tosses", icon=":material/download:"):
            store.download(f"tosses-{room.code}.csv", notebook_csv(owner.notebook()), "text/csv")
            st.rerun()
        is_open = room.stage is Stage.OPEN
        if st.button("Close the room" if is_open else "Reopen the room"):
            owner.go_to(Stage.CLOSED if is_open else Stage.OPEN)
            st.rerun()
        if dialog_button("Title and target", "brief", type="tertiary", icon=":material/edit:"):
            _change_brief(owner)
        if dialog_button("Manage", "manage", type="tertiary", icon=":material/settings:"):
            _manage(owner)


@st.fragment(run_every=REFRESH_SECONDS)
def _show_progress(owner: Owner, brief: Brief) -> None:
    with reporting_errors():
        tossers = owner.progress()
        st.html(overall_progress(brief, tossers))
        st.caption(target_words(brief.tossers, brief.target))
        if tossers:
            st.html(progress_table(brief, tossers, time.time()))
        else:
            st.info("Nobody has joined yet. Send your tossers the invitation link.")


def _invite(room: Room) -> None:
    if room.stage is not Stage.OPEN:
        st.info(
            f"Room {room.code} is closed: nobody can join or add tosses until you reopen it. "
            "Tosses that had not arrived wait on their devices."
        )
        return
    if not links.urls_for_phones():
        st.warning(
            "**Only this computer can reach the app.** For tossers on your network, start it with "
            "`fakecoin --host 0.0.0.0`. For tossers elsewhere, it must run on a server."
        )
    url = links.page_url()
    with st.container(border=True, key="invitation", horizontal_alignment="center"):
        st.html(invitation(url, room.code))
        link = join_link(url, room.code)
        copy_button("Copy the invitation link", link, key="invite")


@st.dialog("Title and target", width="medium")
def _change_brief(owner: Owner) -> None:
    with reporting_errors():
        if brief := ask_for_brief("Save", owner.brief()):
            owner.change_brief(brief)
            st.rerun()


@st.dialog("Manage the room", width="medium")
def _manage(owner: Owner) -> None:
    with reporting_errors():
        _manage_a_tosser(owner)
        offer_to_forget_or_delete(owner)


def _manage_a_tosser(owner: Owner) -> None:
    tossers = {one.id: one for one in sorted(owner.progress(), key=lambda one: one.name.casefold())}
    chosen = st.selectbox(
        "Replace a tosser's lost link, or remove them",
        tossers,
        index=None,
        format_func=lambda each: tossers[each].name,
        placeholder="Choose a tosser",
        key="tosser",
    )
    if chosen is None:
        return
    name = plain(tossers[chosen].name)
    with st.container(horizontal=True):
        renew = st.button("Make a new personal link")
        with st.popover("Remove"):
            tosses = counted(tossers[chosen].tosses, "toss")
            st.markdown(f"This deletes **{name}** and their {tosses}. It cannot be undone.")
            if st.button("Remove them for good", type="primary"):
                owner.remove_tosser(chosen)
                st.rerun()
    if renew:
        link = links.personal_link(owner.code, owner.new_token(chosen))
        st.markdown(f"Send it to **{name}** alone. Their earlier links still work.")
        copy_button("Copy the new link", link, key="renewed")
