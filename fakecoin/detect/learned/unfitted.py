"""The filter's hypotheses that are not fitted to people.

General pattern models catch what no person in the data did. Coins tossed by hand tend to land as
they started (Bartoš et al., arXiv:2310.04153). Each toss starts where the last one landed, so a
tosser's same-side rate is a rate of repeats. Its prior is a mixture of Beta distributions, held to
the rates that a tossed coin can have.
"""

import numpy as np

from fakecoin.detect.learned.features import Recall, Signs
from fakecoin.flips import Floats

PATTERN_NAMES = ("pattern",) * 4
"""Three for motifs, then one for a bias."""
PATTERN_SHARE = 0.02
"""Their prior weight among all fakers."""
LAGS = 8

_MOTIF_DEPTHS = np.array([4, 8, 12])
_MOTIF_DOUBT = np.array([2, 1, 0.25])[:, None, None]
_BIAS_DOUBT = 100
_MAX_LEAN = 0.998

TOSSER_SHARES = np.array([0.80, 0.17, 0.03])
TOSSER_RATES = np.array([0.506, 0.52, 0.57])
TOSSER_SPREADS = np.array([0.008, 0.018, 0.04])
TOSSER_LIMITS = (0.45, 0.69)
"""Three standard deviations of the widest kind. A Beta prior rules out no rate, so without limits a
long enough zigzag, or heads for ever, would be explained best as somebody's way of tossing."""
_SIZES = (TOSSER_RATES * (1 - TOSSER_RATES) / TOSSER_SPREADS**2 - 1)[:, None, None]
_SURPLUSES = _SIZES * (2 * TOSSER_RATES - 1)[:, None, None]

TOSSER_LOG_PRIOR = np.log(TOSSER_SHARES)


def motif_leans(recall: Recall) -> Floats:
    """Expect what followed the last 4, 8 or 12 flips before. Axes: time, sequence, model."""
    surplus, cases = (part[_MOTIF_DEPTHS - 1, 0] for part in recall)
    return np.asarray(surplus / (cases + _MOTIF_DOUBT)).transpose(1, 2, 0)


def bias_terms(signs: Signs, times: int) -> Signs:
    """For the last ``times`` flips and the next: 1, then the `LAGS` flips before it.

    Axes: time, sequence, term.
    """
    terms = np.ones((times + 1, signs.shape[1], 1 + LAGS), dtype=np.int8)
    back = np.arange(-times, 1)[:, None] - np.arange(1, 1 + LAGS)
    terms[:, :, 1:] = signs[back].transpose(0, 2, 1)
    return terms


def bias_lean(sums: Floats, terms: Signs, seen: Floats) -> Floats:
    """Expect the share of heads and the covariances seen so far, however long ago.

    ``sums`` totals each flip times its terms. The other models forget, so only this one finds a
    faint bias in a long sequence.
    """
    towards_heads = np.einsum("trk,trk->tr", sums, terms) / (seen + _BIAS_DOUBT)
    return np.asarray(np.minimum(np.maximum(towards_heads, -_MAX_LEAN), _MAX_LEAN) * terms[:, :, 1])


def tosser_leans(surplus: Floats, steps_seen: Floats) -> Floats:
    """Each kind of tosser's lean after so many more repeats than switches.

    Axes: kind, time, sequence.
    """
    low, high = (2 * rate - 1 for rate in TOSSER_LIMITS)
    return np.asarray(
        np.minimum(np.maximum((_SURPLUSES + surplus) / (_SIZES + steps_seen), low), high)
    )
