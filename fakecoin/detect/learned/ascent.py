"""Adam with weight decay, and a running average of its path."""

import numpy as np

from fakecoin.flips import Reals

_MEAN_MEMORY = 0.9
_SQUARE_MEMORY = 0.99
_AVERAGED_UPDATES = 8
"""The average looks back over about one part in this many of the updates so far."""


class Ascent:
    """Climbs along one array's gradient, while ``decay`` pulls it towards ``anchor``."""

    def __init__(self, value: Reals, anchor: Reals | float, *, pace: float, decay: float) -> None:
        self.value = self.average = value
        self._anchor, self._pace, self._decay = anchor, pace, decay
        self._mean = self._square = np.zeros_like(value)
        self._updates = 0

    def update(self, slope: Reals, rate: float) -> None:
        self._updates += 1
        self._mean = _MEAN_MEMORY * self._mean + (1 - _MEAN_MEMORY) * slope
        self._square = _SQUARE_MEMORY * self._square + (1 - _SQUARE_MEMORY) * slope**2
        size = np.sqrt(self._square / (1 - _SQUARE_MEMORY**self._updates)) + 1e-6
        move = self._mean / (1 - _MEAN_MEMORY**self._updates) / size
        pull = self._decay * (self._anchor - self.value)
        self.value = self.value + rate * (self._pace * move + pull)
        share = min(1, _AVERAGED_UPDATES / self._updates)
        self.average = (1 - share) * self.average + share * self.value
