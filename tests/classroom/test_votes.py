"""Votes, on SQLite and on PostgreSQL."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from fakecoin.classroom import Database, Instructor, NoSuchRoomError, Stage, Student, schema, votes
from fakecoin.classroom.room import Step
from fakecoin.errors import InputError

OPTIONS = ["40%", "50%", "75%"]


@pytest.fixture
def poll(instructor):
    return votes.ask(instructor, "Tails next?", OPTIONS, 1)


def phone(instructor, number):
    return Student(instructor.database, instructor.code, f"token {number}")


def test_200_phones_through_two_connections_count_once_each(url, instructor, poll):
    choices = random.Random(0).choices(range(3), k=200)

    def tap(number):
        # Each vote is sent twice at once, as by a retry or a second tab.
        database = (instructor.database, other)[number % 2]
        student = Student(database, instructor.code, f"token {number // 2}")
        votes.vote(student, poll, choices[number // 2])

    with closing(Database(url)) as other, ThreadPoolExecutor(8) as pool:
        list(pool.map(tap, range(400)))
    assert dict(enumerate(votes.count(instructor).counts)) == Counter(choices)


def test_a_vote_can_change_until_the_voting_stops(instructor, poll):
    student = phone(instructor, 1)
    votes.vote(student, poll, 0)
    votes.vote(student, poll, 2)
    with pytest.raises(InputError, match="not one of the options"):
        votes.vote(student, poll, 3)
    votes.move(instructor, poll, Step.COUNTED)
    with pytest.raises(InputError, match="had stopped"):
        votes.vote(student, poll, 1)
    counted = votes.count(instructor)
    assert (counted.counts, counted.winner) == ((0, 0, 1), 2)


def test_a_late_tap_never_lands_in_the_next_question(instructor, poll):
    student = phone(instructor, 1)
    votes.vote(student, poll, 0)
    votes.ask(instructor, "Heads next?", OPTIONS, 1)
    with pytest.raises(InputError, match="had stopped"):
        votes.vote(student, poll, 1)
    assert (votes.count(instructor).counts, votes.count(instructor).winner) == ((0, 0, 0), None)
    # A refreshed projector asks again, and finds the votes.
    assert votes.ask(instructor, "Tails next?", OPTIONS, 1) == poll
    assert votes.count(instructor).counts == (1, 0, 0)
    votes.forget(instructor, [poll])
    assert votes.ask(instructor, "Tails next?", OPTIONS, 1) != poll
    assert votes.ballot_of(student).choice is None
    instructor.go_to(Stage.PLOT)
    assert votes.ballot_of(student) is None


def test_a_phone_learns_nothing_of_other_votes_and_the_answer_last(instructor, poll):
    onlooker = phone(instructor, 1)
    before = votes.ballot_of(onlooker)
    votes.vote(phone(instructor, 2), poll, 1)
    assert votes.ballot_of(onlooker) == before
    for step, answer in zip(Step, (None, None, 1), strict=True):
        votes.move(instructor, poll, step)
        assert votes.ballot_of(onlooker).answer == answer


def test_only_the_owner_counts_and_moves_a_poll(database, instructor, poll):
    impostor = Instructor(database, instructor.code, "token 1")
    for action, *arguments in [
        (votes.count,),
        (votes.move, poll, Step.ANSWERED),
        (votes.forget, [poll]),
        (votes.ask, "Mine?", OPTIONS, 0),
    ]:
        with pytest.raises(NoSuchRoomError):
            action(impostor, *arguments)
    neighbour = Instructor.open_room(database, 20)
    votes.move(neighbour, poll, Step.ANSWERED)
    votes.forget(neighbour, [poll])
    with pytest.raises(InputError):
        votes.vote(phone(neighbour, 1), poll, 0)
    assert votes.count(neighbour, poll) is None
    assert votes.count(instructor) == votes.Poll(poll, Step.VOTING, True, (0, 0, 0))


def test_a_vote_has_no_name_and_a_removed_student_leaves_no_flips(database, join):
    instructor = Instructor.open_room(database, 20, everyone_fakes=True)
    student = join(instructor, "Student 1")
    student.save("HHTHT" * 4)
    poll = votes.ask(instructor, "Which?", ["A", "B"], 0, tapes=["HHTHT" * 4, "T" * 20])
    votes.vote(student, poll, 0)
    with database.read() as connection:
        (entry,), (vote,) = (connection.execute(t.select()) for t in (schema.entries, schema.votes))
    assert entry.token_hash != vote.token_hash
    instructor.remove(entry.id)
    assert votes.count(instructor, poll) is None


def test_polls_and_votes_are_limited(instructor, poll, monkeypatch):
    monkeypatch.setattr(votes, "MAX_STUDENTS", 1)
    monkeypatch.setattr(votes, "MAX_POLLS", 2)
    votes.vote(phone(instructor, 1), poll, 0)
    with pytest.raises(InputError, match="takes 1 votes"):
        votes.vote(phone(instructor, 2), poll, 0)
    ids = [poll, *(votes.ask(instructor, text, OPTIONS, 0) for text in ("Second?", "Third?"))]
    assert [bool(votes.count(instructor, one)) for one in ids] == [False, True, True]
