"""The projector while a class joins and enters its flips. It shows progress, never a task."""

import random
import time
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from fakecoin.classroom import Entry, Instructor, Room, Stage
from fakecoin.classroom.address import join_link
from fakecoin.report.classroom import invitation, large_code, progress
from fakecoin.ui.classroom import links
from fakecoin.ui.frame import reporting_errors

REFRESH_SECONDS = 1
REPLAY_SECONDS = 9


def lobby(instructor: Instructor, room: Room) -> None:
    with st.container(key="lobby", horizontal=True, gap="medium"):
        with st.container():
            if room.stage is Stage.OPEN:
                invite(room.code)
            else:
                st.html(large_code(room.code))
                st.info("The room is closed: no phone can join or add flips until you reopen it.")
            st.button("Add from paper or a form", on_click=links.go_to_paper, args=(room.code,))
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
        st.html(progress(room, shown))


def _still_arriving(room: Room, entries: Sequence[Entry]) -> list[Entry]:
    """A simulated class is stored whole. For its first seconds it is shown coming in."""
    clock = (time.time() - room.opened_at) / REPLAY_SECONDS
    shown = []
    for entry in entries:
        pace = random.Random(entry.nickname)
        starts, ends = pace.uniform(0, 0.3), pace.uniform(0.5, 1)
        if clock >= starts:
            done = (clock - starts) / (ends - starts)
            shown.append(replace(entry, flips=entry.flips[: round(done * room.length)]))
    return shown
