"""How large the rates are: as counted, and as the model estimates them.

An estimate allows for the other bias. The same-side rate is the one that a balanced coin would
give, and the heads rate the one that a tosser without a bias would get.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from fakecoin.flips import Floats, Ints
from fakecoin.study.counts import FROM_HEADS, FROM_TAILS, Counts, Outcome
from fakecoin.study.fitting import Fit, Split
from fakecoin.study.laplace import Mixture
from fakecoin.study.priors import ANY_SIZE, ANY_SPREAD, Priors, RatePrior, SpreadPrior

HEAVY_TAILED = Priors(same_side=ANY_SIZE, heads=ANY_SIZE, tossers=ANY_SPREAD, coins=ANY_SPREAD)
"""The widest of the default's models. The narrower ones would pull a real bias towards 50%."""

PUBLISHED = Priors(
    same_side=RatePrior(312, 312),
    heads=RatePrior(312, 312),
    tossers=SpreadPrior("half-normal", 0.04),
    coins=SpreadPrior("half-normal", 0.04),
)
"""The follow-up's priors for estimates."""

_MIDDLE_AND_ENDS = np.array([0.5, 0.025, 0.975])
_HALVINGS = 22


class RateEstimate(NamedTuple):
    """A rate with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        """
        >>> print(RateEstimate(0.5077, 0.506, 0.5094))
        50.8% (50.6% to 50.9%)
        """
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"

    def clear_of(self, rate: float) -> float:
        """How far the whole interval is from a rate; negative when it includes it."""
        return max(self.low - rate, rate - self.high)


@dataclass(frozen=True)
class Shrunken:
    """Posterior medians with intervals."""

    typical: RateEstimate
    """The rate at the mean; with a single group, that group's."""
    spread: RateEstimate | None
    """How far one spread moves a rate of 50%; None for a single group."""
    groups: list[RateEstimate] | None
    """For every tosser or coin, in the order of the counts; None for a single group."""
    posterior: Mixture
    """Of the typical rate's logit."""

    def density(self, rates: Floats) -> Floats:
        """The typical rate's."""
        weights, centres, variances = self.posterior
        heights = np.exp(-((special.logit(rates) - centres) ** 2) / variances / 2)
        per_logit = (weights * heights / np.sqrt(2 * np.pi * variances)).sum(axis=0)
        return np.asarray(per_logit / (rates * (1 - rates)))


class BinomialTest(NamedTuple):
    """The exact two-sided test of 50%, which takes all tosses as alike and independent."""

    p_value: float
    rate: RateEstimate
    """With the Clopper-Pearson interval."""


def shrunken(fit: Fit, split: Split) -> Shrunken:
    posterior = fit.posteriors[split[0]]
    [typical] = _estimates(posterior)
    if split not in fit.splits:
        return Shrunken(typical, None, None, posterior)
    spread = special.expit(fit.spread_quantiles(split, _MIDDLE_AND_ENDS)) - 0.5
    groups = _estimates(fit.posteriors[split])
    return Shrunken(typical, RateEstimate(*spread.tolist()), groups, posterior)


def observed(counts: Counts, outcome: Outcome) -> list[RateEstimate]:
    """Each batch's share of hits, with Jeffreys's interval, widened as a chain of tosses needs."""
    hits, misses = counts.outcomes(outcome).T
    worth = 1 / _chain_effect(counts.table, outcome)
    low, high = special.betaincinv(
        worth * hits + 0.5, worth * misses + 0.5, _MIDDLE_AND_ENDS[1:, None]
    )
    shares = hits / np.maximum(hits + misses, 1)
    columns = shares, np.where(hits, low, 0), np.where(misses, high, 1)
    return [RateEstimate(*row) for row in np.transpose(columns).tolist()]


def binomial_test(hits: int, tosses: int) -> BinomialTest:
    """
    >>> test = binomial_test(9, 10)
    >>> print(round(test.p_value, 4), test.rate)
    0.0215 90.0% (55.5% to 99.7%)
    """
    misses, most = tosses - hits, max(hits, tosses - hits)
    p_value = min(2 * float(special.betainc(most, tosses - most + 1, 0.5)), 1.0)
    low = float(special.betaincinv(hits, misses + 1, 0.025)) if hits else 0.0
    high = float(special.betaincinv(hits + 1, misses, 0.975)) if misses else 1.0
    return BinomialTest(p_value, RateEstimate(hits / tosses, low, high))


def _chain_effect(table: Ints, outcome: Outcome) -> Floats:
    """By what factor, at least 1, a Markov chain's count varies more than a binomial one."""
    started = table[:, [FROM_HEADS, FROM_TAILS]]
    heads = (started[:, :, 0] + 0.5) / (started.sum(axis=2) + 1)
    to_tails, to_heads = 1 - heads[:, 0], heads[:, 1]
    if outcome == "heads":
        effect = 2 / (to_tails + to_heads) - 1
    else:
        # A run of heads and a run of tails make a cycle with two switches.
        cycle = 1 / to_tails + 1 / to_heads
        variance = (1 - to_tails) / to_tails**2 + (1 - to_heads) / to_heads**2
        effect = 2 * variance / cycle / (cycle - 2)
    return np.where(started.sum(axis=2).min(axis=1) > 0, np.maximum(effect, 1), 1)


def _estimates(posterior: Mixture) -> list[RateEstimate]:
    """Each column's quantiles, by bisection."""
    weights, centres, sds = posterior.weights, posterior.centres, np.sqrt(posterior.variances)
    low, high = (centres - 2 * sds).min(axis=0), (centres + 2 * sds).max(axis=0)
    for _ in range(_HALVINGS):
        middle = np.atleast_2d((low + high) / 2)
        below = (weights * special.ndtr((middle[:, None] - centres) / sds)).sum(axis=1)
        is_low = below < _MIDDLE_AND_ENDS[:, None]
        low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
    return [RateEstimate(*row) for row in special.expit((low + high) / 2).T.tolist()]
