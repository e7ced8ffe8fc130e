"""A lesson's question on a room's phones: the count, then the votes, then the answer."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import streamlit as st

from fakecoin.classroom import Instructor, Room, Stage, votes
from fakecoin.classroom.data import finished_flips
from fakecoin.classroom.room import USUAL_FLIPS, Step
from fakecoin.report.classroom import vote_count
from fakecoin.ui.classroom import SHARED_STYLE, links
from fakecoin.ui.classroom.connection import admission, redraw_when, visitor_address
from fakecoin.ui.classroom.keyring import keep_secret
from fakecoin.ui.classroom.lobby import invite
from fakecoin.ui.frame import add_style, reporting_errors
from fakecoin.ui.lessons.phones import use_phones_of
from fakecoin.ui.lessons.screen import Place, Question, next_button

COUNT_SECONDS = 1
_NEXT_STEPS = {Step.VOTING: "Show the votes", Step.COUNTED: "The answer"}


@dataclass(frozen=True)
class Voting:
    """The lessons' side of one room."""

    instructor: Instructor
    room: Room
    fakes: Sequence[str]
    reals: Sequence[str]
    """The class's own sequences, once the room is closed and they stay put."""

    @classmethod
    def of(cls, instructor: Instructor) -> Self:
        room, entries = instructor.look()
        return cls(instructor, room, *finished_flips(() if room.stage is Stage.OPEN else entries))

    def follow(self, question: Question, place: Place) -> None:
        """Read this round's poll. It is sent only once, so that two tabs do not take turns."""
        known = place.polls.get(place.round)
        poll = known and votes.count(self.instructor, known.id)
        while not poll:
            poll = votes.count(self.instructor, self._send(question))
        place.polls[place.round] = poll
        if poll.step is Step.ANSWERED:
            place.guess(poll.winner)

    def show_progress(self, question: Question, poll: votes.Poll) -> None:
        """How many have voted, and the way to the next step."""
        with st.container(key="progress", horizontal=True, vertical_alignment="center"):
            self._show_count(poll)
            if poll.showing:
                following = Step(poll.step + 1)
                next_button(_NEXT_STEPS[poll.step], lambda: self._move(poll, following))
            else:
                next_button("Send it to the phones again", lambda: self._send_again(question))
        redraw_when(
            lambda: _outline(votes.count(self.instructor, poll.id)) != _outline(poll),
            every=COUNT_SECONDS,
        )

    @reporting_errors()
    def forget(self, place: Place) -> None:
        votes.forget(self.instructor, [poll.id for poll in place.polls.values()])

    def answer(self, poll: votes.Poll) -> None:
        self._move(poll, Step.ANSWERED)

    def show_room(self) -> None:
        """The way in for the phones, and the ways out for the instructor."""
        with st.popover(f"Room {self.room.code}", type="tertiary", key="room"):
            add_style(SHARED_STYLE)
            invite(self.room.code)
            with st.container(horizontal=True):
                if st.button("The room's screen"):
                    self.instructor.end_vote()
                    links.open_screen("teach", self.room.code)
                if st.button("Stop using phones"):
                    self.instructor.end_vote()
                    use_phones_of("")
                    st.rerun()

    @st.fragment(run_every=COUNT_SECONDS)
    def _show_count(self, poll: votes.Poll) -> None:
        with reporting_errors():
            now = votes.count(self.instructor, poll.id) or poll
            address = next(iter(links.urls_for_phones(links.classroom_url())), "")
            is_open = poll.step is Step.VOTING
            st.html(vote_count(sum(now.counts), address if is_open else "", self.room.code))

    @reporting_errors()
    def _move(self, poll: votes.Poll, step: Step) -> None:
        votes.move(self.instructor, poll.id, step)

    @reporting_errors()
    def _send_again(self, question: Question) -> None:
        self._send(question)

    def _send(self, question: Question) -> int:
        return votes.ask(self.instructor, **asdict(question))


def open_room_for_votes() -> None:
    admission().count_new_room(visitor_address())
    instructor = Instructor.open_room(admission().database, USUAL_FLIPS)
    keep_secret(instructor)
    use_phones_of(instructor.code)


def _outline(poll: votes.Poll | None) -> object:
    """What the screen shows of a poll outside its count."""
    return poll and (poll.step, poll.showing, any(poll.counts))
