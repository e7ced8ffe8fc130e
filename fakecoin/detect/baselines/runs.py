"""Methods that look at runs: Varga's rule, the runs test, and the paper's Run Length Method."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.counting import runs_at_least, z_score, z_threshold
from fakecoin.detect.calibration import FALSE_ALARMS
from fakecoin.flips import Flips, Floats, count_switches, longest_run
from fakecoin.simulate.runs import chance_of_no_run, expected_runs, expected_runs_at_least

HISTORICAL_RUN = 6
"""The run that Varga asked of 200 flips. Asked of 100, it accuses 19% of fair sequences."""


@dataclass(frozen=True)
class Varga(Baseline):
    """The score is minus the longest run."""

    title = "Longest run"
    summary = "Varga's rule: the longest run is shorter than a coin's would be."

    def scores(self, batch: Flips) -> Floats:
        return -longest_run(batch).astype(float)

    def threshold(self, flips: int) -> float:
        return -required_run(flips)


def required_run(flips: int) -> int:
    """The longest run that at least 95% of fair sequences of this length reach.

    >>> [required_run(flips) for flips in (50, 100, 200)]
    [4, 5, 6]
    """
    return next(run for run in count() if chance_of_no_run(flips, run + 1) > FALSE_ALARMS)


@dataclass(frozen=True)
class RunsTest(Baseline):
    """Two-sided and exact.

    Wald and Wolfowitz condition on the number of heads. Knowing that the coin is fair catches
    slightly more people, and gives an answer for all heads.
    """

    title = "Runs test"
    summary = "The textbook test: too many switches between heads and tails, or too few."

    def scores(self, batch: Flips) -> Floats:
        return np.abs(z_score(count_switches(batch), batch.shape[1] - 1))

    def threshold(self, flips: int) -> float:
        return z_threshold(flips - 1, FALSE_ALARMS / 2)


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
