"""Stretches of tosses that stand twice in a study, at any offset, even with the sides swapped, and
trials that differ in only a few places.

A sequence and its mirror image change side at the same places, so the search runs on those changes.
Every window just too long for chance is packed into one integer, and one sort finds the repeats.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from fakecoin.flips import Flips, Ints
from fakecoin.study.audit.alignment import both_ways
from fakecoin.study.audit.chance import FALSE_ALARM_RATE, surprise, too_alike
from fakecoin.study.audit.stretches import Stretch

MIN_LENGTH = 16
"""Nothing shorter is called a duplicate, however small the study."""
NEIGHBOURS = 300
"""Each trial is compared with at least this many before it. All pairs would take quadratic time."""
_BATCH = 64
_BOUNDARY = 2


@dataclass(frozen=True, eq=False)
class Duplicate:
    """``length`` tosses of ``second`` that are also in ``first``, after the given offsets."""

    first: Stretch
    first_offset: int
    second: Stretch
    second_offset: int
    length: int

    def parts(self) -> tuple[Stretch, Stretch]:
        """The shared tosses, where each has them."""
        return (
            self.first.part(self.first_offset, self.first_offset + self.length),
            self.second.part(self.second_offset, self.second_offset + self.length),
        )

    @property
    def swapped(self) -> bool:
        """Whether one has heads where the other has tails."""
        return bool(self.first.flips[self.first_offset] != self.second.flips[self.second_offset])


@dataclass(frozen=True, eq=False)
class Duplicates:
    found: list[Duplicate] = field(repr=False)
    """Longest first. Each copy is paired with the earliest original only."""
    usual_longest: int
    """Half of the studies of this size hold a match this long, with fair coins."""
    threshold: int
    """The bits of surprise that chance does not explain: so many tosses of a fair coin."""


@dataclass(frozen=True, eq=False)
class NearCopy:
    """A copy that was touched up, or a trial that was keyed in twice."""

    first: Stretch
    second: Stretch
    edits: int
    """How many tosses must be changed, added or dropped to turn one into the other."""

    def parts(self) -> tuple[Stretch, Stretch]:
        return self.first, self.second


def find_duplicates(stretches: Sequence[Stretch]) -> Duplicates:
    """Compare every stretch with every other and with itself, in about linear time."""
    sizes = np.array([len(stretch.flips) for stretch in stretches])
    # Half of the matching windows only carry on a match that began earlier.
    usual_longest = _rare_length(sizes, 2 * math.log(2)) - 1
    threshold = max(MIN_LENGTH, _rare_length(sizes, FALSE_ALARM_RATE))

    starts = np.cumsum(sizes) - sizes
    changes = np.diff(np.concatenate([s.flips for s in stretches]), append=0).astype(np.int8) & 1
    changes[starts + sizes - 1] = _BOUNDARY

    found = []
    for original, copy, span in _repeats(changes, threshold - 1):
        first, second = np.searchsorted(starts, (original, copy), side="right") - 1
        offsets = int(original - starts[first]), int(copy - starts[second])
        match = Duplicate(stretches[first], offsets[0], stretches[second], offsets[1], span + 1)
        # No honest coin repeats that much surprise more often than a fair one repeats a window.
        if surprise(match.parts()[1]) >= threshold:
            found.append(match)
    found.sort(key=lambda duplicate: -duplicate.length)
    return Duplicates(found, usual_longest, threshold)


def find_near_copies(stretches: Sequence[Stretch]) -> list[NearCopy]:
    """Pair each stretch with the closest earlier one, if they are too alike for chance."""
    sides = [both_ways(stretch.flips) for stretch in stretches]
    comparisons = 2 * sum(min(index, NEIGHBOURS + _BATCH) for index in range(len(stretches)))
    found = []
    for start in range(1, len(stretches), _BATCH):
        batch = np.arange(start, min(start + _BATCH, len(stretches)))
        earlier = np.arange(max(start - NEIGHBOURS, 0), batch[-1])
        queries = [side for index in batch for side in sides[index]]
        choices = [sides[index][0] for index in earlier]
        # Adding and dropping alone is a quicker measure, and good enough to pick the closest.
        distances = process.cdist(queries, choices, scorer=Indel.distance, dtype=np.float32)
        distances = distances.reshape(len(batch), 2, -1).min(axis=1)
        distances[earlier >= batch[:, None]] = np.inf
        for index, closest in enumerate(earlier[distances.argmin(axis=1)].tolist(), start):
            edits = min(Levenshtein.distance(side, sides[closest][0]) for side in sides[index])
            if too_alike(stretches[index], stretches[closest], edits, comparisons):
                found.append(NearCopy(stretches[closest], stretches[index], edits))
    return sorted(found, key=lambda near_copy: near_copy.edits)


def matching_windows(sizes: Ints, length: int) -> float:
    """How many pairs of windows of ``length`` a fair coin makes equal, or mirror images."""
    windows = int(np.maximum(sizes - length + 1, 0).sum())
    return math.comb(windows, 2) * 0.5 ** (length - 1)


def _rare_length(sizes: Ints, expected: float) -> int:
    return next(length for length in count(2) if matching_windows(sizes, length) <= expected)


def _repeats(changes: Flips, width: int) -> Iterator[tuple[int, int, int]]:
    """Each repeat of ``width`` or more: where the original and the copy start, and its span.

    Skipping to the end of each repeat keeps the work linear when everything matches everything.
    """
    copies, originals = _repeated_windows(changes, width)
    index = 0
    while index < len(copies):
        original, copy = int(originals[index]), int(copies[index])
        before = _shared(changes[:original][::-1], changes[:copy][::-1])
        after = _shared(changes[original:], changes[copy:])
        if copy - original > width:  # Any closer is a long run or a short cycle, not a copy.
            yield original - before, copy - before, before + after
        index = int(np.searchsorted(copies, copy + after))


def _repeated_windows(changes: Flips, width: int) -> tuple[Ints, Ints]:
    """Where each window that was seen before starts, in order, and where it was first seen."""
    boundaries = np.cumsum(np.r_[False, changes == _BOUNDARY], dtype=np.int32)
    starts = np.flatnonzero(boundaries[width:] == boundaries[:-width])
    # 64 bits hold a window for any study of under 200 million tosses.
    keys = np.zeros(len(changes), dtype=np.uint64)
    for shift in range(min(width, len(changes))):
        keys <<= 1
        keys[: len(changes) - shift] |= changes[shift:] == 1
    _, first_seen, kinds = np.unique(keys[starts], return_index=True, return_inverse=True)
    originals = starts[first_seen[kinds]]
    repeated = originals != starts
    return starts[repeated], originals[repeated]


def _shared(one: Flips, other: Flips) -> int:
    """How far two views agree within their trials; looks only about that far."""
    limit, reach = min(len(one), len(other)), 128
    while True:
        reach = min(reach, limit)
        stops = np.flatnonzero((one[:reach] != other[:reach]) | (one[:reach] == _BOUNDARY))
        if len(stops) or reach == limit:
            return int(stops[0]) if len(stops) else limit
        reach *= 4
