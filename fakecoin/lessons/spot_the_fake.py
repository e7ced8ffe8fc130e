"""Pairs of a fair coin's flips and a simulated person's, with the detector's pick."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fakecoin.detect import get_detector, learned_filter
from fakecoin.flips import Flips
from fakecoin.simulate import IdealCoin

ROUNDS = 5
FLIPS = 100


@dataclass(frozen=True, eq=False)
class Pair:
    sides: Flips
    """Two sequences, one a row."""
    fake: int
    """The row that is the simulated person's."""
    detector_pick: int
    """The row that the default detector finds more fake."""


@lru_cache(maxsize=64)
def deal(seed: int) -> tuple[Pair, ...]:
    """The pairs of one game. None is chosen for being easy or hard."""
    rng = np.random.default_rng(seed)
    people, coins = (
        source.sample(FLIPS, ROUNDS, rng=rng) for source in (learned_filter(), IdealCoin())
    )
    fakes = rng.integers(2, size=ROUNDS)
    sides = np.where(
        fakes[:, None, None], np.stack([coins, people], 1), np.stack([people, coins], 1)
    )
    picks = get_detector().scores(sides.reshape(-1, FLIPS)).reshape(ROUNDS, 2).argmax(axis=1)
    return tuple(map(Pair, sides, fakes.tolist(), picks.tolist()))
