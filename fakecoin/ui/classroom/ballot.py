"""A lesson's question on a student's phone."""

import streamlit as st

from fakecoin.classroom import Student, votes
from fakecoin.classroom.room import Step
from fakecoin.report.classroom import ballot_card, card
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.text import plain

REFRESH_SECONDS = 4

_SENT = "vote sent"


# Drawn afresh on every poll. A hall's pages then never all rerun at once, and a drawing that a busy
# Streamlit drops is made good by the next.
@st.fragment(run_every=REFRESH_SECONDS)
def show_ballot(student: Student) -> None:
    with reporting_errors():
        if (ballot := votes.ballot_of(student)) is None:
            st.rerun()
        st.html(ballot_card(ballot.text, ballot.scene, tuple(ballot.tapes)))
        is_open = ballot.step is Step.VOTING
        # Not buttons: Streamlit merges clicks that wait together, and loses their order.
        choice = st.radio(
            "Your answer",
            range(len(ballot.options)),
            index=ballot.choice,
            format_func=lambda index: plain(ballot.options[index]),
            key=f"{'vote' if is_open else 'voted'}-{ballot.poll}",
            disabled=not is_open,
            label_visibility="collapsed",
            width="stretch",
        )
        if not is_open:
            _show_outcome(ballot)
        elif choice is None:
            st.markdown("Tap your answer. No vote has a name on it.")
        else:
            _send(student, ballot, choice)


def _send(student: Student, ballot: votes.Ballot, choice: int) -> None:
    """Once for each tap, so that a second tab does not put its older choice back."""
    counted = ballot.choice
    if counted is None or st.session_state.get(_SENT) != (ballot.poll, choice):
        votes.vote(student, ballot.poll, counted := choice)
        st.session_state[_SENT] = ballot.poll, choice
    st.success(f"Your vote is in: **{plain(ballot.options[counted])}**. You can change it.")


def _show_outcome(ballot: votes.Ballot) -> None:
    if ballot.answer is not None:
        is_right = ballot.choice == ballot.answer
        title = "Right!" if is_right else "No vote" if ballot.choice is None else "Not quite"
        answer = f"The answer: {ballot.options[ballot.answer]}"
        st.html(card(title, answer, style="real" if is_right else "suspect"))
    elif ballot.choice is None:
        st.markdown("The voting stopped before a vote came from this phone.")
    else:
        st.markdown("The voting has stopped. Look up!")
