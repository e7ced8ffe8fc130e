"""The student's screen, made for a phone: a nickname, a secret task, then the pad."""

import secrets
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from fakecoin.classroom import Coin, Entry, Seat, Stage, Student, Task, votes
from fakecoin.classroom.room import MAX_NICKNAME
from fakecoin.classroom.study_room import is_study_room
from fakecoin.errors import InputError
from fakecoin.report.classroom import card
from fakecoin.report.html import tag
from fakecoin.ui import store
from fakecoin.ui.classroom import SHARED_STYLE, links
from fakecoin.ui.classroom.ballot import show_ballot
from fakecoin.ui.classroom.connection import (
    admission,
    redraw_when,
    visitor_address,
    waiting_for_storage,
)
from fakecoin.ui.classroom.entrance import ask_for_code
from fakecoin.ui.collect.tosser import tosser_screen
from fakecoin.ui.frame import add_style, reporting_errors
from fakecoin.ui.pad.entry import entry_pad, stored_entry
from fakecoin.ui.text import plain

BATCH_SECONDS = 4
WAITING_POLL_SECONDS = 4
BUSY_POLL_SECONDS = 15
"""A student who is entering flips hears of a closed room from the pad, so this can be slow."""

_TOKEN = "student"
_COINS = {
    Coin.HEADS_UP: "I have a coin, and **heads** is up",
    Coin.TAILS_UP: "I have a coin, and **tails** is up",
    Coin.ON_SCREEN: "I have no coin: give me one on screen",
}
_STARTS = {Coin.HEADS_UP: "H", Coin.TAILS_UP: "T"}


def student_screen(code: str) -> None:
    add_style(SHARED_STYLE, Path(__file__).with_name("phone.css"))
    token = _own_token()
    try:
        with waiting_for_storage():
            if is_study_room(admission().database, code):
                tosser_screen(code, token)
                return
            student = admission().admit(code, token, visitor_address())
            _show_seat(student)
    except InputError as error:
        st.error(plain(str(error)))
        ask_for_code()
        _offer_the_way_out()


def _own_token() -> str:
    """Stored before the student can join, so that a refresh finds the same entry."""
    token = store.read(_TOKEN)
    if not token:
        store.write({_TOKEN: secrets.token_urlsafe(24)})
        st.rerun()
    return token


def _joined_mark(student: Student) -> str:
    """A room forgets a removed student wholly, so only their browser knows that they joined."""
    return f"{_TOKEN}.joined.{student.code}"


def _pad_key(student: Student, seat: Seat, entry: Entry) -> str:
    return f"{student.code}-{entry.id}-{'screen' if seat.dealt else 'hand'}"


def _has_changed(student: Student, seat: Seat) -> bool:
    now = student.seat()
    return now.room != seat.room or (now.entry and now.entry.id) != (seat.entry and seat.entry.id)


def _show_seat(voter: Student) -> None:
    student, seat = voter, voter.seat()
    if seat.room.pairs and (second := voter.second.seat()).entry:
        student, seat = voter.second, second
    room, entry = seat.room, seat.entry

    def watch(every: float) -> None:
        redraw_when(
            lambda: bool(votes.ballot_of(voter)) or _has_changed(student, seat), every=every
        )

    nickname = tag("b", "", entry.nickname if entry else "")
    st.html(tag("div", "class-top", nickname, tag("span", "", f"Room {room.code}")))
    notice = st.empty()
    if entry is None and store.read(_joined_mark(student)):
        notice.warning("The instructor has removed you from this room, with your flips.")
    if votes.ballot_of(voter):
        show_ballot(voter)
    elif room.stage is not Stage.OPEN:
        _show_closed_room(student, seat)
        watch(WAITING_POLL_SECONDS)
    elif entry is None:
        _ask_for_nickname(student)
        watch(WAITING_POLL_SECONDS)
    else:
        if entry.task is Task.TOSS and entry.coin is None:
            _ask_for_coin(student)
        else:
            _collect_flips(student, seat, entry, lambda: watch(WAITING_POLL_SECONDS))
        watch(BUSY_POLL_SECONDS)


def _show_closed_room(student: Student, seat: Seat) -> None:
    if seat.entry is None:
        st.info("This room is closed. If the instructor reopens it, you can join here.")
        _offer_the_way_out()
        return
    # Imported late, so that joining does not wait for the detector to load.
    from fakecoin.ui.classroom.own_result import show_own_result

    entered = stored_entry(_pad_key(student, seat, seat.entry), seat.entry.flips)
    show_own_result(student, seat.room, seat.entry, entered)


def _ask_for_nickname(student: Student) -> None:
    st.title("Real or fake?", anchor=False)
    st.markdown("You are about to get a secret task. First, what shall we call you?")
    with st.form("join", border=False):
        st.text_input("Nickname", key="nickname", max_chars=MAX_NICKNAME, autocomplete="off")
        st.form_submit_button(
            "Join",
            key="join-room",
            on_click=_join,
            args=(student,),
            type="primary",
            width="stretch",
        )
    st.caption("The class will see it. It is stored with your task, flips and time of finishing.")


# A callback acts before the page is drawn, which saves a rerun when a whole class joins at once.
@reporting_errors()
def _join(student: Student) -> None:
    student.join(st.session_state["nickname"])
    store.write({_joined_mark(student): "yes"})


def _show_task(title: str, detail: str) -> None:
    # Both tasks look alike from the next seat.
    st.html(card(title, detail, above="Your secret task"))


def _ask_for_coin(student: Student) -> None:
    _show_task("Toss a real coin", "Put a coin on your thumb and look at it. Which side is up?")
    for coin, label in _COINS.items():
        st.button(
            label,
            key=f"coin-{coin.name}",
            on_click=_choose_coin,
            args=(student, coin),
            width="stretch",
        )


@reporting_errors()
def _choose_coin(student: Student, coin: Coin) -> None:
    student.choose_coin(coin)


def _show_instructions(seat: Seat, entry: Entry) -> None:
    length = seat.room.length
    if entry.task is Task.FAKE:
        _show_task("Fake it", f"Make up {length} flips that look like a real coin's. No coin!")
    elif seat.dealt:
        _show_task("Toss the screen's coin", f"Toss it {length} times. It is a fair one.")
    else:
        _show_task(
            "Toss your coin",
            "Toss it, catch it and tap the side that is up. Toss again without turning it over.",
        )


def _collect_flips(student: Student, seat: Seat, entry: Entry, wait: Callable[[], None]) -> None:
    length = seat.room.length
    _show_instructions(seat, entry)

    def save(flips: str, _edits: int) -> None:
        try:
            student.save(flips)
        except InputError:
            if _has_changed(student, seat):
                st.rerun()
            raise

    def below(flips: str) -> None:
        if len(flips) == length and entry.side and entry.task is Task.FAKE:
            if st.button("Next: toss a real coin", type="primary", width="stretch"):
                student.begin_second()
                st.rerun()
            wait()
        elif len(flips) == length:
            st.success(f"All {length} are in. Keep a straight face.")
            wait()
        elif entry.coin and not flips and st.button("Choose the coin again", type="tertiary"):
            student.choose_coin(None)
            st.rerun()

    entry_pad(
        _pad_key(student, seat, entry),
        known=entry.flips,
        save=save,
        below=below,
        length=length,
        start=_STARTS.get(entry.coin, "") if entry.coin else "",
        dealt=seat.dealt,
        send_every=BATCH_SECONDS,
    )


def _offer_the_way_out() -> None:
    st.button("Back to fakecoin", type="tertiary", on_click=links.go_to_entrance)
