"""How soon each detector catches a source, worked out a little at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from fakecoin.detect import get_detector
from fakecoin.detect.calibration import LENGTHS, MAIN_LEVEL, null_distribution, observe
from fakecoin.flips import Floats
from fakecoin.simulate.experiment import SEQUENCES, Experiment, run

_CHECKPOINTS = (20, 50, 100, 199)
# How many sequences are done after each round. Rounds are small, as a visitor's next move waits for
# the one in progress.
_ROUNDS = range(10, SEQUENCES + 1, 10)


@dataclass(frozen=True, eq=False)
class Power:
    """One detector's result so far, with 5% of fair sequences accused at each checkpoint."""

    title: str
    sequences: int
    shares: Floats
    """Caught, at each checkpoint."""


def checkpoints(flips: int) -> list[int]:
    """The lengths at which the detectors are asked. Longer ones would hold the page up."""
    return [length for length in _CHECKPOINTS if length <= flips]


def race(experiment: Experiment, methods: Sequence[str]) -> Iterator[list[Power]]:
    """Each method's power, again and again on more sequences."""
    for rounds in range(1, len(_ROUNDS) + 1):
        yield [_power(experiment, method, rounds) for method in methods]


def _power(experiment: Experiment, method: str, rounds: int) -> Power:
    parts = pairwise((0, *_ROUNDS[:rounds]))
    caught = np.vstack([_caught(experiment, method, *rows) for rows in parts])
    return Power(get_detector(method).title, len(caught), caught.mean(axis=0))


@lru_cache(maxsize=2048)
def _caught(experiment: Experiment, method: str, first: int, last: int) -> Floats:
    """By sequence and checkpoint. As in a comparison, a tie with the threshold counts in part."""
    lengths = checkpoints(experiment.flips)
    detector, batch = get_detector(method), run(experiment).batch[first:last, : lengths[-1]]
    scores = observe(detector, [batch]).scores
    accused = null_distribution(detector).accuse(scores)[:, :, MAIN_LEVEL]
    return accused[:, [LENGTHS.index(length) for length in lengths]]
