"""What a detector makes of fair coins, which every share caught is measured against.

The yardsticks of the default detectors ship with the package: the paper's filter needs minutes.
"""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fakecoin.detect.base import Detector
from fakecoin.detect.evaluation.observe import WATCHED_FLIPS, observe
from fakecoin.detect.evaluation.results import LEVELS
from fakecoin.detect.live import faker_probability
from fakecoin.detect.registry import FITTED_METHODS, get_detector
from fakecoin.flips import Flips, Floats

YARDSTICKS_FILE = Path(__file__).with_name("yardsticks.json")
FAIR_SEQUENCES = 20_000
POSTERIOR_BINS = 10

_SEED = 1
_TIMED_SEQUENCES = 256
_DECIMALS = 6
_TIE = 2e-6
"""Scores closer than this are equal: they differ by rounding."""


@dataclass(frozen=True, eq=False)
class Yardstick:
    cuts: Floats
    """The score that accuses each share of fair sequences. Axes: LENGTHS, LEVELS."""
    tie_shares: Floats
    """The part of the sequences exactly at a cut that must be accused to reach its level."""
    caught_by: Floats
    """The share whose evidence has reached 20:1 by each flip."""
    posteriors: Floats
    """`posterior_bins` at each of LENGTHS."""
    microseconds_per_flip: Floats
    fingerprint: Floats
    """A few scores, which show whether a detector is still the one that was measured."""

    @classmethod
    def measure(cls, detector: Detector, fair_sequences: int = FAIR_SEQUENCES) -> Self:
        coins = _fair_coins(fair_sequences)
        observed = observe(detector, list(coins))
        scores = observed.scores[..., None]
        cuts = np.quantile(observed.scores, 1 - np.array(LEVELS), axis=0, method="higher").T
        above, tied = (side.mean(axis=0) for side in _sides(scores, cuts))
        even = np.full(len(coins), 1 / len(coins))
        return cls(
            cuts=cuts,
            tie_shares=np.clip((LEVELS - above) / tied, 0, 1),
            caught_by=(observed.caught_at[:, None] <= np.arange(1, WATCHED_FLIPS + 1)).mean(axis=0),
            posteriors=np.array([posterior_bins(column, even) for column in observed.scores.T]),
            microseconds_per_flip=np.array(microseconds_per_flip(detector)),
            fingerprint=_fingerprint(detector),
        )

    def accuse(self, scores: Floats) -> Floats:
        """How far each score is accused, from 0 to 1. Axes: sequence, LENGTHS, LEVELS."""
        above, tied = _sides(scores[..., None], self.cuts)
        return np.where(np.isnan(scores)[..., None], np.nan, above + tied * self.tie_shares)

    def describes(self, detector: Detector) -> bool:
        return np.allclose(self.fingerprint, _fingerprint(detector), rtol=0, atol=1e-3)

    def to_lists(self) -> dict[str, object]:
        return {
            field.name: getattr(self, field.name).round(_DECIMALS).tolist()
            for field in fields(self)
        }


@cache
def shipped_yardsticks() -> dict[str, Yardstick]:
    return {
        method: Yardstick(**{name: np.array(values) for name, values in lists.items()})
        for method, lists in json.loads(YARDSTICKS_FILE.read_bytes()).items()
    }


@cache
def yardstick_of(method: str) -> Yardstick:
    """The shipped yardstick, unless the method is new or runs on a user's own model."""
    detector = get_detector(method)
    shipped = shipped_yardsticks().get(method)
    if shipped and (method not in FITTED_METHODS or shipped.describes(detector)):
        return shipped
    return Yardstick.measure(detector)


def relative_costs(methods: Sequence[str]) -> dict[str, float]:
    """Each method's share of the time that they take together."""
    costs = {method: float(yardstick_of(method).microseconds_per_flip) for method in methods}
    return {method: cost / sum(costs.values()) for method, cost in costs.items()}


def posterior_bins(log_evidence: Floats, weights: Floats) -> Floats:
    """For each tenth of the posterior: the weight in it, and below that the weighted sum."""
    posteriors = faker_probability(log_evidence)
    bins = np.minimum(posteriors * POSTERIOR_BINS, POSTERIOR_BINS - 1).astype(int)
    return np.array(
        [np.bincount(bins, by, POSTERIOR_BINS) for by in (weights, weights * posteriors)]
    )


def microseconds_per_flip(detector: Detector) -> float:
    """Processor time for scoring a batch, so that a busy machine hardly changes it. Best of 3."""
    coins = _fair_coins(_TIMED_SEQUENCES)
    seconds = []
    for _ in range(3):
        started = time.process_time()
        detector.scores(coins)
        seconds.append(time.process_time() - started)
    return 1e6 * min(seconds) / coins.size


def _sides(scores: Floats, cuts: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether each score is above each cut, and whether it is level with it."""
    return scores > cuts + _TIE, np.abs(scores - cuts) <= _TIE


def _fingerprint(detector: Detector) -> Floats:
    return detector.scores(_fair_coins(4)[:, :40]).astype(float)


def _fair_coins(count: int) -> Flips:
    return np.random.default_rng(_SEED).integers(2, size=(count, WATCHED_FLIPS), dtype=np.int8)
