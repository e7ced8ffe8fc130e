"""What a detector makes of fair coins: its thresholds, a round's line, its null distribution.

All are simulated. That takes up to minutes, so the default detectors' ship with the package; a
detector with other settings, or another model, is simulated on first use.

Each draws its own coins, because no one sample would suit them all. Thresholds need 50,000 coins of
4,096 flips, which only a baseline can afford. A null distribution is needed of every filter and of
every refit in a cross-validation, and takes a fiftieth of those flips.
"""

import json
import math
import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fakecoin.detect.base import Detector, padded
from fakecoin.detect.live import LOG_CAUGHT, faker_probability
from fakecoin.flips import Flips, Floats

CALIBRATIONS_FILE = Path(__file__).with_name("calibrations.json")

FALSE_ALARMS = 0.05
"""The largest share of fair sequences that a verdict may accuse."""
THRESHOLD_LENGTHS = (
    *range(20, 128),
    *sorted({199, 200, *(round(128 * 2 ** (k / 4)) for k in range(21))}),
)
"""Every length while ties are common, then steps of a fifth up to 4,096.

Each score is scaled so that its distribution has settled by then, or only moves down.
"""
THRESHOLD_SEQUENCES = 50_000

ROUND_FLIPS = range(20, 501)
"""The lengths of round whose line closes in."""
ROUND_POWER = 12
"""The line falls with this power of the share of the round played."""
ROUND_SEQUENCES = 20_000

LENGTHS = (20, 30, 40, 50, 75, 100, 150, 199)
"""The methods are compared on each sequence's first so many flips. Many people stop at 199."""
LEVELS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9)
"""The shares of fair sequences accused at which a ROC curve is measured."""
MAIN_LEVEL = LEVELS.index(FALSE_ALARMS)
NULL_SEQUENCES = 20_000
WATCHED_FLIPS = 200
GUESSED_FLIPS = 100
POSTERIOR_BINS = 10

_THRESHOLD_SEED = 2008
_NULL_SEED = 1
_ROUND_SEED = 3
_BATCH_ROWS = 128
_STANDARD_ERRORS = 3
_DECIMALS = 5
_TIE = 2e-6
"""Scores closer than this are equal: they differ by rounding."""


@dataclass(frozen=True, eq=False)
class Observations:
    """One row a sequence. NaN stands for what a sequence is too short for, or a method lacks."""

    scores: Floats
    """One column for each length."""
    caught_at: Floats
    """The first flip at 20:1; infinite if there is none."""
    guessed: Floats
    """The share of the first GUESSED_FLIPS that were guessed."""


def observe(
    detector: Detector, batches: Iterable[Iterable[Flips]], lengths: Sequence[int] = LENGTHS
) -> Observations:
    """Follow a detector along batches, whose rows may be of any lengths."""
    parts = [_observe(detector, *padded(list(rows)), lengths) for rows in batches]
    return Observations(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class NullDistribution:
    """A detector on fair coins, which every share caught is measured against."""

    critical_values: Floats
    """The score that accuses each share of fair sequences. Axes: LENGTHS, LEVELS."""
    tie_shares: Floats
    """The part of the sequences exactly at a critical value to accuse, to reach its level."""
    caught_by: Floats
    """The share whose evidence has reached 20:1 by each flip."""
    posteriors: Floats
    """`posterior_bins` at each of LENGTHS."""
    microseconds_per_flip: Floats

    @classmethod
    def simulate(cls, detector: Detector) -> Self:
        observed = observe(detector, _fair_coins(_NULL_SEED, NULL_SEQUENCES, WATCHED_FLIPS))
        critical = np.quantile(observed.scores, 1 - np.array(LEVELS), axis=0, method="higher").T
        above, tied = (side.mean(axis=0) for side in _sides(observed.scores, critical))
        even = np.full(NULL_SEQUENCES, 1 / NULL_SEQUENCES)
        return cls(
            critical_values=critical,
            tie_shares=np.clip((LEVELS - above) / tied, 0, 1),
            caught_by=(observed.caught_at[:, None] <= np.arange(1, WATCHED_FLIPS + 1)).mean(axis=0),
            posteriors=np.array([posterior_bins(column, even) for column in observed.scores.T]),
            microseconds_per_flip=np.array(microseconds_per_flip(detector)),
        )

    def accuse(self, scores: Floats) -> Floats:
        """How far each score is accused, from 0 to 1. Axes: sequence, LENGTHS, LEVELS."""
        above, tied = _sides(scores, self.critical_values)
        return np.where(np.isnan(scores)[..., None], np.nan, above + tied * self.tie_shares)


@lru_cache(maxsize=64)
def null_distribution(detector: Detector) -> NullDistribution:
    if shipped := shipped_calibrations().get(repr(detector)):
        return NullDistribution(**{name: np.array(one) for name, one in shipped["null"].items()})
    return NullDistribution.simulate(detector)


def simulated_threshold(detector: Detector, flips: int) -> float:
    """The score that at most 5% of fair sequences of this length exceed."""
    thresholds = _thresholds(detector)
    above = min(bisect_left(THRESHOLD_LENGTHS, flips), len(THRESHOLD_LENGTHS) - 1)
    below = above - 1 if THRESHOLD_LENGTHS[above] > flips > THRESHOLD_LENGTHS[0] else above
    return max(thresholds[below], thresholds[above])


def simulate_thresholds(detector: Detector) -> list[float]:
    """One for each of THRESHOLD_LENGTHS, high enough to allow for the simulation's own error."""
    coins = _fair_coins(_THRESHOLD_SEED, THRESHOLD_SEQUENCES, THRESHOLD_LENGTHS[-1])
    scores = observe(detector, coins, THRESHOLD_LENGTHS).scores
    quantiles = np.quantile(scores, 1 - _safe_level(len(scores)), axis=0, method="higher")
    # Rounded up, so that no rounding error can lift a tied score over the threshold.
    return [round(quantile + 10**-_DECIMALS, _DECIMALS) for quantile in quantiles.tolist()]


def round_line(detector: Detector, flips: int) -> Floats:
    """The log evidence that catches a player at each flip of a round of this length.

    It starts at 20:1 and comes down as far as it can while at most 5% of fair coins touch it, but
    never below even odds. Outside `ROUND_FLIPS` it stays at 20:1.
    """
    if flips not in ROUND_FLIPS:
        return np.full(flips, LOG_CAUGHT)
    # Whole hundreds, so that rounds of many lengths share a few simulations.
    drop = _drops(detector, 100 * math.ceil(flips / 100))[ROUND_FLIPS.index(flips)]
    return LOG_CAUGHT - drop * (np.arange(1, flips + 1) / flips) ** ROUND_POWER


def simulate_drops(paths: Iterable[Floats]) -> list[float]:
    """How far the line comes down in each of `ROUND_FLIPS`, from batches of fair coins' evidence.

    However many coins there are, the margin is that of `ROUND_SEQUENCES`, so that a check on as
    many fresh ones stays under 5% too.
    """
    least = []
    for path in paths:
        # A path touches the line of n flips once the drop reaches gap * (n / t) ** power at some t.
        scale = np.arange(1.0, path.shape[1] + 1) ** ROUND_POWER
        needed = scale * np.minimum.accumulate((LOG_CAUGHT - path) / scale, axis=1)
        least.append(needed[:, ROUND_FLIPS.start - 1 :].clip(0, LOG_CAUGHT).astype(np.float32))
    drops = np.quantile(np.vstack(least), _safe_level(ROUND_SEQUENCES), axis=0, method="lower")
    # Rounded down, so that a tie does not touch it.
    return [max(round(drop - 10**-_DECIMALS, _DECIMALS), 0) for drop in drops.tolist()]


def fair_paths(detector: Detector, flips: int, count: int = ROUND_SEQUENCES) -> Iterator[Floats]:
    """Batches of the log evidence along the fair coins on which a round's line is placed."""
    for coins in _fair_coins(_ROUND_SEED, count, flips):
        yield detector.trace(coins).log_evidence


@cache
def shipped_calibrations() -> dict[str, dict[str, Any]]:
    """By each detector's ``repr``: its fingerprint, null distribution, and thresholds or drops."""
    return dict(json.loads(CALIBRATIONS_FILE.read_bytes()))


def is_up_to_date(calibration: dict[str, Any], detector: Detector) -> bool:
    """Whether the detector's code still gives the scores that it gave when it was calibrated."""
    return np.allclose(calibration["fingerprint"], fingerprint(detector), rtol=0, atol=1e-3)


def fingerprint(detector: Detector) -> Floats:
    (coins,) = _fair_coins(_NULL_SEED, 4, WATCHED_FLIPS)
    return detector.scores(coins[:, :40]).astype(float)


def posterior_bins(log_evidence: Floats, weights: Floats) -> Floats:
    """For each tenth of the posterior: the weight in it, and below that the weighted sum."""
    posteriors = faker_probability(log_evidence)
    bins = np.minimum(posteriors * POSTERIOR_BINS, POSTERIOR_BINS - 1).astype(int)
    return np.array(
        [np.bincount(bins, by, POSTERIOR_BINS) for by in (weights, weights * posteriors)]
    )


def microseconds_per_flip(detector: Detector) -> float:
    """Processor time for scoring a batch, so that a busy machine hardly changes it. Best of 3."""
    coins = np.vstack([*_fair_coins(_NULL_SEED, 256, WATCHED_FLIPS)])
    seconds = []
    for _ in range(3):
        started = time.process_time()
        detector.scores(coins)
        seconds.append(time.process_time() - started)
    return 1e6 * min(seconds) / coins.size


@lru_cache(maxsize=64)
def _thresholds(detector: Detector) -> list[float]:
    shipped = shipped_calibrations().get(repr(detector), {})
    return shipped.get("thresholds") or simulate_thresholds(detector)


@lru_cache(maxsize=64)
def _drops(detector: Detector, longest: int) -> list[float]:
    shipped = shipped_calibrations().get(repr(detector), {})
    return shipped.get("drops") or simulate_drops(fair_paths(detector, longest))


def _safe_level(sequences: int) -> float:
    """The share of so many simulated coins to accuse, allowing for the simulation's own error."""
    error = math.sqrt(FALSE_ALARMS * (1 - FALSE_ALARMS) / sequences)
    return FALSE_ALARMS - _STANDARD_ERRORS * error


def _fair_coins(seed: int, count: int, flips: int) -> Iterator[Flips]:
    rng = np.random.default_rng(seed)
    for first in range(0, count, _BATCH_ROWS):
        yield rng.integers(2, size=(min(_BATCH_ROWS, count - first), flips), dtype=np.int8)


def _observe(
    detector: Detector, batch: Flips, is_made: NDArray[np.bool_], lengths: Sequence[int]
) -> tuple[Floats, Floats, Floats]:
    reached = [length for length in lengths if length <= batch.shape[1]]
    scores = np.full((len(batch), len(lengths)), np.nan)
    scores[:, : len(reached)], trace = detector.follow(batch, reached)
    scores[is_made.sum(axis=1)[:, None] < lengths] = np.nan

    caught = (trace.log_evidence >= LOG_CAUGHT) & is_made
    never = np.inf if detector.gives_odds else np.nan
    caught_at = np.where(caught.any(axis=1), caught.argmax(axis=1) + 1, never)

    guessed = np.s_[:, :GUESSED_FLIPS]
    # Even odds are half a right guess.
    right = 1 - np.abs((1 + np.sign(trace.p_heads[guessed] - 0.5)) / 2 - batch[guessed])
    return scores, caught_at, right.mean(axis=1, where=is_made[guessed])


def _sides(scores: Floats, critical: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether each score is above each critical value, and whether it is level with it."""
    return scores[..., None] > critical + _TIE, np.abs(scores[..., None] - critical) <= _TIE
