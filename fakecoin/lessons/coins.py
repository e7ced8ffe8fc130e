"""What the lessons show of coins: one beside a person, the surplus of heads, the same-side bias."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from fakecoin.detect import get_detector, learned_filter
from fakecoin.flips import Flips, Floats, Ints, parse_flips, to_text
from fakecoin.simulate import IdealCoin
from fakecoin.simulate.source import Seed

ROUNDS = 5
FLIPS = 100


@dataclass(frozen=True, eq=False)
class Pair:
    sides: Flips
    """Two sequences, one a row."""
    fake: int
    """The row that is the person's."""
    detector_pick: int
    """The row that the default detector finds more fake."""


@lru_cache(maxsize=64)
def deal(seed: int) -> tuple[Pair, ...]:
    """The pairs of one game. None is chosen for being easy or hard."""
    rng = np.random.default_rng(seed)
    people, coins = (
        source.sample(FLIPS, ROUNDS, rng=rng) for source in (learned_filter(), IdealCoin())
    )
    return _side_by_side(people, coins, rng)


def deal_own(fakes: Sequence[str], reals: Sequence[str], seed: list[int]) -> tuple[Pair, ...]:
    """Pairs of a class's own sequences, cut to one length. Simulated coins stand in for none."""
    rng = np.random.default_rng(seed)
    reals = reals or list(map(to_text, IdealCoin().sample(FLIPS, ROUNDS, rng=rng)))
    rounds = min(ROUNDS, len(fakes), len(reals))
    drawn = [own[at] for own in (fakes, reals) for at in rng.permutation(len(own))[:rounds]]
    length = min(FLIPS, *map(len, drawn))
    cut = np.stack([parse_flips(flips[:length]) for flips in drawn])
    return _side_by_side(cut[:rounds], cut[rounds:], rng)


def _side_by_side(people: Flips, coins: Flips, rng: np.random.Generator) -> tuple[Pair, ...]:
    fakes = rng.integers(2, size=len(people))
    sides = np.where(
        fakes[:, None, None], np.stack([coins, people], 1), np.stack([people, coins], 1)
    )
    picks = get_detector().scores(np.concatenate(sides)).reshape(-1, 2).argmax(axis=1)
    return tuple(map(Pair, sides, fakes.tolist(), picks.tolist()))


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


# Bartoš et al., "Fair coins tend to land on the same side they started" (arXiv:2310.04153).
PUBLISHED_TOSSES = 350_757
PUBLISHED_SAME_SIDE = 178_079
PUBLISHED_HEADS = 175_421

_Z_95 = NormalDist().inv_cdf(0.975)


def measured_rate(tosses: int, rate: float) -> NormalDist:
    """How the rate seen in a study of this size is spread about the true one."""
    return NormalDist(rate, math.sqrt(rate * (1 - rate) / tosses))


def luck_margin(tosses: int) -> float:
    """How far from one half 95% of studies of an unbiased toss stay."""
    return _Z_95 * measured_rate(tosses, 0.5).stdev
