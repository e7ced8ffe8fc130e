"""Simulated honest toss studies, and the grid of them that tests and benchmarks go through.

In every world, logit P(heads) = the coin's bias ± the tosser's bias, plus from heads up. The biases
are normal around ``logit(heads)`` and ``logit(same_side)``.
"""

from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit, logit

from fakecoin.study.analysis import Analysis
from fakecoin.study.data import Study, Trial, same_side_of
from fakecoin.study.evidence import STRONG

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


def marks(world, seed):
    """How the default analysis does on one study: lists of true and false, by what is marked."""
    drawn = world.draw(seed)
    analysis = Analysis(drawn.study)
    is_true = {
        "same_side": world.same_side != 0.5,
        "heads": world.heads != 0.5,
        "tossers": world.tosser_spread > 0,
        "coins": world.coin_spread > 0,
    }
    is_claimed = {c: (analysis.evidence.log_bayes_factor(c) or 0) >= STRONG for c in is_true}
    found = {"false claim": [], "large effect found": []}
    for outcome, grouping in ("same_side", "tossers"), ("heads", "coins"):
        rates, truths = analysis.rates(outcome, grouping), getattr(drawn, outcome)
        # With one tosser or coin, it is their own rate that is spoken of.
        typical = getattr(world, outcome) if len(rates) > 1 else truths[rates[0].name]
        is_true[outcome] = typical != 0.5
        found[f"{outcome} covered"] = [analysis.shrunken(outcome).typical.clear_of(typical) <= 0]
        found[f"{grouping} covered"] = [r.shrunken.clear_of(truths[r.name]) <= 0 for r in rates]
        # A few groups that differ say little about groups in general.
        is_plain = world.starts != "heads" and (not is_true[grouping] or len(rates) >= 10)
        if is_plain and getattr(world, outcome) != 0.5:
            found["large effect found"].append(is_claimed[outcome])
    if not all(is_true.values()):
        found["false claim"].append(any(is_claimed[c] and not is_true[c] for c in is_true))
    return found


def found_as_planned(plan, seed, coins=1):
    """Whether a simulated study of the planned size gives strong evidence of a same-side bias."""
    spread = plan.spread / (plan.rate * (1 - plan.rate))
    world = World(plan.rate, 0.5, spread, 0, plan.tossers, plan.size.tosses_each, coins=coins)
    evidence = Analysis(world.study(seed), priors=plan.priors).evidence
    return evidence.log_bayes_factor("same_side") >= STRONG


def _rates(noun, logits):
    return {f"{noun} {place}": float(rate) for place, rate in enumerate(expit(logits), 1)}
