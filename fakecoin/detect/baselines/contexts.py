"""Methods that predict each flip from what followed the same flips before.

The oracle is Scott Aaronson's; context-tree weighting is by Willems, Shtarkov and Tjalkens (1995).
"""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.base import Trace
from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.counting import Contexts, z_score, z_threshold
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


@dataclass(frozen=True)
class ContextTree(Baseline):
    """The Bayesian average of every way to predict a flip from a tree of the flips before it."""

    title = "Context-tree weighting"
    summary = "A compression method that learns which earlier flips predict the next one."
    gives_odds = True

    depth: int = 8
    prior_flips: float = 3.0
    """A leaf's chance of heads has the prior Beta(prior_flips, prior_flips)."""

    def trace(self, batch: Flips) -> Trace:
        flips = batch.ravel()
        p_heads = np.full(flips.shape, 0.5)
        # A level of the tree at a time, from the leaves up, so that no loop runs over the flips.
        for depth in reversed(range(min(self.depth + 1, batch.shape[1]))):
            contexts = Contexts(batch, depth)
            seen = flips[contexts.places]
            prediction = (contexts.total_before(seen) + self.prior_flips) / (
                contexts.visits_before() + 2 * self.prior_flips
            )
            if depth < self.depth:
                by_children = p_heads[contexts.places]
                tails = 1 - seen
                log_odds = contexts.total_before(
                    np.log((prediction - tails) / (by_children - tails))
                )
                p_leaf = (1 + np.tanh(log_odds / 2)) / 2
                prediction = by_children + p_leaf * (prediction - by_children)
            p_heads[contexts.places] = prediction
        return Trace.of_predictions(p_heads.reshape(batch.shape), batch)
