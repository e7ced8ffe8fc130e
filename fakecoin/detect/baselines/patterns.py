"""The paper's methods that count short patterns, and its weighted combination (section 6)."""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.counting import pattern_counts, runs_at_least
from fakecoin.flips import Flips, Floats
from fakecoin.simulate.proposition import measure_moments
from fakecoin.simulate.runs import expected_runs

_PATTERN_WIDTHS = (2, 3, 4, 5, 6)


@dataclass(frozen=True)
class Binomial(Baseline):
    """The distance of the head counts in overlapping windows from the binomial distribution."""

    title = "Binomial"
    summary = "Counts the heads in every stretch of 3 to 6 flips, and compares that with a coin."

    widths: tuple[int, ...] = (3, 4, 5, 6)

    def scores(self, batch: Flips) -> Floats:
        squares = np.zeros(len(batch))
        for width in self.widths:
            has_heads = np.bitwise_count(np.arange(2**width))[:, None] == np.arange(width + 1)
            squares += np.square(pattern_surplus(batch, width) @ has_heads).sum(axis=1)
        return np.sqrt(squares)


@dataclass(frozen=True)
class Frequency(Baseline):
    """The distance from 1/2 of the share of heads after each context, in standard errors."""

    title = "Frequency"
    summary = "Checks that heads follows each pattern of three flips half of the time."

    depth: int = 3

    def scores(self, batch: Flips) -> Floats:
        counts = pattern_counts(batch, self.depth + 1)
        tails, heads = counts[:, ::2], counts[:, 1::2]
        return np.asarray(
            np.sqrt(((heads - tails) ** 2 / np.maximum(heads + tails, 1)).sum(axis=1))
        )


def pattern_surplus(batch: Flips, width: int) -> Floats:
    """Each pattern's count less a coin's, over the square root of the flips."""
    flips = batch.shape[1]
    return np.asarray((pattern_counts(batch, width) - (flips - width + 1) / 2**width) / flips**0.5)


@dataclass(frozen=True)
class StaticCovariance(Baseline):
    """The Static Probability and Covariance Method.

    The distance of the estimated (p, β) from (1/2, 0), times the square root of the flips.
    """

    title = "Static covariances"
    summary = "Estimates the share of heads, and how each flip goes with the three before it."

    lags: int = 3

    def scores(self, batch: Flips) -> Floats:
        departures = measure_moments(batch, self.lags)
        departures[:, 0] -= 0.5
        return np.asarray(np.linalg.norm(departures, axis=1) * np.sqrt(batch.shape[1]))


@dataclass(frozen=True)
class Combined(Baseline):
    """A weighted sum of five checks. The paper gives the checks but not the weights."""

    title = "Weighted combination"
    summary = "Adds up five checks: head counts, frequencies, patterns, lone flips and switches."

    binomial: float = 0.5
    frequency: float = 6.0
    patterns: float = 2.0
    lone_flips: float = 1.0
    switches: float = 1.0

    def scores(self, batch: Flips) -> Floats:
        flips = batch.shape[1]
        surplus = np.hstack([pattern_surplus(batch, width) for width in _PATTERN_WIDTHS])
        runs, longer_runs = runs_at_least(batch, 2).T
        # People make too many of both, so a shortage counts in the sequence's favour.
        extra_lone_flips = (runs - longer_runs - expected_runs(flips, 1)) / flips**0.5
        extra_switches = (runs - (flips + 1) / 2) / flips**0.5
        return np.asarray(
            self.binomial * Binomial().scores(batch)
            + self.frequency * Frequency().scores(batch)
            + self.patterns * np.linalg.norm(surplus, axis=1)
            + self.lone_flips * extra_lone_flips
            + self.switches * extra_switches
        )
