"""Study rooms, on both databases: what is kept, who may see it, and the limits."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest
import sqlalchemy as sa

from benchmarks import study_room as benchmark
from fakecoin.classroom import (
    Brief,
    Instructor,
    NoSuchRoomError,
    Owner,
    Stage,
    Student,
    Tosser,
    schema,
    study_room,
)
from fakecoin.errors import InputError
from fakecoin.files import File, read_study
from fakecoin.study.recording import Sitting
from fakecoin.ui.record.notebook import notebook_csv

BRIEF = Brief("Spring study", tossers=2, target=150, instructions="Use a euro.\nFilm it.")


@pytest.fixture
def owner(database):
    return Owner.open_study(database, BRIEF)


def joined(owner, name="Tosser A"):
    tosser = Tosser(owner.database, owner.code, f"the token of {name}")
    tosser.join(name)
    return tosser


def sitting(entry, name="one", coin="1 euro", start="H"):
    return Sitting(name, "whoever", coin, start, "2024-03-05 10:10:00", entry)


def entries(owner):
    return [(each.tosser, each.entry) for each in owner.notebook().sittings]


def test_requests_in_any_order_and_any_number_leave_each_devices_last_entry(owner):
    laptop = joined(owner)
    phone = replace(laptop, token=owner.new_token(owner.progress()[0].id))
    random, requests, last = Random(0), [], {}
    for device, name in ((laptop, "laptop"), (phone, "phone")):
        entry = ""
        for edits in range(1, 40):
            key = random.choice("HHTTX<")
            entry = entry[:-1] if key == "<" else entry + key
            requests += [(device, sitting(entry, name), edits)] * 2
        last[name] = entry
    random.shuffle(requests)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda request: Tosser.save(*request), requests))

    assert {each.id: each.entry for each in owner.notebook().sittings} == last
    (progress,), keys = owner.progress(), "".join(last.values())
    assert (progress.tosses, progress.failed) == (len(keys.replace("X", "")), keys.count("X"))
    assert laptop.look() == phone.look()


def test_progress_and_the_file_agree_with_what_was_tossed(owner):
    first, second = joined(owner, "Tosser B"), joined(owner, "=Tosser A")
    joined(owner, "Tosser C")
    first.save(sitting("HT" * 60), 120)
    second.save(sitting("TXT", start="T"), 3)
    first.save(sitting("", "unused", coin="2p"), 0)
    assert first.save(sitting("XHH", "two", coin=" a\0  dime"), 3) == 122

    assert [(p.name, p.tosses, p.failed, p.coins, bool(p.saved_at)) for p in owner.progress()] == [
        ("Tosser B", 122, 1, 2, True),
        ("=Tosser A", 2, 1, 1, True),
        ("Tosser C", 0, 0, 0, False),
    ]
    file = File("tosses.csv", notebook_csv(owner.notebook()))
    for study in (owner.notebook().study(), read_study([file]).study):
        assert [(t.tosser, t.number, t.coin, int(t.same_side.sum())) for t in study.trials] == [
            ("=Tosser A", "1", "1 euro", 2),
            ("Tosser B", "1", "1 euro", 1),
            ("Tosser B", "2", "1 euro", 0),
            ("Tosser B", "3", "a dime", 2),
        ]


def test_a_correction_outlasts_a_tab_that_has_not_heard_of_it(owner):
    tosser = joined(owner)
    tosser.save(sitting("H"), 1)
    tosser.correct(sitting("", coin="2p", start="T"))
    tosser.save(sitting("HT"), 2)
    assert [(s.coin, s.start, s.entry) for s in owner.notebook().sittings] == [("2p", "T", "HT")]


def test_only_the_owner_reaches_the_tosses_of_others(owner, database):
    first, second = joined(owner), joined(owner, "Tosser B")
    first.save(sitting("HHH"), 3)
    second.save(sitting("T"), 9)
    second.correct(sitting("", coin="2p"))
    assert [(s.coin, s.entry) for s in first.look()[2].sittings] == [("1 euro", "HHH")]

    stranger = replace(first, token="another token")
    assert stranger.look()[1:] == (BRIEF, None)
    with pytest.raises(InputError, match="not in this study"):
        stranger.save(sitting("TTT"), 99)
    with pytest.raises(InputError, match="personal link"):
        stranger.join("tosser a")

    own_id, pretender = first.look()[2].id, replace(owner, secret=first.token)
    for action in (pretender.notebook, pretender.progress, lambda: pretender.new_token(own_id)):
        with pytest.raises(NoSuchRoomError):
            action()
    other_owner = Owner.open_study(database, BRIEF)
    other_owner.remove_tosser(own_id)
    with pytest.raises(InputError, match="no longer in this room"):
        other_owner.new_token(own_id)
    assert replace(first, code=other_owner.code).look()[2] is None
    assert entries(owner) == [("Tosser A", "HHH"), ("Tosser B", "T")]


def test_a_closed_room_stays_as_it_is_until_it_reopens(owner):
    tosser = joined(owner)
    tosser.save(sitting("HT"), 2)
    owner.go_to(Stage.CLOSED)
    assert tosser.save(sitting("HT"), 2) == 2
    for change in (
        lambda: tosser.save(sitting("H"), 3),
        lambda: tosser.save(sitting("H", "two"), 1),
        lambda: tosser.correct(sitting("", start="T")),
        lambda: joined(owner, "Tosser B"),
    ):
        with pytest.raises(InputError, match="closed"):
            change()
    owner.go_to(Stage.OPEN)
    assert tosser.save(sitting("HTT"), 3) == 3


def test_removing_and_deleting_leave_nothing_behind(owner, database):
    for name in ("Tosser A", "Tosser B"):
        joined(owner, name).save(sitting("HT"), 2)
    owner.remove_tosser(owner.progress()[0].id)
    assert entries(owner) == [("Tosser B", "HT")]
    owner.delete_room()
    with database.read() as connection:
        assert not any(connection.execute(t.select()).all() for t in schema.metadata.sorted_tables)


def test_a_study_is_never_cleared_for_space_and_is_no_class(owner, database, monkeypatch):
    joined(owner).save(sitting("HT"), 2)
    old_class = Instructor.open_room(database, 20)
    with database.write("test") as connection:
        connection.execute(sa.update(schema.rooms).values(opened_at=0))
    with pytest.raises(NoSuchRoomError):
        Student(database, owner.code, "token").join("Student 1")
    with pytest.raises(NoSuchRoomError):
        Tosser(database, old_class.code, "token").join("Tosser A")

    monkeypatch.setattr("fakecoin.classroom.instructor.MAX_ROOMS", 2)
    Instructor.open_room(database, 20)
    with pytest.raises(InputError, match="limit of 2 rooms"):
        Instructor.open_room(database, 20)
    assert entries(owner) == [("Tosser A", "HT")]


def test_each_limit_refuses_in_words_and_keeps_what_is_there(owner, database, monkeypatch):
    for name, most in {"STUDY_ROOMS": 1, "TOSSERS": 1, "SITTINGS": 2, "TOSSES": 5}.items():
        monkeypatch.setattr(study_room, f"MAX_{name}", most)
    tosser = joined(owner)
    tosser.save(sitting("HXT"), 3)
    tosser.save(sitting("TT", "two"), 2)
    for words, action in {
        "1 study rooms": lambda: Owner.open_study(database, Brief("Next", 1, 1)),
        "1 tossers": lambda: joined(owner, "Tosser B"),
        "2 times": lambda: tosser.save(sitting("", "three"), 0),
        "5 tosses": lambda: tosser.save(sitting("HXTH"), 4),
    }.items():
        with pytest.raises(InputError, match=words):
            action()
    assert entries(owner) == [("Tosser A", "HXT"), ("Tosser A", "TT")]


def test_a_brief_changes_only_within_its_limits(owner):
    owner.change_brief(replace(BRIEF, target=500))
    for change in {"title": " \0"}, {"tossers": 0}, {"target": 10**7}, {"title": "x" * 81}:
        with pytest.raises(InputError):
            owner.change_brief(replace(BRIEF, **change))
    assert owner.brief() == replace(BRIEF, target=500)


def test_tossers_on_two_devices_lose_and_double_nothing_over_a_killed_server(url):
    arguments = "--tossers 3 --tosses 300 --batch 30 --pause 0.02 --killed-at 0.3"
    options = benchmark.parse(arguments.split())
    # In a thread of its own: after a browser test, Playwright's event loop occupies this one.
    with ThreadPoolExecutor(1) as thread:
        figures = thread.submit(benchmark.measure, url, options).result()
    assert (figures["stored"], figures["tossers_exact"]) == (900, 3)
    assert figures["acknowledged_but_missing"] == 0
