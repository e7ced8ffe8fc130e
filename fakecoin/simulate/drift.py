"""The paper's drifting fakers (section 4.1), shared by the simulator and the filter.

A path's *moments* are the mean of a ±1 flip, 2p − 1, followed by the covariances β. Written so,
the paper's two equations become one: x ← ρ·x + ε·(1 − x²)·ξ, with half the step for the mean.
This draws ξ and ρ; ``kernel`` takes the steps.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fakecoin.errors import require_within

Shocks: TypeAlias = NDArray[np.uint8]
"""The paper's ξ and ρ as two bits, by flip, moment and path."""
UP, TURN = 1, 2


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

    def shocks(
        self, rng: np.random.Generator, flips: int, size: int, paths: int, *, steady: int = 0
    ) -> Shocks:
        """The random part of many steps at once. The first ``steady`` paths never change sign."""
        shocks = _random_bits(rng, flips * size * paths).reshape(flips, size, paths)
        if self.delta:
            flip, habit, path = self._sign_changes(rng, flips, size, paths - steady)
            shocks[flip, habit, steady + path] |= TURN
        return shocks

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


def _random_bits(rng: np.random.Generator, count: int) -> NDArray[np.uint8]:
    words = np.asarray(rng.bit_generator.random_raw(count // 64 + 1), dtype="<u8")
    return np.unpackbits(words.view(np.uint8), count=count)
