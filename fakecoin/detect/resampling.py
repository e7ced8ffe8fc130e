"""Systematic resampling of many particle systems at once."""

import numpy as np
from numpy.typing import NDArray

from fakecoin.flips import Ints, Reals


def is_degenerate(weights: Reals) -> NDArray[np.bool_]:
    """Whether each row of normalised weights has an effective size under half its particles."""
    return np.asarray((weights * weights).sum(axis=-1) > 2 / weights.shape[-1])


def systematic_ancestors(weights: Reals, uniform: float) -> Ints:
    """The particle that each new one copies, for each row of weights.

    >>> systematic_ancestors(np.array([[0.0, 0.75, 0.0, 0.25]]), 0.5).tolist()
    [[1, 1, 1, 3]]
    """
    rows, size = weights.shape
    cumulative = weights.cumsum(axis=-1, dtype=np.float64)
    born = np.floor(cumulative / cumulative[:, -1:] * size + uniform).astype(np.int64)
    copies = np.diff(np.minimum(born, size), prepend=0)
    return np.repeat(np.tile(np.arange(size), rows), copies.ravel()).reshape(rows, size)
