"""Simulated honest toss studies, and the grid of them that tests and benchmarks go through.

In every world, logit P(heads) = the coin's bias ± the tosser's bias, plus from heads up. The biases
are normal around ``logit(heads)`` and ``logit(same_side)``.
"""

from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit, logit

from fakecoin.study.data import Study, Trial, same_side_of

TRIAL_LENGTH = 100
RATES = (0.3, 0.4, 0.5, 0.6, 0.7)
SPREADS = ((0, 0), (0.2, 0), (0, 0.2), (0.2, 0.2))
"""Between tossers and between coins, in logits: 0.2 is five percentage points."""
SIZES = ((1, 2000), (3, 1000), (10, 500), (30, 400), (120, 200))
"""Tossers, and tosses each."""
STARTS = ("chained", "fixed", "heads")


class Drawn(NamedTuple):
    study: Study
    same_side: dict[str, float]
    """Each tosser's true rate with a balanced coin."""
    heads: dict[str, float]
    """Each coin's true rate from a tosser without a bias."""


@dataclass(frozen=True)
class World:
    same_side: float = 0.5
    heads: float = 0.5
    tosser_spread: float = 0.0
    coin_spread: float = 0.0
    tossers: int = 10
    tosses_each: int = 1000
    starts: Literal["chained", "fixed", "heads"] = "chained"
    """A toss starts where the last one landed; or on one side for a whole trial, the sides taking
    turns; or always heads up, which makes the two biases impossible to tell apart."""
    coins: int = 6
    """Each tosser takes two neighbouring coins, for half of the trials each."""

    def study(self, seed=0):
        return self.draw(seed).study

    def draw(self, seed=0):
        rng = np.random.default_rng(seed)
        leans = rng.normal(logit(self.same_side), self.tosser_spread, self.tossers)
        biases = rng.normal(logit(self.heads), self.coin_spread, self.coins)
        lengths = np.diff([*range(0, self.tosses_each, TRIAL_LENGTH), self.tosses_each])
        tosser, number = np.divmod(np.arange(self.tossers * len(lengths)), len(lengths))
        coin = (tosser + 2 * number // len(lengths)) % self.coins
        first = np.ones_like(tosser) if self.starts == "heads" else (tosser + number) % 2
        starts, landings = self._toss(first, biases[coin], leans[tosser], rng)
        same_side = same_side_of(starts, landings)
        trials = tuple(
            Trial(
                f"Tosser {tosser[row] + 1}",
                f"Coin {coin[row] + 1}",
                str(number[row] + 1),
                *(sides[row, :length] for sides in (starts, landings, same_side)),
            )
            for row, length in enumerate(lengths[number])
        )
        return Drawn(Study(trials), _rates("Tosser", leans), _rates("Coin", biases))

    def _toss(self, start, bias, lean, rng):
        """Starts and landings, with a row for each trial."""
        starts, landings = np.empty((2, len(start), TRIAL_LENGTH), dtype=np.int8)
        heads_from_heads, heads_from_tails = expit(bias + lean), expit(bias - lean)
        for toss, chance in enumerate(rng.random((TRIAL_LENGTH, len(start)))):
            starts[:, toss] = start
            landings[:, toss] = chance < np.where(start, heads_from_heads, heads_from_tails)
            if self.starts == "chained":
                start = landings[:, toss]
        return starts, landings


def grid():
    """Every mix of the two biases, the spreads, the sizes and the ways to start: 1,500 worlds."""
    return [
        World(same_side, heads, *spreads, *size, starts)
        for same_side, heads, spreads, size, starts in product(RATES, RATES, SPREADS, SIZES, STARTS)
    ]


def _rates(noun, logits):
    return {f"{noun} {place}": float(rate) for place, rate in enumerate(expit(logits), 1)}
