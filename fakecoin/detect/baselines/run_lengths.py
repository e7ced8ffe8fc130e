"""The paper's Run Length Method, in the forms of its sections 1 and 6."""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.counting import runs_at_least
from fakecoin.flips import Flips, Floats
from fakecoin.simulate.runs import expected_runs, expected_runs_at_least


@dataclass(frozen=True)
class RunLengths(Baseline):
    """The distance of the counts of runs from a coin's, over the square root of the flips."""

    title = "Run lengths"
    summary = "Counts the runs of each length, and compares the counts with a coin's."

    longest: int = 12
    """Longer runs are too rare to move the distance."""

    def scores(self, batch: Flips) -> Floats:
        flips = batch.shape[1]
        counts = -np.diff(runs_at_least(batch, self.longest + 1))
        expected = expected_runs(flips, range(1, self.longest + 1))
        return np.asarray(np.linalg.norm(counts - expected, axis=1) / np.sqrt(flips))


@dataclass(frozen=True)
class LongRuns(Baseline):
    """Swersky and Zschocke's extension of Varga's rule, for which the paper gives no metric.

    Without square roots a shortage of rare runs, the usual fault, could hardly move the score.
    """

    title = "Runs of 4 to 7"
    summary = "Counts the runs that reach 4, 5, 6 and 7, and compares the counts with a coin's."

    shortest: int = 4
    longest: int = 7

    def scores(self, batch: Flips) -> Floats:
        counts = runs_at_least(batch, self.longest)[:, self.shortest - 1 :]
        expected = expected_runs_at_least(batch.shape[1], range(self.shortest, self.longest + 1))
        return np.asarray(np.linalg.norm(np.sqrt(counts) - np.sqrt(expected), axis=1))
