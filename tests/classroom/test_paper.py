"""Sheets, owning up and pairs, on SQLite and on PostgreSQL."""

import csv
import math
import time
from datetime import datetime

import pytest

from fakecoin.classroom import Coin, Instructor, NoSuchRoomError, Room, Stage, Task
from fakecoin.classroom.data import class_sequences
from fakecoin.classroom.paper import Sheet, hand_in, mark, sheets_of
from fakecoin.classroom.results import judge_class, pair_accuracy, pair_up
from fakecoin.detect import get_detector
from fakecoin.errors import InputError
from fakecoin.files import File, read_sequences
from fakecoin.report.classroom import printable_sheet
from fakecoin.report.reveal import class_csv, guesses_slide, pairs_slide

FAKE, REAL = "HT" * 10, "HHTHTTTTHTHHHTTHTHHH"
PAIRS = Room("BCDFGH", 45, False, False, Stage.OPEN, 0, pairs=True)


def read(room, text):
    return sheets_of(room, read_sequences([File("form.csv", text.encode())]).sequences)


def held(instructor):
    return [(entry.name, entry.task, entry.flips) for entry in instructor.look()[1]]


def test_a_form_can_be_read_again_as_it_grows_beside_the_phones(instructor, join):
    phone = join(instructor, "Student 1").seat().entry
    cut_short = "A student with a very l…"
    form = f"name,label,flips\nStudent 1,fake,{FAKE}\nA student with a very long name,,{REAL}\n"
    assert hand_in(instructor, read(instructor.room(), form)) == ["Student 1 (2)", cut_short]
    form += f"Student 3,real,{REAL}\n"
    assert hand_in(instructor, read(instructor.room(), form)) == ["Student 3"]
    assert held(instructor) == [
        (cut_short, Task.UNKNOWN, REAL),
        ("Student 1", phone.task, ""),
        ("Student 1 (2)", Task.FAKE, FAKE),
        ("Student 3", Task.TOSS, REAL),
    ]
    assert join(instructor, "Student 4").seat().entry.task is not phone.task


def test_sheets_without_names_are_numbered_and_a_bad_one_keeps_all_out(instructor, monkeypatch):
    assert hand_in(instructor, read(instructor.room(), f"{FAKE}\n{REAL}")) == ["Sheet 1", "Sheet 2"]
    for bad, complaint in [(["H" * 501], "501 flips"), ([""], "0 flips"), ([FAKE] * 2, "1 seq")]:
        with pytest.raises(InputError, match=f"“Late” .* {complaint}"):
            hand_in(instructor, [Sheet("Good", [REAL]), Sheet("Late", bad)])
    monkeypatch.setattr("fakecoin.classroom.paper.MAX_STUDENTS", 3)
    with pytest.raises(InputError, match="holds 3 students"):
        hand_in(instructor, [Sheet("Third", [REAL]), Sheet("Fourth", [REAL])])
    assert len(held(instructor)) == 2


def test_only_the_owner_marks_and_only_what_was_unknown(database, instructor):
    sheets = [Sheet("Absent", [FAKE]), Sheet("Given", [REAL], Task.TOSS), Sheet("Owns", [FAKE])]
    hand_in(instructor, sheets)
    _, given, owns = instructor.look()[1]
    impostor = Instructor(database, instructor.code, "a guess")
    for action, argument in [(hand_in, sheets), (mark, {owns.id: Task.TOSS})]:
        with pytest.raises(NoSuchRoomError):
            action(impostor, argument)
    mark(instructor, {given.id: Task.FAKE, owns.id: Task.FAKE})
    mark(Instructor.open_room(database, 20), {owns.id: Task.TOSS})
    room, entries = instructor.look()
    assert [one.is_fake for one in class_sequences(room, entries)] == [None, False, True]
    exported = read_sequences([File("class.csv", class_csv(room, entries))]).sequences
    assert [one.is_fake for one in exported] == [None, False, True]
    heading = guesses_slide(judge_class(entries), truth=True).heading
    assert "right about 2 of 2" in heading
    assert "not known: 1" in heading


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"Group 1,{REAL}\nGroup 1,{FAKE}", "Group 1"),
        (f"{REAL}\n{FAKE}", ""),
        (f"Time,Group,Sequence 1,Sequence 2\n2027-01-02 10:00,Red,{REAL},{FAKE}", "Red"),
    ],
)
def test_a_pair_of_unknown_truth_keeps_its_order(text, name):
    assert read(PAIRS, text) == [Sheet(name, [REAL, FAKE])]


def test_a_form_with_a_column_for_the_fake_does_not_give_it_away():
    rows = "".join(f"Student {number},{REAL},{FAKE}\n" for number in range(40))
    sheets = read(PAIRS, f"Name,Real flips,Fake flips\n{rows}")
    assert {(sheet.task, *sheet.flips) for sheet in sheets} == {
        (Task.FAKE, FAKE, REAL),
        (Task.TOSS, REAL, FAKE),
    }


def test_what_is_no_pair_is_refused_by_name():
    with pytest.raises(InputError, match="“Blue” has 1 sequence"):
        read(PAIRS, f"name,flips\nRed,{REAL}\nRed,{FAKE}\nBlue,{REAL}")
    with pytest.raises(InputError, match="“Red” needs one real"):
        read(PAIRS, f"name,label,flips\nRed,fake,{REAL}\nRed,fake,{FAKE}")


def test_a_phone_gives_both_of_a_pair_and_the_pick_follows_bayes(database, join):
    instructor = Instructor.open_room(database, 20, pairs=True)
    student = join(instructor, "Student 1")
    with pytest.raises(InputError, match="comes after"):
        student.begin_second()
    student.save(FAKE)
    student.begin_second()
    second = student.begin_second()
    second.choose_coin(Coin.HEADS_UP)
    second.save(REAL)
    hand_in(instructor, [Sheet("Student 2", [REAL, FAKE], Task.FAKE)])

    told, fooled = pairs = pair_up(judge_class(instructor.look()[1]))
    assert (told.pick.entry.flips, told.guessed_right, fooled.guessed_right) == (FAKE, True, False)
    fake, real = (math.exp(get_detector().evidence_paths([one])[0][-1]) for one in (FAKE, REAL))
    assert told.p_pick == pytest.approx(fake / (fake + real))
    slide = pairs_slide(pairs, truth=True)
    assert "right about 1 of 2" in slide.heading
    assert f"{pair_accuracy(20)[1]['value']:.0%} of the time at 20 flips" in slide.note

    instructor.remove(told.pick.entry.id)
    assert [name for name, *_ in held(instructor)] == ["Student 2 A", "Student 2 B"]


def test_the_csv_records_who_joined_and_when_each_finished(database, join):
    instructor = Instructor.open_room(database, 20, everyone_fakes=True)
    before = int(time.time())
    _, undone, done = (join(instructor, f"Student {number}") for number in (1, 2, 3))
    for student, flips in [(undone, FAKE), (undone, FAKE[:-1]), (done, FAKE)]:
        student.save(flips)
    rows = list(csv.DictReader(class_csv(*instructor.look()).decode("utf-8-sig").splitlines()))
    assert [(row["id"], len(row["flips"]), bool(row["finished_at"])) for row in rows] == [
        ("Student 1", 0, False),
        ("Student 2", 19, False),
        ("Student 3", 20, True),
    ]
    assert before <= datetime.fromisoformat(rows[2]["finished_at"]).timestamp() <= time.time()


def test_the_sheet_has_a_box_for_every_flip():
    assert printable_sheet(PAIRS).count("<td>") == 2 * 45
