"""What a user can tell the reader when a file does not say, or was read wrongly."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any

from fakecoin.errors import InputError

NO_COLUMN = "none"


class Role(StrEnum):
    """What a column holds."""

    SEQUENCE = auto()
    """The landings: a whole trial, or one toss."""
    START = auto()
    TOSSER = auto()
    COIN = auto()
    TRIAL = auto()
    DATE = auto()
    DATASET = auto()
    LABEL = auto()
    """Real or fake."""
    SAME_SIDE = auto()
    """Yes or no for one toss, or a count."""
    TOSSES = auto()
    HEADS = auto()
    TAILS = auto()
    OTHER_SIDE = auto()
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


class StartRule(StrEnum):
    """How to tell the side on which each toss started."""

    FILE = auto()
    """Chained if the file gives start sides, and otherwise unknown."""
    CHAINED = auto()
    """Each toss starts where the last valid one landed."""
    SAME = auto()
    """Every toss starts on the side given for its trial."""
    HEADS = auto()
    TAILS = auto()
    INCLUDED = auto()
    """The first letter of a trial is its start, not a toss; the rest are chained."""


class Direction(StrEnum):
    ROWS = auto()
    COLUMNS = auto()


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    columns: Mapping[Role, str] = field(default_factory=dict)
    """For each role a heading, a column number counted from 1, or "none"."""
    heads: str = ""
    """The letter or word for heads."""
    tails: str = ""
    failed: str = ""
    start: StartRule = StartRule.FILE
    trials_in: Direction | None = None
    """Whether each row or each column is a trial, where every toss has a cell of its own."""

    def __post_init__(self) -> None:
        if bool(self.heads) != bool(self.tails):
            raise InputError("Give the letters for both heads and tails.")
        given = [mark.strip().casefold() for mark in (self.heads, self.tails, self.failed) if mark]
        if len(set(given)) < len(given) or "" in given:
            raise InputError("Heads, tails and a failed toss each need a letter of their own.")

    @property
    def flags(self) -> str:
        """The same on the command line.

        >>> ReadOptions(heads="K", tails="M", columns={Role.START: "first side"}).flags
        "--column 'start=first side' --heads K --tails M"
        """
        words = [
            word for role, name in self.columns.items() for word in ("--column", f"{role}={name}")
        ]
        for name, value in self._given().items():
            words += [f"--{name.replace('_', '-')}", value]
        return shlex.join(words)

    def updated(self, changes: "ReadOptions") -> "ReadOptions":
        return replace(self, columns={**self.columns, **changes.columns}, **changes._given())

    def _given(self) -> dict[str, Any]:
        defaults = vars(ReadOptions(columns=self.columns))
        return {name: value for name, value in vars(self).items() if value != defaults[name]}
