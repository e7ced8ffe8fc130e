"""The sources of flips: real coins, and fakers whose habits are fixed, set by flip, or drift."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fakecoin.errors import InputError, require_within
from fakecoin.flips import MAX_FLIPS, Flips, Floats, Ints, Reals
from fakecoin.simulate.bounds import MAX_LAGS, ROUNDING, impossible_flip, require_possible
from fakecoin.simulate.drift import Drift, Shocks
from fakecoin.simulate.proposition import NextFlip, next_flip

Seed: TypeAlias = int | np.random.Generator | None

MAX_COUNT = 1_000_000
MAX_TOTAL_FLIPS = 100_000_000


SAME_SIDE_RATE = 0.51
"""How often a tossed coin lands as it started (Bartoš et al., arXiv:2310.04153)."""


MAX_CHANCES = 2**23
"""A time-varying setting holds 2^lags chances a flip: 32,768 flips at 8 lags, a million at 3."""

# Below this many sequences, plain Python steps quicker than NumPy starts a call.
_NARROW = 24


MAX_DRIFTING_FLIPS = 100_000
"""Each flip waits for the one before, so one long sequence cannot be drawn in bulk."""
MAX_PATH_FLIPS = 5_000_000
"""How many flips in all may be drawn with their paths."""

# Drifting fakers go in batches that fit the processor's cache.
_BATCH_PATHS, _BATCH_STEPS = 384, 32
_SEEDED_WINDOWS = 2**17
"""Paths with this many windows between them draw their random numbers together."""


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
        from fakecoin.simulate.kernel import draw_flips

        generator, lags = np.random.default_rng(rng), len(self.covariances)
        heads = np.empty((count, flips), dtype=np.int8)
        trail = np.empty((kept, flips, 1 + lags), dtype=np.float32)
        rejected = 0
        for first in range(0, count, _SEEDED_WINDOWS >> lags):
            size = min(_SEEDED_WINDOWS >> lags, count - first)
            parts = [slice(at, min(at + _BATCH_PATHS, size)) for at in range(0, size, _BATCH_PATHS)]
            states = [self._start(part.stop - part.start) for part in parts]
            for position in range(0, flips, _BATCH_STEPS):
                steps = slice(position, min(position + _BATCH_STEPS, flips))
                shocks, uniforms = self._random_numbers(generator, steps, size)
                for part, state in zip(parts, states, strict=True):
                    rejected += draw_flips(
                        *state,
                        position,
                        np.ascontiguousarray(shocks[..., part]),
                        np.ascontiguousarray(uniforms[:, part]),
                        self.drift.epsilon,
                        heads[first:][part, steps],
                        trail[first:][part, steps],
                    )
        trail[..., 0] = (1 + trail[..., 0]) / 2
        return DriftedFlips(heads, trail, rejected / (flips * count))

    def _start(self, paths: int) -> tuple[Reals, Reals, Ints]:
        """The moments, the windows and the latest flips before the first flip."""
        start = np.array([2 * self.p - 1, *self.covariances], dtype=np.float32)
        windows = 2 ** len(self.covariances)
        even = np.full((windows, paths), 1 / windows, dtype=np.float32)
        return np.repeat(start[:, None], paths, axis=1), even, np.zeros(paths, dtype=np.int64)

    def _random_numbers(
        self, rng: np.random.Generator, steps: slice, paths: int
    ) -> tuple[Shocks, Reals]:
        """Drawn flip by flip. Any other order would change what a seed gives."""
        flips, size = steps.stop - steps.start, 1 + len(self.covariances)
        shocks = np.zeros((flips, size, paths), dtype=np.uint8)
        uniforms = np.empty((flips, paths), dtype=np.float32)
        for at in range(flips):
            if steps.start + at:  # No habit drifts before the first flip.
                shocks[at] = self.drift.shocks(rng, 1, size, paths)
            rng.random(dtype=np.float32, out=uniforms[at])
        return shocks, uniforms
