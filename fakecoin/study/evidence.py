"""Which effects the tosses support: the evidence for each model, and Bayes factors from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from fakecoin.errors import InputError
from fakecoin.flips import Floats
from fakecoin.study.counts import Counts, Grouping
from fakecoin.study.laplace import Effect, LogisticModel, Mean
from fakecoin.study.lattice import integrate
from fakecoin.study.priors import FOLLOW_UP, THESIS, Priors, SpreadPrior

Claim: TypeAlias = Literal["same_side", "heads", "tossers", "coins"]
Model: TypeAlias = frozenset[Claim]
"""The claims that a model makes."""

CLAIMS: tuple[Claim, ...] = get_args(Claim)
THESIS_MODELS: dict[str, Model] = {
    "null": frozenset(),
    "simple": frozenset({"same_side"}),
    "tossers": frozenset({"same_side", "tossers"}),
    "coins": frozenset({"same_side", "coins"}),
    "both": frozenset({"same_side", "tossers", "coins"}),
}

MAX_GROUPS = 5_000
"""The most tossers, or coins."""
MAX_PAIRINGS = 4_000_000
"""The most tossers times coins: the models hold a matrix of that size."""

# How a bias enters the logit of a hit, for FROM_HEADS, FROM_TAILS, NO_START and NO_FACE.
_SAME_SIDE_SIGNS = np.array([1.0, -1.0, 0.0, 1.0])
_HEADS_SIGNS = np.array([1.0, 1.0, 1.0, 0.0])
_WIDEST_SPREAD = 10.0


class ModelFit(NamedTuple):
    log_evidence: float
    spreads: Mapping[Grouping, float]
    """The posterior mean of each of the model's spreads, in logits."""


@dataclass(frozen=True)
class Evidence:
    """Models of equal prior weight, after the tosses."""

    fits: Mapping[Model, ModelFit]
    testable: frozenset[Claim]
    """The claims that these tosses can speak to."""

    def log_bayes_factor(self, claim: Claim) -> float | None:
        """The log inclusion Bayes factor: the models that make the claim against the others."""
        if claim not in self.testable:
            return None
        return self.compare(lambda model: claim in model)

    def compare(self, chosen: Callable[[Model], bool]) -> float:
        """The log Bayes factor for the chosen models against the others."""
        sides: dict[bool, list[float]] = {True: [], False: []}
        for model, fit in self.fits.items():
            sides[chosen(model)].append(fit.log_evidence)
        return _log_mean(sides[True]) - _log_mean(sides[False])

    def among(self, kept: Callable[[Model], bool]) -> "Evidence":
        fits = {model: fit for model, fit in self.fits.items() if kept(model)}
        return Evidence(fits, self.testable)

    def probabilities(self) -> dict[Model, float]:
        logs = np.array([fit.log_evidence for fit in self.fits.values()])
        return dict(zip(self.fits, np.exp(logs - np.logaddexp.reduce(logs)).tolist(), strict=True))

    def spread(self, grouping: Grouping) -> float:
        """The posterior mean over all the models, in logits."""
        return sum(
            probability * self.fits[model].spreads.get(grouping, 0)
            for model, probability in self.probabilities().items()
        )


def weigh_evidence(counts: Counts, priors: Priors = FOLLOW_UP) -> Evidence:
    """The follow-up's analysis: each claim present or absent, so 16 models.

    Tossers differ in their same-side bias, and coins in their bias towards heads.
    """
    claims = [claim for claim in CLAIMS if getattr(priors, claim)]
    models = [
        frozenset(chosen)
        for size in range(len(claims) + 1)
        for chosen in combinations(claims, size)
    ]
    tossers = counts.groups_that_tell("same_side", "tossers")
    coins = counts.groups_that_tell("heads", "coins")
    tells = {
        "same_side": tossers > 0,
        "heads": coins > 0,
        "tossers": tossers > 1,
        "coins": coins > 1,
    }
    testable = frozenset(claim for claim in claims if tells[claim])
    return Evidence(_fit_all(counts, models, priors, _HEADS_SIGNS), testable)


def thesis_log_evidence(counts: Counts, priors: Priors = THESIS) -> dict[str, float | None]:
    """The thesis's five models, in which coins too differ in their same-side bias.

    A model is None when no toss has a known start, or when it needs coins and none is named.
    """
    table = np.zeros_like(counts.table)
    table[:, -1] = counts.outcomes("same_side")
    told = Counts(counts.tossers, counts.coins, counts.tosser, counts.coin, table)
    told = told.select(told.sizes > 0)
    models = [model for model in THESIS_MODELS.values() if any(told.coins) or "coins" not in model]
    fits = _fit_all(told, models, priors, _SAME_SIDE_SIGNS) if told.tosses else {}
    return {
        name: fits[model].log_evidence if model in fits else None
        for name, model in THESIS_MODELS.items()
    }


def _fit_all(
    counts: Counts, models: Iterable[Model], priors: Priors, coin_signs: Floats
) -> dict[Model, ModelFit]:
    """Fit the models in order; those with one spread show those with two where to look."""
    require_feasible(counts)
    merged = {
        (tossers, coins): counts.merged(tossers=tossers, coins=coins)
        for tossers, coins in product([False, True], repeat=2)
    }
    fits: dict[Model, ModelFit] = {}
    for model in models:
        rows = merged["tossers" in model, "coins" in model]
        fits[model] = _fit(rows, model, priors, coin_signs, fits)
    return fits


def _fit(
    counts: Counts,
    model: Model,
    priors: Priors,
    coin_signs: Floats,
    simpler: Mapping[Model, ModelFit],
) -> ModelFit:
    tosses = counts.table.sum(axis=2)
    batch, known = np.nonzero(tosses)
    effects: dict[Grouping, Effect] = {
        "tossers": Effect(counts.tosser[batch], len(counts.tossers), _SAME_SIDE_SIGNS[known]),
        "coins": Effect(counts.coin[batch], len(counts.coins), coin_signs[known]),
    }
    effects = {grouping: effect for grouping, effect in effects.items() if grouping in model}
    means = [
        Mean(getattr(priors, claim), signs[known])
        for claim, signs in (("heads", _HEADS_SIGNS), ("same_side", _SAME_SIDE_SIGNS))
        if claim in model
    ]
    hits, sizes = counts.table[batch, known, 0].astype(float), tosses[batch, known].astype(float)
    logistic = LogisticModel(hits, sizes, list(effects.values()), means)
    if not effects:
        return ModelFit(logistic.log_evidence(np.empty(0)), {})

    spread_priors: list[SpreadPrior] = [getattr(priors, grouping) for grouping in effects]
    scales = np.array([prior.scale for prior in spread_priors])
    most_tosses = [np.bincount(effect.group, sizes).max() for effect in effects.values()]
    # The unit is where the prior, or the best-known group, starts to notice a spread.
    units = np.minimum(scales / 2, 2 / np.sqrt(most_tosses))

    # Lopsided tosses raise a second peak, far from the prior's.
    if len(effects) == 1:
        starts = np.array([scales, [min(_rough_spread(hits, sizes), _WIDEST_SPREAD)]])
    else:
        tossers = simpler[model - {"coins"}].spreads["tossers"]
        coins = simpler[model - {"tossers"}].spreads["coins"]
        starts = np.array([[tossers, coins], [tossers, scales[1]], [scales[0], coins]])
    log_evidence, spreads = _integrate_spreads(logistic, spread_priors, units, starts)
    return ModelFit(log_evidence, dict(zip(effects, spreads.tolist(), strict=True)))


def _integrate_spreads(
    logistic: LogisticModel, priors: Sequence[SpreadPrior], units: Floats, starts: Floats
) -> tuple[float, Floats]:
    """The log evidence and the spreads' posterior means.

    With spread = unit × sinh(u), steps in u are even near zero and logarithmic far from it.
    """

    def log_integrand(point: Floats) -> float:
        spreads = units * np.sinh(point)
        log_prior = sum(map(SpreadPrior.log_density, priors, spreads))
        log_slope = float(np.log(units * np.cosh(point)).sum())
        return logistic.log_evidence(spreads) + log_prior + log_slope

    integral = integrate(log_integrand, np.arcsinh(starts / units))
    return integral.log_value, integral.shares @ (units * np.sinh(integral.points))


def _rough_spread(hits: Floats, tosses: Floats) -> float:
    """An overestimate: how far the rows' observed logits are from a fair coin's."""
    return float(np.sqrt(np.mean(np.log((hits + 0.5) / (tosses - hits + 0.5)) ** 2)))


def _log_mean(logs: list[float]) -> float:
    return float(np.logaddexp.reduce(logs) - np.log(len(logs)))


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
