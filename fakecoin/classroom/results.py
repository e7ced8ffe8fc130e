"""What the detector makes of a class, and what it would make of real coins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, cast

import numpy as np

from fakecoin.classroom.room import Entry, Task
from fakecoin.detect import LiveDetector, get_detector
from fakecoin.detect.live import LOG_CAUGHT, MIN_FLIPS, caught_at, faker_probability
from fakecoin.flips import Flips, Floats, count_switches, parse_flips
from fakecoin.simulate import IdealCoin

SIMULATED_COINS = 2_000


class Guess(Enum):
    CAUGHT = "caught"
    """The evidence for a faker is 20:1 or more."""
    SUSPECTED = "suspected"
    """It leans towards a faker, by less."""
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
    def p_faker(self) -> float:
        return float(faker_probability(self.log_evidence))

    @property
    def guess(self) -> Guess:
        if self.log_evidence >= LOG_CAUGHT:
            return Guess.CAUGHT
        return Guess.SUSPECTED if self.log_evidence > 0 else Guess.NOT_CAUGHT

    @property
    def guessed_right(self) -> bool:
        return self.faked == (self.guess is not Guess.NOT_CAUGHT)


@dataclass(frozen=True, eq=False)
class RealCoins:
    """Simulated fair coins, and the shares of them that are accused after each flip."""

    flips: Flips
    share_caught: Floats
    share_suspected: Floats

    def chances(self, results: Iterable[Result]) -> tuple[float, float]:
        """The chance of being caught, and suspected, for a coin as long as one of these entries."""
        ends = [len(result.flips) - 1 for result in results]
        return float(self.share_caught[ends].mean()), float(self.share_suspected[ends].mean())


def judge_class(entries: Iterable[Entry]) -> list[Result]:
    """Judge each entry on the flips it has, leaving out those too short to be caught."""
    entries = [entry for entry in entries if len(entry.flips) >= MIN_FLIPS]
    sequences = [parse_flips(entry.flips) for entry in entries]
    paths = _detector().evidence_paths(sequences)
    return [
        Result(entry, flips, float(path[-1]), caught_at(path))
        for entry, flips, path in zip(entries, sequences, paths, strict=True)
    ]


@lru_cache(maxsize=8)
def real_coins(length: int) -> RealCoins:
    flips = IdealCoin().sample(length, SIMULATED_COINS, rng=0)
    evidence = _detector().trace(flips).log_evidence
    caught = np.mean(evidence >= LOG_CAUGHT, axis=0)
    return RealCoins(flips, caught, np.mean(evidence > 0, axis=0) - caught)


def best_fakers(results: Sequence[Result]) -> list[Result]:
    """The fakers, most like a coin first. Stopping early hides evidence, so it ranks lower."""
    fakers = [result for result in results if result.faked]
    return sorted(fakers, key=lambda result: (-len(result.flips), result.log_evidence))


def switch_rate(flips: Flips) -> Floats:
    """The share of chances to change side that each sequence took."""
    return np.asarray(count_switches(flips) / (flips.shape[-1] - 1))


def _detector() -> LiveDetector[Any]:
    return cast("LiveDetector[Any]", get_detector())
