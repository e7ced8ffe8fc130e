"""Context-tree weighting (Willems, Shtarkov and Tjalkens, 1995)."""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.base import Trace
from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.counting import Contexts
from fakecoin.flips import Flips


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
