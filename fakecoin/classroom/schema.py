"""The tables. A change here needs a new file in migrations/versions, and REVISION to name it."""

import hashlib
import re
from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from fakecoin.classroom.room import MAX_NICKNAME, Coin, Entry, Room, RoomKind, Stage, Step, Task

REVISION = "0003"
VERSION_TABLE = "classroom_version"

metadata = sa.MetaData()

rooms = sa.Table(
    "classroom_rooms",
    metadata,
    sa.Column("code", sa.String(16), primary_key=True),
    sa.Column("secret_hash", sa.String(64), nullable=False),
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("everyone_fakes", sa.Boolean, nullable=False),
    sa.Column("simulated", sa.Boolean, nullable=False),
    sa.Column("stage", sa.Enum(Stage, native_enum=False, length=16), nullable=False),
    sa.Column("opened_at", sa.BigInteger, nullable=False),
    sa.Column("kind", sa.Enum(RoomKind, native_enum=False, length=16), nullable=False),
    sa.Column("pairs", sa.Boolean, nullable=False),
)

entries = sa.Table(
    "classroom_entries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("room", sa.ForeignKey(rooms.c.code, ondelete="CASCADE"), nullable=False),
    sa.Column("token_hash", sa.String(64), nullable=False),
    sa.Column("nickname", sa.Text, nullable=False),
    sa.Column("task", sa.Enum(Task, native_enum=False, length=16), nullable=False),
    sa.Column("coin", sa.Enum(Coin, native_enum=False, length=16)),
    sa.Column("flips", sa.Text, nullable=False),
    sa.Column("side", sa.String(1), nullable=False, default=""),
    sa.Column("on_paper", sa.Boolean, nullable=False, default=False),
    sa.Column("owns_up", sa.Boolean, nullable=False, default=False),
    sa.Column("finished_at", sa.BigInteger),
    sa.UniqueConstraint("room", "token_hash", name="one_entry_a_student"),
    # A removed student's id is never given to another.
    sqlite_autoincrement=True,
)

polls = sa.Table(
    "classroom_polls",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("room", sa.ForeignKey(rooms.c.code, ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("step", sa.Enum(Step, native_enum=False, length=16), nullable=False),
    sa.Column("showing", sa.Boolean, nullable=False),
    # A vote that arrives late must not land in a newer poll.
    sqlite_autoincrement=True,
)

votes = sa.Table(
    "classroom_votes",
    metadata,
    sa.Column("poll", sa.ForeignKey(polls.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("token_hash", sa.String(64), primary_key=True),
    sa.Column("choice", sa.Integer, nullable=False),
)


def hashed(code: str, secret: str) -> str:
    """How a secret or token is stored. They are long and random, so a fast hash is enough.

    The room's code goes in too, so that one phone's entries in two rooms cannot be linked.
    """
    return hashlib.sha256(f"{code}:{secret}".encode(errors="replace")).hexdigest()


def room_from(row: sa.Row[Any]) -> Room:
    return Room(*(getattr(row, field.name) for field in fields(Room)))


def entry_from(row: sa.Row[Any]) -> Entry:
    return Entry(*(getattr(row, field.name) for field in fields(Entry)))


def entries_in(connection: sa.Connection, code: str) -> tuple[Entry, ...]:
    """A room's entries by nickname: in the order of joining, each pair would hold one faker."""
    rows = connection.execute(entries.select().where(entries.c.room == code))
    return tuple(sorted(map(entry_from, rows), key=_alphabetical))


def _alphabetical(entry: Entry) -> tuple[str, str]:
    """Puts Student 9 before Student 10."""
    name = re.sub(r"\d+", lambda number: number[0].zfill(MAX_NICKNAME), entry.nickname.casefold())
    return name, entry.side
