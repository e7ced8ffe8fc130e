"""What honest tossing can do, and how much the audit puts down to chance.

An honest toss depends on nothing but its tosser, its coin and the side on which it starts. So a
tosser with a coin has two rates: of heads from heads up, and of heads from tails up. Between them
they hold any same-side bias and any heads bias at once, however the starts were chosen.
"""

import math
from functools import lru_cache

import numpy as np
from scipy import special

from fakecoin.flips import Floats, Ints
from fakecoin.study.audit.stretches import Stretch

MADE_UP_RATE = 0.04
"""How often the search for made-up trials may flag anything at all in an honest study."""
FALSE_ALARM_RATE = (0.05 - MADE_UP_RATE) / 3
"""The same for each of duplicates, near copies and the spread, which makes 5% in all."""

HONEST_RATES = (0.125, 0.875)
"""The range of both rates. 70% same side with a 70% coin gives 84.5% heads from heads up."""

_MOST_EDITED = 0.2
"""With a larger share of edits, chance explains any likeness between two sequences."""


def kindest_rates(counts: Ints) -> Floats:
    """The honest chances of tails and heads from each start that explain these counts best."""
    tosses = np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(np.clip(counts / tosses, *HONEST_RATES))


def surprise(stretch: Stretch) -> float:
    """The bits in a stretch: no honest tosser gives it a probability above 2 to the minus this.

    A fair coin's is about its length. A biased one has fewer, and repeats itself more easily.
    """
    return -float((stretch.counts * np.log2(kindest_rates(stretch.counts))).sum())


def too_alike(stretch: Stretch, other: Stretch, edits: int, comparisons: int) -> bool:
    """Whether chance fails to explain that ``stretch`` fell within ``edits`` of the other."""
    size = len(stretch.flips)
    if edits > _MOST_EDITED * size:
        return False
    log_chance = log_neighbours(size, len(other.flips), edits) - surprise(stretch) * math.log(2)
    return log_chance < math.log(FALSE_ALARM_RATE / comparisons)


@lru_cache(maxsize=1024)
def log_neighbours(size: int, other_size: int, edits: int) -> float:
    """The log of a bound on how many sequences of ``size`` lie within ``edits`` of another.

    It counts the orders in which tosses can be kept, changed, added and dropped. An added toss has
    no choice of side, for one that equals the next may as well be kept. Past the other's end, that
    means keeping one of some imagined ``padding``.
    """
    changed, dropped, padding = np.indices((edits + 1,) * 3)
    added = dropped + size - other_size - padding
    steps = np.array([size - changed - added, changed, added, dropped])
    steps = steps[:, (steps >= 0).all(axis=0) & (changed + added + dropped + padding <= edits)]
    orders = special.gammaln(steps.sum(axis=0) + 1) - special.gammaln(steps + 1).sum(axis=0)
    return float(np.logaddexp.reduce(orders))
