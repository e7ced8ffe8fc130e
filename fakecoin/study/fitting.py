"""Fitting one model to a study's counts: its evidence, and the posterior of every rate in it.

The logit of heads is the coin's bias plus the tosser's from heads up, and minus it from tails up.
Either bias may have a mean, and may differ around it between tossers or between coins.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import TypeAlias

import numpy as np

from fakecoin.errors import InputError
from fakecoin.flips import Floats, Ints
from fakecoin.study.counts import Counts, Grouping, Outcome
from fakecoin.study.laplace import Effect, LogisticModel, Mean, Mixture
from fakecoin.study.lattice import Integral, integrate
from fakecoin.study.priors import RatePrior, SpreadPrior

Split: TypeAlias = tuple[Outcome, Grouping]
"""A bias, and what it differs between."""

MAX_GROUPS = 5_000
"""The most tossers, or coins."""
MAX_PAIRINGS = 4_000_000
"""The most tossers times coins: the models hold a matrix of that size."""

# How a bias enters the logit of a hit, for FROM_HEADS, FROM_TAILS, NO_START and NO_FACE. The same
# side comes last, since only the last mean may be cut off.
_SIGNS: dict[Outcome, Floats] = {
    "heads": np.array([1.0, 1.0, 1.0, 0.0]),
    "same_side": np.array([1.0, -1.0, 0.0, 1.0]),
}
_WIDEST_SPREAD = 10.0
_LEAST_SHARE = 2e-4
"""Of the posterior. Spreads less probable than this are left out of the estimates."""


@dataclass(frozen=True, eq=False)
class Fit:
    model: LogisticModel
    outcomes: list[Outcome]
    splits: list[Split]
    integral: Integral
    """Over u, where spread = unit × sinh(u): steps are even near zero and logarithmic beyond."""
    units: Floats

    @property
    def log_evidence(self) -> float:
        return self.integral.log_value

    def spread_quantiles(self, split: Split, chances: Floats) -> Floats:
        axis = self.splits.index(split)
        return np.asarray(self.units[axis] * np.sinh(self.integral.quantiles(axis, chances)))

    @cached_property
    def posteriors(self) -> dict[Outcome | Split, Mixture]:
        """Of each mean, and of the groups of each split."""
        kept = self.integral.shares > _LEAST_SHARE
        shares = self.integral.shares[kept] / self.integral.shares[kept].sum()
        given = map(self.model.posteriors, self.units * np.sinh(self.integral.points[kept]))
        keys: list[Outcome | Split] = [*self.outcomes, *self.splits]
        posteriors = {}
        for key, mixtures in zip(keys, zip(*given, strict=True), strict=True):
            weights, centres, variances = map(np.array, zip(*mixtures, strict=True))
            weights = weights * shares[:, None, None]
            posteriors[key] = Mixture(*map(np.concatenate, (weights, centres, variances)))
        return posteriors


class Fitter:
    """Fits models to the same counts. Those with one spread show those with two where to look."""

    def __init__(self, counts: Counts) -> None:
        require_feasible(counts)
        self._rows = cache(partial(_rows, counts))
        self._peaks: dict[object, float] = {}

    def fit(self, means: Mapping[Outcome, RatePrior], spreads: Mapping[Split, SpreadPrior]) -> Fit:
        groupings = frozenset(grouping for _, grouping in spreads)
        counts, batch, known, hits, tosses = self._rows(groupings)
        outcomes = [outcome for outcome in _SIGNS if outcome in means]
        effects = [
            Effect(
                group=(counts.tosser if grouping == "tossers" else counts.coin)[batch],
                groups=len(counts.names(grouping)),
                sign=_SIGNS[outcome][known],
                exceptions=prior.exceptions,
                mean=outcomes.index(outcome) if outcome in means else None,
            )
            for (outcome, grouping), prior in spreads.items()
        ]
        terms = [Mean(means[outcome], _SIGNS[outcome][known]) for outcome in outcomes]
        model = LogisticModel(hits, tosses, effects, terms)

        scales = np.array([prior.scale for prior in spreads.values()])
        most_tosses = [np.bincount(effect.group, tosses).max() for effect in effects]
        # The unit is where the prior, or the best-known group, starts to notice a spread.
        units = np.minimum(scales / 2, 2 / np.sqrt(most_tosses))

        top = -np.inf

        def log_integrand(point: Floats) -> float:
            nonlocal top
            values = units * np.sinh(point)
            log_prior = sum(map(SpreadPrior.log_density, spreads.values(), values))
            log_prior += float(np.log(units * np.cosh(point)).sum())
            height = model.log_evidence(values, best=top - log_prior) + log_prior
            top = max(top, height)
            return height

        # Lopsided tosses raise a second peak, far from the prior's.
        keys = [(*means.items(), *spread) for spread in spreads.items()]
        if len(spreads) == 2:
            if not self._peaks.keys() >= set(keys):
                for split, prior in spreads.items():
                    self.fit(means, {split: prior})
            first, second = (self._peaks[key] for key in keys)
            starts = np.array([[first, second], [first, scales[1]], [scales[0], second]])
        else:
            starts = np.array([scales, np.full_like(scales, _rough_spread(hits, tosses))])
        integral = integrate(log_integrand, np.arcsinh(starts / units))
        if len(spreads) == 1:
            self._peaks[keys[0]] = units[0] * np.sinh(integral.points[integral.shares.argmax(), 0])
        return Fit(model, outcomes, list(spreads), integral, units)


def _rows(
    counts: Counts, groupings: frozenset[Grouping]
) -> tuple[Counts, Ints, Ints, Floats, Floats]:
    """The counts by these groupings; and each row's batch, what is known, hits and tosses."""
    counts = counts.merged(tossers="tossers" in groupings, coins="coins" in groupings)
    batch, known = np.nonzero(counts.table.sum(axis=2))
    hits, misses = counts.table[batch, known].astype(float).T
    return counts, batch, known, hits, hits + misses


def _rough_spread(hits: Floats, tosses: Floats) -> float:
    """An overestimate: how far the rows' observed logits are from a fair coin's."""
    logits = np.log((hits + 0.5) / (tosses - hits + 0.5))
    return min(float(np.sqrt(np.mean(logits**2))), _WIDEST_SPREAD)


def require_feasible(counts: Counts) -> None:
    tossers, coins = len(counts.tossers), len(counts.coins)
    if not counts.tosses:
        raise InputError("There are no tosses to analyse.")
    if max(tossers, coins) > MAX_GROUPS or tossers * coins > MAX_PAIRINGS:
        raise InputError(
            f"This study has {tossers:,} tossers and {coins:,} coins. The limits are "
            f"{MAX_GROUPS:,} of each and {MAX_PAIRINGS:,} for their product: check that the "
            "tosser and coin columns are the right ones."
        )
