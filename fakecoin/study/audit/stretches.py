"""Trials as the audit sees them: very short ones joined, very long ones cut."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Self

import numpy as np

from fakecoin.flips import Flips, Ints
from fakecoin.study.counts import numbered, sum_by
from fakecoin.study.data import UNKNOWN, Trial

SHORT_TRIAL = 20
"""Trials of fewer tosses show nothing alone, so neighbours are checked as one."""
USUAL_TRIAL = 100
_NO_START = 2


@dataclass(frozen=True, eq=False)
class Stretch:
    """Consecutive tosses by one tosser with one coin: usually one whole trial."""

    trial: Trial
    """The trial in which it begins."""
    flips: Flips
    same_side: Flips
    starts: Flips
    """The side on which each toss began, as far as the record tells."""
    has_faces: bool
    """Whether the flips are heads and tails, and not same side and other side."""
    last_number: str | None = None
    """The last trial, where short ones are joined."""
    offset: int | None = None
    """The tosses before it, where a long trial is cut."""

    @classmethod
    def of(cls, trial: Trial) -> Self:
        flips = keyed_in(trial)
        known, has_faces = flips != UNKNOWN, flips is trial.landings
        starts = _starts(trial) if has_faces else _implied_starts(flips)
        return cls(trial, flips[known], trial.same_side[known], starts[known], has_faces)

    @property
    def tosser(self) -> str:
        return self.trial.tosser

    @property
    def coin(self) -> Hashable:
        """Equal for a tosser's stretches that must have the same rates from each start."""
        return self.trial.coin if self.has_faces else self.trial

    @cached_property
    def counts(self) -> Ints:
        """Tails and heads (columns) from tails, from heads and from an unknown start (rows)."""
        return np.bincount(2 * self.starts + self.flips, minlength=6).reshape(3, 2)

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

    def __repr__(self) -> str:
        return f"<Stretch {self}>"

    def part(self, start: int, stop: int) -> Self:
        flips, same, starts = (row[start:stop] for row in (self.flips, self.same_side, self.starts))
        offset = (self.offset or 0) + start
        return replace(self, flips=flips, same_side=same, starts=starts, offset=offset)

    def count_same_side(self) -> tuple[int, int]:
        """Same-side tosses, and out of how many. Without starts, a repeat stands for one."""
        known = self.same_side[self.same_side != UNKNOWN]
        outcomes = known if len(known) else self.flips[1:] == self.flips[:-1]
        return int(np.count_nonzero(outcomes)), len(outcomes)

    def shuffles(self, count: int, rng: np.random.Generator) -> Flips:
        """Rows drawn evenly from orders of the flips that any coin makes as likely as this one.

        From a fixed start, every order is. A chain must keep its count of each pair of sides.
        """
        rows = np.tile(self.flips, (count, 1))
        if (self.starts == self.starts[0]).all():
            return rng.permuted(rows, axis=1)
        landings = self.flips if self.has_faces else self.flips == self.starts
        breaks = np.flatnonzero(self.starts[1:] != landings[:-1]) + 1
        for begin, stop in pairwise([0, *breaks, len(landings)]):
            first = begin + (self.starts[begin] == _NO_START)
            if stop - first > 2:
                sides = _shuffled_runs(np.r_[self.starts[first], landings[first:stop]], count, rng)
                after, before = sides[:, 1:], sides[:, :-1]
                rows[:, first:stop] = after if self.has_faces else after == before
        return rows


def keyed_in(trial: Trial) -> Flips:
    """What was written down: the landings or, if the file has none, same side or not."""
    return trial.landings if (trial.landings != UNKNOWN).any() else trial.same_side


def stretches_of(trials: Iterable[Trial]) -> list[Stretch]:
    """One stretch for each trial that has tosses."""
    return [stretch for stretch in map(Stretch.of, trials) if len(stretch.flips)]


def join_short(trials: Iterable[Trial]) -> list[Stretch]:
    """One stretch a trial, tosser by tosser, but one for each coin in a series of short trials."""
    stretches: list[Stretch] = []
    for own in by_tosser(stretches_of(trials)).values():
        for short, group in groupby(own, lambda stretch: len(stretch.flips) < SHORT_TRIAL):
            series = list(group)
            stretches += _joined_by_coin(series) if short else series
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


def totals(counts: Ints, keys: Sequence[Hashable]) -> Ints:
    """For each stretch's counts, the sum of those with the same key."""
    distinct, groups = numbered(keys)
    return sum_by(groups, counts, len(distinct))[groups]


def _starts(trial: Trial) -> Flips:
    """Where a start is not given, the last landing: that covers a chain, and a fixed start too."""
    if UNKNOWN not in trial.starts:
        return trial.starts
    last_landings = np.append(np.int8(UNKNOWN), trial.landings)[:-1]
    starts = np.where(trial.starts == UNKNOWN, last_landings, trial.starts)
    return np.where(starts == UNKNOWN, _NO_START, starts).astype(np.int8)


def _implied_starts(same_side: Flips) -> Flips:
    """The chain that a record of same sides alone implies, but for which side is heads."""
    turned = same_side == 0
    return np.asarray((np.cumsum(turned) - turned) % 2, dtype=np.int8)


def _shuffled_runs(sides: Flips, count: int, rng: np.random.Generator) -> Flips:
    """Deal each side's tosses anew among its runs, which keeps the count of each pair of sides."""
    run_sides = sides[np.diff(sides, prepend=UNKNOWN) != 0]
    lengths = np.empty((count, len(run_sides)), dtype=np.int64)
    for side in np.unique(sides):
        own, tosses = run_sides == side, np.count_nonzero(sides == side)
        cuts = rng.permuted(np.tile(np.arange(1, tosses), (count, 1)), axis=1)[:, : own.sum() - 1]
        lengths[:, own] = np.diff(np.sort(cuts), prepend=0, append=tosses)
    return np.repeat(np.tile(run_sides, count), lengths.ravel()).reshape(count, -1)


def _joined_by_coin(series: Iterable[Stretch]) -> Iterator[Stretch]:
    groups = defaultdict(list)
    for stretch in series:
        groups[stretch.trial.dataset, stretch.trial.coin, stretch.has_faces].append(stretch)
    for own in groups.values():
        yield replace(
            own[0],
            flips=np.concatenate([stretch.flips for stretch in own]),
            same_side=np.concatenate([stretch.same_side for stretch in own]),
            starts=np.concatenate([stretch.starts for stretch in own]),
            last_number=own[-1].trial.number,
        )
