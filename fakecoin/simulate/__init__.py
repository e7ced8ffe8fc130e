"""Sources of simulated flips: real coins, and the fakers of Kouritzin and colleagues (2008).

>>> Correlated(covariances=[-0.3]).sample(200, count=5, rng=1).shape
(5, 200)
"""

from fakecoin.simulate.coins import IdealCoin, TossedCoin
from fakecoin.simulate.correlated import Correlated, TimeVarying
from fakecoin.simulate.drifting import DriftingFaker
from fakecoin.simulate.moments import measure_moments
from fakecoin.simulate.presets import PRESETS, Preset
from fakecoin.simulate.signals import Drift
from fakecoin.simulate.source import Source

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
