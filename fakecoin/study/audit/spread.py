"""Do a tosser's same sides and heads vary from trial to trial as a coin's would?

The thesis's figure 2 sets the counts beside a binomial, which holds only for one unbiased coin.
Here each trial's surplus is what it has beyond its tosser's rates with that coin from the sides on
which its tosses started. For any biases and any starts, that is a sum of independent surprises.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy import special

from fakecoin.flips import Floats, Ints
from fakecoin.study.audit.chance import FALSE_ALARM_RATE
from fakecoin.study.audit.stretches import Stretch, by_tosser, totals
from fakecoin.study.counts import Outcome
from fakecoin.study.data import UNKNOWN

SpreadVerdict: TypeAlias = Literal["as expected", "too even", "too uneven", "too few to tell"]

MIN_TRIALS = 3
MIN_VARIANCE = 4
"""The chi-squared approximation needs this much in a trial: about 5 successes and 5 failures."""
HONEST_DRIFT = 0.03
"""How far an honest tosser's rate may wander from trial to trial, as a standard deviation."""

# What heads from each start (tails, heads, unknown) adds to the count.
_EVERY_START = (1, 1, 1)
_SAME_SIDE = (-1, 1, 0)


@dataclass(frozen=True, eq=False)
class Spread:
    """One tosser's same sides, or heads, from trial to trial."""

    tosser: str
    success: Outcome
    successes: Ints = field(repr=False)
    surpluses: Floats = field(repr=False)
    variances: Floats = field(repr=False)
    """Of each trial's surplus, for honest tosses."""
    verdict: SpreadVerdict = "too few to tell"
    variance_ratio: float | None = None
    """The variance between trials over an honest coin's."""
    p_value: float | None = None
    """Two-sided, for this test alone, without allowing for drift."""

    @property
    def flagged(self) -> bool:
        return self.verdict in ("too even", "too uneven")

    def histogram(self) -> tuple[Ints, Ints, Floats]:
        """Whole surpluses, how many trials have each, and how many honest trials would."""
        rounded, deviations = np.rint(self.surpluses).astype(int), np.sqrt(self.variances)
        reach = int(max(np.abs(rounded).max(), 3.5 * deviations.max()))
        edges = np.arange(-reach - 0.5, reach + 1)
        expected = np.diff(special.ndtr(edges / deviations[:, None].clip(1e-9))).sum(axis=0)
        return np.arange(-reach, reach + 1), np.histogram(rounded, edges)[0], expected


class _Surpluses(NamedTuple):
    """An entry for each trial."""

    sizes: Ints
    surpluses: Floats
    variances: Floats
    left: Floats
    """The part of the variance that fitting the rates leaves in the surplus."""

    def chi_squared(self, rounding: float = 0, drift: float = 0) -> tuple[float, float] | None:
        """The degrees of freedom (Satterthwaite's) and the statistic, if there is enough to test.

        Trials are chosen and weighed by size alone: in a chain, their variances follow the tosses.
        """
        usable = self.sizes * self.variances.sum() / self.sizes.sum() >= MIN_VARIANCE
        sizes, surpluses, variances, left = (entries[usable] for entries in self)
        if len(sizes) < MIN_TRIALS or not left.any():
            return None
        expected = (left / sizes).sum()
        freedom = expected**2 / (left * variances / sizes**2).sum()
        observed = ((surpluses**2 + rounding) / sizes).sum()
        return freedom, freedom * observed / (expected + drift**2 * sizes.sum())


def check_spreads(stretches: Sequence[Stretch]) -> list[Spread]:
    """Test what each tosser recorded, sharing the false alarms among the tests and their tails."""
    tests: list[tuple[Outcome, list[Stretch]]] = []
    for own in by_tosser(stretches).values():
        tests.append(("same_side", [s for s in own if (s.same_side != UNKNOWN).any()]))
        tests.append(("heads", [s for s in own if s.has_faces]))
    tests = [(success, own) for success, own in tests if own]
    return [_check(*test, level=FALSE_ALARM_RATE / (2 * len(tests))) for test in tests]


def _check(success: Outcome, own: list[Stretch], *, level: float) -> Spread:
    tosser, counts = own[0].tosser, np.array([stretch.counts for stretch in own])
    signs = np.array(
        [_SAME_SIDE if success == "same_side" and s.has_faces else _EVERY_START for s in own]
    )
    by_coin = _fit(counts, signs, [(s.has_faces, s.trial.coin) for s in own])
    successes = (counts[..., 1] * (signs > 0) + counts[..., 0] * (signs < 0)).sum(axis=1)

    # Coins that differ only add spread, so evenness is judged across them: even one trial a coin.
    together = _fit(counts, signs, [s.has_faces for s in own])
    # Counts are whole numbers, so a few trials can tie exactly; the quarter allows for that.
    if (evenness := together.chi_squared(rounding=0.25)) is None:
        return Spread(tosser, success, successes, together.surpluses, together.variances)
    p_even = float(special.chdtr(*evenness))
    p_uneven, p_drifting = (
        float(special.chdtrc(*test)) if (test := by_coin.chi_squared(drift=drift)) else 1.0
        for drift in (0, HONEST_DRIFT)
    )

    verdict: SpreadVerdict = "as expected"
    if min(p_even, p_drifting) < level:
        verdict = "too even" if p_even < level else "too uneven"
    shown = together if p_even <= p_uneven else by_coin
    freedom, statistic = shown.chi_squared() or evenness
    ratio, p_value = float(statistic / freedom), min(1.0, 2 * min(p_even, p_uneven))
    return Spread(
        tosser, success, successes, shown.surpluses, shown.variances, verdict, ratio, p_value
    )


def _fit(counts: Ints, signs: Ints, groups: Sequence[Hashable]) -> _Surpluses:
    """Give each group its own rate from each start."""
    pooled = totals(counts, groups)
    tosses, pooled_tosses = counts.sum(axis=2), np.maximum(pooled.sum(axis=2), 1)
    rates = pooled[..., 1] / pooled_tosses
    surpluses = (signs * (counts[..., 1] - tosses * rates)).sum(axis=1)
    by_start = signs**2 * tosses * rates * (1 - rates)
    left = by_start * (1 - tosses / pooled_tosses)
    return _Surpluses(tosses.sum(axis=1), surpluses, by_start.sum(axis=1), left.sum(axis=1))
