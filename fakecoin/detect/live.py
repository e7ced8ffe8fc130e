"""Detectors that predict each flip, and so can be watched while a player types.

Their evidence is the product of their predictions over a real coin's. By Ville's inequality a real
coin *ever* reaches 20:1 with probability at most 5%, however long it is watched.
"""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from fakecoin.detect.base import Detector, Judgement, Trace, Trick, Verdict, as_rows, padded
from fakecoin.flips import Flips, FlipsLike, Floats, Ints, NamedSequence, Reals

CAUGHT_ODDS = 20
LOG_CAUGHT = math.log(CAUGHT_ODDS)
MIN_FLIPS = math.ceil(math.log2(CAUGHT_ODDS))
"""A flip can at most double the evidence, so fewer flips than this cannot be caught."""
MAX_REMEMBERED_FLIPS = 100_000
"""A detector that remembers a player knows this many of their latest flips..."""
MAX_REMEMBERED_RUNS = 2_000
"""...from at most this many runs."""
TIE = 1e-9
"""A prediction this near to even odds is no guess."""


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


@dataclass(frozen=True, eq=False)
class Inside:
    """A detector's belief about one sequence. `report.inside` has the words for its keys."""

    classes: dict[str, float]
    """The posterior of each explanation, the real coin included."""
    estimates: dict[str, float]
    particles: tuple[Reals, Floats] | None = None
    """The faker particles' moments, by class, moment and particle, and their weights."""


class LiveDetector(Detector, Generic[State]):
    """A detector made of an immutable state and a pure step."""

    gives_odds = True
    remembers = False
    """Whether a player's earlier runs teach it anything."""

    @property
    def batch_rows(self) -> int:
        """How many sequences to advance together; more would fall out of the processor's cache."""
        return 512

    @abstractmethod
    def start(self, count: int = 1) -> State:
        """The state of ``count`` empty sequences."""

    @abstractmethod
    def advance(self, state: State, batch: Flips) -> tuple[State, Trace]:
        """The state after a step for each column of the batch, with the path taken."""

    def step(self, state: State, flips: Flips) -> State:
        """The state after one more flip of each sequence."""
        return self.advance(state, flips[:, None])[0]

    def remembering(self, earlier: Iterable[FlipsLike]) -> Self:
        """This detector for a player who made these runs, oldest first. It starts at even odds."""
        return self

    def without_tricks(self) -> "LiveDetector[Any]":
        """The part of it that looks for people's habits alone."""
        return self

    def inside(self, state: State) -> Inside:
        """The belief about the state's first sequence."""
        p_faker = float(faker_probability(state.log_evidence)[0])
        return Inside({"coin": 1 - p_faker, "faker": p_faker}, {})

    def trace(self, batch: Flips) -> Trace:
        if not batch.size:
            return Trace(np.empty(batch.shape), np.empty(batch.shape))
        groups = np.split(batch, range(self.batch_rows, len(batch), self.batch_rows))
        return Trace.joined([self.advance(self.start(len(rows)), rows)[1] for rows in groups], 0)

    def evidence_paths(self, sequences: Iterable[FlipsLike]) -> list[Floats]:
        """The log evidence after each flip of sequences of any lengths, in order."""
        paths = {index: path for index, path, _ in self._paths(as_rows(sequences))}
        return [paths[index] for index in range(len(paths))]

    def judge_all(
        self, sequences: Iterable[FlipsLike], line: Callable[[int], Floats] | None = None
    ) -> list[Judgement]:
        """``line`` gives the line that catches a sequence of each length, in place of 20:1."""
        judged = {
            index: judge_path(path, line(len(path)) if line else None, trick)
            for index, path, trick in self._paths(as_rows(sequences))
        }
        return [judged[index] for index in range(len(judged))]

    def judge_runs(self, runs: Sequence[NamedSequence]) -> list[Judgement]:
        """Judge each run from even odds, knowing the earlier ones of the same participant."""
        earlier: defaultdict[str, list[Flips]] = defaultdict(list)
        judged: dict[int, Judgement] = {}
        for index, run in enumerate(runs):
            if own := earlier[run.participant]:
                judged[index] = self.remembering(own).judge(run.flips)
            if run.participant:
                earlier[run.participant] = remembered([*own, run.flips])
        firsts = [index for index in range(len(runs)) if index not in judged]
        judged.update(zip(firsts, self.judge_all(runs[i].flips for i in firsts), strict=True))
        return [judged[index] for index in range(len(runs))]

    def _paths(self, rows: list[Flips]) -> Iterator[tuple[int, Floats, Trick | None]]:
        """Each row's index, log evidence and trick, in any order."""
        # Similar lengths share a padded batch.
        by_size = defaultdict(list)
        for index, row in enumerate(rows):
            by_size[round(3 * math.log1p(len(row)))].append(index)
        for indices in by_size.values():
            trace = self.trace(padded([rows[index] for index in indices])[0])
            for place, index in enumerate(indices):
                flips = len(rows[index])
                yield index, trace.log_evidence[place, :flips], trace.main_trick(place, flips)


def in_blocks(
    update: Callable[[State, Flips], tuple[State, Trace]], state: State, batch: Flips, flips: int
) -> tuple[State, Trace]:
    """Advance by blocks of columns that hold about so many flips."""
    if not batch.size:
        return state, Trace(np.empty(batch.shape), np.empty(batch.shape))
    parts, width = [], math.ceil(flips / len(batch))
    for first in range(0, batch.shape[1], width):
        state, part = update(state, batch[:, first : first + width])
        parts.append(part)
    return state, Trace.joined(parts, axis=1)


def remembered(runs: Sequence[Flips]) -> list[Flips]:
    """The runs that hold the last `MAX_REMEMBERED_FLIPS`, the oldest of them cut to fit."""
    kept: list[Flips] = []
    room = MAX_REMEMBERED_FLIPS
    for run in reversed(runs[-MAX_REMEMBERED_RUNS:]):
        if room and len(run):
            kept.append(run[-room:])
            room -= len(kept[-1])
    return kept[::-1]


def faker_probability(log_evidence: Floats | float) -> Floats:
    """The posterior chance of a faker, from even prior odds."""
    return np.asarray(np.exp(-np.logaddexp(0, -log_evidence)))


def caught_at(path: Floats, line: Floats | None = None) -> int | None:
    """The first flip, counted from 1, at which a path of log evidence touches the line.

    The line is 20:1, unless a round's is given. The path may stop short of the round's end.
    """
    reached = np.flatnonzero(path >= (LOG_CAUGHT if line is None else line[: len(path)]))
    return int(reached[0]) + 1 if len(reached) else None


def judge_path(path: Floats, line: Floats | None = None, trick: Trick | None = None) -> Judgement:
    """The judgement for one path of log evidence. The verdict is of its end, against 20:1."""
    final = float(path[-1]) if len(path) else 0.0
    verdict: Verdict = "fake" if final >= LOG_CAUGHT else "real"
    caught = caught_at(path, line)
    return Judgement(
        flips=len(path),
        score=final,
        verdict=verdict if len(path) >= MIN_FLIPS else "too short",
        log_bayes_factor=final,
        p_faker=float(faker_probability(final)),
        caught_at=caught,
        trick=trick if caught else None,
    )
