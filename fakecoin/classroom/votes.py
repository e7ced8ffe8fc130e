"""Questions put to a room's phones. Anyone with the code has one vote, and no vote has a name."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from fakecoin.classroom.instructor import Instructor
from fakecoin.classroom.room import MAX_STUDENTS, Step
from fakecoin.classroom.schema import hashed, polls, votes
from fakecoin.classroom.student import Student
from fakecoin.errors import InputError

MAX_POLLS = 200
"""In one room. Past it, the oldest is forgotten."""

# Built once: every phone runs it every few seconds.
_IS_OWN = (votes.c.poll == polls.c.id) & (votes.c.token_hash == sa.bindparam("voter"))
_BALLOT = (
    sa.select(polls, votes.c.choice)
    .select_from(polls.outerjoin(votes, _IS_OWN))
    .where(polls.c.room == sa.bindparam("code"), polls.c.showing)
)


@dataclass(frozen=True)
class Poll:
    """A question as the instructor sees it."""

    id: int
    step: Step
    showing: bool
    """Whether it is the one on the phones."""
    counts: tuple[int, ...]
    """The votes for each option."""

    @property
    def is_over(self) -> bool:
        return self.step is not Step.VOTING

    @property
    def winner(self) -> int | None:
        """The option with the most votes, unless there is a tie."""
        most = max(self.counts)
        return self.counts.index(most) if self.counts.count(most) == 1 else None


@dataclass(frozen=True)
class Ballot:
    """A question as a phone sees it."""

    poll: int
    step: Step
    choice: int | None
    scene: str
    text: str
    options: Sequence[str]
    tapes: Sequence[str]
    """The flips to show with each option, if any."""
    answer: int | None
    """None until the instructor has shown it."""


def ask(
    instructor: Instructor,
    text: str,
    options: Sequence[str],
    answer: int,
    *,
    scene: str = "",
    tapes: Sequence[str] = (),
) -> int:
    """Put a question on the phones, and give its poll's id. One asked before keeps its votes."""
    question = json.dumps(
        {"scene": scene, "text": text, "options": options, "tapes": tapes, "answer": answer}
    )
    own = polls.c.room == instructor.code
    with instructor.changing() as connection:
        poll: int | None = connection.scalar(
            sa.select(polls.c.id).where(own, polls.c.question == question)
        )
        if poll is None:
            newest_first = sa.select(polls.c.id).where(own).order_by(polls.c.id.desc())
            if old := connection.scalars(newest_first.offset(MAX_POLLS - 1)).all():
                connection.execute(polls.delete().where(polls.c.id.in_(old)))
            new = {"room": instructor.code, "question": question, "step": Step.VOTING}
            insert = polls.insert().values(**new, showing=False).returning(polls.c.id)
            poll = int(connection.execute(insert).scalar_one())
        connection.execute(polls.update().where(own).values(showing=polls.c.id == poll))
    return poll


def count(instructor: Instructor, poll: int | None = None) -> Poll | None:
    """The poll with this id, or else the one on the phones. None if there is no such poll."""
    which = polls.c.showing if poll is None else polls.c.id == poll
    with instructor.reading() as connection:
        row = connection.execute(
            polls.select().where(polls.c.room == instructor.code, which)
        ).first()
        if row is None:
            return None
        choices = connection.scalars(sa.select(votes.c.choice).where(votes.c.poll == row.id)).all()
    options = range(len(json.loads(row.question)["options"]))
    return Poll(row.id, row.step, row.showing, tuple(map(choices.count, options)))


def move(instructor: Instructor, poll: int, step: Step) -> None:
    """Stop the voting, or show the answer."""
    with instructor.changing() as connection:
        own = polls.c.room == instructor.code, polls.c.id == poll
        connection.execute(polls.update().where(*own).values(step=step))


def forget(instructor: Instructor, ids: Iterable[int]) -> None:
    """Delete these polls, so that their questions can be asked afresh."""
    with instructor.changing() as connection:
        own = polls.c.room == instructor.code, polls.c.id.in_(ids)
        connection.execute(polls.delete().where(*own))


def ballot_of(student: Student) -> Ballot | None:
    """The question on the phones, if there is one."""
    with student.database.read() as connection:
        row = _ballot_row(student, connection)
    if row is None:
        return None
    ballot = Ballot(row.id, row.step, row.choice, **json.loads(row.question))
    return ballot if row.step is Step.ANSWERED else replace(ballot, answer=None)


def vote(student: Student, poll: int, choice: int) -> None:
    """Cast a vote, or change it. Once this returns it is safe."""
    # Under the room's lock, so that no vote lands after the voting has stopped.
    with student.database.write(student.code) as connection:
        row = _ballot_row(student, connection)
        if row is None or row.id != poll or row.step is not Step.VOTING:
            raise InputError("The voting had stopped, so that tap was not counted.")
        if choice not in range(len(json.loads(row.question)["options"])):
            raise InputError("That is not one of the options.")
        in_poll, voter = votes.c.poll == poll, _voter(student)
        if row.choice is not None:
            own = votes.update().where(in_poll, votes.c.token_hash == voter)
            connection.execute(own.values(choice=choice))
            return
        if connection.scalar(sa.select(sa.func.count()).where(in_poll)) == MAX_STUDENTS:
            raise InputError(f"A question takes {MAX_STUDENTS} votes, and has them all.")
        connection.execute(votes.insert(), {"poll": poll, "token_hash": voter, "choice": choice})


def _ballot_row(student: Student, connection: sa.Connection) -> sa.Row[Any] | None:
    return connection.execute(_BALLOT, {"code": student.code, "voter": _voter(student)}).first()


def _voter(student: Student) -> str:
    """Unlike the hash in the student's entry, so that the database cannot name a vote."""
    return hashed(student.code, f"vote of {student.token}")
