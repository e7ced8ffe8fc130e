"""The runs of a fair coin, exactly: how many of each length, and how long the longest is."""

from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from fakecoin.errors import require_within
from fakecoin.flips import MAX_FLIPS, Floats

_FLOAT_BITS = 53


def expected_runs(flips: int, lengths: ArrayLike) -> Floats:
    """How many runs of exactly each length a fair coin makes, on average.

    >>> expected_runs(3, [1, 2, 3, 4]).tolist()
    [1.25, 0.5, 0.25, 0.0]
    """
    lengths = np.asarray(lengths)
    return expected_runs_at_least(flips, lengths) - expected_runs_at_least(flips, lengths + 1)


def expected_runs_at_least(flips: int, lengths: ArrayLike) -> Floats:
    """How many runs of each length or more a fair coin makes, on average."""
    lengths = np.maximum(lengths, 1)
    # A run can start at the first flip, or after a switch at any of flips - length places.
    return np.where(lengths <= flips, np.ldexp(flips - lengths + 2.0, -lengths), 0.0)


def chance_of_run(flips: int, length: int) -> float:
    """The chance that a fair coin's longest run, of either side, is ``length`` or more.

    >>> round(chance_of_run(200, 6), 5)
    0.96531
    """
    return _chances(flips, length)[1]


def chance_of_no_run(flips: int, length: int) -> float:
    """The chance that every run is shorter than ``length``; precise even when it is tiny."""
    return _chances(flips, length)[0]


def longest_run_distribution(flips: int) -> Floats:
    """Entry k is the chance that the longest run is exactly k.

    The array ends where all longer runs together have a chance below 1e-16.

    >>> longest_run_distribution(3).tolist()
    [0.0, 0.25, 0.5, 0.25]
    """
    longest = min(flips, _rare_length(flips))
    shorter, at_least = np.array([_chances(flips, length) for length in range(longest + 2)]).T
    # Subtracting within the smaller tail keeps tiny chances precise.
    return np.asarray(np.where(shorter[1:] < 0.5, np.diff(shorter), -np.diff(at_least)))


def usual_longest_run(flips: int, share: float = 0.9) -> tuple[int, int]:
    """The central range that holds the longest run of at least ``share`` of fair sequences.

    >>> usual_longest_run(200)
    (6, 11)
    """
    low, high = (
        next(run for run in count() if chance_of_no_run(flips, run + 1) >= tail)
        for tail in ((1 - share) / 2, (1 + share) / 2)
    )
    return low, high


@lru_cache(maxsize=16_384)
def _chances(flips: int, length: int) -> tuple[float, float]:
    """The chances that the longest run is shorter than ``length``, and that it is not."""
    require_within("The number of flips", flips, 0, MAX_FLIPS)
    if length > flips:
        return 1.0, 0.0
    if length <= 1:
        return 0.0, 1.0
    if 2 * length > flips or length > _rare_length(flips):
        # Two such runs do not fit, or are too rare for a float to show: the mean is the chance.
        expected = float(expected_runs_at_least(flips, length))
        return 1 - expected, expected
    # A Markov chain on the length of the current run, which stays put once that is `length`.
    transitions = np.eye(length, k=1) / 2
    transitions[:-1, 0] = 0.5
    transitions[-1, -1] = 1
    final = np.linalg.matrix_power(transitions, flips - 1)[0]
    return min(float(final[:-1].sum()), 1.0), min(float(final[-1]), 1.0)


def _rare_length(flips: int) -> int:
    return int(flips).bit_length() + _FLOAT_BITS
