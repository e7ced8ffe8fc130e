"""One study under one choice of priors. Each result is computed when first asked for."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import NamedTuple

from fakecoin.errors import InputError
from fakecoin.study.counts import Counts, Grouping, Outcome, count
from fakecoin.study.data import Study
from fakecoin.study.estimates import (
    HEAVY_TAILED,
    Estimate,
    EstimatePriors,
    Shrunken,
    observed,
    shrink,
)
from fakecoin.study.evidence import Evidence, require_feasible, thesis_log_evidence, weigh_evidence
from fakecoin.study.priors import FOLLOW_UP, THESIS, Priors

NATURAL_GROUPING: dict[Outcome, Grouping] = {"same_side": "tossers", "heads": "coins"}
"""A same-side bias belongs to the tosser, and a heads bias to the coin."""


class GroupRate(NamedTuple):
    """One tosser's or one coin's rate."""

    name: str
    hits: int
    tosses: int
    observed: Estimate
    """From its own tosses alone."""
    shrunken: Estimate
    """Pulled towards the other groups."""


@dataclass(frozen=True, eq=False)
class Analysis:
    study: Study
    _: KW_ONLY
    priors: Priors = FOLLOW_UP
    thesis_priors: Priors = THESIS
    estimate_priors: EstimatePriors = HEAVY_TAILED
    left_out: tuple[str, ...] = ()
    """Names of tossers."""
    _shrunken: dict[tuple[Outcome, Grouping, EstimatePriors], Shrunken] = field(
        default_factory=dict, init=False, repr=False
    )

    @cached_property
    def kept(self) -> Study:
        """The study without the tossers left out."""
        left_out, present = set(self.left_out), set(tossers_of(self.study))
        if strangers := sorted(left_out - present):
            raise InputError(f"There is no tosser called {strangers[0]!r} to leave out.")
        if left_out and left_out == present:
            raise InputError("That leaves out every tosser. Keep at least one.")
        return Study(
            tuple(trial for trial in self.study.trials if trial.tosser not in left_out),
            tuple(tally for tally in self.study.tallies if tally.tosser not in left_out),
        )

    @cached_property
    def counts(self) -> Counts:
        counts = count(self.kept)
        require_feasible(counts)
        return counts

    @cached_property
    def evidence(self) -> Evidence:
        """The follow-up's 16 models."""
        return weigh_evidence(self.counts, self.priors)

    @cached_property
    def thesis_log_evidence(self) -> dict[str, float | None]:
        return thesis_log_evidence(self.counts, self.thesis_priors)

    def tells(self, outcome: Outcome) -> bool:
        """Whether any toss shows this outcome."""
        return self.counts.total(outcome)[1] > 0

    def pooled(self, outcome: Outcome) -> Estimate:
        """The share of all tosses, as if tossers and coins were all alike."""
        self._require_told(outcome)
        return observed(*self.counts.total(outcome))

    def shrunken(
        self,
        outcome: Outcome,
        grouping: Grouping | None = None,
        priors: EstimatePriors | None = None,
    ) -> Shrunken:
        """The estimates that allow for differences; by default between NATURAL_GROUPING."""
        self._require_told(outcome)
        key = outcome, grouping or NATURAL_GROUPING[outcome], priors or self.estimate_priors
        if key not in self._shrunken:
            hits, tosses = self.counts.totals(*key[:2])
            self._shrunken[key] = shrink(hits[tosses > 0], tosses[tosses > 0], key[2])
        return self._shrunken[key]

    def rates(self, outcome: Outcome, grouping: Grouping) -> list[GroupRate]:
        """The rate of each tosser or coin whose tosses tell, in the order they first appear."""
        if not self.tells(outcome):
            return []
        hits, tosses = (column.tolist() for column in self.counts.totals(outcome, grouping))
        told = [
            row for row in zip(self.counts.names(grouping), hits, tosses, strict=True) if row[2]
        ]
        return [
            GroupRate(*row, observed(*row[1:]), estimate)
            for row, estimate in zip(told, self.shrunken(outcome, grouping).groups, strict=True)
        ]

    def _require_told(self, outcome: Outcome) -> None:
        if not self.tells(outcome):
            needed = "a starting side" if outcome == "same_side" else "heads or tails"
            raise InputError(f"No toss in this study has {needed}.")


def tossers_of(study: Study) -> list[str]:
    return list(dict.fromkeys(record.tosser for record in study.trials + study.tallies))
