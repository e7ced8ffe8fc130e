"""Thresholds for scores whose distribution under a fair coin has to be simulated.

They are simulated once and shipped, because a file may hold hundreds of different lengths.
"""

import json
import math
from bisect import bisect_left
from functools import cache
from pathlib import Path

import numpy as np

from fakecoin.detect.baselines.base import FALSE_ALARMS, MIN_FLIPS, Baseline

THRESHOLDS_FILE = Path(__file__).with_name("thresholds.json")

LENGTHS = (
    *range(MIN_FLIPS, 128),
    *sorted({199, 200, *(round(128 * 2 ** (k / 4)) for k in range(21))}),
)
"""Every length while ties are common, then steps of a fifth up to 4,096.

Each score is scaled so that its distribution has settled by then, or only moves down.
"""
FAIR_SEQUENCES = 50_000
_BATCH_ROWS = 250
_SEED = 2008
_STANDARD_ERRORS = 3
_DECIMALS = 5


class SimulatedBaseline(Baseline):
    """A baseline with simulated thresholds. Its ``repr`` must name all of its settings."""

    def threshold(self, flips: int) -> float:
        thresholds = _thresholds(self)
        above = min(bisect_left(LENGTHS, flips), len(LENGTHS) - 1)
        below = above - 1 if LENGTHS[above] > flips > MIN_FLIPS else above
        return max(thresholds[below], thresholds[above])


def simulate_thresholds(baseline: Baseline, fair_sequences: int = FAIR_SEQUENCES) -> list[float]:
    """The threshold at each of LENGTHS, set high enough to allow for the simulation's own error."""
    rng = np.random.default_rng(_SEED)
    scores = np.concatenate(
        [
            baseline.scores_at(
                rng.integers(2, size=(_BATCH_ROWS, LENGTHS[-1]), dtype=np.int8), LENGTHS
            )
            for _ in range(fair_sequences // _BATCH_ROWS)
        ]
    )
    margin = _STANDARD_ERRORS * math.sqrt(FALSE_ALARMS * (1 - FALSE_ALARMS) / len(scores))
    quantiles = np.quantile(scores, 1 - FALSE_ALARMS + margin, axis=0, method="higher")
    # Rounded up, so that no rounding error can lift a tied score over the threshold.
    return [round(quantile + 10**-_DECIMALS, _DECIMALS) for quantile in quantiles.tolist()]


def shipped_thresholds() -> dict[str, list[float]]:
    """The thresholds in the package, by each baseline's ``repr``."""
    return dict(json.loads(THRESHOLDS_FILE.read_bytes()))


@cache
def _thresholds(baseline: Baseline) -> list[float]:
    """Other settings than the shipped ones cost a simulation on first use."""
    return shipped_thresholds().get(repr(baseline)) or simulate_thresholds(baseline)
