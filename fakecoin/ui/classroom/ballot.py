"""A lesson's question on a student's phone."""

from collections.abc import Callable

import streamlit as st

from fakecoin.classroom import Student, votes
from fakecoin.classroom.room import Step
from fakecoin.errors import InputError
from fakecoin.flips import parse_flips
from fakecoin.report.classroom import card
from fakecoin.report.html import tape
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.text import plain

_REFUSAL = "refused vote"


# A fragment, so that a vote does not draw the page again.
@st.fragment
def show_ballot(student: Student, watch: Callable[[], None]) -> None:
    """``watch`` runs in here, so that it draws the page again if a poll crosses a vote's reply."""
    watch()
    with reporting_errors():
        if (ballot := votes.ballot_of(student)) is None:
            return
        st.html(card(ballot.text, ballot.scene, style="question"))
        for index, option in enumerate(ballot.options):
            if ballot.tapes:
                st.html(tape(parse_flips(ballot.tapes[index]), columns=20))
            st.button(
                plain(option),
                key=f"vote-{ballot.poll}-{index}",
                type="primary" if index == ballot.choice else "secondary",
                disabled=ballot.step is not Step.VOTING,
                on_click=_vote,
                args=(student, ballot.poll, index),
                width="stretch",
            )
        _show_standing(ballot)
        poll, refusal = st.session_state.get(_REFUSAL, (None, ""))
        if poll == ballot.poll:
            st.warning(plain(refusal))


def _vote(student: Student, poll: int, choice: int) -> None:
    st.session_state.pop(_REFUSAL, None)
    try:
        votes.vote(student, poll, choice)
    except InputError as error:
        st.session_state[_REFUSAL] = poll, str(error)


def _show_standing(ballot: votes.Ballot) -> None:
    if ballot.answer is not None:
        is_right = ballot.choice == ballot.answer
        title = "Right!" if is_right else "The answer" if ballot.choice is None else "Not quite"
        st.html(card(title, ballot.options[ballot.answer], style="real" if is_right else "suspect"))
    elif ballot.step is not Step.VOTING:
        st.markdown("The voting has stopped. Look up!")
    elif ballot.choice is None:
        st.markdown("Tap your answer. No vote has a name on it.")
    else:
        st.markdown("✓ **Your vote is in.** You can change it until the voting stops.")
