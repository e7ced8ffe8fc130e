"""Bayes' rule over types that now and then turn into one another.

A *lean* is a prediction: P(repeat the last flip) - P(switch). A *step* is what happened: 1 for a
repeat, -1 for a switch, 0 for a first flip. So ``1 + lean * step`` is a prediction's likelihood
over the ideal coin's.
"""

import numpy as np

from fakecoin.flips import Reals


def follow(weights: Reals, ratios: Reals, transitions: Reals) -> Reals:
    """The types' weights before each flip and after the last.

    ``ratios`` and the result have the axes time, sequence and type.
    """
    path = np.empty((len(ratios) + 1, *weights.shape), dtype=ratios.dtype)
    path[0] = weights
    ones = np.ones((len(transitions), 1), dtype=ratios.dtype)  # Sums faster than `sum`.
    for before, ratio, after in zip(path, ratios, path[1:], strict=False):
        joint = before * ratio
        joint /= joint.dot(ones)
        joint.dot(transitions, out=after)
    return path
