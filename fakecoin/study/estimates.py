"""How large the rates are: for each tosser or coin, and for a typical one.

The model is ``logit rate = mean + spread × deviation``, with a deviation for each group, so that a
group with few tosses is pulled towards the others. All three integrals are done on grids, with no
normal approximation.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from fakecoin.flips import Floats, Ints

_INTERVAL = np.array([0.025, 0.975])
_BACKGROUND = 0.02 * np.sinh(np.linspace(-7.6, 7.6, 241))
"""Logits from -20 to 20, closest together near a fair coin."""
_FIRST_SPREADS = np.geomspace(1e-4, 20, 18)
_MEAN_QUANTILES = special.ndtr(np.linspace(-4.5, 4.5, 45))
_SPREAD_QUANTILES = special.ndtr(np.linspace(-4, 4, 25))
_MOST_PASSES = 8
_FINEST_GRID = 2000
"""The most steps across all the groups' likelihoods."""
_MOST_CELLS = 5_000_000
"""Steps times groups, which bounds the memory."""
_TINY = 1e-290
_LEAST_LOG = -600


class Estimate(NamedTuple):
    """A rate with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        """
        >>> print(Estimate(0.5077, 0.506, 0.5094))
        50.8% (50.6% to 50.9%)
        """
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"

    def clear_of_half(self) -> float:
        """How far the whole interval is from 50%; negative when it includes 50%."""
        return max(self.low - 0.5, 0.5 - self.high)


class Density(NamedTuple):
    rates: Floats
    heights: Floats

    def at(self, rates: Floats) -> Floats:
        return np.interp(rates, self.rates, self.heights, left=0, right=0)


class EstimatePriors(NamedTuple):
    """Log densities up to a constant, in logits."""

    log_mean: Callable[[Floats], Floats]
    log_spread: Callable[[Floats], Floats]
    tail: Callable[[Floats], Floats]
    """The chance of a deviation above a positive number."""


def _student_tail(deviations: Floats) -> Floats:
    """Student's t with 3 degrees of freedom, whose closed form is far quicker than ``stdtr``."""
    angle = 2 * np.arctan2(np.sqrt(3), deviations)
    return np.asarray((angle - np.sin(angle)) / (2 * np.pi))


HEAVY_TAILED = EstimatePriors(
    log_mean=lambda mean: -np.log1p((mean / 0.2) ** 2),
    log_spread=lambda spread: -np.log1p((spread / 0.04) ** 2),
    tail=_student_tail,
)
"""Cauchy(0, 0.2), half-Cauchy(0.04) and t(3): they expect small biases and give way to large."""

PUBLISHED = EstimatePriors(
    log_mean=lambda mean: 312 * (special.log_expit(mean) + special.log_expit(-mean)),
    log_spread=lambda spread: -0.5 * (spread / 0.04) ** 2,
    tail=lambda deviations: special.ndtr(-deviations),
)
"""The follow-up's: Beta(312, 312), half-normal(0.04) and normal deviations."""


@dataclass(frozen=True)
class Shrunken:
    """Posterior means with intervals."""

    typical: Estimate
    """The rate at the mean; with a single group, that group's."""
    spread: Estimate | None
    """How far one spread moves a rate of 50%; None for a single group."""
    groups: tuple[Estimate, ...]
    prior: Density
    """Of the typical rate, as is the posterior."""
    posterior: Density


def observed(hits: int, tosses: int) -> Estimate:
    """The share of hits, with Jeffreys's interval.

    >>> print(observed(10, 10))
    100.0% (78.3% to 100.0%)
    """
    low, high = special.betaincinv(hits + 0.5, tosses - hits + 0.5, _INTERVAL).tolist()
    return Estimate(hits / tosses, low if hits else 0.0, high if hits < tosses else 1.0)


def shrink(hits: Ints, tosses: Ints, priors: EstimatePriors = HEAVY_TAILED) -> Shrunken:
    """Estimate the rates of groups that each have at least one toss."""
    distinct, group, repeats = np.unique(
        np.column_stack([hits, tosses]), axis=0, return_inverse=True, return_counts=True
    )
    near_data = np.union1d(_BACKGROUND, _near_likelihoods(*distinct.T))

    # Each pass moves the grids of the mean and the spread to the last pass's quantiles.
    centres = _observed_logits(hits, tosses)[0]
    means = np.union1d(_BACKGROUND[::8], np.quantile(centres, np.linspace(0, 1, 9)))
    log_spreads = np.log(_FIRST_SPREADS)
    for passes in range(_MOST_PASSES):
        grid = _Grid(distinct, repeats, np.union1d(near_data, means), means, log_spreads, priors)
        if passes and max(grid.mean_shares.max(), grid.spread_shares.max()) < 0.18:
            break
        means = _regrid(means, grid.mean_shares, _MEAN_QUANTILES)
        log_spreads = _regrid(log_spreads, grid.spread_shares, _SPREAD_QUANTILES)

    group_shares = grid.group_shares()
    estimates = [_summary(grid.logits, shares, special.expit) for shares in group_shares]
    if len(hits) == 1:
        logits, shares, spread = grid.logits, group_shares[0], None
    else:
        logits, shares = grid.means, grid.mean_shares
        spread = _summary(grid.log_spreads, grid.spread_shares, _as_difference)
    return Shrunken(
        typical=_summary(logits, shares, special.expit),
        spread=spread,
        groups=tuple(estimates[place] for place in group),
        prior=_prior_density(priors, of_one_group=len(hits) == 1),
        posterior=_density(logits, shares),
    )


class _Grid:
    """The posterior on grids of the mean, the log spread and a group's own logit."""

    def __init__(
        self,
        distinct: Ints,
        repeats: Ints,
        logits: Floats,
        means: Floats,
        log_spreads: Floats,
        priors: EstimatePriors,
    ) -> None:
        self.logits, self.means, self.log_spreads = logits, means, log_spreads
        hits, tosses = distinct.T
        logs = np.outer(hits, logits) + np.outer(tosses, special.log_expit(-logits))
        logs -= logs.max(axis=1, keepdims=True)
        # Subnormal numbers would slow the products down.
        self._likelihoods = np.exp(logs) * (logs > _LEAST_LOG)
        self._cells = _cell_chances(logits, means, log_spreads, priors)
        self._marginals = self._likelihoods @ self._cells.T + _TINY
        log_prior = np.log(_mean_prior(means, priors) + _TINY)[:, None]
        log_prior = log_prior + _log_spread_prior(log_spreads, priors)
        self._shares = special.softmax(repeats @ np.log(self._marginals) + log_prior.ravel())
        joint = self._shares.reshape(log_prior.shape)
        self.mean_shares, self.spread_shares = joint.sum(axis=1), joint.sum(axis=0)

    def group_shares(self) -> Floats:
        shares = (self._shares / self._marginals) @ self._cells * self._likelihoods
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))


@lru_cache(maxsize=4)
def _prior_density(priors: EstimatePriors, *, of_one_group: bool) -> Density:
    shares = _mean_prior(_BACKGROUND, priors)
    if of_one_group:
        log_spreads = np.log(_FIRST_SPREADS)
        joint = np.outer(shares, special.softmax(_log_spread_prior(log_spreads, priors)))
        shares = joint.ravel() @ _cell_chances(_BACKGROUND, _BACKGROUND, log_spreads, priors)
    return _density(_BACKGROUND, shares)


def _density(logits: Floats, shares: Floats) -> Density:
    rates = special.expit(logits)
    return Density(rates, shares / (_widths(logits) * rates * special.expit(-logits)))


def _cell_chances(
    logits: Floats, means: Floats, log_spreads: Floats, priors: EstimatePriors
) -> Floats:
    """For each mean and spread, the chance that a group's logit is nearest to each of ``logits``.

    Chances, unlike densities, stay right for a spread that is narrower than the grid.
    """
    deviations = (_edges(logits) - means[:, None, None]) / np.exp(log_spreads)[:, None]
    # The distribution function, less one above the mean: far tails then keep their precision.
    above = deviations > 0
    chances = np.diff(np.where(above, -1, 1) * priors.tail(np.abs(deviations))) + np.diff(above)
    return np.asarray(chances.clip(0).reshape(-1, len(logits)))


def _mean_prior(means: Floats, priors: EstimatePriors) -> Floats:
    total = np.logaddexp.reduce(priors.log_mean(_BACKGROUND) + np.log(_widths(_BACKGROUND)))
    return np.asarray(np.exp(priors.log_mean(means) - total) * _widths(means))


def _log_spread_prior(log_spreads: Floats, priors: EstimatePriors) -> Floats:
    return priors.log_spread(np.exp(log_spreads)) + log_spreads + np.log(_widths(log_spreads))


def _observed_logits(hits: Ints, tosses: Ints) -> tuple[Floats, Floats]:
    """Each group's logit and its standard error."""
    ups, downs = hits + 0.5, tosses - hits + 0.5
    return np.log(ups / downs), np.sqrt(1 / ups + 1 / downs)


def _near_likelihoods(hits: Ints, tosses: Ints) -> Floats:
    """Logits that resolve each likelihood. Steps are powers of two, so that groups share them."""
    centres, errors = _observed_logits(hits, tosses)
    finest = np.ptp(centres) / min(_FINEST_GRID, _MOST_CELLS / len(hits))
    wanted = np.maximum(np.minimum(errors, 0.5) / 5, finest)
    steps = 2 ** np.floor(np.log2(wanted))[:, None]
    return np.unique((np.round(centres[:, None] / steps) + np.arange(-45, 46)) * steps)


def _edges(points: Floats) -> Floats:
    return np.concatenate([points[:1], (points[1:] + points[:-1]) / 2, points[-1:]])


def _widths(points: Floats) -> Floats:
    return np.diff(_edges(points)).clip(_TINY)


def _regrid(points: Floats, shares: Floats, quantiles: Floats) -> Floats:
    """Quantiles of a blurred copy, in which each point's share reaches to its two neighbours."""
    cumulative = np.append(0, (shares[1:] + shares[:-1]).cumsum())
    return np.unique(np.interp(quantiles * cumulative[-1], cumulative, points))


def _as_difference(log_spreads: Floats) -> Floats:
    return special.expit(np.exp(log_spreads)) - 0.5


def _summary(points: Floats, shares: Floats, transform: Callable[[Floats], Floats]) -> Estimate:
    low, high = transform(np.interp(_INTERVAL, np.append(0, shares.cumsum()), _edges(points)))
    return Estimate(float(shares @ transform(points)), float(low), float(high))
