"""The practice opponent: the paper's filter with a visitor's own settings, which its name holds.

    practice-<particles>-<lags>-<ε>-<δ>-<spread of p>-<spread of β>-<1 if it resamples, else 0>

The four fractions are in thousandths. Links and the browser's history keep the name like any other.
"""

import re

from fakecoin.detect.paper import PaperFilter
from fakecoin.errors import InputError
from fakecoin.simulate import Drift
from fakecoin.wording import counted

MAX_WINDOWS = 64_000
"""Particles times 2^lags. Every player's keys wait for the same thread."""


def practice_name(detector: PaperFilter) -> str:
    """
    >>> practice_name(PaperFilter(200, lags=2))
    'practice-200-2-20-2-30-150-1'
    """
    drift = detector.drift
    fractions = drift.epsilon, drift.delta, detector.p_spread, detector.covariance_spread
    numbers = detector.particles, detector.lags, *(round(1000 * one) for one in fractions)
    return "-".join(map(str, ["practice", *numbers, int(detector.resampling)]))


def practice_filter(name: str) -> PaperFilter | None:
    """None for the name of any other opponent."""
    if not re.fullmatch(r"practice(-[0-9]{1,6}){6}-[01]", name):
        return None
    particles, lags, *thousandths, resampling = map(int, name.split("-")[1:])
    epsilon, delta, p_spread, beta_spread = (one / 1000 for one in thousandths)
    detector = PaperFilter(
        particles, lags, Drift(epsilon, delta), p_spread, beta_spread, resampling=bool(resampling)
    )
    if particles > (most := MAX_WINDOWS >> lags):
        raise InputError(
            f"With {counted(lags, 'lag')}, a filter in the game may have up to {most:,} particles."
        )
    return detector
