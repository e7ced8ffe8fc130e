"""The projector while a class joins and enters its flips. It shows progress, never a task."""

import random
import time
from collections.abc import Sequence
from dataclasses import replace

import segno
import streamlit as st

from fakecoin.classroom import Entry, Instructor, Room, Stage
from fakecoin.ui.classroom import links
from fakecoin.ui.classroom.markup import Html, counted, roster, tag
from fakecoin.ui.frame import reporting_errors

REFRESH_SECONDS = 1
REPLAY_SECONDS = 9


def lobby(instructor: Instructor, room: Room) -> None:
    invitation, progress = st.columns([2, 3], gap="large")
    with invitation:
        _invite(room)
    with progress:
        _show_progress(instructor)


def _invite(room: Room) -> None:
    code = tag(
        "div", "class-code", *(tag("span", "", half) for half in (room.code[:3], room.code[3:]))
    )
    urls = links.urls_for_phones()
    if room.stage is not Stage.OPEN:
        st.html(code)
        st.info("The room is closed: nobody can join or add flips until you reopen it.")
    elif not urls:
        st.html(code)
        _explain_localhost(room)
    else:
        url = st.session_state.get("phone_url") if len(urls) > 1 else None
        url = url if url in urls else urls[0]
        qr = segno.make_qr(links.join_link(url, room.code), error="m")
        image = f'<img alt="QR code to join" src="{qr.svg_data_uri(scale=8, light="white")}">'
        typed = tag("p", "", "or go to ", tag("b", "", url.removeprefix("https://")), " and enter")
        st.html(tag("div", "class-invitation", Html(image), typed, code))
        if len(urls) > 1:
            with st.popover("Phones can't connect?", type="tertiary"):
                st.radio("This computer's addresses", urls, key="phone_url")
                st.caption(
                    "The phones must be on the same network, and its firewall must let them in."
                )


def _explain_localhost(room: Room) -> None:
    st.warning(
        "**Phones cannot reach this app:** it is open to this computer only. For a class, "
        "join the same Wi-Fi as the students and start it like this. The room will still be here.",
        icon=":material/wifi_off:",
    )
    st.code("fakecoin --host 0.0.0.0", language=None)
    st.link_button("Join from this computer", links.join_link(st.context.url or "", room.code))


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
        chips = [_chip(entry, room.length) for entry in shown]
        st.html(
            tag(
                "div",
                "class-slide",
                tag("h1", "", title),
                tag("p", "", f"{tasks}: {counted(room.length, 'flip')} each."),
                roster(chips, len(chips)),
            )
        )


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


def _chip(entry: Entry, length: int) -> Html:
    state = "finished" if len(entry.flips) == length else ""
    return tag(
        "li", f"filling {state}", tag("bdi", "", entry.nickname), done=len(entry.flips) / length
    )
