"""How many tosses it takes to see a same-side bias, by the normal approximation."""

import math
from statistics import NormalDist

from fakecoin.simulate.source import SAME_SIDE_RATE

# Bartoš et al., "Fair coins tend to land on the same side they started" (arXiv:2310.04153).
PUBLISHED_TOSSES = 350_757
PUBLISHED_SAME_SIDE = 178_079
PUBLISHED_HEADS = 175_421

_Z_95 = NormalDist().inv_cdf(0.975)


def measured_rate(tosses: int, rate: float) -> NormalDist:
    """How the rate seen in a study of this size is spread about the true one."""
    return NormalDist(rate, math.sqrt(rate * (1 - rate) / tosses))


def luck_margin(tosses: int) -> float:
    """How far from one half 95% of studies of an unbiased toss stay."""
    return _Z_95 * measured_rate(tosses, 0.5).stdev


def chance_of_seeing(tosses: int, rate: float = SAME_SIDE_RATE) -> float:
    """The chance that a study's rate is above one half by more than luck explains."""
    return 1 - measured_rate(tosses, rate).cdf(0.5 + luck_margin(tosses))


def tosses_needed(rate: float = SAME_SIDE_RATE, chance: float = 0.8) -> int:
    """The size of study that has this chance of seeing the bias.

    >>> tosses_needed()
    19620
    """
    spread = luck_margin(1) + NormalDist().inv_cdf(chance) * measured_rate(1, rate).stdev
    return math.ceil((spread / (rate - 0.5)) ** 2)
