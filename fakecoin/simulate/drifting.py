"""Fakers whose habits drift: the paper's trivial faker, its random sign change and the variant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fakecoin.errors import require_within
from fakecoin.flips import Flips, Reals
from fakecoin.simulate.bounds import MAX_LAGS, require_possible
from fakecoin.simulate.signals import Drift, DriftStep, chance_of_heads, keep_possible
from fakecoin.simulate.source import Seed, require_size

MAX_DRIFTING_FLIPS = 100_000
"""Each flip waits for the one before, so one long sequence cannot be drawn in bulk."""
MAX_PATH_FLIPS = 5_000_000
"""How many flips in all may be drawn with their paths."""

_CACHED_NUMBERS = 2**17


@dataclass(frozen=True, eq=False)
class DriftedFlips:
    flips: Flips
    moments: Reals
    """The p and covariances behind each flip, by sequence, flip and moment."""
    rejected_share: float
    """The share of drift steps not taken, because they led to an impossible setting."""


@dataclass(frozen=True)
class DriftingFaker:
    """A faker who starts from p and these covariances, one for each lag that may drift."""

    p: float = 0.5
    covariances: Sequence[float] = (0.0, 0.0, 0.0)
    drift: Drift = Drift()  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        require_possible(self.p, self.covariances)
        require_within("The number of drifting covariances", len(self.covariances), 1, MAX_LAGS)
        object.__setattr__(self, "covariances", tuple(map(float, self.covariances)))

    def sample(self, flips: int, count: int = 1, *, rng: Seed = None) -> Flips:
        return self.simulate(flips, count, rng=rng, paths=False).flips

    def simulate(
        self, flips: int, count: int = 1, *, rng: Seed = None, paths: bool = True
    ) -> DriftedFlips:
        """The flips that ``sample`` gives, with what lay behind them.

        Without ``paths``, the result holds the moments of no sequence.
        """
        require_size(flips, count, max_flips=MAX_DRIFTING_FLIPS)
        kept = count if paths else 0
        require_within("With their paths, the number of flips", flips * kept, 0, MAX_PATH_FLIPS)
        generator = np.random.default_rng(rng)
        heads = np.empty((flips, count), dtype=np.int8)
        moments = np.empty((flips, len(self.covariances) + 1, kept), dtype=np.float32)
        rejected = 0
        batch_size = _CACHED_NUMBERS >> len(self.covariances)
        for first in range(0, count, batch_size):
            batch = slice(first, first + batch_size)
            steps = self._steps(min(batch_size, count - first), generator)
            for position, (flip, step) in zip(range(flips), steps, strict=False):
                heads[position, batch] = flip
                rejected += step.rejected
                if paths:
                    moments[position, :, batch] = step.moments
        moments[:, 0] = chance_of_heads(moments.swapaxes(0, 1))
        return DriftedFlips(heads.T.copy(), moments.transpose(2, 0, 1), rejected / (flips * count))

    def _steps(
        self, count: int, rng: np.random.Generator
    ) -> Iterator[tuple[NDArray[np.bool_], DriftStep]]:
        lags = len(self.covariances)
        start = np.array([2 * self.p - 1, *self.covariances], dtype=np.float32)
        moments = np.repeat(start[:, None], count, axis=1)
        windows: Reals = np.ones((1, count), dtype=np.float32)
        recent, sequences = np.zeros(count, dtype=np.int64), np.arange(count)
        step = keep_possible(windows, moments, moments.copy())
        while True:
            seen = recent * count + sequences
            uniforms = rng.random(count, dtype=np.float32)
            flip = uniforms * windows.take(seen) < step.next_flip.heads.take(seen)
            yield flip, step
            windows = step.next_flip.windows(lags)
            recent = (2 * recent + flip) & (len(windows) - 1)
            step = keep_possible(windows, step.moments, self.drift.propose(step.moments, rng))
