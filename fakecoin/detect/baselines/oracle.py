"""Scott Aaronson's oracle, which guesses each key from what followed the same keys before."""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.base import Trace
from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.counting import Contexts
from fakecoin.detect.baselines.fair_count import z_score, z_threshold
from fakecoin.detect.calibration import FALSE_ALARMS
from fakecoin.flips import Flips, Floats


@dataclass(frozen=True)
class Oracle(Baseline):
    """The score is the number of right guesses, as a z-score. Against a coin it is binomial.

    ``Oracle(depth=5, expects_switch=False)`` is the program as it is usually written.
    """

    title = "Aaronson's oracle"
    summary = "Guesses that you will do what you did most often after the same last few flips."

    depth: int = 3
    expects_switch: bool = True
    """Whether a tie is settled by guessing a switch, or by guessing tails."""

    def guesses(self, batch: Flips) -> Flips:
        """The guess made before each flip."""
        guesses = np.zeros(batch.shape, dtype=np.int8)
        if self.expects_switch:
            guesses[:, 1:] = 1 - batch[:, :-1]
        if batch.shape[1] > self.depth:
            contexts = Contexts(batch, self.depth)
            heads_lead = contexts.total_before(2 * batch.ravel()[contexts.places] - 1)
            decided = heads_lead != 0
            guesses.ravel()[contexts.places[decided]] = heads_lead[decided] > 0
        return guesses

    def trace(self, batch: Flips) -> Trace:
        """It guesses without odds, so there is no evidence."""
        return Trace(np.full(batch.shape, np.nan), self.guesses(batch).astype(float))

    def scores(self, batch: Flips) -> Floats:
        right = np.count_nonzero(self.guesses(batch) == batch, axis=1)
        return np.asarray(z_score(right, batch.shape[1]))

    def threshold(self, flips: int) -> float:
        return z_threshold(flips, FALSE_ALARMS)
