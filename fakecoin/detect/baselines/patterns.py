"""The paper's Binomial and Frequency Methods: how often short patterns occur."""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.counting import pattern_counts
from fakecoin.flips import Flips, Floats


@dataclass(frozen=True)
class Binomial(Baseline):
    """The distance of the head counts in overlapping windows from the binomial distribution."""

    title = "Binomial"
    summary = "Counts the heads in every stretch of 3 to 6 flips, and compares that with a coin."

    widths: tuple[int, ...] = (3, 4, 5, 6)

    def scores(self, batch: Flips) -> Floats:
        squares = np.zeros(len(batch))
        for width in self.widths:
            has_heads = np.bitwise_count(np.arange(2**width))[:, None] == np.arange(width + 1)
            squares += np.square(pattern_surplus(batch, width) @ has_heads).sum(axis=1)
        return np.sqrt(squares)


@dataclass(frozen=True)
class Frequency(Baseline):
    """The distance from 1/2 of the share of heads after each context, in standard errors."""

    title = "Frequency"
    summary = "Checks that heads follows each pattern of three flips half of the time."

    depth: int = 3

    def scores(self, batch: Flips) -> Floats:
        counts = pattern_counts(batch, self.depth + 1)
        tails, heads = counts[:, ::2], counts[:, 1::2]
        return np.asarray(
            np.sqrt(((heads - tails) ** 2 / np.maximum(heads + tails, 1)).sum(axis=1))
        )


def pattern_surplus(batch: Flips, width: int) -> Floats:
    """Each pattern's count less a coin's, over the square root of the flips."""
    flips = batch.shape[1]
    return np.asarray((pattern_counts(batch, width) - (flips - width + 1) / 2**width) / flips**0.5)
