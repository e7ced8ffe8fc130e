"""Real coins: the ideal one, and one tossed by hand."""

from dataclasses import dataclass

import numpy as np

from fakecoin.errors import require_within
from fakecoin.flips import Flips, Floats
from fakecoin.simulate.source import Seed, require_size

SAME_SIDE_RATE = 0.51
"""How often a tossed coin lands as it started (Bartoš et al., arXiv:2310.04153)."""


@dataclass(frozen=True)
class IdealCoin:
    """Independent flips, each heads with chance one half."""

    def sample(self, flips: int, count: int = 1, *, rng: Seed = None) -> Flips:
        require_size(flips, count)
        return np.random.default_rng(rng).integers(2, size=(count, flips), dtype=bool).view(np.int8)

    def moments(self, lags: int) -> Floats:
        """p, then the first ``lags`` covariances."""
        return np.array([0.5] + [0.0] * lags)


@dataclass(frozen=True)
class TossedCoin:
    """A fair coin that starts each toss on the side where it last landed."""

    same_side: float = SAME_SIDE_RATE

    def __post_init__(self) -> None:
        require_within("The same-side rate", self.same_side, 0, 1)

    def sample(self, flips: int, count: int = 1, *, rng: Seed = None) -> Flips:
        require_size(flips, count)
        uniforms = np.random.default_rng(rng).random((count, flips), dtype=np.float32)
        turns_over = uniforms >= self.same_side
        turns_over[:, 0] = uniforms[:, 0] >= 0.5  # The first start is either side.
        return np.logical_xor.accumulate(turns_over, axis=1).view(np.int8)

    def moments(self, lags: int) -> Floats:
        """p, then the first ``lags`` covariances."""
        return np.append(0.5, (2 * self.same_side - 1.0) ** np.arange(1, lags + 1))
