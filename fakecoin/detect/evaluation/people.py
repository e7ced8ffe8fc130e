"""Counting each person once, however many sequences they made, and splitting people into folds."""

from collections.abc import Sequence

import numpy as np

from fakecoin.errors import InputError
from fakecoin.flips import Floats, Ints, NamedSequence


class People:
    """Who made each of some sequences."""

    def __init__(self, sequences: Sequence[NamedSequence]) -> None:
        self._names = sorted({sequence.person for sequence in sequences})
        numbers = {name: number for number, name in enumerate(self._names)}
        self._makers: Ints = np.array([numbers[sequence.person] for sequence in sequences])

    def __len__(self) -> int:
        return len(self._names)

    def average(self, values: Floats) -> Floats:
        """Each person's mean of their values that are not NaN, for the people who have any."""
        known = ~np.isnan(values)
        counts = np.bincount(self._makers[known])
        totals = np.bincount(self._makers[known], values[known])
        return np.asarray(totals[counts > 0] / counts[counts > 0])

    def weights(self, values: Floats) -> Floats:
        """For each value that is not NaN, its part in the mean over people."""
        makers = self._makers[~np.isnan(values)]
        counts = np.bincount(makers)
        return np.asarray(1 / counts[makers] / np.count_nonzero(counts))

    def folds(self, count: int, seed: int) -> Ints:
        """Each sequence's fold. A person is in one fold, and each source is spread over all."""
        if len(self) < count:
            raise InputError(f"{count} folds need at least {count} people; there are {len(self)}.")
        shuffled = np.random.default_rng(seed).permutation(len(self)).tolist()
        by_source = sorted(shuffled, key=lambda number: self._names[number][0])
        return np.asarray((np.argsort(by_source) % count)[self._makers])
