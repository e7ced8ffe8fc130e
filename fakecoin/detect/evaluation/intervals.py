"""95% intervals. Each value is one person's, and paired values are the same person's."""

import math

import numpy as np
from scipy.special import ndtri, stdtrit

from fakecoin.detect.evaluation.results import Estimate
from fakecoin.flips import Floats

_UPPER_TAIL = 0.975
_Z = float(ndtri(_UPPER_TAIL))


def share(caught: Floats) -> Estimate:
    """Wilson's interval, which stays wide when few people are all caught.

    >>> share(np.ones(10))
    {'value': 1.0, 'low': 0.7225, 'high': 1.0}
    """
    count, value = len(caught), float(caught.mean())
    centre = (count * value + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(count * value * (1 - value) + _Z**2 / 4) / (count + _Z**2)
    return _estimate(value, centre - half, centre + half)


def share_difference(first: Floats, second: Floats) -> Estimate:
    """Agresti and Min's paired interval: half a person is added to each of the four outcomes."""
    differences = first - second
    count, total = len(differences) + 2, float(differences.sum())
    half = _Z * math.sqrt(differences @ differences + 1 - total**2 / count) / count
    return _estimate(float(differences.mean()), total / count - half, total / count + half)


def share_ratio(first: Floats, second: Floats) -> Estimate | None:
    """A paired interval on the log scale. None unless each total is at least one person."""
    if min(first.sum(), second.sum()) < 1:
        return None
    value = float(first.sum() / second.sum())
    influence = first / first.sum() - second / second.sum()
    # One more disagreement keeps the interval open when the two agree on everybody.
    factor = math.exp(_Z * math.sqrt(influence @ influence + 1 / (first.sum() * second.sum())))
    return _estimate(value, value / factor, value * factor, highest=math.inf)


def mean(values: Floats, *, lowest: float = 0) -> Estimate:
    """Student's interval for values between ``lowest`` and 1."""
    count, value = len(values), float(values.mean())
    half = math.inf
    if count > 1:
        half = float(stdtrit(count - 1, _UPPER_TAIL) * np.std(values, ddof=1)) / math.sqrt(count)
    return _estimate(value, max(value - half, lowest), value + half)


def _estimate(value: float, low: float, high: float, highest: float = 1) -> Estimate:
    return {
        "value": round(value, 4),
        "low": round(max(low, -1.0), 4),
        "high": round(min(high, float(highest)), 4),
    }
