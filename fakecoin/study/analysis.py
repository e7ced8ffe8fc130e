"""One study under one choice of priors. Each result is computed when first asked for."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import NamedTuple

from fakecoin.errors import InputError
from fakecoin.study.counts import NATURAL_GROUPING, OUTCOMES, Counts, Grouping, Outcome, count
from fakecoin.study.data import Study
from fakecoin.study.estimates import HEAVY_TAILED, RateEstimate, Shrunken, observed, shrunken
from fakecoin.study.evidence import Evidence, thesis_log_evidence, weigh_evidence
from fakecoin.study.fitting import Fit, Fitter, Split, require_feasible
from fakecoin.study.priors import DEFAULT, THESIS, Priors


class GroupRate(NamedTuple):
    """One tosser's or one coin's rate."""

    name: str
    hits: int
    tosses: int
    observed: RateEstimate
    """The share of its own tosses."""
    shrunken: RateEstimate
    """Allowing for the other bias, and pulled towards the other groups."""


@dataclass(frozen=True, eq=False)
class Analysis:
    study: Study = field(repr=False)
    _: KW_ONLY
    priors: Priors = DEFAULT
    thesis_priors: Priors = THESIS
    estimate_priors: Priors = HEAVY_TAILED
    left_out: tuple[str, ...] = ()
    """Names of tossers."""
    _fits: dict[tuple[Split, ...], Fit] = field(default_factory=dict, init=False, repr=False)
    _shrunken: dict[Split, Shrunken] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def kept(self) -> Study:
        """The study without the tossers left out."""
        if not self.left_out:
            return self.study
        left_out, present = set(self.left_out), set(tossers_of(self.study))
        if strangers := sorted(left_out - present):
            raise InputError(f"There is no tosser called {strangers[0]!r} to leave out.")
        if left_out == present:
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
        return weigh_evidence(self.counts, self.priors)

    @cached_property
    def thesis_log_evidence(self) -> dict[str, float | None]:
        return thesis_log_evidence(self.counts, self.thesis_priors)

    def tells(self, outcome: Outcome) -> bool:
        """Whether any toss shows this outcome."""
        return self.counts.total(outcome)[1] > 0

    def groups(self, outcome: Outcome) -> int:
        """The tossers who tell of the same side, or the coins that tell of heads."""
        return self.counts.groups_that_tell(outcome, NATURAL_GROUPING[outcome])

    def pooled(self, outcome: Outcome) -> RateEstimate:
        """The share of all tosses, as if tossers and coins were all alike."""
        self._require_told(outcome)
        return observed(self.counts.merged(tossers=False, coins=False), outcome)[0]

    def shrunken(self, outcome: Outcome, grouping: Grouping | None = None) -> Shrunken:
        """The model's estimates. Another grouping takes the natural one's place in the model."""
        self._require_told(outcome)
        split = outcome, grouping or NATURAL_GROUPING[outcome]
        if split not in self._shrunken:
            groupings = NATURAL_GROUPING | dict([split])
            splits = tuple(s for s in groupings.items() if self.counts.groups_that_tell(*s) > 1)
            self._shrunken[split] = shrunken(self._fit(splits), split)
        return self._shrunken[split]

    def rates(self, outcome: Outcome, grouping: Grouping) -> list[GroupRate]:
        """The rate of each tosser or coin whose tosses tell, in the order they first appear."""
        if not self.tells(outcome):
            return []
        names, estimates = self.counts.names(grouping), self.shrunken(outcome, grouping)
        rates = map(
            GroupRate,
            names,
            *(column.tolist() for column in self.counts.totals(outcome, grouping)),
            observed(self.counts.by(grouping), outcome),
            estimates.groups or [estimates.typical] * len(names),
        )
        return [rate for rate in rates if rate.tosses]

    def _fit(self, splits: tuple[Split, ...]) -> Fit:
        if splits not in self._fits:
            priors = self.estimate_priors
            self._fits[splits] = Fitter(self.counts).fit(
                {outcome: getattr(priors, outcome) for outcome in OUTCOMES if self.tells(outcome)},
                {split: getattr(priors, NATURAL_GROUPING[split[0]]) for split in splits},
            )
        return self._fits[splits]

    def _require_told(self, outcome: Outcome) -> None:
        if not self.tells(outcome):
            needed = "a starting side" if outcome == "same_side" else "heads or tails"
            raise InputError(f"No toss in this study has {needed}.")


def tossers_of(study: Study) -> list[str]:
    return list(dict.fromkeys(record.tosser for record in study.trials + study.tallies))
