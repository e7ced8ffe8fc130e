"""How often tossers keyed in the wrong side, and whether those errors lean one way."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from fakecoin.flips import HEADS, TAILS
from fakecoin.study.audit.alignment import GAP, Alignment
from fakecoin.study.audit.recoding import Recoded
from fakecoin.study.audit.stretches import Stretch

LEAN_ODDS = 100
"""The Bayes factor at which a lean in the errors is a flag."""
LEAN_CONCENTRATION = 2
"""The Dirichlet weight of an average group. At 2, error rates that differ twofold are ordinary."""


@dataclass(frozen=True)
class Rate:
    """Errors among places, with the posterior of their rate under a flat prior."""

    errors: int
    places: int

    @property
    def mean(self) -> float:
        return (self.errors + 1) / (self.places + 2)

    @property
    def interval(self) -> tuple[float, float]:
        """The central 95%."""
        shape = self.errors + 1, self.places - self.errors + 1
        low, high = special.betaincinv(*shape, [0.025, 0.975]).tolist()
        return low, high

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.errors + other.errors, self.places + other.places)


@dataclass(frozen=True)
class Lean:
    """The error rates of two or more groups of reported tosses."""

    rates: Mapping[str, Rate] = field(repr=False)
    clumping: float = 1.0
    """How many errors count as one. A lost toss or a bad video causes several in a trial."""

    @property
    def log_bayes_factor(self) -> float:
        """For rates that differ against one rate, from how the errors fall among the groups."""
        errors, places = np.array([(rate.errors, rate.places) for rate in self.rates.values()]).T
        errors, shares = errors / self.clumping, places / places.sum()
        weights = LEAN_CONCENTRATION * len(shares) * shares
        differing = (special.gammaln(weights + errors) - special.gammaln(weights)).sum()
        differing -= special.gammaln(weights.sum() + errors.sum()) - special.gammaln(weights.sum())
        return float(differing - errors @ np.log(shares))

    @property
    def flagged(self) -> bool:
        return self.log_bayes_factor >= math.log(LEAN_ODDS)

    @property
    def worst(self) -> str:
        """The group whose rate is most surely high."""
        return max(self.rates, key=lambda group: self.rates[group].interval[0])


@dataclass(frozen=True, eq=False)
class Errors:
    """What the re-codings that were kept say about keying errors."""

    kept: int
    rate: Rate
    """Mismatches among all aligned places, gaps included, as the thesis counts them."""
    only_recoded: int
    only_reported: int
    leans: Mapping[str, Lean] = field(repr=False)
    """By "outcome", "side" and "tosser", where there are at least two groups to compare."""

    @property
    def rate_with_omissions(self) -> Rate:
        """The rate if a toss that only the auditor saw is an error too."""
        return self.rate + Rate(self.only_recoded, 0)


def count_errors(recoded: Sequence[Recoded]) -> Errors:
    """Add up the re-codings that were kept."""
    fits = [(r.reported, r.alignment) for r in recoded if r.kept and r.reported and r.alignment]
    groups: defaultdict[str, dict[str, list[Rate]]] = defaultdict(dict)
    for reported, alignment in fits:
        for kind, group, rate in _rates_by_group(reported, alignment):
            groups[kind].setdefault(group, []).append(rate)
    leans = {
        kind: Lean(
            {group: _total(rates) for group, rates in by_group.items()},
            _clumping(by_group.values()) if kind == "tosser" else 1.0,
        )
        for kind, by_group in groups.items()
        if len(by_group) > 1
    }
    alignments = [alignment for _, alignment in fits]
    return Errors(
        kept=len(fits),
        rate=_total(Rate(alignment.mismatches, len(alignment)) for alignment in alignments),
        only_recoded=sum(alignment.only_recoded for alignment in alignments),
        only_reported=sum(alignment.only_reported for alignment in alignments),
        leans=leans,
    )


def _rates_by_group(reported: Stretch, alignment: Alignment) -> Iterator[tuple[str, str, Rate]]:
    """Errors are labelled by what was reported, since that is what enters the analysis."""
    in_report = alignment.reported != GAP
    compared, wrong = alignment.compared[in_report], alignment.mismatched[in_report]
    for kind, group, member in (
        ("outcome", "same side", reported.same_side == 1),
        ("outcome", "other side", reported.same_side == 0),
        ("side", "heads", reported.has_faces & (reported.flips == HEADS)),
        ("side", "tails", reported.has_faces & (reported.flips == TAILS)),
        ("tosser", reported.tosser, compared),
    ):
        if places := int((compared & member).sum()):
            yield kind, group, Rate(int((wrong & member).sum()), places)


def _total(rates: Iterable[Rate]) -> Rate:
    return sum(rates, Rate(0, 0))


def _clumping(groups: Iterable[list[Rate]]) -> float:
    """How much more the errors vary between one group's trials than independent slips would."""
    pearson, freedom = 0.0, 0
    for rates in groups:
        errors, places = np.array([(rate.errors, rate.places) for rate in rates]).T
        if errors.any():
            expected = places * errors.sum() / places.sum()
            pearson += ((errors - expected) ** 2 / expected).sum()
            freedom += len(rates) - 1
    return max(1.0, pearson / freedom) if freedom else 1.0
