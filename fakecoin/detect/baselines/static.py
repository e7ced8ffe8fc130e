"""The paper's Static Probability and Covariance Method."""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.baselines.base import Baseline
from fakecoin.flips import Flips, Floats
from fakecoin.simulate.moments import measure_moments


@dataclass(frozen=True)
class StaticCovariance(Baseline):
    """The distance of the estimated (p, β) from (1/2, 0), times the square root of the flips."""

    title = "Static covariances"
    summary = "Estimates the share of heads, and how each flip goes with the three before it."

    lags: int = 3

    def scores(self, batch: Flips) -> Floats:
        departures = measure_moments(batch, self.lags)
        departures[:, 0] -= 0.5
        return np.asarray(np.linalg.norm(departures, axis=1) * np.sqrt(batch.shape[1]))
