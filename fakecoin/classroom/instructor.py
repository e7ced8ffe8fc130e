"""What the holder of a room's secret may do."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

import sqlalchemy as sa

from fakecoin.classroom.database import Database
from fakecoin.classroom.room import (
    MAX_ROOM_FLIPS,
    MIN_ROOM_FLIPS,
    Entry,
    NoSuchRoomError,
    Room,
    RoomKind,
    Stage,
    clean_code,
    new_code,
)
from fakecoin.classroom.schema import entries, entries_in, hashed, polls, room_from, rooms
from fakecoin.errors import InputError, require_within

MAX_ROOMS = 5_000
KEPT_DAYS = 180
"""A class's room is deleted only to make space in a full database, and never before this age."""
SIMULATED_KEPT_DAYS = 1

_DAY = 86_400


@dataclass(frozen=True)
class Instructor:
    """One room, seen with its secret. Every method checks the secret against the database."""

    database: Database
    code: str
    secret: str = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", clean_code(self.code))

    @classmethod
    def open_room(
        cls,
        database: Database,
        length: int,
        *,
        everyone_fakes: bool = False,
        pairs: bool = False,
        simulated: bool = False,
        kind: RoomKind = RoomKind.CLASS,
    ) -> Self:
        """Open a room in which each student enters ``length`` flips."""
        require_within("The number of flips", length, MIN_ROOM_FLIPS, MAX_ROOM_FLIPS)
        secret = secrets.token_urlsafe(24)
        with database.write("rooms") as connection:
            taken = set(connection.scalars(sa.select(rooms.c.code)))
            if len(taken) >= MAX_ROOMS:
                _make_space(connection)
            while (code := new_code()) in taken:
                pass
            connection.execute(
                rooms.insert().values(
                    code=code,
                    secret_hash=hashed(code, secret),
                    length=length,
                    everyone_fakes=everyone_fakes,
                    simulated=simulated,
                    stage=Stage.OPEN,
                    opened_at=int(time.time()),
                    kind=kind,
                    pairs=pairs,
                )
            )
        return cls(database, code, secret)

    def room(self) -> Room:
        with self.database.read() as connection:
            return self._room(connection)

    def look(self) -> tuple[Room, tuple[Entry, ...]]:
        """A class's room and every entry in it, tasks included."""
        with self.database.read() as connection:
            room = self._room(connection)
            if room.kind is not RoomKind.CLASS:
                raise NoSuchRoomError("This room collects tosses for a study. It has no class.")
            return room, entries_in(connection, self.code)

    def go_to(self, stage: Stage) -> None:
        """Close or reopen the room, or show a step of the reveal. The phones follow."""
        self._change(rooms.update().where(rooms.c.code == self.code).values(stage=stage))
        self.end_vote()

    def end_vote(self) -> None:
        """Take any question off the phones. It keeps its votes."""
        self._change(polls.update().where(polls.c.room == self.code).values(showing=False))

    def remove(self, entry_id: int) -> None:
        """Delete a student, and any question that shows their flips."""
        in_room = entries.c.room == self.code
        nickname = sa.select(entries.c.nickname).where(in_room, entries.c.id == entry_id)
        theirs = entries.delete().where(in_room, entries.c.nickname.in_(nickname))
        with self.changing() as connection:
            for flips in connection.scalars(theirs.returning(entries.c.flips)).all():
                if len(flips) >= MIN_ROOM_FLIPS:
                    shows_them = polls.c.question.contains(f'"{flips[:MIN_ROOM_FLIPS]}')
                    connection.execute(polls.delete().where(polls.c.room == self.code, shows_them))

    def delete_room(self) -> None:
        self._change(rooms.delete().where(rooms.c.code == self.code))

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A connection, once the secret is checked."""
        with self.database.read() as connection:
            self._room(connection)
            yield connection

    @contextmanager
    def changing(self) -> Iterator[sa.Connection]:
        """A transaction under the room's lock, once the secret is checked."""
        with self.database.write(self.code) as connection:
            self._room(connection)
            yield connection

    def _change(self, statement: sa.Executable) -> None:
        with self.changing() as connection:
            connection.execute(statement)

    def _room(self, connection: sa.Connection) -> Room:
        row = connection.execute(
            rooms.select().where(
                rooms.c.code == self.code, rooms.c.secret_hash == hashed(self.code, self.secret)
            )
        ).first()
        if row is None:
            raise NoSuchRoomError(
                "This secret link opens no room: the link is incomplete, or the room was deleted."
            )
        return room_from(row)


def _make_space(connection: sa.Connection) -> None:
    """Delete one class that is past its time: a simulated one if possible, else the oldest."""
    kept_for = _DAY * sa.case((rooms.c.simulated, SIMULATED_KEPT_DAYS), else_=KEPT_DAYS)
    code = connection.scalar(
        sa.select(rooms.c.code)
        .where(rooms.c.kind == RoomKind.CLASS, rooms.c.opened_at + kept_for < int(time.time()))
        .order_by(rooms.c.simulated.desc(), rooms.c.opened_at)
        .limit(1)
    )
    if code is None:
        raise InputError(
            f"This app is at its limit of {MAX_ROOMS:,} rooms. Delete one of yours first."
        )
    connection.execute(rooms.delete().where(rooms.c.code == code))
