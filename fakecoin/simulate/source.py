"""What every source of flips offers, and how much may be asked of one."""

from typing import Protocol, TypeAlias

import numpy as np

from fakecoin.errors import InputError, require_within
from fakecoin.flips import MAX_FLIPS, Flips

Seed: TypeAlias = int | np.random.Generator | None

MAX_COUNT = 1_000_000
MAX_TOTAL_FLIPS = 100_000_000


class Source(Protocol):
    def sample(self, flips: int, count: int = 1, *, rng: Seed = None) -> Flips:
        """``count`` independent sequences of ``flips`` flips, one a row."""


def require_size(flips: int, count: int, *, max_flips: int = MAX_FLIPS) -> None:
    """Refuse a sample that is empty or too large to hold."""
    require_within("The number of flips", flips, 1, max_flips)
    require_within("The number of sequences", count, 1, MAX_COUNT)
    if flips * count > MAX_TOTAL_FLIPS:
        raise InputError(
            f"A sample may have {MAX_TOTAL_FLIPS:,} flips in all; this has {flips * count:,}."
        )
