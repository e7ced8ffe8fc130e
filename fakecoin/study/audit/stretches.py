"""Trials as the audit sees them: very short ones joined, very long ones cut."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Self

import numpy as np

from fakecoin.flips import Flips
from fakecoin.study.data import UNKNOWN, Trial

SHORT_TRIAL = 20
"""Trials of fewer tosses show nothing alone, so neighbours are checked as one."""
USUAL_TRIAL = 100


@dataclass(frozen=True, eq=False)
class Stretch:
    """Consecutive tosses by one tosser: usually one whole trial."""

    trial: Trial
    """The trial in which it begins."""
    flips: Flips
    same_side: Flips
    last_number: str | None = None
    """The last trial, where short ones are joined."""
    offset: int | None = None
    """The tosses before it, where a long trial is cut."""

    @classmethod
    def of(cls, trial: Trial) -> Self:
        flips = keyed_in(trial)
        known = flips != UNKNOWN
        return cls(trial, flips[known], trial.same_side[known])

    @property
    def tosser(self) -> str:
        return self.trial.tosser

    @property
    def name(self) -> str:
        """Where to find it among its tosser's trials."""
        number = self.trial.number
        if not number:
            name = f"line {self.trial.line}" if self.trial.line else "unnumbered trial"
        elif self.last_number in (None, number):
            name = f"trial {number}"
        else:
            name = f"trials {number} to {self.last_number}"
        if self.trial.dataset:
            name += f" ({self.trial.dataset})"
        if self.offset is not None:
            name += f", tosses {self.offset + 1:,} to {self.offset + len(self.flips):,}"
        return name

    def __str__(self) -> str:
        return f"{self.tosser}, {self.name}" if self.tosser else self.name

    def part(self, start: int, stop: int) -> Self:
        flips, same_side = self.flips[start:stop], self.same_side[start:stop]
        return replace(self, flips=flips, same_side=same_side, offset=(self.offset or 0) + start)

    def count_same_side(self) -> tuple[int, int]:
        """Same-side tosses, and out of how many. Without starts, a repeat stands for one."""
        known = self.same_side[self.same_side != UNKNOWN]
        outcomes = known if len(known) else self.flips[1:] == self.flips[:-1]
        return int(np.count_nonzero(outcomes)), len(outcomes)


def keyed_in(trial: Trial) -> Flips:
    """What was written down: the landings or, if the file has none, same side or not."""
    return trial.landings if (trial.landings != UNKNOWN).any() else trial.same_side


def stretches_of(trials: Iterable[Trial]) -> list[Stretch]:
    """One stretch for each trial that has tosses."""
    return [stretch for stretch in map(Stretch.of, trials) if len(stretch.flips)]


def join_short(trials: Iterable[Trial]) -> list[Stretch]:
    """One stretch a trial, tosser by tosser, but one for each series of short trials."""
    stretches = []
    for own in by_tosser(stretches_of(trials)).values():
        for (short, _), group in groupby(own, _joining_key):
            series = list(group)
            stretches += [_joined(series)] if short else series
    return stretches


def cut_long(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Cut stretches of 200 tosses or more into hundreds; the last piece takes the remainder."""
    pieces = []
    for whole in stretches:
        size = len(whole.flips)
        if size < 2 * USUAL_TRIAL:
            pieces.append(whole)
            continue
        edges = [*range(0, size - USUAL_TRIAL + 1, USUAL_TRIAL), size]
        pieces += [whole.part(start, stop) for start, stop in pairwise(edges)]
    return pieces


def without_copies(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Keep one of each tosser's identical stretches: a copy would count its evidence twice."""
    first: dict[tuple[str, bytes], Stretch] = {}
    for stretch in stretches:
        first.setdefault((stretch.tosser, stretch.flips.tobytes()), stretch)
    return list(first.values())


def by_tosser(stretches: Iterable[Stretch]) -> dict[str, list[Stretch]]:
    grouped = defaultdict(list)
    for stretch in stretches:
        grouped[stretch.tosser].append(stretch)
    return dict(grouped)


def _joining_key(stretch: Stretch) -> tuple[bool, str]:
    return len(stretch.flips) < SHORT_TRIAL, stretch.trial.dataset


def _joined(series: list[Stretch]) -> Stretch:
    return Stretch(
        series[0].trial,
        np.concatenate([stretch.flips for stretch in series]),
        np.concatenate([stretch.same_side for stretch in series]),
        last_number=series[-1].trial.number,
    )
