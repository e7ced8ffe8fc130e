"""The projector while a class joins and enters its flips. It shows progress, never a task."""

import random
import time
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from fakecoin.classroom import Entry, Instructor, Room, Stage
from fakecoin.classroom.address import join_link
from fakecoin.report.classroom import heading, invitation, large_code, roster
from fakecoin.report.html import tag
from fakecoin.ui.classroom import links
from fakecoin.ui.frame import reporting_errors

REFRESH_SECONDS = 1
REPLAY_SECONDS = 9
FITS_ON_SCREEN = 120
"""In a larger class, those who have finished go to the end."""


def lobby(instructor: Instructor, room: Room) -> None:
    joining, progress = st.columns([2, 3], gap="large")
    with joining:
        if room.stage is Stage.OPEN:
            invite(room.code)
        else:
            st.html(large_code(room.code))
            st.info("The room is closed: nobody can join or add flips until you reopen it.")
    with progress:
        _show_progress(instructor)


def invite(code: str) -> None:
    if not (urls := links.urls_for_phones(links.classroom_url())):
        st.html(large_code(code))
        _explain_localhost(code)
    else:
        place = st.empty()
        with st.popover("Phones can't connect?", type="tertiary"):
            st.markdown(
                "If the app runs on this computer, the phones must be on the same network, and "
                "its firewall must let them in. Campus Wi-Fi often keeps devices apart: "
                "then use a phone's hotspot, or put the app on a server."
            )
            url = st.radio("Try another address", urls) if len(urls) > 1 else urls[0]
        place.html(invitation(url, code))


def _explain_localhost(code: str) -> None:
    st.warning(
        "**Phones cannot reach this app:** it is open to this computer only. For a class, "
        "join the same Wi-Fi as the students and start it like this. The room will still be here.",
        icon=":material/wifi_off:",
    )
    st.markdown("`fakecoin --host 0.0.0.0`")
    st.link_button("Join from this computer", join_link(links.classroom_url(), code))


@st.fragment(run_every=REFRESH_SECONDS)
def _show_progress(instructor: Instructor) -> None:
    with reporting_errors():
        room, entries = instructor.look()
        shown: Sequence[Entry] = entries
        if room.simulated and room.stage is Stage.OPEN:
            shown = _still_arriving(room, entries)
        finished = sum(len(entry.flips) == room.length for entry in shown)
        tasks = "Everyone fakes" if room.everyone_fakes else "Half of you toss, half of you fake"
        title = f"{finished} of {len(shown)} finished" if shown else "Waiting for the class…"
        if len(shown) > FITS_ON_SCREEN:
            shown = sorted(shown, key=lambda entry: len(entry.flips) == room.length)
        chips = roster((_chip(entry, room.length) for entry in shown), len(shown))
        st.html(heading(title, f"{tasks}: {room.length} flips each.") + chips)


def _still_arriving(room: Room, entries: Sequence[Entry]) -> list[Entry]:
    """A simulated class is stored whole. For its first seconds it is shown coming in."""
    clock = (time.time() - room.opened_at) / REPLAY_SECONDS
    shown = []
    for entry in entries:
        pace = random.Random(entry.id)
        starts, ends = pace.uniform(0, 0.3), pace.uniform(0.5, 1)
        if clock >= starts:
            done = (clock - starts) / (ends - starts)
            shown.append(replace(entry, flips=entry.flips[: round(done * room.length)]))
    return shown


def _chip(entry: Entry, length: int) -> Markup:
    state = "finished" if len(entry.flips) == length else ""
    return tag(
        "li", f"filling {state}", tag("bdi", "", entry.nickname), done=len(entry.flips) / length
    )
