"""The rules of a room, on SQLite and on PostgreSQL."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from fakecoin.classroom import (
    Coin,
    Database,
    Instructor,
    NoSuchRoomError,
    RoomKind,
    Stage,
    Student,
    Task,
    schema,
)
from fakecoin.errors import InputError


@pytest.fixture
def pair(instructor, join):
    """The faker and the tosser among the first two students."""
    students = [join(instructor, "Student 1"), join(instructor, "Student 2")]
    by_task = {student.seat().entry.task: student for student in students}
    return by_task[Task.FAKE], by_task[Task.TOSS]


def test_flips_outlive_the_process_that_stored_them(url, instructor, pair):
    faker, _ = pair
    faker.save("HHT")
    faker.save("HH")
    with closing(Database(url)) as restarted:
        assert Student(restarted, instructor.code.lower(), faker.token).seat().entry.flips == "HH"


def test_joining_twice_makes_one_entry(instructor, join):
    student = join(instructor, "Student 1")
    assert student.join("Another name").nickname == "Student 1"
    assert len(instructor.look()[1]) == 1


def test_the_halves_stay_even_and_the_order_is_secret(database, join):
    first_tasks = set()
    for _ in range(25):
        instructor = Instructor.open_room(database, 20)
        tasks = [join(instructor, f"Student {n}").seat().entry.task for n in range(3)]
        assert sorted(Counter(tasks).values()) == [1, 2]
        first_tasks.add(tasks[0])
    assert first_tasks == {Task.FAKE, Task.TOSS}


def test_everyone_fakes(database, join):
    instructor = Instructor.open_room(database, 20, everyone_fakes=True)
    assert {join(instructor, f"S{n}").seat().entry.task for n in range(4)} == {Task.FAKE}


def test_a_rush_through_two_connections_keeps_every_rule(url, instructor, monkeypatch):
    monkeypatch.setattr("fakecoin.classroom.student.MAX_STUDENTS", 20)

    def join(number):
        # Each token tries twice at once, and two tokens want each nickname.
        with suppress(InputError):
            database = (instructor.database, other)[number % 2]
            Student(database, instructor.code, f"token {number // 2}").join(f"S{number // 4}")

    with closing(Database(url)) as other, ThreadPoolExecutor(12) as pool:
        list(pool.map(join, range(100)))
    entries = instructor.look()[1]
    assert len({entry.nickname for entry in entries}) == len(entries) == 20
    assert Counter(entry.task for entry in entries) == {Task.FAKE: 10, Task.TOSS: 10}
    with pytest.raises(InputError, match="full: it holds 20"):
        Student(instructor.database, instructor.code, "late").join("Late")


def test_nicknames_are_kept_as_typed_and_are_unique(instructor, join):
    names = ["'); DROP TABLE x;--", "<b>%s</b> :code", "Ünï 🪙"]
    for name in names:
        join(instructor, name)
    assert {entry.nickname for entry in instructor.look()[1]} == set(names)
    with pytest.raises(InputError, match="has that nickname"):
        join(instructor, " üNÏ  🪙")


def test_a_student_changes_only_their_own_entry(instructor, pair):
    faker, tosser = pair
    faker.save("HT")
    with pytest.raises(InputError, match="not in this room"):
        Student(instructor.database, instructor.code, "a stranger's token").save("TTT")
    assert (faker.seat().entry.flips, tosser.seat().entry.flips) == ("HT", "")


def test_only_flips_that_fit_are_stored(pair):
    faker, _ = pair
    for flips in ["H" * 21, "HxT", "ht", "H\0T"]:
        with pytest.raises(InputError, match="up to 20 flips"):
            faker.save(flips)
    assert faker.seat().entry.flips == ""


def test_a_tosser_chooses_a_coin_before_the_first_flip(pair):
    faker, tosser = pair
    with pytest.raises(InputError, match="without a coin"):
        faker.choose_coin(Coin.ON_SCREEN)
    with pytest.raises(InputError, match="Choose your coin"):
        tosser.save("H")
    tosser.choose_coin(Coin.HEADS_UP)
    tosser.choose_coin(Coin.ON_SCREEN)
    tosser.save(tosser.seat().dealt[:1])
    with pytest.raises(InputError, match="coin stays"):
        tosser.choose_coin(Coin.HEADS_UP)


def test_the_screen_coin_cannot_be_steered(pair):
    _, tosser = pair
    tosser.choose_coin(Coin.ON_SCREEN)
    dealt = tosser.seat().dealt
    with pytest.raises(InputError, match="on-screen coin"):
        tosser.save(dealt.translate(str.maketrans("HT", "TH")))
    tosser.choose_coin(None)
    tosser.choose_coin(Coin.ON_SCREEN)
    tosser.save(dealt)
    assert len(tosser.seat().entry.flips) == 20


def test_a_closed_room_takes_nothing_until_it_reopens(instructor, pair, join):
    faker, _ = pair
    faker.save("HT")
    instructor.go_to(Stage.CLOSED)
    faker.save("HT")  # A retry of what is stored is still acknowledged.
    for refused in (lambda: faker.save("HTH"), lambda: join(instructor, "Late")):
        with pytest.raises(InputError, match="closed"):
            refused()
    instructor.go_to(Stage.OPEN)
    faker.save("HTH")
    assert faker.seat().entry.flips == "HTH"


def test_students_see_others_only_once_the_truth_is_shown(instructor, pair):
    faker, _ = pair
    for stage in (Stage.OPEN, Stage.CLOSED, Stage.PLOT, Stage.GUESSES):
        instructor.go_to(stage)
        with pytest.raises(InputError, match="stay secret"):
            faker.classmates()
    instructor.go_to(Stage.TRUTH)
    assert len(faker.classmates()) == 2
    with pytest.raises(InputError, match="stay secret"):
        Student(instructor.database, instructor.code, "a stranger's token").classmates()


def test_only_the_rooms_own_secret_runs_it(database, instructor, pair):
    entry = pair[0].seat().entry
    other = Instructor.open_room(database, 20)
    for secret in (
        "",
        other.secret,
        pair[0].token,
        schema.hashed(instructor.code, instructor.secret),
    ):
        impostor = Instructor(database, instructor.code, secret)
        for action, *arguments in [
            (impostor.look,),
            (impostor.go_to, Stage.TRUTH),
            (impostor.remove, entry.id),
            (impostor.delete_room,),
        ]:
            with pytest.raises(NoSuchRoomError):
                action(*arguments)
    other.remove(entry.id)
    room, entries = instructor.look()
    assert (room.stage, len(entries)) == (Stage.OPEN, 2)


def test_secrets_and_tokens_are_not_stored(database, instructor, pair):
    with database.read() as connection:
        stored = str(
            [connection.execute(t.select()).all() for t in schema.metadata.tables.values()]
        )
    assert "Student 1" in stored
    assert instructor.secret not in stored + repr(instructor)
    assert pair[0].token not in stored + repr(pair[0])


def test_removing_a_student_and_deleting_the_room(database, instructor, join):
    student = join(instructor, "Student 1")
    removed = student.seat().entry
    instructor.remove(removed.id)
    assert student.seat().entry is None
    assert student.join("Student 1").id != removed.id
    instructor.delete_room()
    with pytest.raises(NoSuchRoomError):
        student.seat()
    with database.read() as connection:
        assert connection.execute(schema.entries.select()).all() == []


def test_a_full_database_gives_up_only_rooms_past_their_time(database, monkeypatch):
    monkeypatch.setattr("fakecoin.classroom.instructor.MAX_ROOMS", 2)
    today = time.time()

    def open_room(day, **options):
        monkeypatch.setattr(time, "time", lambda: today + day * 86_400)
        return Instructor.open_room(database, 20, **options).code

    def codes():
        with database.read() as connection:
            return {row.code for row in connection.execute(schema.rooms.select())}

    oldest = open_room(0)
    open_room(1, simulated=True)
    second = open_room(3)
    with pytest.raises(InputError, match="limit of 2 rooms"):
        open_room(179)
    assert codes() == {oldest, second}
    third = open_room(400)
    assert codes() == {second, third}


def test_a_study_is_never_given_up_for_space_and_never_opens_as_a_class(database, monkeypatch):
    monkeypatch.setattr("fakecoin.classroom.instructor.MAX_ROOMS", 1)
    owner = Instructor.open_room(database, 20, kind=RoomKind.TOSSES)
    years_later = time.time() + 3_000 * 86_400
    monkeypatch.setattr(time, "time", lambda: years_later)
    with pytest.raises(InputError, match="limit of 1 rooms"):
        Instructor.open_room(database, 20)
    assert owner.room().kind is RoomKind.TOSSES
    for as_a_class in (owner.look, Student(database, owner.code, "a token").seat):
        with pytest.raises(NoSuchRoomError):
            as_a_class()
