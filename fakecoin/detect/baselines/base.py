"""A detector that says "fake" past the score which at most 5% of fair sequences exceed."""

import math
from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from fakecoin.detect.base import Detector, Judgement
from fakecoin.detect.live import Trace
from fakecoin.flips import Flips, Floats

FALSE_ALARMS = 0.05
"""The largest share of fair sequences that a baseline may accuse."""
MIN_FLIPS = 20
"""Below this, most of the counts that the baselines rest on are 0 or 1."""

_CACHED_FLIPS = 50_000
"""How many flips are scored at once; more would fall out of the processor's cache."""


class Baseline(Detector):
    """A score, and a threshold for each length."""

    @abstractmethod
    def threshold(self, flips: int) -> float:
        """A sequence of this length is accused when its score is above this."""

    def scores_at(self, batch: Flips, lengths: Sequence[int]) -> Floats:
        """The score of each row's first flips: one column for each of the lengths."""
        return np.column_stack([self.scores(batch[:, :length]) for length in lengths])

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


class PredictingBaseline(Baseline):
    """A baseline that predicts each flip. Its score is its log evidence against a fair coin."""

    @abstractmethod
    def predict(self, batch: Flips) -> Floats:
        """The chance of heads at each flip, given the flips before it."""

    def trace(self, batch: Flips) -> Trace:
        """The evidence and the predictions along each row."""
        p_heads = self.predict(batch)
        return Trace(np.log(2 * np.where(batch, p_heads, 1 - p_heads)).cumsum(axis=1), p_heads)

    def scores(self, batch: Flips) -> Floats:
        return self.trace(batch).log_evidence[:, -1]

    def scores_at(self, batch: Flips, lengths: Sequence[int]) -> Floats:
        return self.trace(batch).log_evidence[:, np.subtract(lengths, 1)]
