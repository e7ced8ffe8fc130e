"""The weighted combination of the paper's section 6."""

from dataclasses import dataclass

import numpy as np

from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.counting import runs_at_least
from fakecoin.detect.baselines.patterns import Binomial, Frequency, pattern_surplus
from fakecoin.flips import Flips, Floats
from fakecoin.simulate.runs import expected_runs

_PATTERN_WIDTHS = (2, 3, 4, 5, 6)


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
