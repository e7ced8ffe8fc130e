"""Recognising the sequences that the shipped models were fitted to, without holding them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from fakecoin.detect.baselines.counting import pattern_counts
from fakecoin.flips import Flips, NamedSequence

DIGESTS_FILE = Path(__file__).with_name("fitted_digests.txt")

_OPENING = 50
_MIN_PATTERNS = 12
"""An opening with fewer patterns of 6 flips, such as HTHTHT..., could be anybody's."""


def count_seen(sequences: Iterable[NamedSequence]) -> int:
    """How many of the sequences the shipped models were fitted to, or to a longer copy of."""
    fitted = set(DIGESTS_FILE.read_text(encoding="ascii").split())
    return sum(digest(sequence.flips) in fitted for sequence in sequences)


def digest(flips: Flips) -> str:
    """A short hash of the opening, whichever side is called heads; empty if that names nobody."""
    opening = flips[:_OPENING]
    if (
        len(opening) < _OPENING
        or np.count_nonzero(pattern_counts(opening[None], 6)) < _MIN_PATTERNS
    ):
        return ""
    return hashlib.blake2b((opening != opening[0]).tobytes(), digest_size=5).hexdigest()
