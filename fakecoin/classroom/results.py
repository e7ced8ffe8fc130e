"""What the detector makes of a class, and real coins to set beside it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import numpy as np

from fakecoin.classroom.room import Entry, Task
from fakecoin.detect import LiveDetector, get_detector
from fakecoin.detect.calibration import round_line
from fakecoin.detect.live import MIN_FLIPS, caught_at, faker_probability
from fakecoin.flips import Flips, Floats, count_switches, parse_flips
from fakecoin.simulate import IdealCoin

SIMULATED_COINS = 2_000
PAIRS_FILE = Path(__file__).with_name("pairs.json")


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
    def lasted(self) -> int:
        return self.caught_at - 1 if self.caught_at else len(self.flips)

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


def judge_class(entries: Iterable[Entry]) -> list[Result]:
    """Judge each entry as a round of the flips it has, leaving out those too short to be caught."""
    entries = [entry for entry in entries if len(entry.flips) >= MIN_FLIPS]
    sequences = [parse_flips(entry.flips) for entry in entries]
    detector = cast("LiveDetector[Any]", get_detector())
    paths = detector.evidence_paths(sequences)
    return [
        Result(entry, flips, float(path[-1]), caught_at(path, round_line(detector, len(path))))
        for entry, flips, path in zip(entries, sequences, paths, strict=True)
    ]


@lru_cache(maxsize=8)
def real_coins(length: int) -> Flips:
    return IdealCoin().sample(length, SIMULATED_COINS, rng=0)


def best_fakers(results: Sequence[Result]) -> list[Result]:
    """The fakers, by the flips that they lasted and then by the least evidence against them."""
    fakers = [result for result in results if result.faked]
    return sorted(fakers, key=lambda result: (-result.lasted, result.log_evidence))


def switch_rate(flips: Flips) -> Floats:
    """The share of chances to change side that each sequence took."""
    return np.asarray(count_switches(flips) / (flips.shape[-1] - 1))
