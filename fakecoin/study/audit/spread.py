"""Do a tosser's successes per trial vary as much as a coin's would? (The thesis's figure 2.)"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy import special

from fakecoin.flips import Floats, Ints
from fakecoin.study.audit.chance import FALSE_ALARM_RATE, HONEST_DRIFT, HONEST_RATES
from fakecoin.study.audit.stretches import Stretch, by_tosser
from fakecoin.study.data import UNKNOWN

SpreadVerdict: TypeAlias = Literal["as expected", "too even", "too uneven", "too few to tell"]

MIN_TRIALS = 3
MIN_EXPECTED = 5
"""The chi-squared approximation needs this many successes and failures expected in a trial."""


@dataclass(frozen=True, eq=False)
class Spread:
    """One tosser's trials against the binomial at that tosser's own rate."""

    tosser: str
    success: Literal["same side", "heads"]
    """Heads are counted only where the starting sides are unknown."""
    successes: Ints
    sizes: Ints
    verdict: SpreadVerdict = "too few to tell"
    variance_ratio: float | None = None
    """The variance between trials over the binomial's."""
    p_value: float | None = None
    """Two-sided, against the plain binomial, for this tosser alone."""

    @property
    def flagged(self) -> bool:
        return self.verdict in ("too even", "too uneven")

    @property
    def rate(self) -> float:
        return float(self.successes.sum() / self.sizes.sum())

    def histogram(self) -> tuple[Ints, Floats]:
        """How many trials have 0, 1, 2... successes, and how many the binomial expects."""
        counts = np.arange(self.sizes.max() + 1)
        sizes, trials = np.unique(self.sizes[:, None], axis=0, return_counts=True)
        at_most = special.bdtr(np.minimum(counts, sizes), sizes, self.rate)
        observed = np.bincount(self.successes, minlength=len(counts))
        return observed.astype(np.int64), np.asarray(trials @ np.diff(at_most, prepend=0))


def check_spreads(stretches: Sequence[Stretch]) -> list[Spread]:
    """Test each tosser, sharing the false-alarm rate among the tossers and the two tails."""
    tossers = by_tosser(stretches)
    return [
        _check(tosser, own, FALSE_ALARM_RATE / (2 * len(tossers)))
        for tosser, own in tossers.items()
    ]


def _check(tosser: str, stretches: list[Stretch], level: float) -> Spread:
    successes, sizes = np.array([stretch.count_same_side() for stretch in stretches]).T
    success: Literal["same side", "heads"] = "same side"
    honest_inflation = 1.0
    if any((stretch.same_side == UNKNOWN).all() for stretch in stretches):
        # A coin that tends to stay on its side spreads the count of heads by these odds.
        stay = np.clip(successes.sum() / max(sizes.sum(), 1), 0.5, HONEST_RATES[1])
        success, honest_inflation = "heads", stay / (1 - stay)
        successes, sizes = np.array([(s.flips.sum(), len(s.flips)) for s in stretches]).T
    untested = Spread(tosser, success, successes, sizes)

    rate = untested.rate
    usable = sizes * min(rate, 1 - rate) >= MIN_EXPECTED
    if usable.sum() < MIN_TRIALS:
        return untested
    hits, tosses = successes[usable], sizes[usable]
    freedom = len(hits) - 1
    squares = (hits - tosses * hits.sum() / tosses.sum()) ** 2
    variances = tosses * rate * (1 - rate)
    statistic = (squares / variances).sum()
    # Counts are whole numbers, so a few trials can tie exactly; the quarter allows for that.
    p_even = special.chdtr(freedom, ((squares + 0.25) / variances).sum())
    p_uneven = special.chdtrc(freedom, statistic)
    honest_variances = honest_inflation * variances + (tosses * HONEST_DRIFT) ** 2

    verdict: SpreadVerdict = "as expected"
    if p_even < level:
        verdict = "too even"
    elif special.chdtrc(freedom, (squares / honest_variances).sum()) < level:
        verdict = "too uneven"
    p_value = min(1.0, 2 * float(min(p_even, p_uneven)))
    return Spread(tosser, success, successes, sizes, verdict, float(statistic / freedom), p_value)
