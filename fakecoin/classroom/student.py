"""What a student may do: join a room, and change their own entry while it is open."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import sqlalchemy as sa

from fakecoin.classroom.database import Database
from fakecoin.classroom.room import (
    MAX_STUDENTS,
    SIDES,
    Coin,
    Entry,
    NoSuchRoomError,
    Room,
    RoomKind,
    Stage,
    Task,
    clean_code,
    clean_nickname,
)
from fakecoin.classroom.schema import entries, entries_in, entry_from, hashed, room_from, rooms
from fakecoin.errors import InputError

# Built once: these two run for every batch of flips.
_IS_OWN = (entries.c.room == rooms.c.code) & (entries.c.token_hash == sa.bindparam("token"))
_SEAT = (
    sa.select(rooms, entries)
    .select_from(rooms.outerjoin(entries, _IS_OWN))
    .where(rooms.c.code == sa.bindparam("code"), rooms.c.kind == RoomKind.CLASS)
)
_UPDATE = entries.update().where(entries.c.id == sa.bindparam("entry"))


@dataclass(frozen=True)
class Seat:
    """All that a student may see before the truth is shown."""

    room: Room
    entry: Entry | None
    """None until they join."""
    dealt: str = ""
    """How their on-screen coin lands, toss by toss, if they use one."""


@dataclass(frozen=True)
class Student:
    """One room, seen with the random token that a student's browser keeps."""

    database: Database
    code: str
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", clean_code(self.code))

    def seat(self) -> Seat:
        with self.database.read() as connection:
            return self._seat(connection)

    def join(self, nickname: str) -> Entry:
        """Take a nickname and get a task. Joining again gives the same entry."""
        nickname = clean_nickname(nickname)
        with self.database.write(self.code) as connection:
            seat = self._seat(connection)
            if seat.entry:
                return seat.entry
            _require_open(seat.room)
            others = connection.execute(
                sa.select(entries.c.nickname, entries.c.task, entries.c.on_paper).where(
                    entries.c.room == self.code
                )
            ).all()
            taken = {other.nickname.casefold() for other in others}
            if len(taken) >= MAX_STUDENTS:
                raise InputError(f"This room is full: it holds {MAX_STUDENTS} students.")
            if nickname.casefold() in taken:
                raise InputError("Someone in this room has that nickname. Choose another.")
            task = _next_task(seat.room, [other.task for other in others if not other.on_paper])
            side = secrets.choice(SIDES) if seat.room.pairs else ""
            return self._insert(connection, nickname, task, side)

    @property
    def second(self) -> Self:
        """In a room of pairs, this student at the task that follows: tossing a coin."""
        return replace(self, token=f"second task of {self.token}")

    def begin_second(self) -> Self:
        """Go on from the made-up sequence of a pair to the real one."""
        with self.database.write(self.code) as connection:
            seat = self._seat(connection)
            first = _open_entry(seat)
            if first.task is not Task.FAKE or not first.side or not first.finished_at:
                raise InputError("The tossing comes after the made-up flips of a pair.")
            if self.second._seat(connection).entry is None:
                other_side = SIDES.replace(first.side, "")
                self.second._insert(connection, first.nickname, Task.TOSS, other_side)
        return self.second

    def choose_coin(self, coin: Coin | None) -> None:
        """Say which coin a tosser uses, or take that back. The first flip settles it."""
        with self.database.write(self._token_hash) as connection:
            entry = _open_entry(self._seat(connection))
            if entry.task is not Task.TOSS:
                raise InputError("Your task is to make the flips up, without a coin.")
            if entry.flips and coin is not entry.coin:
                raise InputError("You have started tossing, so your coin stays as it is.")
            connection.execute(_UPDATE, {"entry": entry.id, "coin": coin})

    def save(self, flips: str) -> None:
        """Store all of the student's flips so far, as H and T. Once this returns they are safe."""
        with self.database.write(self._token_hash) as connection:
            seat = self._seat(connection)
            if seat.entry and seat.entry.flips == flips:
                return
            entry = _open_entry(seat)
            if len(flips) > seat.room.length or flips.strip("HT"):
                raise InputError(f"An entry is up to {seat.room.length} flips, each H or T.")
            if entry.task is Task.TOSS and entry.coin is None:
                raise InputError("Choose your coin first.")
            if seat.dealt and not seat.dealt.startswith(flips):
                raise InputError("These are not the tosses that the on-screen coin made.")
            now = int(time.time()) if len(flips) == seat.room.length else None
            connection.execute(_UPDATE, {"entry": entry.id, "flips": flips, "finished_at": now})

    def classmates(self) -> tuple[Entry, ...]:
        """Every entry in the room, once the instructor has shown the truth."""
        with self.database.read() as connection:
            seat = self._seat(connection)
            if seat.entry is None or seat.room.stage < Stage.TRUTH:
                raise InputError("The results stay secret until the instructor reveals them.")
            return entries_in(connection, self.code)

    @property
    def _token_hash(self) -> str:
        return hashed(self.code, self.token)

    def _insert(self, connection: sa.Connection, nickname: str, task: Task, side: str) -> Entry:
        own = {"room": self.code, "token_hash": self._token_hash, "nickname": nickname}
        insert = entries.insert().values(**own, task=task, side=side, flips="")
        return entry_from(connection.execute(insert.returning(entries)).one())

    def _seat(self, connection: sa.Connection) -> Seat:
        row = connection.execute(_SEAT, {"code": self.code, "token": self._token_hash}).first()
        if row is None:
            raise NoSuchRoomError(f"No room has the code {self.code}. Check it and try again.")
        if row.id is None:
            return Seat(room_from(row), None)
        # The student never sees the hash of the room's secret, so cannot pick a lucky coin.
        seed = f"{row.secret_hash}:{row.id}"
        dealt = deal(seed, row.length) if row.coin is Coin.ON_SCREEN else ""
        return Seat(room_from(row), entry_from(row), dealt)


def _require_open(room: Room) -> None:
    if room.stage is not Stage.OPEN:
        raise InputError("The instructor has closed this room.")


def _open_entry(seat: Seat) -> Entry:
    _require_open(seat.room)
    if seat.entry is None:
        raise InputError("You are not in this room. Join it first.")
    return seat.entry


def _next_task(room: Room, given: Sequence[Task]) -> Task:
    """The rarer task so far, or a random one in a tie: the halves never differ by more than one."""
    if room.everyone_fakes or room.pairs:
        return Task.FAKE
    counts = {task: given.count(task) for task in (Task.FAKE, Task.TOSS)}
    return secrets.choice([task for task in counts if counts[task] == min(counts.values())])


def deal(seed: str, length: int) -> str:
    """Fair flips that every process, and every restart, works out the same."""
    return "".join(
        "T" if byte & 1 else "H" for byte in hashlib.shake_256(seed.encode()).digest(length)
    )
