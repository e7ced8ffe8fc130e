"""Simulated trials for the audit's tests and benchmarks."""

import numpy as np

from fakecoin.flips import parse_flips
from fakecoin.study.data import UNKNOWN, Trial
from fakecoin.study.simulated import landings_from


def trial(tosser, number, flips):
    flips = parse_flips(flips) if isinstance(flips, str) else np.asarray(flips, dtype=np.int8)
    return Trial.chained(tosser, "", str(number), 1, flips)


def startless(tosser, number, flips):
    """A trial whose file gives no starting side, as a re-coding's does not."""
    unknown = np.full(len(flips), UNKNOWN, dtype=np.int8)
    return Trial(tosser, "", str(number), unknown, np.asarray(flips, dtype=np.int8), unknown)


def tossed(rng, size=100, rate=0.51):
    return landings_from(1, rng.random(size) < rate)


def honest(rng, tossers=5, trials=10, size=100, rate=0.51):
    return [
        trial(f"Tosser {tosser}", number, tossed(rng, size, rate))
        for tosser in range(tossers)
        for number in range(1, trials + 1)
    ]


def typed(rng, size=100):
    """A simulated faker who switches three times in four and never lets a run pass three."""
    flips = []
    for draw in rng.random(size):
        stuck = len(flips) >= 3 and len(set(flips[-3:])) == 1
        flips.append(1 if not flips else flips[-1] ^ bool(stuck or draw < 0.74))
    return np.array(flips, dtype=np.int8)
