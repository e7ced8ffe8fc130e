"""Detectors that predict each flip, and so can be watched while a player types.

Their evidence is the product of their predictions over a real coin's. By Ville's inequality a real
coin *ever* reaches 20:1 with probability at most 5%, however long it is watched.
"""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

import numpy as np

from fakecoin.detect.base import Detector, Judgement, Trace, Verdict, as_rows
from fakecoin.flips import Flips, FlipsLike, Floats, Ints

CAUGHT_ODDS = 20
LOG_CAUGHT = math.log(CAUGHT_ODDS)
MIN_FLIPS = math.ceil(math.log2(CAUGHT_ODDS))
"""A flip can at most double the evidence, so fewer flips than this cannot be caught."""


class FilterState(Protocol):
    """What a detector believes about a batch of equally long sequences. Never changed in place."""

    @property
    def log_evidence(self) -> Floats:
        """The natural log of the Bayes factor, faker against real, for each sequence."""

    @property
    def p_heads(self) -> Floats:
        """The chance that each sequence's next flip is heads, if it is a faker's."""

    def take(self, rows: Ints) -> Self:
        """The state of the given sequences; a row may repeat."""


State = TypeVar("State", bound=FilterState)


@dataclass(frozen=True)
class Gauge:
    """One estimate about the player, on a scale that also shows a coin's value."""

    label: str
    value: float
    coin: float
    low: float
    high: float
    text: str


@dataclass(frozen=True)
class Cloud:
    """Particles as points in the unit square, with a fair coin at its centre."""

    x_label: str
    y_label: str
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class Inside:
    """A detector's belief about one sequence, in plain words."""

    classes: dict[str, float]
    """The posterior of each explanation, the real coin included."""
    gauges: list[Gauge]
    cloud: Cloud | None = None


class LiveDetector(Detector, Generic[State]):
    """A detector made of an immutable state and a pure step."""

    gives_odds = True

    @property
    def batch_rows(self) -> int:
        """How many sequences to advance together; more would fall out of the processor's cache."""
        return 512

    @abstractmethod
    def start(self, count: int = 1) -> State:
        """The state of ``count`` empty sequences."""

    @abstractmethod
    def step(self, state: State, flips: Flips) -> State:
        """The state after one more flip of each sequence."""

    def inside(self, state: State) -> Inside:
        """The belief about the state's first sequence."""
        p_faker = float(faker_probability(state.log_evidence)[0])
        return Inside({"Real coin": 1 - p_faker, "Faker": p_faker}, [])

    @abstractmethod
    def advance(self, state: State, batch: Flips) -> tuple[State, Trace]:
        """The same as a step for each column of the batch, with the path taken."""

    def trace(self, batch: Flips) -> Trace:
        trace = Trace(np.empty(batch.shape), np.empty(batch.shape))
        for first in range(0, len(batch), self.batch_rows):
            rows = slice(first, first + self.batch_rows)
            _, part = self.advance(self.start(len(batch[rows])), batch[rows])
            trace.log_evidence[rows], trace.p_heads[rows] = part.log_evidence, part.p_heads
        return trace

    def evidence_paths(self, sequences: Iterable[FlipsLike]) -> list[Floats]:
        """The log evidence after each flip of sequences of any lengths, in order."""
        rows = as_rows(sequences)
        # Later flips cannot change earlier evidence, so similar lengths share a padded batch.
        by_size = defaultdict(list)
        for index, row in enumerate(rows):
            by_size[round(3 * math.log1p(len(row)))].append(index)
        paths: dict[int, Floats] = {}
        for indices in by_size.values():
            lengths = np.array([len(rows[index]) for index in indices])
            batch = np.zeros((len(indices), lengths.max()), dtype=np.int8)
            filled = np.arange(lengths.max()) < lengths[:, None]
            batch[filled] = np.concatenate([rows[index] for index in indices])
            for index, path in zip(indices, self.trace(batch).log_evidence, strict=True):
                paths[index] = path[: len(rows[index])]
        return [paths[index] for index in range(len(rows))]

    def judge_batch(self, batch: Flips) -> list[Judgement]:
        return [judge_path(path) for path in self.trace(batch).log_evidence]

    def judge_all(self, sequences: Iterable[FlipsLike]) -> list[Judgement]:
        return [judge_path(path) for path in self.evidence_paths(sequences)]


def faker_probability(log_evidence: Floats | float) -> Floats:
    """The posterior chance of a faker, from even prior odds."""
    return np.asarray(np.exp(-np.logaddexp(0, -log_evidence)))


def chance_text(probability: float) -> str:
    """A posterior for people. No finite evidence is certainty, so it is never 0% or 100%.

    >>> [chance_text(p) for p in (0.0, 0.004, 0.5, 0.953, 1.0)]
    ['<0.1%', '0.4%', '50%', '95.3%', '>99.9%']
    """
    if probability < 0.001:
        return "<0.1%"
    if probability > 0.999:
        return ">99.9%"
    return f"{probability:.0%}" if 0.01 < probability < 0.945 else f"{probability:.1%}"


def caught_at(path: Floats) -> int | None:
    """The first flip, counted from 1, at which a path of log evidence reaches 20:1."""
    reached = np.flatnonzero(path >= LOG_CAUGHT)
    return int(reached[0]) + 1 if len(reached) else None


def judge_path(path: Floats) -> Judgement:
    """The judgement for one path of log evidence."""
    final = float(path[-1]) if len(path) else 0.0
    verdict: Verdict = "fake" if final >= LOG_CAUGHT else "real"
    return Judgement(
        flips=len(path),
        score=final,
        verdict=verdict if len(path) >= MIN_FLIPS else "too short",
        log_bayes_factor=final,
        p_faker=float(faker_probability(final)),
        caught_at=caught_at(path),
    )
