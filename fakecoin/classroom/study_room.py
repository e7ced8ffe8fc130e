"""A room that collects real tosses over weeks: its tables, its owner and its tossers.

A sitting is written only by the browser that began it, and always whole. Another device begins
another sitting, so there is never anything to merge, and a request may be repeated freely.
"""

import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import sqlalchemy as sa

from fakecoin.classroom.database import Database
from fakecoin.classroom.instructor import Instructor
from fakecoin.classroom.room import (
    NoSuchRoomError,
    Room,
    RoomKind,
    Stage,
    clean_code,
    clean_nickname,
)
from fakecoin.classroom.schema import hashed, metadata, room_from, rooms
from fakecoin.errors import InputError, require_within
from fakecoin.study.recording import TRIAL_LENGTH, Notebook, Sitting

MAX_STUDY_ROOMS = 1_000
"""They are never cleared, so they may not take all the space from classes."""
MAX_TOSSERS = 500
MAX_SITTINGS = 2_000
"""Of one tosser."""
MAX_TOSSES = 5_000_000
"""In one room, failed ones included."""
MAX_TITLE = 80
MAX_INSTRUCTIONS = 1_000

_briefs = sa.Table(
    "classroom_briefs",
    metadata,
    sa.Column("room", sa.ForeignKey(rooms.c.code, ondelete="CASCADE"), primary_key=True),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("instructions", sa.Text, nullable=False),
    sa.Column("tossers", sa.Integer, nullable=False),
    sa.Column("target", sa.Integer, nullable=False),
)
_tossers = sa.Table(
    "classroom_tossers",
    metadata,
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("room", sa.ForeignKey(rooms.c.code, ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("name", sa.Text, nullable=False),
)
_tokens = sa.Table(
    "classroom_tokens",
    metadata,
    sa.Column("token_hash", sa.String(64), primary_key=True),
    sa.Column(
        "tosser", sa.ForeignKey(_tossers.c.id, ondelete="CASCADE"), nullable=False, index=True
    ),
)
_sittings = sa.Table(
    "classroom_sittings",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),  # In the order of beginning.
    sa.Column("tosser", sa.ForeignKey(_tossers.c.id, ondelete="CASCADE"), nullable=False),
    sa.Column("id", sa.String(16), nullable=False),
    sa.Column("coin", sa.Text, nullable=False),
    sa.Column("start", sa.String(1), nullable=False),
    sa.Column("began", sa.String(19), nullable=False),
    sa.Column("entry", sa.Text, nullable=False),
    sa.Column("edits", sa.Integer, nullable=False),
    # Counted from the entry, so that progress is a sum.
    sa.Column("tosses", sa.Integer, nullable=False),
    sa.Column("failed", sa.Integer, nullable=False),
    sa.Column("saved_at", sa.BigInteger, nullable=False),
    sa.UniqueConstraint("tosser", "id", name="one_row_a_sitting"),
)

_NAMED_SITTINGS = sa.select(_sittings, _tossers.c.name).join(_tossers).order_by(_sittings.c.number)
_TOSSES = sa.func.coalesce(sa.func.sum(_sittings.c.tosses), 0)
_FAILED = sa.func.coalesce(sa.func.sum(_sittings.c.failed), 0)


@dataclass(frozen=True)
class Brief:
    """What the owner asks for. Tossers see all of it."""

    title: str
    tossers: int
    """How many are expected."""
    target: int
    """Valid tosses from each."""
    instructions: str = ""


@dataclass(frozen=True)
class Contribution:
    """One tosser, as the owner sees them."""

    id: str
    name: str
    tosses: int
    failed: int
    coins: int
    saved_at: int | None
    """When a toss last arrived, in seconds since 1970."""


@dataclass(frozen=True)
class Member:
    """One tosser, as they see themselves."""

    id: str
    name: str
    sittings: tuple[Sitting, ...]
    """From all their devices."""
    edits: Mapping[str, int]
    """Of each sitting's entry, by the sitting's id."""


@dataclass(frozen=True)
class Owner(Instructor):
    """A study room, seen with its secret."""

    @classmethod
    def open_study(cls, database: Database, brief: Brief) -> Self:
        columns = _columns(brief)
        with database.read() as connection:
            if _count(connection, _briefs) >= MAX_STUDY_ROOMS:
                raise InputError(
                    f"This app is at its limit of {MAX_STUDY_ROOMS:,} study rooms. "
                    "Delete one of yours first."
                )
        owner = cls.open_room(database, TRIAL_LENGTH, kind=RoomKind.TOSSES)
        owner._change(_briefs.insert().values(room=owner.code, **columns))
        return owner

    def brief(self) -> Brief:
        with self.database.read() as connection:
            self._room(connection)
            return _room_and_brief(connection, self.code)[1]

    def change_brief(self, brief: Brief) -> None:
        self._change(_briefs.update().where(_briefs.c.room == self.code).values(_columns(brief)))

    def progress(self) -> list[Contribution]:
        """Those with most tosses first."""
        tossed = _sittings.c.tosses > 0
        query = (
            sa.select(
                _tossers.c.id,
                _tossers.c.name,
                _TOSSES,
                _FAILED,
                sa.func.count(sa.distinct(sa.case((tossed, _sittings.c.coin)))),
                sa.func.max(sa.case((tossed, _sittings.c.saved_at))),
            )
            .outerjoin(_sittings)
            .where(_tossers.c.room == self.code)
            .group_by(_tossers.c.id)
        )
        with self.database.read() as connection:
            self._room(connection)
            found = [Contribution(*row) for row in connection.execute(query)]
        return sorted(found, key=lambda one: (-one.tosses, one.name.casefold()))

    def notebook(self) -> Notebook:
        """Every toss in the room, tosser by tosser."""
        with self.database.read() as connection:
            self._room(connection)
            rows = connection.execute(_NAMED_SITTINGS.where(_tossers.c.room == self.code)).all()
        return Notebook(tuple(sorted(map(_sitting_from, rows), key=lambda s: s.tosser.casefold())))

    def new_token(self, tosser_id: str) -> str:
        """For a tosser who has lost their link. Their other devices keep working."""
        token = secrets.token_urlsafe(24)
        with self.database.write(self.code) as connection:
            self._room(connection)
            if not _count(connection, _tossers, *self._is_tosser(tosser_id)):
                raise InputError("That tosser is no longer in this room.")
            values = {"token_hash": hashed(self.code, token), "tosser": tosser_id}
            connection.execute(_tokens.insert().values(values))
        return token

    def remove_tosser(self, tosser_id: str) -> None:
        """With all their tosses."""
        self._change(_tossers.delete().where(*self._is_tosser(tosser_id)))

    def _is_tosser(self, tosser_id: str) -> tuple[sa.ColumnElement[bool], ...]:
        return _tossers.c.room == self.code, _tossers.c.id == tosser_id


@dataclass(frozen=True)
class Tosser:
    """A study room, seen with the token in a personal link."""

    database: Database
    code: str
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", clean_code(self.code))

    def look(self) -> tuple[Room, Brief, Member | None]:
        """All that a tosser may see. They are no member until they join."""
        with self.database.read() as connection:
            room, brief = _room_and_brief(connection, self.code)
            if (own := self._own_row(connection)) is None:
                return room, brief, None
            rows = connection.execute(_NAMED_SITTINGS.where(_tossers.c.id == own.id)).all()
        edits = {row.id: row.edits for row in rows}
        return room, brief, Member(own.id, own.name, tuple(map(_sitting_from, rows)), edits)

    def join(self, name: str) -> None:
        """Joining again changes nothing."""
        if not name.strip():
            raise InputError("Give your name, or one that the study knows you by.")
        name = clean_nickname(name)
        with self.database.write(self.code) as connection:
            if self._own_row(connection):
                return
            self._require_open(connection)
            names = sa.select(_tossers.c.name).where(_tossers.c.room == self.code)
            taken = {other.casefold() for other in connection.scalars(names)}
            if name.casefold() in taken:
                raise InputError(
                    "Someone in this study has that name. If it is you, open your personal link, "
                    "or ask the study's owner for a new one."
                )
            if len(taken) >= MAX_TOSSERS:
                raise InputError(f"This study is full: it holds {MAX_TOSSERS} tossers.")
            own = secrets.token_hex(8)
            connection.execute(_tossers.insert().values(id=own, room=self.code, name=name))
            connection.execute(_tokens.insert().values(token_hash=self._token_hash, tosser=own))

    def save(self, sitting: Sitting, edits: int) -> int:
        """Store a sitting, unless the room has it with as many edits. Once this returns it is safe.

        Returns the tosser's valid tosses in all. A sitting's coin and start are taken only once.
        """
        failed = sitting.entry.count("X")
        values = {
            "entry": sitting.entry,
            "edits": edits,
            "tosses": len(sitting.entry) - failed,
            "failed": failed,
            "saved_at": int(time.time()),
        }
        with self.database.write(self.code) as connection:
            own = self._own_id(connection)
            is_own = _sittings.c.tosser == own
            is_it = is_own & (_sittings.c.id == sitting.id)
            held = connection.execute(_sittings.select().where(is_it)).first()
            if held is None:
                self._require_space(connection, len(sitting.entry))
                if _count(connection, _sittings, is_own) >= MAX_SITTINGS:
                    raise InputError(f"A tosser may start {MAX_SITTINGS:,} times in one study.")
                values |= {"tosser": own, "id": sitting.id, "began": sitting.began}
                connection.execute(_sittings.insert().values(values | _details(sitting)))
            elif edits > held.edits:
                self._require_space(connection, len(sitting.entry) - len(held.entry))
                connection.execute(_sittings.update().where(is_it).values(values))
            return int(connection.execute(sa.select(_TOSSES).where(is_own)).scalar_one())

    def correct(self, sitting: Sitting) -> None:
        """Change a stored sitting's coin and start to this one's."""
        with self.database.write(self.code) as connection:
            is_it = _sittings.c.tosser == self._own_id(connection), _sittings.c.id == sitting.id
            self._require_open(connection)
            connection.execute(_sittings.update().where(*is_it).values(_details(sitting)))

    @property
    def _token_hash(self) -> str:
        return hashed(self.code, self.token)

    def _own_row(self, connection: sa.Connection) -> sa.Row[Any] | None:
        query = _tossers.select().join(_tokens).where(_tokens.c.token_hash == self._token_hash)
        return connection.execute(query).first()

    def _own_id(self, connection: sa.Connection) -> str:
        if (own := self._own_row(connection)) is None:
            raise InputError("You are not in this study. Join it first.")
        return str(own.id)

    def _require_open(self, connection: sa.Connection) -> None:
        if _room_and_brief(connection, self.code)[0].stage is not Stage.OPEN:
            raise InputError("The owner has closed this study.")

    def _require_space(self, connection: sa.Connection, more: int) -> None:
        self._require_open(connection)
        held = sa.select(_TOSSES + _FAILED).join(_tossers).where(_tossers.c.room == self.code)
        if connection.execute(held).scalar_one() + more > MAX_TOSSES:
            raise InputError(f"This study is full: it holds {MAX_TOSSES:,} tosses.")


def is_study_room(database: Database, code: str) -> bool:
    with database.read() as connection:
        return bool(_count(connection, _briefs, _briefs.c.room == clean_code(code)))


def _room_and_brief(connection: sa.Connection, code: str) -> tuple[Room, Brief]:
    query = sa.select(rooms, _briefs).join(_briefs).where(rooms.c.code == code)
    if (row := connection.execute(query).first()) is None:
        raise NoSuchRoomError(f"No study room has the code {code}. It may have been deleted.")
    return room_from(row), Brief(row.title, row.tossers, row.target, row.instructions)


def _count(connection: sa.Connection, table: sa.Table, *where: sa.ColumnElement[bool]) -> int:
    query = sa.select(sa.func.count()).select_from(table).where(*where)
    return connection.execute(query).scalar_one()


def _sitting_from(row: sa.Row[Any]) -> Sitting:
    return Sitting(row.id, row.name, row.coin, row.start, row.began, row.entry)


def _columns(brief: Brief) -> dict[str, object]:
    """Checked on the way in, and not in Brief: a stored one must open whatever the limits are."""
    title, instructions = _storable(brief.title), _storable(brief.instructions)
    if not title:
        raise InputError("Give the study a title.")
    require_within("The title's length", len(title), 1, MAX_TITLE)
    require_within("The instructions' length", len(instructions), 0, MAX_INSTRUCTIONS)
    require_within("The number of tossers", brief.tossers, 1, MAX_TOSSERS)
    require_within("The target for each tosser", brief.target, 1, MAX_TOSSES // brief.tossers)
    return asdict(brief) | {"title": title, "instructions": instructions}


def _details(sitting: Sitting) -> dict[str, str]:
    return {"coin": " ".join(_storable(sitting.coin).split()), "start": sitting.start}


def _storable(text: str) -> str:
    """Without control characters and halves of a letter, some of which PostgreSQL refuses."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", "", text).strip()
