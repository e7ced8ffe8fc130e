"""What a student's phone shows during the reveal. It never runs ahead of the projector."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from fakecoin.classroom import Entry, Room, Stage, Student, Task
from fakecoin.classroom.results import Guess, Result, judge_class, switch_rate
from fakecoin.classroom.room import SIDES
from fakecoin.detect.habits import find_tells
from fakecoin.detect.live import MIN_FLIPS
from fakecoin.flips import longest_run, parse_flips
from fakecoin.report.classroom import card, flip_tape, number
from fakecoin.report.reveal import own_verdict
from fakecoin.ui.handoff import open_in_game
from fakecoin.ui.pad.entry import keys_since
from fakecoin.wording import counted


def show_own_result(student: Student, room: Room, entry: Entry, entered: str) -> None:
    """``entered`` is what the phone holds, of which the room may have less."""
    waiting = len(keys_since(entry.flips, entered))
    made_up = entry.side if entry.task is Task.FAKE else SIDES.replace(entry.side, "")
    advice = (
        f"{counted(waiting, 'flip')} did not reach the room before it closed. "
        "Ask the instructor to reopen it, and keep this page open."
    )
    if waiting and len(entry.flips) < MIN_FLIPS:
        _card("", "Your flips are waiting", advice)
        return
    if waiting:
        st.info(f"**Some of your flips are waiting.** {advice}")
    if room.stage is Stage.CLOSED:
        _card("", "The room is closed", "Look up: the reveal is about to start.")
        st.caption(f"{counted(len(entry.flips), 'flip')} of yours reached the room.")
    elif len(entry.flips) < MIN_FLIPS:
        _card("", "Eyes on the screen", "You entered too few flips to be judged this time.")
    elif room.stage is Stage.PLOT:
        flips = parse_flips(entry.flips)
        numbers = (
            number(f"{switch_rate(flips):.0%}", "switches"),
            number(str(longest_run(flips)), "longest run"),
        )
        _card(
            "",
            "Find your dot",
            "You are here on the plot. Don't point!",
            *numbers,
            flip_tape(flips),
        )
    elif room.stage < Stage.TRUTH:
        hint = f" Your made-up flips are {made_up}." if room.pairs else ""
        _card("", "The detector has guessed", f"Find your name, and keep a straight face.{hint}")
    else:
        _show_verdict(room, entry, judge_class(student.classmates()))


def _show_verdict(room: Room, entry: Entry, results: Sequence[Result]) -> None:
    own = [result for result in results if result.entry.nickname == entry.nickname]
    result = max(own, key=lambda result: result.faked)
    st.html(own_verdict(room, result, results))
    if result.faked and (tells := find_tells(result.flips, caught=result.guess is Guess.CAUGHT)):
        lines = (f"- {tell.sentence}. :gray[A coin: {tell.coin}.]" for tell in tells)
        st.markdown("**Your tells**\n" + "\n".join(lines))
    escaped = result.faked and result.guess is Guess.NOT_CAUGHT and not room.pairs
    if escaped and st.session_state.get("celebrated") != entry:
        st.session_state["celebrated"] = entry
        st.balloons()
    if st.button("Replay your flips in the game", width="stretch"):
        open_in_game(result.flips)


def _card(tone: str, title: str, detail: str, *more: Markup) -> None:
    st.html(card(title, detail, *more, style=f"large {tone}"))
