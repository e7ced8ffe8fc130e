"""A player's earlier games: what the opponent remembers, the records and the lasting habits."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import TypeAlias

from rapidfuzz.distance import Levenshtein

from fakecoin.detect import learned_filter
from fakecoin.detect.base import Trick
from fakecoin.detect.habits import SharedHabit, shared_habits
from fakecoin.errors import require_within
from fakecoin.flips import parse_flips
from fakecoin.game.round import MAX_GAME_FLIPS, Game, Origin

POOLED_GAMES = 20

_NOT_THE_PLAYERS = ("coin", "replay")
# Two coins differ by about one edit in three flips.
_FLIPS_A_SLIP = 10
_TELLING_FLIPS = 50
_COPYING = (Trick.EARLIER_RUN, Trick.EARLIER_RUN_BACKWARDS)


@dataclass(frozen=True)
class Played:
    """One game, as the browser keeps it. A link that was opened is kept as a replay."""

    number: int
    flips: str
    """Empty once it is too old to be remembered."""
    length: int | None
    opponent: str
    origin: Origin
    lasted: int | None = None
    """The flips before the catch, or all of them. None for a game that was left undecided."""
    caught: bool = False
    code: str = ""

    def __post_init__(self) -> None:
        Game(self.flips, self.length, self.opponent, self.origin)  # It checks them.
        require_within("The flips lasted", self.lasted or 0, 0, MAX_GAME_FLIPS)


History: TypeAlias = Sequence[Played]
"""Oldest first."""


@dataclass(frozen=True)
class Record:
    """The games that count, under one opponent and length."""

    games: list[Played]

    @classmethod
    def of(cls, history: History, opponent: str, length: int | None) -> "Record":
        rules = opponent, length, "typed"
        decided = (one for one in history if one.lasted is not None)
        return cls([one for one in decided if (one.opponent, one.length, one.origin) == rules])

    @property
    def scores(self) -> list[int]:
        return [one.lasted or 0 for one in self.games]

    @property
    def wins(self) -> int:
        return sum(not one.caught for one in self.games)

    @property
    def streak(self) -> int:
        return len(list(takewhile(lambda one: not one.caught, reversed(self.games))))

    @property
    def best_streak(self) -> int:
        spells = groupby(self.games, key=lambda one: one.caught)
        return max((len(list(games)) for caught, games in spells if not caught), default=0)


def before(history: History, game: Game) -> History:
    return [] if game.shared else [one for one in history if one.number < game.number]


def own_flips(history: History) -> tuple[str, ...]:
    return tuple(one.flips for one in history if one.flips and one.origin not in _NOT_THE_PLAYERS)


def is_repeat(game: Game, earlier: History) -> bool:
    """Whether the flips copy some that the player has seen: with slips, swapped or backwards.

    In survival one's own are fair play, since the opponent knows them.
    """
    known = game.length is None and game.opponent == "learned"
    seen = [one.flips for one in earlier if not known or one.origin in _NOT_THE_PLAYERS]
    if not any(seen):
        return False
    slips = len(game.flips) // _FLIPS_A_SLIP
    if len(game.flips) >= _TELLING_FLIPS and any(
        Levenshtein.distance(game.flips, one, score_cutoff=slips) <= slips for one in seen
    ):
        return True
    return learned_filter().remembering(seen).judge(game.flips).trick in _COPYING


def lasting_habits(history: History) -> list[SharedHabit]:
    """The habits that are beyond chance over the latest typed games together."""
    typed = [one.flips for one in history if one.origin == "typed" and one.lasted and one.flips]
    if len(typed) < 2:
        return []
    pooled = shared_habits([parse_flips(flips) for flips in typed[-POOLED_GAMES:]], [])
    return [habit for habit in pooled if habit.beyond_chance and habit.family != "classics"]
