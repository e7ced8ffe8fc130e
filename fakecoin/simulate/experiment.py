"""One look at a source: a batch of sequences, and how the first stands among them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fakecoin.flips import Flips, Floats, current_runs
from fakecoin.simulate.proposition import measure_moments
from fakecoin.simulate.source import (
    Correlated,
    DriftingFaker,
    IdealCoin,
    Source,
    TimeVarying,
    TossedCoin,
)

SEQUENCES = 100
BAND = 0.9
"""The share of sequences that a sampling band holds."""
WINDOW = 30
"""A source without set moments is measured over this many flips at a time."""

_DEFAULT_LAGS = 3


@dataclass(frozen=True)
class Experiment:
    source: Source
    flips: int
    seed: int


@dataclass(frozen=True, eq=False)
class Simulation:
    """Moments are p, then the covariances. All but ``batch`` are about the first sequence."""

    batch: Flips
    path: Floats
    """The moments at each of the last ``len(path)`` flips."""
    is_set: bool
    """Whether the source sets its moments. If not, path and wanted are measured from the batch."""
    wanted: Floats
    measured: Floats
    band: Floats
    """The lowest and highest measured moments that sampling usually gives."""
    rejected_share: float | None
    """The share of drift steps not taken, if the source drifts."""


@lru_cache(maxsize=32)
def run(experiment: Experiment) -> Simulation:
    """Draw and measure the batch."""
    source, flips, seed = experiment.source, experiment.flips, experiment.seed
    if isinstance(source, DriftingFaker):
        drifted = source.simulate(flips, SEQUENCES, rng=seed)
        return _outcome(drifted.flips, drifted.moments.astype(float), drifted.rejected_share)
    batch = source.sample(flips, SEQUENCES, rng=seed)
    if isinstance(source, Correlated):
        return _outcome(batch, np.tile([source.p, *source.covariances], (1, flips, 1)))
    if isinstance(source, IdealCoin | TossedCoin):
        return _outcome(batch, np.tile(source.moments(_DEFAULT_LAGS), (1, flips, 1)))

    measured = measure_moments(batch, _DEFAULT_LAGS)
    path = measure_moments(sliding_window_view(batch[0], min(WINDOW, flips)), _DEFAULT_LAGS)
    return Simulation(batch, path, False, measured.mean(axis=0), measured[0], _band(measured), None)


def turns_halfway(flips: int, seed: int) -> tuple[Flips, Floats]:
    """A faker who switches too often, and from halfway repeats too often; and its moments."""
    moments = np.tile([0.5, -0.6], (flips, 1))
    moments[flips // 2 :, 1] *= -1
    return TimeVarying(moments[:, 0], moments[:, 1:]).sample(flips, rng=seed)[0], moments


def mean_run_counts(batch: Flips, longest: int) -> Floats:
    """A sequence's average number of runs of length 1, 2, …; the last counts longer ones too."""
    ends = np.diff(batch, append=-1) != 0
    lengths = np.minimum(current_runs(batch)[ends], longest)
    return np.bincount(lengths, minlength=longest + 1)[1:] / len(batch)


def _outcome(batch: Flips, paths: Floats, rejected_share: float | None = None) -> Simulation:
    wanted = paths.mean(axis=1)
    measured = measure_moments(batch, wanted.shape[-1] - 1)
    # Each drifting sequence has its own wanted moments, so the band is of the gaps to them.
    band = wanted[0] + _band(measured - wanted)
    return Simulation(batch, paths[0].copy(), True, wanted[0], measured[0], band, rejected_share)


def _band(values: Floats) -> Floats:
    return np.quantile(values, [(1 - BAND) / 2, (1 + BAND) / 2], axis=0)
