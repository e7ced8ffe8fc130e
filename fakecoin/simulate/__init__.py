"""Sources of simulated flips: real coins, and the fakers of Kouritzin and colleagues (2008).

>>> Correlated(covariances=[-0.3]).sample(200, count=5, rng=1).shape
(5, 200)
"""

from fakecoin.simulate.drift import Drift
from fakecoin.simulate.presets import PRESETS, Preset
from fakecoin.simulate.proposition import measure_moments
from fakecoin.simulate.source import (
    Correlated,
    DriftingFaker,
    IdealCoin,
    Source,
    TimeVarying,
    TossedCoin,
)

__all__ = [
    "PRESETS",
    "Correlated",
    "Drift",
    "DriftingFaker",
    "IdealCoin",
    "Preset",
    "Source",
    "TimeVarying",
    "TossedCoin",
    "measure_moments",
]
