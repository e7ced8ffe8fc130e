"""General pattern models, which are not fitted: they catch what no person in the data did."""

import numpy as np

from fakecoin.detect.learned.features import Recall, Signs
from fakecoin.flips import Floats

PATTERN_NAMES = ("A fixed pattern or bias",) * 4
"""Three for motifs, then one for a bias."""
PATTERN_SHARE = 0.02
"""Their prior weight among all fakers."""
LAGS = 8

_MOTIF_DEPTHS = np.array([4, 8, 12])
_MOTIF_DOUBT = np.array([2, 1, 0.25])[:, None, None]
_BIAS_DOUBT = 100
_MAX_LEAN = 0.998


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
