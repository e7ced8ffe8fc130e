"""What a toss study is: trials toss by toss, and tallies where only counts survive."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np

from fakecoin.flips import Flips

UNKNOWN = -1
"""Stands for a side that the file does not tell."""


@dataclass(frozen=True, eq=False)
class Trial:
    """Consecutive valid tosses of one coin by one tosser. Each array has one entry a toss."""

    tosser: str
    coin: str
    """Empty when not given."""
    number: str
    """As the file has it; need not be unique."""
    starts: Flips
    """1 heads, 0 tails or UNKNOWN."""
    landings: Flips
    """1 heads, 0 tails or UNKNOWN."""
    same_side: Flips
    """1 landed as it started, 0 did not, or UNKNOWN."""
    dataset: str = ""
    date: datetime | None = None
    file: str = ""
    line: int | None = None

    @classmethod
    def chained(cls, tosser: str, coin: str, number: str, start: int, landings: Flips) -> Self:
        """A trial in which each toss starts on the side where the last one landed."""
        starts = np.insert(landings, 0, start)[:-1]
        return cls(tosser, coin, number, starts, landings, same_side_of(starts, landings))


@dataclass(frozen=True)
class Tally:
    """Counts for one tosser and coin. Each toss is in exactly one field."""

    tosser: str
    coin: str
    heads_from_heads: int = 0
    tails_from_heads: int = 0
    heads_from_tails: int = 0
    tails_from_tails: int = 0
    heads_from_unknown: int = 0
    tails_from_unknown: int = 0
    same_side_only: int = 0
    """Landed as it started, on a side that was not recorded."""
    other_side_only: int = 0


@dataclass(frozen=True, eq=False)
class Study:
    """Everything that was tossed. No toss is in both a trial and a tally."""

    trials: tuple[Trial, ...] = ()
    tallies: tuple[Tally, ...] = ()

    @classmethod
    def of(cls, items: Sequence[object]) -> Self:
        """The trials and tallies among some items."""
        trials = tuple(item for item in items if isinstance(item, Trial))
        return cls(trials, tuple(item for item in items if isinstance(item, Tally)))

    def __repr__(self) -> str:
        return f"Study({len(self.trials):,} trials, {len(self.tallies):,} tallies)"

    def __add__(self, other: "Study") -> "Study":
        return Study(self.trials + other.trials, self.tallies + other.tallies)


def same_side_of(starts: Flips, landings: Flips) -> Flips:
    """Whether each toss landed as it started, where both sides are known."""
    known = (starts != UNKNOWN) & (landings != UNKNOWN)
    return np.where(known, starts == landings, UNKNOWN).astype(np.int8)
