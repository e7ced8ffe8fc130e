"""Measuring the chance of heads and the covariances of flips."""

import numpy as np

from fakecoin.errors import require_within
from fakecoin.flips import Flips, Floats


def measure_moments(flips: Flips, lags: int) -> Floats:
    """Each sequence's share of heads, then its covariances at each lag, on the last axis.

    The covariances are of flips counted as ±1, from the shares of pairs (the paper's 3.8).

    >>> measure_moments(np.array([1, 0, 1, 0, 1]), 1).tolist()
    [0.6, -1.0]
    """
    require_within("The number of lags", lags, 0, flips.shape[-1] - 1)
    moments = [_share(flips)]
    for lag in range(1, lags + 1):
        earlier, later = flips[..., :-lag], flips[..., lag:]
        both = _share(earlier & later)
        moments.append(4 * (both - _share(earlier) * _share(later)))
    return np.stack(moments, axis=-1)


def _share(flips: Flips) -> Floats:
    """Counts packed bits, which is several times quicker than ``mean``."""
    heads = np.bitwise_count(np.packbits(flips, axis=-1)).sum(axis=-1)
    return np.asarray(heads / flips.shape[-1])
