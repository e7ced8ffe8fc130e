"""Counting patterns in a whole batch at once, and exact thresholds for binomial counts."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from fakecoin.errors import require_within
from fakecoin.flips import Flips, Floats, Ints

MAX_WIDTH = 16
Patterns = NDArray[np.uint16]
"""A few flips as the bits of a number, the latest flip lowest."""


def patterns_in(batch: Flips, width: int) -> Patterns:
    """Every stretch of ``width`` flips, overlapping.

    >>> patterns_in(np.array([[1, 0, 0, 1]], dtype=np.int8), 3).tolist()
    [[4, 1]]
    """
    require_within("The length of a pattern", width, 0, MAX_WIDTH)
    bits = batch.astype(np.uint16)
    count = batch.shape[1] - width + 1
    patterns = np.zeros((len(batch), count), dtype=np.uint16)
    for offset in range(width):
        patterns += patterns
        patterns += bits[:, offset : offset + count]
    return patterns


def pattern_counts(batch: Flips, width: int) -> Ints:
    """How often each row holds each of the ``2 ** width`` patterns."""
    cells = patterns_in(batch, width) + (np.arange(len(batch))[:, None] << width)
    return np.bincount(cells.ravel(), minlength=len(batch) << width).reshape(-1, 1 << width)


def runs_at_least(batch: Flips, longest: int) -> Ints:
    """How many runs of at least each length, from 1 to ``longest``, each row holds.

    >>> runs_at_least(np.array([[1, 0, 0, 1, 1, 1, 0]], dtype=np.int8), 3).tolist()
    [[4, 2, 1]]
    """
    repeats = batch[:, 1:] == batch[:, :-1]
    # Such a run starts with a switch, or with the row, and goes on with enough repeats.
    starts = np.ones(batch.shape, dtype=bool)
    starts[:, 1:] = ~repeats
    counts = [np.count_nonzero(starts, axis=1)]
    for offset in range(longest - 1):
        starts = starts[:, :-1] & repeats[:, offset:]
        counts.append(np.count_nonzero(starts, axis=1))
    return np.column_stack(counts)


class Contexts:
    """The flips of a batch, grouped within each row by the ``depth`` flips before them.

    Flips with fewer than ``depth`` before them belong to no group.
    """

    def __init__(self, batch: Flips, depth: int) -> None:
        rows, flips = batch.shape
        contexts = patterns_in(batch[:, :-1], depth)
        order = np.argsort(contexts, axis=1, kind="stable")
        grouped = np.take_along_axis(contexts, order, axis=1)
        is_first = np.ones(grouped.shape, dtype=bool)
        is_first[:, 1:] = grouped[:, 1:] != grouped[:, :-1]
        self._firsts = np.flatnonzero(is_first)
        self._sizes = np.diff(self._firsts, append=is_first.size)
        self._shape = order.shape
        self.places: Ints = (order + depth + flips * np.arange(rows)[:, None]).ravel()
        """Where the flips are in the flattened batch: group after group, each in order of time."""

    def visits_before(self) -> Ints:
        """For each of ``places``, how many earlier flips are in its group."""
        return np.arange(len(self.places)) - self._firsts.repeat(self._sizes)

    def total_before(self, values: Floats | Flips) -> Floats:
        """For each of ``places``, the sum of the values at the earlier places of its group."""
        # Summed row by row, so that rounding does not depend on what else is in the batch.
        totals: Floats = values.reshape(self._shape).cumsum(axis=1, dtype=float).ravel() - values
        return totals - totals[self._firsts].repeat(self._sizes)


def z_score(successes: Ints | int, trials: int) -> Floats | float:
    """How many standard deviations the successes are above half of the trials."""
    return (2 * successes - trials) / float(trials**0.5)


def z_threshold(trials: int, chance: float) -> float:
    """The lowest z-score that fair trials exceed with at most this chance."""
    from scipy.special import bdtrc  # Slow to import, and the game needs only Varga's rule.

    most = bisect_left(range(trials), -chance, key=lambda count: -float(bdtrc(count, trials, 0.5)))
    return float(z_score(most, trials))
