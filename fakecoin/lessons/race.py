"""How soon each detector catches a source, worked out a little at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fakecoin.detect import METHODS, LiveDetector, get_detector
from fakecoin.detect.live import LOG_CAUGHT
from fakecoin.detect.paper import PaperFilter
from fakecoin.flips import Floats
from fakecoin.simulate.experiment import SEQUENCES, Experiment, run

_CHECKPOINTS = (25, 50, 100, 200)
# How many sequences are done after each round. Rounds are small, as a visitor's next move waits for
# the one in progress. The paper's filter costs more than all the others together, so it starts with
# fewer: a page can then answer at once.
_ROUNDS = range(10, SEQUENCES + 1, 10)
_SLOW_ROUNDS = (2, *_ROUNDS)


@dataclass(frozen=True, eq=False)
class Standing:
    """One detector's result so far."""

    title: str
    is_live: bool
    caught: NDArray[np.bool_]
    """By sequence and checkpoint."""

    @property
    def shares(self) -> Floats:
        return np.asarray(self.caught.mean(axis=0))

    @property
    def is_final(self) -> bool:
        return len(self.caught) == SEQUENCES


def checkpoints(flips: int) -> list[int]:
    """The lengths at which the detectors are asked. Longer ones would hold the page up."""
    return [length for length in _CHECKPOINTS if length <= flips]


def race(experiment: Experiment) -> Iterator[list[Standing]]:
    """Every detector's standing, again and again on more sequences."""
    for rounds in range(1, len(_SLOW_ROUNDS) + 1):
        yield [_standing(experiment, method, rounds) for method in METHODS]


def _standing(experiment: Experiment, method: str, rounds: int) -> Standing:
    detector = get_detector(method)
    ends = _SLOW_ROUNDS if isinstance(detector, PaperFilter) else _ROUNDS
    parts = pairwise((0, *ends[:rounds]))
    caught = np.vstack([_caught(experiment, method, *rows) for rows in parts])
    return Standing(detector.title, isinstance(detector, LiveDetector), caught)


@lru_cache(maxsize=2048)
def _caught(experiment: Experiment, method: str, first: int, last: int) -> NDArray[np.bool_]:
    """A live detector catches on reaching 20:1, as in the game. Others judge each length anew."""
    lengths = checkpoints(experiment.flips)
    detector, batch = get_detector(method), run(experiment).batch[first:last, : lengths[-1]]
    if isinstance(detector, LiveDetector):
        reached = np.logical_or.accumulate(detector.trace(batch).log_evidence >= LOG_CAUGHT, axis=1)
        return reached[:, np.subtract(lengths, 1)]
    judgements = (detector.judge_batch(batch[:, :length]) for length in lengths)
    return np.array([[one.verdict == "fake" for one in column] for column in judgements]).T
