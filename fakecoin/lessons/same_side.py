"""The published same-side counts, and how far luck moves a measured rate."""

import math
from statistics import NormalDist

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
