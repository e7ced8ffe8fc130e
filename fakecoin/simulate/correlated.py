"""Flips with a chosen chance of heads and chosen covariances, by Proposition 3.1."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fakecoin.errors import InputError, require_within
from fakecoin.flips import Flips, Floats, Reals
from fakecoin.simulate.bounds import MAX_LAGS, ROUNDING, impossible_flip, require_possible
from fakecoin.simulate.proposition import NextFlip, next_flip
from fakecoin.simulate.source import Seed, require_size

MAX_CHANCES = 2**23
"""A time-varying setting holds 2^lags chances a flip: 32,768 flips at 8 lags, a million at 3."""

# Below this many sequences, plain Python steps quicker than NumPy starts a call.
_NARROW = 24


@dataclass(frozen=True)
class Correlated:
    """A constant chance of heads p and covariances β₁, β₂, … of flips counted as ±1.

    >>> Correlated(covariances=[-1]).sample(6, rng=0).tolist()
    [[0, 1, 0, 1, 0, 1]]
    """

    p: float = 0.5
    covariances: Sequence[float] = ()

    def __post_init__(self) -> None:
        require_possible(self.p, self.covariances)
        object.__setattr__(self, "covariances", tuple(map(float, self.covariances)))

    def sample(self, flips: int, count: int = 1, *, rng: Seed = None) -> Flips:
        settled = len(self.covariances) + 1
        laws = _laws(np.full(settled, self.p), np.tile(self.covariances, (settled, 1)))
        return _walk(laws, flips, count, rng)


class TimeVarying:
    """A chance of heads for each flip, and a row of covariances with the flips before it."""

    def __init__(self, p: ArrayLike, covariances: ArrayLike) -> None:
        p, covariances = np.asarray(p, dtype=float), np.asarray(covariances, dtype=float)
        if p.ndim != 1 or covariances.ndim != 2 or len(p) != len(covariances):
            raise InputError("Give one chance of heads, and one row of covariances, for each flip.")
        lags = covariances.shape[1]
        require_within("The number of covariances", lags, 0, MAX_LAGS)
        require_within(f"With {lags} lags, the number of flips", len(p), 1, MAX_CHANCES >> lags)
        for name, values, low in (("p", p[:, None], 0), ("Each covariance", covariances, -1)):
            for flip, column in np.argwhere(~((low <= values) & (values <= 1)))[:1]:
                require_within(f"{name} at flip {flip + 1:,}", values[flip, column], low, 1)

        self.flips = len(p)
        self._laws = _laws(p, covariances)
        for flip in np.flatnonzero(~self._laws.possible(ROUNDING))[:1]:
            step = NextFlip(self._laws.heads[:, flip], self._laws.tails[:, flip])
            raise InputError(
                f"The setting at flip {flip + 1:,} is impossible: "
                f"{impossible_flip(step, min(lags, flip))}. Bring its covariances nearer to zero."
            )

    def sample(self, flips: int, count: int = 1, *, rng: Seed = None) -> Flips:
        require_size(flips, count, max_flips=self.flips)
        return _walk(self._laws, flips, count, rng)


def _laws(p: Floats, covariances: Floats) -> NextFlip:
    """Proposition 3.1 for all flips at once: windows on the first axis, flips on the second.

    A flip's windows depend only on the ``lags`` settings before it, so each flip is its own short
    path. As in the paper's remark, independent fair flips stand before the first.
    """
    flips, lags = covariances.shape
    p = np.pad(p, (lags, 0), constant_values=0.5)
    by_lag = np.pad(np.tril(covariances, k=-1).T, ((0, 0), (lags, 0)))
    windows: Reals = np.ones((1, flips))
    for first in range(lags):
        path = slice(first, first + flips)
        windows = next_flip(windows, p[path], by_lag[:, path]).windows(lags)
    return next_flip(windows, p[lags:], by_lag[:, lags:])


def _walk(laws: NextFlip, flips: int, count: int, seed: Seed) -> Flips:
    """Draw sequences. Flips past the last law keep to it."""
    require_size(flips, count)
    rng = np.random.default_rng(seed)
    size = len(laws.heads)
    chances = (
        (laws.heads / np.maximum(laws.heads + laws.tails, 1e-300)).T.astype(np.float32).ravel()
    )

    def heads(table: Any, uniforms: Iterable[Any]) -> Iterator[Any]:
        """Works alike on one sequence's plain numbers and on arrays of many."""
        offsets = chain(range(0, len(chances), size), repeat(len(chances) - size))
        window = 0
        for offset, uniform in zip(offsets, uniforms, strict=False):
            flip = uniform < table[offset + window]
            window = (2 * window + flip) & (size - 1)
            yield flip

    if count < _NARROW:
        rows = (rng.random(flips, dtype=np.float32).data for _ in range(count))
        return np.array([np.fromiter(heads(chances.data, row), np.int8, flips) for row in rows])
    columns = (rng.random(count, dtype=np.float32) for _ in range(flips))
    return np.fromiter(heads(chances, columns), (np.int8, count), flips).T.copy()
