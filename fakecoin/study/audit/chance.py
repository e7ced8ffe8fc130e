"""How much the audit puts down to chance and to honest tossing."""

import math

import numpy as np
from scipy import special

from fakecoin.flips import Flips, count_switches

FALSE_ALARM_RATE = 0.01
"""How often a significance test may flag anything at all in an honest study."""

HONEST_RATES = (0.5, 0.7)
"""The same-side rates that need no explanation. Honest tossers have reached 60%."""

HONEST_DRIFT = 0.03
"""How far an honest tosser's rate may wander from trial to trial, as a standard deviation."""

MOST_EDITED = 0.2
"""With a larger share of edits, chance explains any likeness between two sequences."""


def surprise(flips: Flips) -> float:
    """The bits in a sequence, for the honest tosser who would find it least surprising.

    A fair coin's is about its length. A tosser who favours one side repeats others more easily.
    """
    steps, switches = len(flips) - 1, int(count_switches(flips))
    rate = min(max(switches / max(steps, 1), 1 - HONEST_RATES[1]), HONEST_RATES[1])
    return 1 - switches * math.log2(rate) - (steps - switches) * math.log2(1 - rate)


def too_alike(flips: Flips, edits: int, comparisons: int) -> bool:
    """Whether chance fails to explain finding another sequence within ``edits`` of this one.

    Each edit has a place and one of three kinds, which bounds how many sequences lie that close.
    """
    if edits > MOST_EDITED * len(flips):
        return False
    counts = np.arange(edits + 1)
    places = len(flips) + edits / 2
    log_ways = -np.log1p(places) - special.betaln(counts + 1, places - counts + 1)
    log_neighbours = np.logaddexp.reduce(log_ways + counts * math.log(3))
    log_chance = log_neighbours - surprise(flips) * math.log(2)
    return bool(log_chance + math.log(comparisons) < math.log(FALSE_ALARM_RATE))
