"""Counts do not even out: a fair coin's surplus of heads over a long record."""

import math
from dataclasses import dataclass

import numpy as np

from fakecoin.flips import Floats, Ints
from fakecoin.simulate.source import Seed

_POINTS = 100


@dataclass(frozen=True, eq=False)
class Records:
    """Several fair coins, looked at after each of ``flips``."""

    flips: Ints
    heads: Ints
    """By coin and look."""

    @property
    def surplus(self) -> Ints:
        """Heads minus tails."""
        return 2 * self.heads - self.flips

    @property
    def share(self) -> Floats:
        return np.asarray(self.heads / self.flips)


def flip_coins(flips: int, coins: int, *, rng: Seed = None) -> Records:
    """Only the counts between looks are drawn, so a million flips cost no more than a hundred."""
    looks = np.unique(np.linspace(0, flips, _POINTS + 1).round().astype(np.int64))
    heads = np.random.default_rng(rng).binomial(np.diff(looks), 0.5, (coins, len(looks) - 1))
    return Records(looks[1:], heads.cumsum(axis=1))


def mean_gap(flips: int) -> float:
    """How far apart a fair coin's counts of heads and tails are, on average.

    >>> round(mean_gap(100), 2)
    7.96
    """
    half = (flips + 1) // 2
    return 2 * math.exp(math.lgamma(half + 0.5) - math.lgamma(half)) / math.sqrt(math.pi)
