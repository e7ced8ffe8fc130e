"""The runs test."""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.fair_count import z_score, z_threshold
from fakecoin.detect.calibration import FALSE_ALARMS
from fakecoin.flips import Flips, Floats, count_switches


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
