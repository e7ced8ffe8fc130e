"""Which effects the tosses support: the evidence for each model, and Bayes factors from it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from fakecoin.study.counts import (
    FROM_HEADS,
    FROM_TAILS,
    GROUPINGS,
    NATURAL_GROUPING,
    NO_FACE,
    OUTCOMES,
    Counts,
    Grouping,
    Outcome,
)
from fakecoin.study.fitting import Fitter
from fakecoin.study.priors import DEFAULT, THESIS, Priors

STRONG = math.log(10)
"""The log Bayes factor at which we call a question answered."""

Claim: TypeAlias = Literal["same_side", "heads", "tossers", "coins"]
Claims: TypeAlias = frozenset[Claim]
"""A model, by the claims that it makes."""

CLAIMS: tuple[Claim, ...] = get_args(Claim)
THESIS_MODELS: dict[str, Claims] = {
    "null": frozenset(),
    "simple": frozenset({"same_side"}),
    "tossers": frozenset({"same_side", "tossers"}),
    "coins": frozenset({"same_side", "coins"}),
    "both": frozenset({"same_side", "tossers", "coins"}),
}


class DistinctModel(NamedTuple):
    affirmed: tuple[tuple[Claim, ...], ...]
    """The questions to which it says yes."""
    log_evidence: float
    probability: float


@dataclass(frozen=True)
class Evidence:
    """Models of equal prior weight, after the tosses."""

    log_evidence: Mapping[Claims, float]
    testable: frozenset[Claim]
    """The claims that these tosses can speak to."""
    twins: tuple[tuple[Claim, Claim], ...]
    """Pairs of them that they cannot tell apart."""

    def log_bayes_factor(self, claim: Claim) -> float | None:
        """The log inclusion Bayes factor: the models that make the claim against the others."""
        if claim not in self.testable:
            return None
        return self.for_any(claim)

    def for_any(self, *claims: Claim) -> float:
        """The log Bayes factor for the models that make any of the claims, against the others."""
        sides: dict[bool, list[float]] = {True: [], False: []}
        for model, log_evidence in self.log_evidence.items():
            sides[model.isdisjoint(claims)].append(log_evidence)
        return _log_mean(sides[False]) - _log_mean(sides[True]) if sides[False] else 0.0

    def among(self, kept: Callable[[Claims], bool]) -> "Evidence":
        logs = {model: log for model, log in self.log_evidence.items() if kept(model)}
        return replace(self, log_evidence=logs)

    @property
    def claims(self) -> Claims:
        """Those that any of the models makes."""
        return frozenset().union(*self.log_evidence)

    @property
    def questions(self) -> list[tuple[Claim, ...]]:
        """The testable claims. Two that the tosses cannot tell apart make one question."""
        paired = [
            next((pair for pair in self.twins if claim in pair), (claim,)) for claim in CLAIMS
        ]
        return [claims for claims in dict.fromkeys(paired) if self.testable.issuperset(claims)]

    def distinct_models(self) -> list[DistinctModel]:
        """The models that the tosses can tell apart, the most probable first."""
        alike = defaultdict(list)
        for model, log in self.log_evidence.items():
            alike[tuple(each for each in self.questions if model.intersection(each))].append(log)
        total = np.logaddexp.reduce(list(self.log_evidence.values()))
        models = [
            DistinctModel(affirmed, _log_mean(logs), math.exp(np.logaddexp.reduce(logs) - total))
            for affirmed, logs in alike.items()
        ]
        return sorted(models, key=lambda model: -model.probability)


def weigh_evidence(counts: Counts, priors: Priors = DEFAULT) -> Evidence:
    """Each claim is present or absent, which makes up to 16 models.

    Tossers differ in their same-side bias, and coins in their bias towards heads.
    """
    told = told_claims(counts)
    claims = [c for c in CLAIMS if getattr(priors, c) and (c in told or priors.lone_effects)]
    models = [
        frozenset(chosen)
        for size in range(len(claims) + 1)
        for chosen in combinations(claims, size)
    ]
    differing = {grouping: outcome for outcome, grouping in NATURAL_GROUPING.items()}
    testable = frozenset(claims) & told
    twins = tuple(pair for pair in _twins(counts) if testable.issuperset(pair))
    return Evidence(_weigh(counts, models, priors, differing), testable, twins)


def told_claims(counts: Counts) -> frozenset[Claim]:
    """A bias needs one tosser or coin whose tosses show it, and differences need two."""
    told: list[Claim] = []
    for outcome, grouping in NATURAL_GROUPING.items():
        claims: list[Claim] = [outcome, grouping]
        told += claims[: counts.groups_that_tell(outcome, grouping)]
    return frozenset(told)


def thesis_log_evidence(counts: Counts, priors: Priors = THESIS) -> dict[str, float | None]:
    """The thesis's five models, in which coins too differ in their same-side bias.

    A model is None when no toss has a known start, or when it needs coins and none is named.
    """
    table = np.zeros_like(counts.table)
    table[:, NO_FACE] = counts.outcomes("same_side")
    told = replace(counts, table=table)
    told = told.select(told.sizes > 0)
    models = [model for model in THESIS_MODELS.values() if any(told.coins) or "coins" not in model]
    differing: dict[Grouping, Outcome] = dict.fromkeys(GROUPINGS, "same_side")
    logs = _weigh(told, models, priors, differing) if told.tosses else {}
    return {name: logs.get(model) for name, model in THESIS_MODELS.items()}


def _weigh(
    counts: Counts, models: Iterable[Claims], priors: Priors, differing: Mapping[Grouping, Outcome]
) -> dict[Claims, float]:
    """A model's evidence is a weighted sum over the components of its priors for the means."""
    fitter, logs = Fitter(counts), {}
    for model in models:
        outcomes = [outcome for outcome in OUTCOMES if outcome in model]
        spreads = {(differing[g], g): getattr(priors, g) for g in GROUPINGS if g in model}
        terms = []
        for parts in product(*(getattr(priors, outcome).components() for outcome in outcomes)):
            means = {outcome: part[1] for outcome, part in zip(outcomes, parts, strict=True)}
            log_weight = math.log(math.prod(weight for weight, _ in parts))
            terms.append(log_weight + fitter.fit(means, spreads).log_evidence)
        logs[model] = float(np.logaddexp.reduce(terms))
    return logs


def _twins(counts: Counts) -> Iterator[tuple[Claim, Claim]]:
    """Pairs of claims that predict the same tosses."""
    if counts.only_start():
        yield "same_side", "heads"
    pairs = counts.merged()
    kinds = pairs.table.sum(axis=2) > 0
    has_own_coins = len(pairs.table) == len(counts.tossers) == len(counts.coins)
    if has_own_coins and kinds.sum() == kinds[:, [FROM_HEADS, FROM_TAILS]].any(axis=1).sum():
        yield "tossers", "coins"


def _log_mean(logs: list[float]) -> float:
    return float(np.logaddexp.reduce(logs) - np.log(len(logs)))
