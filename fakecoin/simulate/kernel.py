"""The inner loops of the paper's filter and of the drifting fakers, compiled by Numba.

Importing this takes half a second, and some seconds more until Numba has cached it, so import it
inside the function that needs it. Numba's cache watches one file, so all compiled code is here.

Arrays have a row for each moment or window and a column for each path, and are changed in place.
The innermost loops run along the paths without a branch, so the processor takes many at once.
There is no fast-math, so a path rounds the same on any processor and in any batch.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from fakecoin.flips import Flips, Floats, Ints, Reals
from fakecoin.simulate.drift import TURN, UP, Shocks

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Paths: TypeAlias = NDArray[np.uint32]

_HALF, _ONE = np.float32(0.5), np.float32(1)
_TINY = np.float32(1e-30)
# Shrunk covariances stop short of the boundary, where some window would become impossible.
_SHRINK_MARGIN = np.float32(0.9)
# No particle is ever sure of a flip, so no weight reaches zero.
_LEAST_CHANCE = np.float32(1e-4)
# Keeps the copies of rejected paths small, also with many lags.
_REDONE_AT_ONCE = 200


def _compiled(signature: str) -> Callable[[_Function], _Function]:
    def compile_now(function: _Function) -> _Function:
        options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
        try:
            return cast(_Function, numba.njit(signature, cache=True, **options)(function))
        except RuntimeError:  # Neither the install nor the user's cache folder can be written.
            return cast(_Function, numba.njit(signature, **options)(function))

    return compile_now


@_compiled("f4[::1](f4[:, ::1], f4[:, ::1], i8, f4[:, ::1])")
def _next_flip(moments: Reals, windows: Reals, known: int, heads: Reals) -> Reals:
    """Proposition 3.1: fill ``heads`` with P(window, then heads).

    Fair flips stand before the ``known`` ones. Returns a number below zero for each path whose
    moments are impossible.
    """
    lags, half, paths = len(moments) - 1, len(windows) // 2, moments.shape[1]
    least = np.zeros(paths, np.float32)
    for path in range(paths):
        heads[0, path] = 0
    for lag in range(lags):
        scale, beta = np.float32(0.5 / len(windows) if lag < known else 0), moments[1 + lag]
        for window in range(1 << lag):
            after_tails, after_heads = heads[window], heads[window + (1 << lag)]
            if lag < lags - 1:
                for path in range(paths):
                    before, share = after_tails[path], scale * beta[path]
                    after_tails[path], after_heads[path] = before - share, before + share
                continue
            # The last lag also adds p·q and checks the bounds, which saves a pass over memory.
            for path in range(paths):
                before, share = after_tails[path], scale * beta[path]
                p = _HALF + _HALF * moments[0, path]
                q_low, q_high = windows[window, path], windows[half + window, path]
                low, high = (before - share) + p * q_low, (before + share) + p * q_high
                after_tails[path], after_heads[path] = low, high
                least[path] = min(least[path], low, high, q_low - low, q_high - high)
    return least


@_compiled("void(f4[:, ::1], f4[:, ::1], f4[:, ::1], i8)")
def _shrink(moments: Reals, windows: Reals, heads: Reals, path: int) -> None:
    """Bring one path's covariances near enough to zero to be possible."""
    p, load = _HALF + _HALF * moments[0, path], _ONE
    for window in range(len(windows)):
        q = windows[window, path]
        term = heads[window, path] - p * q
        load = max(load, abs(term) / max(q - p * q if term > 0 else p * q, _TINY))
    shrink = _SHRINK_MARGIN / load
    for moment in range(1, len(moments)):
        moments[moment, path] *= shrink
    for window in range(len(windows)):
        base = p * windows[window, path]
        heads[window, path] = base + shrink * (heads[window, path] - base)


@_compiled("u4[::1](f4[::1])")
def _below_zero(values: Reals) -> _Paths:
    """This and the next two are NumPy's indexing, of which Numba's own version is slower."""
    paths, count = np.empty(len(values), np.uint32), 0
    for path in range(len(values)):
        paths[count] = path
        count += values[path] < 0
    return paths[:count]


@_compiled("f4[:, ::1](f4[:, ::1], u4[::1])")
def _take(values: Reals, paths: _Paths) -> Reals:
    taken = np.empty((len(values), len(paths)), np.float32)
    for row in range(len(values)):
        for at in range(len(paths)):
            taken[row, at] = values[row, paths[at]]
    return taken


@_compiled("void(f4[:, ::1], u4[::1], f4[:, ::1])")
def _put(values: Reals, paths: _Paths, taken: Reals) -> None:
    for row in range(len(values)):
        for at in range(len(paths)):
            values[row, paths[at]] = taken[row, at]


@_compiled("i8(f4[:, ::1], f4[:, ::1], u1[:, ::1], f4, i8, f4[:, ::1])")
def _drift(
    moments: Reals, windows: Reals, shocks: Shocks, epsilon: float, known: int, heads: Reals
) -> int:
    """Take each path's drift step, and fill ``heads`` with P(window, then heads).

    A path whose step Proposition 3.1 cannot produce keeps its old moments. As the windows go on
    settling even those can become impossible, and then its covariances shrink until they fit.
    Returns the number of steps not taken.
    """
    size, paths = moments.shape
    before = np.empty((size, paths), np.float32)
    for moment in range(size):
        stride = epsilon if moment else _HALF * epsilon
        for path in range(paths):
            shock, old = shocks[moment, path], moments[moment, path]
            step = stride if shock & UP else -stride
            before[moment, path] = old
            moments[moment, path] = ((-_ONE if shock & TURN else _ONE) - step * old) * old + step

    # Most steps are possible, so only the other paths are worked out again.
    rejected = _below_zero(_next_flip(moments, windows, known, heads))
    for first in range(0, len(rejected), _REDONE_AT_ONCE):
        some = rejected[first : first + _REDONE_AT_ONCE]
        kept, q = _take(before, some), _take(windows, some)
        again = np.empty_like(q)
        for path in _below_zero(_next_flip(kept, q, known, again)):
            _shrink(kept, q, again, path)
        _put(moments, some, kept)
        _put(heads, some, again)
    return len(rejected)


@_compiled("void(f4[:, ::1], f4[:, ::1])")
def _carry(windows: Reals, heads: Reals) -> None:
    """The paper's q one flip later, summed over the oldest flip. It uses up ``heads``."""
    half, paths = len(windows) // 2, windows.shape[1]
    for window in range(half):
        low, high = heads[window], heads[half + window]
        for path in range(paths):
            first, second = low[path], high[path]
            tails = (windows[window, path] - first) + (windows[half + window, path] - second)
            low[path], high[path] = tails, first + second
    for window in range(2 * half):
        source = window // 2 + half * (window & 1)
        for path in range(paths):
            windows[window, path] = heads[source, path]


@_compiled(
    "i8(f4[:, ::1], f4[:, ::1], i8[::1], i8, u1[:, :, ::1], f4[:, ::1], f4, i1[:, :], f4[:, :, :])"
)
def draw_flips(
    moments: Reals,
    windows: Reals,
    recent: Ints,
    position: int,
    shocks: Shocks,
    uniforms: Reals,
    epsilon: float,
    flips: Flips,
    trail: Reals,
) -> int:
    """Fill ``flips`` for drifting fakers, and ``trail`` with the moments of as many as it holds.

    Returns the number of drift steps not taken.
    """
    heads, rejected = np.empty_like(windows), 0
    for at in range(len(shocks)):
        stride = epsilon if position + at else 0.0  # The first flip has the starting moments.
        rejected += _drift(moments, windows, shocks[at], stride, position + at, heads)
        for path in range(len(recent)):
            seen = recent[path]
            flip = uniforms[at, path] * windows[seen, path] < heads[seen, path]
            flips[path, at], recent[path] = flip, (2 * seen + flip) & (len(windows) - 1)
        for path in range(len(trail)):
            for moment in range(len(moments)):
                trail[path, at, moment] = moments[moment, path]
        _carry(windows, heads)
    return rejected


@_compiled("UniTuple(f8, 2)(f4[::1], f4[::1], i1)")
def weigh(weights: Reals, chances: Reals, flip: int) -> tuple[float, float]:
    """Bayes' rule for one flip. Returns its likelihood and the effective share of the particles."""
    for path in range(len(weights)):
        weights[path] *= chances[path] if flip else _ONE - chances[path]
    total = squares = 0.0
    for weight in weights:
        total += weight
        squares += weight * weight
    for path in range(len(weights)):
        # Without resampling, weights would sink to denormal numbers, which are very slow.
        weights[path] = max(weights[path] / np.float32(total), _TINY)
    return total, total * total / squares / len(weights)


@_compiled("u4[::1](f4[::1], f8)")
def systematic_ancestors(weights: Reals, uniform: float) -> _Paths:
    """The particle that each new one copies.

    >>> systematic_ancestors(np.float32([0, 0.75, 0, 0.25]), 0.5).tolist()
    [1, 1, 1, 3]
    """
    size, total, below = len(weights), 0.0, 0.0
    for weight in weights:
        total += weight
    # A new particle's ancestor is the number of old ones whose copies end at or before it.
    ancestors = np.zeros(size + 1, np.uint32)
    for weight in weights:
        below += weight
        ancestors[min(int(below / total * size + uniform), size)] += 1
    for path in range(1, size):
        ancestors[path] += ancestors[path - 1]
    return ancestors[:size]


@_compiled("void(f4[:, ::1], u4[::1], f4[::1])")
def _copy(values: Reals, ancestors: _Paths, spare: Reals) -> None:
    for row in values:
        for path in range(len(row)):
            spare[path] = row[ancestors[path]]
        for path in range(len(row)):
            row[path] = spare[path]


@_compiled(
    "f8[:, :, ::1](f4[:, :, :, ::1], f4[:, :, :, ::1], f4[:, :, ::1], f4[:, :, ::1], i8[::1], "
    "i8, u1[:, :, :, ::1], f8[::1], f4, f8, i1[:, ::1])"
)
def filter_flips(
    moments: Reals,
    windows: Reals,
    chances: Reals,
    weights: Reals,
    recent: Ints,
    position: int,
    shocks: Shocks,
    uniforms: Floats,
    epsilon: float,
    least_share: float,
    flips: Flips,
) -> Floats:
    """Weigh, resample and predict, for each flip of each sequence and each class of faker.

    Returns the likelihoods, by sequence, flip and class.
    """
    sequences, classes, size, particles = windows.shape
    likelihoods = np.empty((sequences, flips.shape[1], classes))
    heads = np.empty((size, particles), np.float32)
    for row in range(sequences):
        before = recent[row]
        for kind in range(classes):
            own, q = moments[row, kind], windows[row, kind]
            chance, weight, seen = chances[row, kind], weights[row, kind], before
            for at in range(flips.shape[1]):
                likelihoods[row, at, kind], share = weigh(weight, chance, flips[row, at])
                if share < least_share:
                    ancestors = systematic_ancestors(weight, uniforms[at])
                    _copy(own, ancestors, heads[0])
                    _copy(q, ancestors, heads[0])
                    for path in range(particles):
                        weight[path] = 1 / particles
                seen = (2 * seen + flips[row, at]) & (size - 1)
                _drift(own, q, shocks[at, kind], epsilon, position + at + 1, heads)
                for path in range(particles):
                    exact = heads[seen, path] / max(q[seen, path], _TINY)
                    chance[path] = min(max(exact, _LEAST_CHANCE), _ONE - _LEAST_CHANCE)
                _carry(q, heads)
            recent[row] = seen
    return likelihoods
