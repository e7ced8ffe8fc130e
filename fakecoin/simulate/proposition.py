"""Kouritzin's Proposition 3.1: flips with a given chance of heads and given covariances.

Flips count as ±1. With q(m) the model's own probability that the last n flips are m,

    P(heads and m) = p·q(m) + Σ_j m_j·β_j / 2^(n+1),    n = min(lags, flips so far).

Arrays hold windows or lags on their first axis, and any number of independent paths on the others.
A window's index has the newest flip as its lowest bit, with 1 for heads. Moments that drift
are stepped by ``kernel``, which applies the same equation a flip at a time.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fakecoin.errors import require_within
from fakecoin.flips import Flips, Floats, Reals


@dataclass(frozen=True, eq=False)
class NextFlip:
    """The joint law of the last flips and the next one."""

    heads: Reals
    """P(window, then heads), for each window."""
    tails: Reals

    def possible(self, tolerance: float = 0.0) -> NDArray[np.bool_]:
        """Whether each path's probabilities are all within [0, 1]."""
        return np.asarray(np.minimum(self.heads, self.tails).min(axis=0) >= -tolerance)

    def windows(self, lags: int) -> Reals:
        """The paper's q one flip later. It does not depend on the flips observed."""
        kept = min(len(self.heads), 2 ** (lags - 1))
        later = np.empty((2 * kept, *self.heads.shape[1:]), self.heads.dtype)
        for flip, joint in enumerate((self.tails, self.heads)):
            if len(joint) > kept:
                np.add(joint[:kept], joint[kept:], out=later[flip::2])
            else:
                later[flip::2] = joint
        return later


def next_flip(windows: Reals, p: Reals | float, covariances: Reals) -> NextFlip:
    """One step of the proposition. Before the first flip, ``windows`` is a single row of ones.

    After one fair flip, a covariance of 0.2 makes heads follow heads 60% of the time:

    >>> step = next_flip(np.array([0.5, 0.5]), 0.5, np.array([0.2]))
    >>> (step.heads / (step.heads + step.tails)).tolist()
    [0.4, 0.6]
    """
    known = len(windows).bit_length() - 1
    signs = 2 * (np.arange(len(windows))[:, None] >> np.arange(known) & 1) - 1
    heads = np.tensordot(signs / 2 ** (known + 1), covariances[:known], axes=1) + p * windows
    return NextFlip(heads, windows - heads)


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
