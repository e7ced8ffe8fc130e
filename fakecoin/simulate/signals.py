"""The paper's drifting fakers (section 4.1), shared by the simulator and the filter.

A path's *moments* are the mean of a ±1 flip, 2p − 1, followed by the covariances β. Written so,
the paper's two equations become one: x ← ρ·x + ε·(1 − x²)·ξ, with half the step for the mean.
Moments lie on the first axis and paths on the last; axes between them share random numbers.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakecoin.errors import require_within
from fakecoin.simulate.proposition import NextFlip, Reals, covariance_term, next_flip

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

    def propose(self, moments: Reals, rng: np.random.Generator, *, steady: int = 0) -> Reals:
        """The moments one flip later. The first ``steady`` paths never change sign."""
        size, paths = len(moments), moments.shape[-1]
        steps = _random_bits(rng, size * paths).astype(moments.dtype)
        steps -= 0.5
        steps[:paths] *= self.epsilon
        steps[paths:] *= 2 * self.epsilon
        proposed = 1 - moments * moments
        proposed *= steps.reshape(size, *[1] * (moments.ndim - 2), paths)
        proposed += moments
        if self.delta:
            habit, path = self._sign_changes(rng, size, paths - steady)
            proposed[habit, ..., steady + path] *= -1
        return proposed

    def _sign_changes(
        self, rng: np.random.Generator, size: int, paths: int
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Which habit of which path turns. Turns are rare, so only they are drawn."""
        chances = paths if self.together else size * paths
        turning = rng.choice(chances, rng.binomial(chances, self.delta), replace=False)
        if not self.together:
            return np.divmod(turning, paths)
        habit, which = np.nonzero(_random_bits(rng, size * len(turning)).reshape(size, -1))
        return habit, turning[which]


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
    rejected: tuple[Any, ...] = (slice(None), *np.nonzero(~step.possible()))
    if len(rejected[1]):
        own_windows, kept = windows[rejected], moments[rejected]
        heads_room = own_windows * chance_of_heads(kept)
        term = covariance_term(own_windows, kept[1:])
        room = np.where(term > 0, own_windows - heads_room, heads_room)
        load = (np.abs(term) / np.maximum(room, 1e-30)).max(axis=0)
        shrink = np.where(load > 1, _SHRINK_MARGIN / np.maximum(load, 1), 1)
        kept[1:] *= shrink
        proposed[rejected] = kept
        step.heads[rejected] = heads = heads_room + shrink * term
        step.tails[rejected] = own_windows - heads
    return DriftStep(proposed, step, len(rejected[1]))


def chance_of_heads(moments: Reals) -> Reals:
    """The paper's p."""
    return np.asarray(0.5 + 0.5 * moments[0])


def _random_bits(rng: np.random.Generator, count: int) -> NDArray[np.uint8]:
    words = np.asarray(rng.bit_generator.random_raw(count // 64 + 1), dtype="<u8")
    return np.unpackbits(words.view(np.uint8), count=count)
