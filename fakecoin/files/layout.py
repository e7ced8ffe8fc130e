"""The one value between guessing and parsing. A correction or an answer is an edit of it."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, Self

from fakecoin.errors import InputError

FORMAT_VERSION = 1
"""Of our exports. Every earlier version stays readable."""
NONE = "none"
DOWN_THE_SIDE = "side"


class Role(StrEnum):
    """What a column holds."""

    SEQUENCE = auto()
    """The landings: a whole trial, a part of one, or one toss."""
    START = auto()
    TOSSER = auto()
    COIN = auto()
    TRIAL = auto()
    TOSS_NUMBER = auto()
    """Where it starts again, so does a trial."""
    DATE = auto()
    DATASET = auto()
    LABEL = auto()
    """Real or fake."""
    VALID = auto()
    """This and the next say whether a row counts."""
    INVALID = auto()
    SAME_SIDE = auto()
    """This and the next three are a tick for one toss, or a count."""
    OTHER_SIDE = auto()
    HEADS = auto()
    TAILS = auto()
    TOSSES = auto()
    FREQUENCY = auto()
    """How often the toss on this row came up."""
    STARTED_HEADS = auto()
    STARTED_TAILS = auto()
    HEADS_FROM_HEADS = auto()
    TAILS_FROM_HEADS = auto()
    HEADS_FROM_TAILS = auto()
    TAILS_FROM_TAILS = auto()
    HEADS_FROM_UNKNOWN = auto()
    TAILS_FROM_UNKNOWN = auto()
    SAME_SIDE_ONLY = auto()
    OTHER_SIDE_ONLY = auto()
    KEY_HEADS = auto()
    KEY_TAILS = auto()
    KEY_FAILED = auto()
    FORMAT_VERSION = auto()
    """Marks one of our own exports."""


def _roles_between(first: Role, last: Role) -> list[Role]:
    roles = list(Role)
    return roles[roles.index(first) : roles.index(last) + 1]


VALID_ROLES = [Role.VALID, Role.INVALID]
TICK_ROLES = _roles_between(Role.SAME_SIDE, Role.TAILS)
COUNT_ROLES = _roles_between(Role.SAME_SIDE, Role.OTHER_SIDE_ONLY)
TALLY_ROLES = _roles_between(Role.HEADS_FROM_HEADS, Role.OTHER_SIDE_ONLY)
"""The counts of a ``Tally``, by the same names."""
KEY_ROLES = _roles_between(Role.KEY_HEADS, Role.KEY_FAILED)

Split = tuple[Role, Role, Role]
"""A total and the two parts that make it up. Any two give the third."""
_SPLITS: list[list[Split]] = [
    [
        (Role.STARTED_HEADS, Role.HEADS_FROM_HEADS, Role.TAILS_FROM_HEADS),
        (Role.STARTED_TAILS, Role.HEADS_FROM_TAILS, Role.TAILS_FROM_TAILS),
    ],
    [(Role.TOSSES, Role.SAME_SIDE, Role.OTHER_SIDE)],
    [(Role.TOSSES, Role.HEADS, Role.TAILS)],
]


def splits_among(roles: Mapping[Role, object]) -> list[Split]:
    """The most telling counts that columns in these roles give."""
    complete = (
        splits
        for splits in _SPLITS
        if all(sum(role in roles for role in split) >= 2 for split in splits)
    )
    return next(complete, [])


class Shape(StrEnum):
    """What each row holds."""

    TRIALS = auto()
    TOSSES = auto()
    COUNTS = auto()
    RUNNING_TOTALS = "running-totals"
    PERCENTAGES = auto()
    SHARES = auto()

    @property
    def lists_tosses(self) -> bool:
        return self in (Shape.TRIALS, Shape.TOSSES)


class StartRule(StrEnum):
    """How to tell the side on which each toss started."""

    FILE = auto()
    CHAINED = auto()
    SAME = auto()
    HEADS = auto()
    TAILS = auto()
    INCLUDED = auto()

    @property
    def description(self) -> str:
        return {
            "file": "as written, or else where the last valid toss landed",
            "chained": "each toss starts where the last valid one landed",
            "same": "every toss starts on the side given for its trial",
            "included": "the first letter of a trial is its start, not a toss",
        }.get(self, f"every toss starts {self} up")


class Direction(StrEnum):
    ROWS = auto()
    COLUMNS = auto()


class Doubt(StrEnum):
    """What the check may ask about."""

    TOTALS = auto()
    REPEATS = auto()
    FAKES = auto()
    CONSTANT = auto()
    STRAYS = auto()
    UNREAD = auto()


_TITLES = Role.TOSSER, Role.COIN, Role.TRIAL, Role.DATASET, Role.LABEL, Role.START
CHOICES: dict[str, Iterable[str]] = {
    **dict.fromkeys(["titles", "sheets"], _TITLES),
    **dict.fromkeys(["keep", "drop"], Doubt),
    "start": StartRule,
    "shape": Shape,
    "trials_in": Direction,
    "lines": ("joined", "apart"),
    "blanks": ("above", "empty"),
    "marks": ("thousands", "decimals"),
    "dates": ("day-first", "month-first"),
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What the user says about a file; the rest is inferred. ``--help`` explains each field."""

    columns: Mapping[Role, str] = field(default_factory=dict)
    heads: str = ""
    tails: str = ""
    failed: str = ""
    missing: str = ""
    start: StartRule = StartRule.FILE
    start_sides: str = ""
    shape: Shape | None = None
    trials_in: Direction | None = None
    titles: Role | None = None
    sheets: Role | None = None
    header: str = ""
    lines: str = ""
    blanks: str = ""
    marks: str = ""
    dates: str = ""
    separator: str = ""
    encoding: str = ""
    merge: Mapping[str, str] = field(default_factory=dict)
    keep: tuple[Doubt, ...] = ()
    drop: tuple[Doubt, ...] = ()
    for_file: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if bool(self.heads) != bool(self.tails):
            raise InputError("Give the letters for both heads and tails.")
        given = [mark.strip().casefold() for mark in (self.heads, self.tails, self.failed) if mark]
        if len(set(given)) < len(given) or "" in given:
            raise InputError("Heads, tails and a failed toss each need a letter of their own.")
        if self.header not in ("", NONE, DOWN_THE_SIDE) and not self.header.isdecimal():
            raise InputError("The header is the number of a line, 'none' or 'side'.")

    @property
    def said(self) -> dict[str, Any]:
        """The fields that are not left to inference."""
        return {name: value for name in FLAGS if (value := getattr(self, name)) != _UNSAID[name]}

    def updated(self, changes: "ReadOptions") -> Self:
        said = changes.said
        moved = set(changes.columns.values()) - {NONE}
        said["columns"] = {r: c for r, c in self.columns.items() if c not in moved} | {
            **changes.columns
        }
        said["merge"] = {**self.merge, **changes.merge}
        decided = changes.keep + changes.drop
        for name in "keep", "drop":
            earlier = [doubt for doubt in getattr(self, name) if doubt not in decided]
            said[name] = (*earlier, *getattr(changes, name))
        return replace(self, **said)

    @property
    def flags(self) -> str:
        """The same on the command line.

        >>> ReadOptions(heads="K", tails="M", columns={Role.START: "first side"}).flags
        "--column 'start=first side' --heads K --tails M"
        """
        words = []
        for name, value in self.said.items():
            value = tuple(map("=".join, value.items())) if isinstance(value, Mapping) else value
            for text in value if isinstance(value, tuple) else [value]:
                words += [FLAGS[name], text]
        return shlex.join(words)

    @classmethod
    def from_flags(cls, flags: str) -> Self:
        options, names = cls(), {flag: name for name, flag in FLAGS.items()}
        said: dict[str, Any] = {}
        try:
            words = shlex.split(flags)
            pairs = [
                (names[flag], text) for flag, text in zip(words[::2], words[1::2], strict=True)
            ]
        except (ValueError, KeyError):
            raise InputError(f"{flags!r} must be options for reading, with their values.") from None
        for name, text in pairs:
            before = said.get(name, getattr(options, name))
            choices = {choice: choice for choice in CHOICES.get(name, [text])}
            key, _, value = text.partition("=")
            if text not in choices or (isinstance(before, Mapping) and not value):
                form = " or ".join(choices) if name in CHOICES else "NAME=VALUE"
                raise InputError(f"{FLAGS[name]} takes {form}, not {text!r}.")
            if name == "columns" and key not in list(Role):
                raise InputError(f"{key!r} is no role. The roles are {', '.join(Role)}.")
            if isinstance(before, Mapping):
                said[name] = {**before, Role(key) if name == "columns" else key: value}
            else:
                said[name] = (
                    (*before, choices[text]) if isinstance(before, tuple) else choices[text]
                )
        return cls(**said)


_UNSAID = vars(ReadOptions())
FLAGS = {name: "--" + name.replace("_", "-") for name in _UNSAID}
FLAGS |= {"columns": "--column", "for_file": "--for"}


@dataclass(frozen=True, kw_only=True)
class Layout(ReadOptions):
    """How one table is read: the options with nothing left open, and every column by number."""

    shape: Shape

    @cached_property
    def positions(self) -> dict[Role, list[int]]:
        """The columns in each role, counted from 0."""
        return {
            role: [int(number) - 1 for number in numbers.split(",")]
            for role, numbers in self.columns.items()
        }

    @property
    def is_export(self) -> bool:
        return Role.FORMAT_VERSION in self.columns

    @property
    def outcomes(self) -> list[int]:
        """The columns of tosses, or of the first count. Side by side, each is one block."""
        role = next(role for role in [Role.SEQUENCE, *COUNT_ROLES] if role in self.columns)
        return self.positions[role]

    def describe(self, unit: str) -> str:
        trial, toss = ("sequence", "flip") if unit == "flips" else ("trial", "toss")
        line = "column" if self.header == DOWN_THE_SIDE else "row"
        each = f"several {line}s" if self.lines == "joined" else f"one {line}"
        rows = {Shape.TRIALS: f"{each} a {trial}", Shape.TOSSES: f"one {line} a {toss}"}
        blocks = len(self.outcomes) if self.trials_in is Direction.COLUMNS else 1
        shape = rows.get(self.shape, self.shape.replace("-", " "))
        return f"{shape}, {blocks:,} side by side" if blocks > 1 else shape
