"""Section 3.2: can Proposition 3.1 rebuild the moments of any joint law of a few flips?

A law lists the probability of each outcome on its first axis, with the newest flip as the lowest
bit of the index, and holds independent laws on its second.
"""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from fakecoin.flips import Floats, Reals
from fakecoin.reproduce.figure import Figure, chance_margin
from fakecoin.simulate.proposition import NextFlip, next_flip

# The paper's table, from TTT to HHH in the order of time.
_COUNTER_EXAMPLE_LAW = (0.001, 0.06, 0.225, 0.25, 0.004, 0.15, 0.11, 0.2)
_HEADS_THEN_TAILS = 0b10

PAPER_WITHIN_BOUNDS = {
    2: 1.0,
    3: 0.876232,
    4: 0.858186,
    5: 0.902789,
    6: 0.964148,
    7: 0.995122,
    8: 0.999916,
    9: 1.0,
    10: 1.0,
}
_PAPER_TRIALS = 179_000
_CACHED_NUMBERS = 2**15


def counter_example() -> dict[str, Figure]:
    """A true law of three flips for which the proposition gives a "chance" above one."""
    law = np.array(_COUNTER_EXAMPLE_LAW)[:, None]
    p, covariances = _moments(law)
    *_, third = _rebuild(law)
    chance = third.heads / (third.heads + third.tails)
    return {
        "p": Figure(0.66, float(p[2, 0]), 5e-3),
        "β1": Figure(-0.2724, float(covariances[2][0, 0]), 5e-5),
        "β2": Figure(0.17504, float(covariances[2][1, 0]), 5e-6),
        "chance": Figure(1.023, float(chance[_HEADS_THEN_TAILS, 0]), 5e-4),
    }


def within_bounds(variables: int, *, trials: int, rng: np.random.Generator) -> Figure:
    """The share of random laws whose moments the proposition can produce."""
    batch = _CACHED_NUMBERS >> variables
    within = 0
    for first in range(0, trials, batch):
        laws = rng.random((2**variables, min(batch, trials - first)))
        steps = _rebuild(laws / laws.sum(axis=0))
        within += np.all([step.possible() for step in steps], axis=0).sum()
    paper, ours = PAPER_WITHIN_BOUNDS[variables], float(within / trials)
    share = (paper + ours) / 2
    margin = chance_margin(math.sqrt(share * (1 - share)), trials, _PAPER_TRIALS)
    return Figure(paper, ours, margin)


def _rebuild(laws: Floats) -> Iterator[NextFlip]:
    """The proposition's step for each flip in turn, remembering all earlier ones."""
    p, covariances = _moments(laws)
    windows: Reals = np.ones((1, laws.shape[1]))
    for flip in range(len(p)):
        step = next_flip(windows, p[flip], covariances[flip])
        yield step
        windows = step.windows(flip + 1)


def _moments(laws: Floats) -> tuple[Floats, list[Floats]]:
    """Each flip's chance of heads, and its covariances with the flips before it, by lag."""
    signs = _signs(len(laws).bit_length() - 1)
    means = signs @ laws
    covariances = [
        (signs[flip] * signs[:flip][::-1]) @ laws - means[flip] * means[:flip][::-1]
        for flip in range(len(signs))
    ]
    return (1 + means) / 2, covariances


@cache
def _signs(variables: int) -> Floats:
    """The ±1 value of each flip, in the order of time, in each outcome."""
    bits = np.arange(2**variables) >> np.arange(variables)[::-1, None] & 1
    return np.asarray(2.0 * bits - 1)
