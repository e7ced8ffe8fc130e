"""A detector that says "fake" past the score which at most 5% of fair sequences exceed."""

import math

from fakecoin.detect.base import Detector, Judgement
from fakecoin.detect.calibration import THRESHOLD_LENGTHS, simulated_threshold
from fakecoin.flips import Flips

MIN_FLIPS = THRESHOLD_LENGTHS[0]
"""Below this, most of the counts that the baselines rest on are 0 or 1."""

_CACHED_FLIPS = 50_000
"""How many flips are scored at once; more would fall out of the processor's cache."""


class Baseline(Detector):
    """A score, and a threshold for each length."""

    def threshold(self, flips: int) -> float:
        """A sequence of this length is accused above this score. Simulated, unless it is known."""
        return simulated_threshold(self, flips)

    def judge_batch(self, batch: Flips) -> list[Judgement]:
        flips = batch.shape[1]
        if flips < MIN_FLIPS:
            return [Judgement(flips, None, "too short")] * len(batch)
        threshold, rows = self.threshold(flips), math.ceil(_CACHED_FLIPS / flips)
        return [
            Judgement(flips, score, "fake" if score > threshold else "real")
            for first in range(0, len(batch), rows)
            for score in self.scores(batch[first : first + rows]).tolist()
        ]
