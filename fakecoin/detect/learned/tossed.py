"""Coins tossed by hand, which tend to land as they started (Bartoš et al., arXiv:2310.04153).

Each toss starts where the last one landed, so a tosser's same-side rate is a rate of repeats. Its
prior is a mixture of Beta distributions, and so the evidence is exact at any length.
"""

import numpy as np

from fakecoin.flips import Floats

SHARES = np.array([0.80, 0.17, 0.03])
RATES = np.array([0.506, 0.52, 0.57])
SPREADS = np.array([0.008, 0.018, 0.04])
_SIZES = (RATES * (1 - RATES) / SPREADS**2 - 1)[:, None, None]
_SURPLUSES = _SIZES * (2 * RATES - 1)[:, None, None]

TOSSER_LOG_PRIOR = np.log(SHARES)


def tosser_leans(surplus: Floats, steps_seen: Floats) -> Floats:
    """Each kind of tosser's lean after so many more repeats than switches.

    Axes: kind, time, sequence.
    """
    return np.asarray((_SURPLUSES + surplus) / (_SIZES + steps_seen))
