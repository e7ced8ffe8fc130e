"""A game as the player holds it: the flips and the choices."""

import re
import string
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, TypeAlias, get_args

from fakecoin.detect.calibration import ROUND_FLIPS
from fakecoin.errors import InputError
from fakecoin.flips import parse_flips, to_text
from fakecoin.game.practice import practice_filter
from fakecoin.simulate import IdealCoin
from fakecoin.simulate.source import Seed

ROUND_LENGTHS = (50, 100, 200)
"""Those on offer. Flips from other pages make rounds of any length in `ROUND_FLIPS`."""
DEFAULT_LENGTH = 100
MAX_GAME_FLIPS = 10_000
OPPONENTS = {"varga": "Longest-run rule", "paper": "Paper's filter", "learned": "Learned filter"}
"""Method names and titles, easiest first."""
PRACTICE_TITLE = "Practice filter"

Origin: TypeAlias = Literal["typed", "practice", "repeat", "coin", "replay"]
"""Only a typed game counts. Undo, pasting, a coin's help or new rules make it practice. A repeat
copies flips that the player has seen. Nothing is known of a replay's flips."""

SKETCH_PATTERN = r"\d{1,5}-[A-Za-z]{2,99}"
_LEVELS = string.ascii_letters
_TOP_LEVEL = len(_LEVELS) - 1


def opponent_title(name: str) -> str:
    return OPPONENTS.get(name, PRACTICE_TITLE)


class Sketch(NamedTuple):
    """A curve in a few letters: ``<flip of the catch, or 0>-<a letter for each height>``."""

    caught_at: int | None
    heights: list[float]
    """From 0 to 1, evenly spaced from the start to the last flip."""

    @classmethod
    def of(cls, text: str) -> Self:
        caught_at, letters = text.split("-")
        return cls(int(caught_at) or None, [_LEVELS.index(one) / _TOP_LEVEL for one in letters])

    def __str__(self) -> str:
        letters = "".join(_LEVELS[round(height * _TOP_LEVEL)] for height in self.heights)
        return f"{self.caught_at or 0}-{letters}"


@dataclass(frozen=True)
class Game:
    flips: str = ""
    length: int | None = DEFAULT_LENGTH
    """None is survival."""
    opponent: str = "learned"
    origin: Origin = "typed"
    stopped: bool = False
    """A survival run has ended, by a catch or by choice."""
    number: int = 0
    """Its place among the player's games. The opponent remembers those with a lower one."""
    to_beat: int | None = None
    """The flips lasted in the link that the player took on."""
    shared: bool = False
    """It came in a link, so the player's history has no part in it."""
    sketch: str = ""
    """The curve of a shared run whose opponent knew what the link does not: see `Sketch`."""

    def __post_init__(self) -> None:
        if self.length is not None and self.length not in ROUND_FLIPS:
            raise InputError(f"A round has 20 to 500 flips, not {self.length!r}.")
        is_known = self.opponent in OPPONENTS or practice_filter(self.opponent)
        if not is_known or self.origin not in get_args(Origin):
            raise InputError(f"The opponent must be one of {', '.join(OPPONENTS)}.")
        if not re.fullmatch("[HT]*", self.flips):
            raise InputError("A game's flips are written as H and T.")
        if self.sketch and not re.fullmatch(SKETCH_PATTERN, self.sketch, re.ASCII):
            raise InputError("A game's sketch is a flip's number, a hyphen and letters.")
        if len(self.flips) > self.capacity:
            raise InputError(
                f"This game holds at most {self.capacity:,} flips. The Compare page takes more."
            )

    @classmethod
    def of(cls, flips: str, opponent: str = "learned") -> Self:
        """A finished game of any length, to be replayed."""
        length = len(flips) if len(flips) in ROUND_FLIPS else None
        return cls(flips, length, opponent, "replay", stopped=length is None, shared=True)

    @property
    def capacity(self) -> int:
        return self.length or MAX_GAME_FLIPS

    @property
    def finished(self) -> bool:
        return bool(self.flips) and (self.stopped or len(self.flips) == self.capacity)

    def with_pasted(self, text: str) -> Self:
        """Add pasted flips. Too many for the round turn it into survival, so none is dropped.

        >>> Game("HH", length=50).with_pasted("tails, heads").flips
        'HHTH'
        """
        pasted = to_text(parse_flips(text))
        if not pasted:
            raise InputError("There are no flips in that text: use H and T, or 1 and 0.")
        flips = self._continued + pasted
        length = self.length if len(flips) <= self.capacity else None
        return replace(self._reopened, flips=flips, length=length, origin="practice")

    def with_coin(self, rng: Seed = None) -> Self:
        """Let a fair coin finish the round, or add a round's worth to a survival run."""
        before = self._continued
        count = self.length - len(before) if self.length else DEFAULT_LENGTH
        flips = before + to_text(IdealCoin().sample(count, rng=rng)[0])
        origin: Origin = "practice" if before and self.origin != "coin" else "coin"
        return replace(self._reopened, flips=flips, origin=origin)

    @property
    def _reopened(self) -> Self:
        return replace(self, stopped=False, to_beat=None, shared=False, sketch="")

    @property
    def _continued(self) -> str:
        """The flips that new ones follow: none, once the round is over."""
        return "" if self.finished else self.flips
