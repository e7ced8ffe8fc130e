"""How large a study must be for strong evidence of a same-side bias.

On the scale 4 × asin(√rate) − π, which is the logit's near 50%, a tosser's rate is measured with
a normal error of variance 4 / tosses. The evidence then depends only on the tossers' mean and their
sum of squares around it, and both have known distributions, so nothing need be simulated.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from fakecoin.errors import require_within
from fakecoin.flips import Floats
from fakecoin.simulate.source import SAME_SIDE_RATE
from fakecoin.study.evidence import STRONG
from fakecoin.study.fitting import MAX_GROUPS
from fakecoin.study.priors import DEFAULT, Priors, RatePrior, SpreadPrior

USUAL_CHANCE = 0.8
USUAL_TOSSERS = 100
PUBLISHED_SPREAD = 0.016
"""Between the tossers of Bartoš et al."""
SECONDS_A_TOSS = 5.0
MOST_TOSSES_EACH = 1_000_000
LIMITS = {
    "tossers": (1, MAX_GROUPS),
    "rate": (5, 95),
    "spread": (0, 15),
    "chance": (10, 99),
    "seconds": (0.5, 600),
}
"""Rates and chances in percent, and the spread in percentage points."""

_SIZES = np.geomspace(1, MOST_TOSSES_EACH, 25)
_SPREADS = np.geomspace(2e-4, 3, 40)
_SQUARES_QUANTILES = (np.arange(20) + 0.5) / 20
_MEANS = 48
_HALVINGS = 7


class StudySize(NamedTuple):
    tosses: int
    """In all."""
    tossers: int

    @property
    def tosses_each(self) -> int:
        return math.ceil(self.tosses / self.tossers)

    def hours_each(self, seconds_a_toss: float = SECONDS_A_TOSS) -> float:
        return self.tosses_each * seconds_a_toss / 3600


@dataclass(frozen=True)
class Plan:
    """A study yet to be run, with balanced coins that start on each face equally often."""

    tossers: int = 1
    rate: float = SAME_SIDE_RATE
    """A typical tosser's true same-side rate."""
    spread: float = 0.0
    """The standard deviation of the tossers' true rates."""
    chance: float = USUAL_CHANCE
    """The wanted chance of strong evidence."""
    priors: Priors = DEFAULT

    def __post_init__(self) -> None:
        require_within("The number of tossers", self.tossers, *LIMITS["tossers"])
        require_within("The true rate, in percent,", 100 * self.rate, *LIMITS["rate"])
        require_within("The spread, in points,", 100 * self.spread, *LIMITS["spread"])
        require_within("The chance, in percent,", 100 * self.chance, *LIMITS["chance"])

    def chance_with(self, tosses_each: float) -> float:
        """The chance of strong evidence for a bias, in the direction of the true one."""
        spread = 2 * self.spread / math.sqrt(self.rate * (1 - self.rate))
        variance, freedom = 4 / tosses_each + spread**2, self.tossers - 1
        squares = variance * special.chdtri(freedom, _SQUARES_QUANTILES) if freedom else np.zeros(1)
        margins = abs(_angle(self.rate)) - self._least_means(tosses_each, squares)
        return float(special.ndtr(margins / math.sqrt(variance / self.tossers)).mean())

    def least_rate(self, tosses_each: float) -> float:
        """The observed rate that is just strong evidence, if the tossers come out alike."""
        squares = np.array([4 * (self.tossers - 1) / tosses_each])
        mean = min(self._least_means(tosses_each, squares)[0], math.pi)
        return math.sin((math.copysign(mean, self.rate - 0.5) + math.pi) / 4) ** 2

    @cached_property
    def size(self) -> StudySize | None:
        """The least that has the wanted chance; None if MOST_TOSSES_EACH would not do."""
        high = next((size for size in _SIZES if self.chance_with(size) >= self.chance), None)
        if high is None:
            return None
        low = high / _SIZES[1]
        for _ in range(_HALVINGS):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if self.chance_with(middle) < self.chance else (low, middle)
        return StudySize(self.tossers * _rounded_up(high), self.tossers)

    def with_enough_tossers(self) -> "Plan | None":
        """This plan or, if no number of tosses will do, the first larger one that can be met."""
        tossers = self.tossers
        while replace(self, tossers=tossers).chance_with(MOST_TOSSES_EACH / 100) < self.chance:
            if tossers == MAX_GROUPS:
                return self if self.size else None
            tossers = min(_rounded_up(1.25 * tossers), MAX_GROUPS)
        return self if self.size else replace(self, tossers=tossers)

    def curve(self) -> dict[int, float]:
        """The chance by tosses each, from well short of the size needed to well beyond it."""
        needed = self.size.tosses_each if self.size else 5000
        sizes = np.unique(np.ceil(needed * np.geomspace(1 / 40, 8, 36)).astype(int)).tolist()
        return {size: self.chance_with(size) for size in sorted({*sizes, needed})}

    def _least_means(self, tosses_each: float, squares: Floats) -> Floats:
        """For each sum of squares, how far from 50% the tossers' mean must be."""
        error = math.sqrt(4 / tosses_each / self.tossers)
        means = np.geomspace(error, max(math.pi, 2 * error), _MEANS)
        side = 1 if self.rate >= 0.5 else -1
        logs = np.maximum.accumulate(self._log_bayes_factors(side * means, squares, tosses_each), 1)
        return np.sqrt([np.interp(STRONG, row, means**2, right=np.inf) for row in logs])

    def _log_bayes_factors(self, means: Floats, squares: Floats, tosses_each: float) -> Floats:
        """With a row for each sum of squares and a column for each mean."""
        spreads, log_weights = _spread_grid(self.priors.tossers if self.tossers > 1 else None)
        variances = 4 / tosses_each + spreads**2
        scatter = -((self.tossers - 1) * np.log(variances) + squares[:, None] / variances) / 2
        scatter = (scatter + log_weights)[:, None]
        errors = variances / self.tossers
        without = _log_normal(means[:, None], errors)
        biased = np.logaddexp.reduce(
            [
                math.log(weight) + _log_predictive(prior, means[:, None], errors)
                for weight, prior in self.priors.same_side.components()
            ]
        )
        sums = [special.logsumexp(scatter + each, axis=2) for each in (biased, without)]
        return np.asarray(sums[0] - sums[1])


def _angle(rate: float) -> float:
    return 4 * math.asin(math.sqrt(rate)) - math.pi


def _spread_grid(prior: SpreadPrior | None) -> tuple[Floats, Floats]:
    """Spreads with their log weights. Half of the weight is on tossers who are alike."""
    if prior is None:
        return np.zeros(1), np.zeros(1)
    logs = special.log_softmax([prior.log_density(each) + math.log(each) for each in _SPREADS])
    return np.append(0, _SPREADS), np.append(0, logs)


def _log_normal(values: Floats, variances: Floats) -> Floats:
    return np.asarray(-(values**2 / variances + np.log(variances)) / 2)


def _log_predictive(prior: RatePrior, means: Floats, errors: Floats) -> Floats:
    """Of the tossers' mean, with the Beta prior taken as normal."""
    centre, width = _angle(prior.a / (prior.a + prior.b)), 4 / (prior.a + prior.b)
    logs = _log_normal(means - centre, width + errors)
    if not prior.above_half:
        return logs
    above = (means * width + centre * errors) / np.sqrt(width * errors * (width + errors))
    return np.asarray(logs + special.log_ndtr(above) - math.log(prior.mass))


def _rounded_up(number: float) -> int:
    """To two significant digits."""
    step: int = 10 ** max(math.floor(math.log10(number)) - 1, 0)
    return step * math.ceil(number / step)
