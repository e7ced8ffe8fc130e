"""Stretches of people's flips to learn from, drawn so that no person or source dominates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from fakecoin.detect.learned.features import HISTORY, Signs, Singles, look, to_signs
from fakecoin.errors import InputError, require_within
from fakecoin.flips import NamedSequence

WINDOW = 200
MIN_SEQUENCE_FLIPS = 10
MIN_TOTAL_FLIPS = 200
MAX_SOURCE_WEIGHT = 1_000

_FULL_RECORD = 500
"""A person counts for more with more flips, but only up to this many."""
_OPENING_SHARE = 0.25
"""A game is the start of a sequence, so this share of windows begins there."""


class Batch(NamedTuple):
    signs: Signs
    """A blank history, then the windows; short ones end in zeros."""
    features: Singles
    """The view before each flip, one row for each time and sequence."""
    steps: Singles
    """Axes: time, sequence."""


class Windows:
    def __init__(self, sequences: Sequence[NamedSequence], weights: Mapping[str, float]) -> None:
        self.sequences = usable(sequences, weights)
        self._lengths = np.array([len(sequence.flips) for sequence in self.sequences])
        self.flips = int(self._lengths.sum())
        records: Counter[tuple[str, str]] = Counter()
        for sequence in self.sequences:
            records[sequence.person] += len(sequence.flips)
        record = np.array([records[sequence.person] for sequence in self.sequences])
        chances = np.sqrt(np.minimum(record, _FULL_RECORD)) * self._lengths / record
        chances *= [source_weight(sequence.source, weights) for sequence in self.sequences]
        self._bounds = np.cumsum(chances / chances.sum())[:-1]

    def draw(self, count: int, rng: np.random.Generator) -> Batch:
        chosen = np.searchsorted(self._bounds, rng.random(count))
        starts = rng.integers(np.maximum(self._lengths[chosen] - WINDOW // 2, 1))
        starts[rng.random(count) < _OPENING_SHARE] = 0
        signs = np.zeros((HISTORY + 1 + WINDOW, count), dtype=np.int8)
        for column, (index, start) in enumerate(zip(chosen, starts, strict=True)):
            window = to_signs(self.sequences[index].flips[start : start + WINDOW])
            signs[HISTORY + 1 :][: len(window), column] = window
        features = look(signs[:-1]).features
        steps = (signs[-WINDOW:] * signs[-WINDOW - 1 : -1]).astype(np.float32)
        return Batch(signs, features.reshape(len(features), -1).T, steps)


def usable(sequences: Sequence[NamedSequence], weights: Mapping[str, float]) -> list[NamedSequence]:
    """The sequences that can teach something about fakers, if they are enough."""
    for pattern, weight in weights.items():
        require_within(f"The weight of {pattern!r}", weight, 0, MAX_SOURCE_WEIGHT)
    kept = [
        sequence
        for sequence in sequences
        if sequence.is_fake is not False
        and len(sequence.flips) >= MIN_SEQUENCE_FLIPS
        and source_weight(sequence.source, weights) > 0
    ]
    flips = sum(len(sequence.flips) for sequence in kept)
    if flips < MIN_TOTAL_FLIPS:
        raise InputError(
            f"Fitting needs at least {MIN_TOTAL_FLIPS} made-up flips, in sequences of "
            f"{MIN_SEQUENCE_FLIPS} or more that are not labelled real; there are {flips}."
        )
    return kept


def source_weight(source: str, weights: Mapping[str, float]) -> float:
    """The weight of the last pattern that names a source, or 1."""
    matching = [weight for pattern, weight in weights.items() if fnmatchcase(source, pattern)]
    return matching[-1] if matching else 1.0
