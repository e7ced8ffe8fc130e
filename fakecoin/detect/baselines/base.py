"""A detector that says "fake" past the score which at most 5% of fair sequences exceed."""

from collections.abc import Iterable

from fakecoin.detect.base import Detector, Judgement, as_rows, equal_batches
from fakecoin.detect.calibration import THRESHOLD_LENGTHS, simulated_threshold
from fakecoin.flips import FlipsLike

MIN_FLIPS = THRESHOLD_LENGTHS[0]
"""Below this, most of the counts that the baselines rest on are 0 or 1."""

_CACHED_FLIPS = 50_000
"""How many flips are scored at once; more would fall out of the processor's cache."""


class Baseline(Detector):
    """A score, and a threshold for each length."""

    def threshold(self, flips: int) -> float:
        """A sequence of this length is accused above this score. Simulated, unless it is known."""
        return simulated_threshold(self, flips)

    def judge_all(self, sequences: Iterable[FlipsLike]) -> list[Judgement]:
        rows = as_rows(sequences)
        judged = [Judgement(len(row), None, "too short") for row in rows]
        for places, batch in equal_batches(rows, _CACHED_FLIPS):
            if (flips := batch.shape[1]) >= MIN_FLIPS:
                threshold = self.threshold(flips)
                for place, score in zip(places, self.scores(batch).tolist(), strict=True):
                    judged[place] = Judgement(flips, score, "fake" if score > threshold else "real")
        return judged
