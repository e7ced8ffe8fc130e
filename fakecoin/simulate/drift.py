"""The paper's drifting fakers (section 4.1), shared by the simulator and the filter.

A path's *moments* are the mean of a ±1 flip, 2p − 1, followed by the covariances β. Written so,
the paper's two equations become one: x ← ρ·x + ε·(1 − x²)·ξ, with half the step for the mean.
Moments lie on the first axis and paths on the last; axes between them share random numbers.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fakecoin.errors import require_within
from fakecoin.flips import Reals
from fakecoin.simulate.proposition import NextFlip, covariance_term, next_flip

# Shrunk covariances stop short of the boundary, where some window would become impossible.
_SHRINK_MARGIN = 0.9


@dataclass(frozen=True)
class Drift:
    """How a faker's habits change. With ``delta=0`` this is the trivial faker."""

    epsilon: float = 0.02
    """The size of each small step."""
    delta: float = 0.0
    """The chance, at each flip, that a habit turns into its opposite."""
    together: bool = False
    """The variant of section 4.1.2: at moments of chance ``delta``, each habit turns or not with
    equal probability."""

    def __post_init__(self) -> None:
        require_within("The drift ε", self.epsilon, 0, 0.5)
        require_within("The chance of a sign change δ", self.delta, 0, 1)

    def propose(self, moments: Reals, rng: np.random.Generator) -> Reals:
        """The moments one flip later."""
        return self.shocks(rng, 1, len(moments), moments.shape[-1]).apply(moments, 0)

    def shocks(
        self, rng: np.random.Generator, flips: int, size: int, paths: int, *, steady: int = 0
    ) -> "Shocks":
        """The random part of many steps at once. The first ``steady`` paths never change sign."""
        bits = _random_bits(rng, flips * size * paths).reshape(flips, size, paths)
        steps = np.subtract(bits, 0.5, dtype=np.float32)
        steps[:, :1] *= self.epsilon
        steps[:, 1:] *= 2 * self.epsilon
        signs = np.ones_like(steps)
        if self.delta:
            flip, habit, path = self._sign_changes(rng, flips, size, paths - steady)
            signs[flip, habit, steady + path] = -1
        return Shocks(steps, signs)

    def _sign_changes(
        self, rng: np.random.Generator, flips: int, size: int, paths: int
    ) -> tuple[NDArray[np.int64], ...]:
        """When which habit of which path turns. Turns are rare, so only they are drawn."""
        shape = (flips, 1 if self.together else size, paths)
        chances = math.prod(shape)
        turning = rng.choice(chances, rng.binomial(chances, self.delta), replace=False)
        flip, habit, path = np.unravel_index(turning, shape)
        if not self.together:
            return flip, habit, path
        habit, which = np.nonzero(_random_bits(rng, size * len(turning)).reshape(size, -1))
        return flip[which], habit, path[which]


@dataclass(frozen=True, eq=False)
class Shocks:
    """The paper's ε·ξ and ρ, by flip, moment and path."""

    steps: Reals
    signs: Reals

    def apply(self, moments: Reals, flip: int) -> Reals:
        shape = (len(moments), *[1] * (moments.ndim - 2), -1)
        steps = self.steps[flip].reshape(shape)
        moved: Reals = steps * moments
        np.subtract(self.signs[flip].reshape(shape), moved, out=moved)
        moved *= moments
        moved += steps
        return moved


@dataclass(frozen=True, eq=False)
class DriftStep:
    moments: Reals
    next_flip: NextFlip
    rejected: int
    """How many paths could not take their proposed step."""


def keep_possible(windows: Reals, moments: Reals, proposed: Reals) -> DriftStep:
    """Take each path's proposed moments if Proposition 3.1 can produce them.

    Otherwise the path keeps its old ones. As the windows go on settling even those can become
    impossible, and then its covariances shrink until they fit. ``proposed`` is overwritten.
    """
    step = next_flip(windows, chance_of_heads(proposed), proposed[1:])
    (rejected,) = (~step.possible()).ravel().nonzero()
    if len(rejected):
        own_windows = _by_path(windows).take(rejected, axis=1)
        kept = _by_path(moments).take(rejected, axis=1)
        heads = own_windows * chance_of_heads(kept)
        term = covariance_term(own_windows, kept[1:])
        room = np.where(term > 0, own_windows - heads, heads)
        load = (np.abs(term) / np.maximum(room, 1e-30)).max(axis=0, initial=1)
        shrink = np.where(load > 1, _SHRINK_MARGIN / load, 1)
        kept[1:] *= shrink
        heads += shrink * term
        _by_path(proposed)[:, rejected] = kept
        _by_path(step.heads)[:, rejected] = heads
        _by_path(step.tails)[:, rejected] = own_windows - heads
    return DriftStep(proposed, step, len(rejected))


def _by_path(values: Reals) -> Reals:
    """A view with all paths on one axis, which NumPy indexes several times faster."""
    return values.reshape(len(values), -1, copy=False)


def chance_of_heads(moments: Reals) -> Reals:
    """The paper's p."""
    return np.asarray(0.5 + 0.5 * moments[0])


def _random_bits(rng: np.random.Generator, count: int) -> NDArray[np.uint8]:
    words = np.asarray(rng.bit_generator.random_raw(count // 64 + 1), dtype="<u8")
    return np.unpackbits(words.view(np.uint8), count=count)
