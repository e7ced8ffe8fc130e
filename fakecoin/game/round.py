"""A game as the player holds it: the flips and the choices."""

import re
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias, get_args

from fakecoin.errors import InputError
from fakecoin.flips import parse_flips, to_text
from fakecoin.simulate import IdealCoin
from fakecoin.simulate.source import Seed

ROUND_LENGTHS = (50, 100, 200)
DEFAULT_LENGTH = 100
MAX_GAME_FLIPS = 10_000
OPPONENTS = {"varga": "Longest-run rule", "paper": "Paper's filter", "learned": "Learned filter"}
"""Method names and titles, easiest first."""

Origin: TypeAlias = Literal["typed", "practice", "coin", "replay"]
"""Only a typed round counts. Undo, pasting or a coin's help make it practice."""


@dataclass(frozen=True)
class Game:
    flips: str = ""
    length: int | None = DEFAULT_LENGTH
    """None is free play."""
    opponent: str = "learned"
    origin: Origin = "typed"
    stopped: bool = False
    """The player has ended a free play."""

    def __post_init__(self) -> None:
        if self.length not in (*ROUND_LENGTHS, None):
            raise InputError(f"A round has 50, 100 or 200 flips, not {self.length!r}.")
        if self.opponent not in OPPONENTS or self.origin not in get_args(Origin):
            raise InputError(f"The opponent must be one of {', '.join(OPPONENTS)}.")
        if not re.fullmatch("[HT]*", self.flips):
            raise InputError("A game's flips are written as H and T.")
        if len(self.flips) > self.capacity:
            raise InputError(
                f"This game holds at most {self.capacity:,} flips. The Compare page takes more."
            )

    @classmethod
    def of(cls, flips: str, opponent: str = "learned") -> Self:
        """A finished game of any length, to be replayed."""
        length = len(flips) if len(flips) in ROUND_LENGTHS else None
        return cls(flips, length, opponent, "replay", stopped=length is None)

    @property
    def capacity(self) -> int:
        return self.length or MAX_GAME_FLIPS

    @property
    def finished(self) -> bool:
        return bool(self.flips) and (self.stopped or len(self.flips) == self.capacity)

    def with_pasted(self, text: str) -> Self:
        """Add pasted flips. Too many for the round turn it into free play, so none is dropped.

        >>> Game("HH", length=50).with_pasted("tails, heads").flips
        'HHTH'
        """
        pasted = to_text(parse_flips(text))
        if not pasted:
            raise InputError("There are no flips in that text: use H and T, or 1 and 0.")
        flips = self._continued + pasted
        length = self.length if len(flips) <= self.capacity else None
        return replace(self, flips=flips, length=length, origin="practice", stopped=False)

    def with_coin(self, rng: Seed = None) -> Self:
        """Let a fair coin finish the round, or add a round's worth to free play."""
        before = self._continued
        count = self.length - len(before) if self.length else DEFAULT_LENGTH
        flips = before + to_text(IdealCoin().sample(count, rng=rng)[0])
        origin: Origin = "practice" if before and self.origin != "coin" else "coin"
        return replace(self, flips=flips, origin=origin, stopped=False)

    @property
    def _continued(self) -> str:
        """The flips that new ones follow: none, once the round is over."""
        return "" if self.finished else self.flips
