"""What a student's phone shows during the reveal. It never runs ahead of the projector."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from fakecoin.classroom import Entry, Room, Stage, Student
from fakecoin.classroom.results import Guess, Result, best_fakers, switch_rate
from fakecoin.detect.habits import find_tells
from fakecoin.detect.live import MIN_FLIPS
from fakecoin.flips import longest_run, parse_flips
from fakecoin.report.classroom import card, flip_tape
from fakecoin.report.html import tag
from fakecoin.ui.classroom.judging import judged
from fakecoin.ui.handoff import open_in_game
from fakecoin.ui.pad.entry import keys_since
from fakecoin.wording import chance_text, counted

_VERDICTS = {
    (True, Guess.CAUGHT): ("fake", "Caught!", "The detector saw through your flips."),
    (True, Guess.SUSPECTED): ("suspect", "A close call", "You were suspected, but not caught."),
    (True, Guess.NOT_CAUGHT): ("real", "You got away with it", "The detector took you for a coin."),
    (False, Guess.CAUGHT): ("fake", "Wrongly accused!", "Even a real coin can look made up."),
    (False, Guess.SUSPECTED): ("suspect", "A close call", "Not caught, though it had its doubts."),
    (False, Guess.NOT_CAUGHT): ("real", "Not caught", "Nor should you be: your flips were real."),
}


def show_own_result(student: Student, room: Room, entry: Entry, entered: str) -> None:
    """``entered`` is what the phone holds, of which the room may have less."""
    waiting = len(keys_since(entry.flips, entered))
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
            _number(f"{switch_rate(flips):.0%}", "switches"),
            _number(str(longest_run(flips)), "longest run"),
        )
        _card(
            "",
            "Find your dot",
            "You are here on the plot. Don't point!",
            *numbers,
            flip_tape(flips),
        )
    elif room.stage is Stage.GUESSES:
        _card("", "The detector has guessed", "Find your name, and keep a straight face.")
    else:
        _show_verdict(room, entry, judged(student.classmates()))


def _show_verdict(room: Room, entry: Entry, results: Sequence[Result]) -> None:
    result = next(result for result in results if result.entry.id == entry.id)
    numbers = [
        _number(str(result.caught_at), "flips until it caught you")
        if result.caught_at
        else _number(chance_text(result.p_faker), "faker, said the detector")
    ]
    if result.faked and room.stage >= Stage.FAKERS:
        ranking = best_fakers(results)
        numbers.append(
            _number(f"#{ranking.index(result) + 1}", f"of {counted(len(ranking), 'faker')}")
        )
    _card(*_VERDICTS[result.faked, result.guess], *numbers, flip_tape(result.flips))

    if result.faked and (tells := find_tells(result.flips, caught=result.guess is Guess.CAUGHT)):
        lines = (f"- {tell.sentence}. :gray[A coin: {tell.coin}.]" for tell in tells)
        st.markdown("**Your tells**\n" + "\n".join(lines))
    escaped = result.faked and result.guess is Guess.NOT_CAUGHT
    if escaped and st.session_state.get("celebrated") != entry:
        st.session_state["celebrated"] = entry
        st.balloons()
    if st.button("Replay your flips in the game", width="stretch"):
        open_in_game(result.flips)


def _card(tone: str, title: str, detail: str, *more: Markup) -> None:
    st.html(card(title, detail, *more, style=f"large {tone}"))


def _number(value: str, label: str) -> Markup:
    return tag("div", "class-number", tag("b", "", value), label)
