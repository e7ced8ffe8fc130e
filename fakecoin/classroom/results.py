"""What the detector makes of a class, and real coins to set beside it."""

import json
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from pathlib import Path
from statistics import median_high
from typing import Any, cast

import numpy as np

from fakecoin.classroom.room import SIDES, Entry, Task
from fakecoin.detect import LiveDetector, get_detector
from fakecoin.detect.calibration import round_line
from fakecoin.detect.live import MIN_FLIPS, caught_at, faker_probability
from fakecoin.flips import Flips, Floats, count_switches, parse_flips
from fakecoin.simulate import IdealCoin

SIMULATED_COINS = 2_000
PAIRS_FILE = Path(__file__).with_name("pairs.json")

_JUDGING = threading.Lock()


class Guess(Enum):
    CAUGHT = "caught"
    """The evidence touched a round's line. Only this is an accusation."""
    SUSPECTED = "suspected"
    """It never did, but ends leaning towards a faker."""
    NOT_CAUGHT = "not caught"


@dataclass(frozen=True, eq=False)
class Result:
    """One student's entry, judged."""

    entry: Entry
    flips: Flips
    log_evidence: float
    caught_at: int | None

    @property
    def faked(self) -> bool:
        return self.entry.task is Task.FAKE

    @property
    def is_known(self) -> bool:
        return self.entry.task is not Task.UNKNOWN

    @property
    def p_faker(self) -> float:
        return float(faker_probability(self.log_evidence))

    @property
    def guess(self) -> Guess:
        if self.caught_at:
            return Guess.CAUGHT
        return Guess.SUSPECTED if self.log_evidence > 0 else Guess.NOT_CAUGHT

    @property
    def guessed_right(self) -> bool:
        return self.faked == (self.guess is Guess.CAUGHT)


@dataclass(frozen=True)
class PairResult:
    """One real and one made-up sequence. The detector picks the one with more evidence."""

    sides: tuple[Result, Result]

    @property
    def nickname(self) -> str:
        return self.pick.entry.nickname

    @property
    def length(self) -> int:
        return min(len(side.flips) for side in self.sides)

    @property
    def pick(self) -> Result:
        return max(self.sides, key=lambda side: side.log_evidence)

    @property
    def p_pick(self) -> float:
        """Given that exactly one is made up, the odds on the pick are the ratio of the two odds."""
        first, second = self.sides
        return float(faker_probability(abs(first.log_evidence - second.log_evidence)))

    @property
    def is_known(self) -> bool:
        return self.pick.is_known

    @property
    def guessed_right(self) -> bool:
        return self.pick.faked


def judge_class(entries: Iterable[Entry]) -> list[Result]:
    """Judge each entry as a round of the flips it has, leaving out those too short to be caught."""
    entries = [entry for entry in entries if len(entry.flips) >= MIN_FLIPS]
    detector = cast("LiveDetector[Any]", get_detector())
    # The projector and every phone ask at once, and share one judging.
    with _JUDGING:
        judged = _judge(detector, tuple(entry.flips for entry in entries))
    return [Result(entry, *one) for entry, one in zip(entries, judged, strict=True)]


@lru_cache(maxsize=32)
def _judge(
    detector: LiveDetector[Any], texts: tuple[str, ...]
) -> list[tuple[Flips, float, int | None]]:
    sequences = list(map(parse_flips, texts))
    return [
        (flips, float(path[-1]), caught_at(path, round_line(detector, len(path))))
        for flips, path in zip(sequences, detector.evidence_paths(sequences), strict=True)
    ]


def pair_up(results: Iterable[Result]) -> list[PairResult]:
    """The pairs that have both of their sequences."""
    sides = {(result.entry.nickname, result.entry.side): result for result in results}
    return [
        PairResult((result, sides[nickname, SIDES[1]]))
        for (nickname, side), result in sides.items()
        if side == SIDES[0] and (nickname, SIDES[1]) in sides
    ]


def pair_accuracy(length: int) -> tuple[int, dict[str, float]]:
    """The nearest length at which pairs were measured, and how often the pick was right there."""
    measured = json.loads(PAIRS_FILE.read_text(encoding="utf-8"))
    nearest = min(measured, key=lambda flips: abs(int(flips) - length))
    return int(nearest), measured[nearest]


@lru_cache(maxsize=8)
def real_coins(length: int) -> Flips:
    return IdealCoin().sample(length, SIMULATED_COINS, rng=0)


def best_fakers(results: Sequence[Result]) -> list[Result]:
    """The uncaught by the least evidence against them, then the caught by how long they lasted.

    Stopping early is no way to win: to be ranked as uncaught takes half of the class's usual flips.
    """
    least = median_high([len(result.flips) for result in results] or [0]) / 2
    fakers = [r for r in results if r.faked and (r.caught_at or len(r.flips) >= least)]
    return sorted(fakers, key=lambda result: (-(result.caught_at or np.inf), result.log_evidence))


def switch_rate(flips: Flips) -> Floats:
    """The share of chances to change side that each sequence took."""
    return np.asarray(count_switches(flips) / (flips.shape[-1] - 1))
