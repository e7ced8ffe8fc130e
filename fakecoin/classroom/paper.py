"""Sequences that reach a room through its instructor: from paper, the board or a form."""

import re
import secrets
import time
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from fakecoin.classroom.instructor import Instructor
from fakecoin.classroom.room import (
    MAX_NICKNAME,
    MAX_ROOM_FLIPS,
    MAX_STUDENTS,
    SIDES,
    Room,
    Task,
    by_student,
    clean_nickname,
)
from fakecoin.classroom.schema import entries, entries_in
from fakecoin.errors import InputError
from fakecoin.flips import NamedSequence, to_text
from fakecoin.wording import counted

OPPOSITES = {Task.FAKE: Task.TOSS, Task.TOSS: Task.FAKE, Task.UNKNOWN: Task.UNKNOWN}
_TASKS = {True: Task.FAKE, False: Task.TOSS, None: Task.UNKNOWN}
_GROUP_HEADING = re.compile(r"\b(group|team|pair|table)\b", re.IGNORECASE)
_NUMBER = re.compile(r" \(\d+\)$")


@dataclass(frozen=True)
class Sheet:
    """What one student or group handed in: a sequence, or two in a room of pairs."""

    name: str
    """Empty if it has none."""
    flips: Sequence[str]
    task: Task = Task.UNKNOWN
    """How the first sequence was made. The second of a pair was made the other way."""


def sheets_of(room: Room, sequences: Sequence[NamedSequence]) -> list[Sheet]:
    """What a file holds. A pair is two sequences under one name, or two in turn under none."""
    if not room.pairs:
        return [
            Sheet(one.participant or _own_id(one), [to_text(one.flips)], _TASKS[one.is_fake])
            for one in sequences
        ]
    by_name = defaultdict(list)
    for one in sequences:
        groups = (text for heading, text in one.columns.items() if _GROUP_HEADING.search(heading))
        by_name[one.participant or next(groups, "")].append(one)
    nameless = by_name.pop("", [])
    in_turn = [("", nameless[at : at + 2]) for at in range(0, len(nameless), 2)]
    return [_pair(name, own) for name, own in [*by_name.items(), *in_turn]]


def _own_id(sequence: NamedSequence) -> str:
    """The reader numbers the sequences that have no id."""
    return "" if sequence.id.isdecimal() else sequence.id


def _pair(name: str, own: Sequence[NamedSequence]) -> Sheet:
    who = f"“{name}”" if name else "A pair with no name"
    if len(own) != len(SIDES):
        raise InputError(
            f"{who} has {counted(len(own), 'sequence')}, and a pair is two. Give each name two "
            "columns of flips, or two lines."
        )
    flips = [to_text(one.flips) for one in own]
    tasks = {_TASKS[own[0].is_fake], OPPOSITES[_TASKS[own[1].is_fake]]} - {Task.UNKNOWN}
    if len(tasks) > 1:
        raise InputError(f"{who} needs one real sequence and one made up, but has two alike.")
    if not tasks:
        return Sheet(name, flips)
    # A form with a column for each would put every fake on the same side.
    (task,) = tasks
    return secrets.choice([Sheet(name, flips, task), Sheet(name, flips[::-1], OPPOSITES[task])])


def hand_in(instructor: Instructor, sheets: Iterable[Sheet]) -> list[str]:
    """Add all the sheets or none, and give the names that they got.

    A sheet that the room has already is passed over, so a form may be read again as it grows.
    """
    room, names, rows = instructor.room(), [], []
    with instructor.changing() as connection:
        students = by_student(entries_in(connection, room.code))
        taken = {name.casefold() for name in students}
        held = defaultdict(list)
        for name, own in students.items():
            held[tuple(sorted(entry.flips for entry in own))].append(name)
        for sheet in sheets:
            _check(room, sheet)
            wanted = _shortened(sheet.name)
            alike = held[tuple(sorted(sheet.flips))]
            if same := [name for name in alike if _NUMBER.sub("", name) == wanted or not wanted]:
                alike.remove(same[0])
                continue
            names.append(name := _unused(wanted, taken))
            taken.add(name.casefold())
            if len(taken) > MAX_STUDENTS:
                raise InputError(f"A room holds {MAX_STUDENTS} students, so none of these went in.")
            rows += _rows(room, name, sheet)
        if rows:
            connection.execute(entries.insert(), rows)
    return names


def mark(instructor: Instructor, tasks: Mapping[int, Task]) -> None:
    """Record how entries were made, by id, as the class owns up. A given task never changes."""
    may_change = entries.update().where(entries.c.room == instructor.code, entries.c.owns_up)
    with instructor.changing() as connection:
        for entry, task in tasks.items():
            connection.execute(may_change.where(entries.c.id == entry).values(task=task))


def _check(room: Room, sheet: Sheet) -> None:
    who = f"“{sheet.name}”" if sheet.name else "A sheet with no name"
    if len(sheet.flips) != 1 + room.pairs:
        raise InputError(f"{who} must have {counted(1 + room.pairs, 'sequence')} in this room.")
    for flips in sheet.flips:
        if not 0 < len(flips) <= MAX_ROOM_FLIPS or flips.strip("HT"):
            raise InputError(
                f"{who} has {counted(len(flips), 'flip')}. A sequence is 1 to {MAX_ROOM_FLIPS} "
                "flips, each H or T."
            )


def _shortened(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > MAX_NICKNAME:
        name = f"{name[: MAX_NICKNAME - 1]}…"
    return name and clean_nickname(name)


def _unused(name: str, taken: Container[str]) -> str:
    if not name:
        names = (f"Sheet {number}" for number in count(1))
    else:
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(one for one in names if one.casefold() not in taken)


def _rows(room: Room, name: str, sheet: Sheet) -> list[dict[str, object]]:
    task = Task.FAKE if room.everyone_fakes and sheet.task is Task.UNKNOWN else sheet.task
    return [
        {
            "room": room.code,
            "token_hash": secrets.token_hex(32),  # No phone's token leads to it.
            "nickname": name,
            "task": own_task,
            "flips": flips,
            "side": side if room.pairs else "",
            "on_paper": True,
            "owns_up": task is Task.UNKNOWN,
            "finished_at": int(time.time()),
        }
        for flips, side, own_task in zip(sheet.flips, SIDES, (task, OPPOSITES[task]), strict=False)
    ]
