"""Varga's rule: people shy away from long runs."""

from dataclasses import dataclass
from itertools import count

from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.calibration import FALSE_ALARMS
from fakecoin.flips import Flips, Floats, longest_run
from fakecoin.simulate.runs import chance_of_no_run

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
