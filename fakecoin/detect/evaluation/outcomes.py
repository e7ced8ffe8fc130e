"""What one method makes of each sequence, with a given model or with held-out fits."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import compress
from multiprocessing import get_context

import numpy as np

from fakecoin.detect.base import Detector
from fakecoin.detect.calibration import (
    WATCHED_FLIPS,
    NullDistribution,
    Observations,
    null_distribution,
    observe,
)
from fakecoin.detect.registry import fit_detector
from fakecoin.flips import Floats, Ints, NamedSequence
from fakecoin.progress import Progress, ignore, tracked

BATCH_ROWS = 64
"""Few enough for the slowest method to report its progress several times a second."""

_Group = Sequence[NamedSequence]


@dataclass(frozen=True, eq=False)
class Outcomes(Observations):
    accused: Floats
    """From 0 to 1. Axes: sequence, LENGTHS, LEVELS."""
    nulls: list[NullDistribution]
    """One for each model that had a part in it."""


def outcomes_of(
    detector: Detector, sequences: Sequence[NamedSequence], progress: Progress = ignore
) -> Outcomes:
    """Along the first WATCHED_FLIPS of each sequence."""
    null = null_distribution(detector)
    rows = [sequence.flips[:WATCHED_FLIPS] for sequence in sequences]
    firsts = tracked(range(0, len(rows), BATCH_ROWS), progress)
    observed = observe(detector, (rows[first : first + BATCH_ROWS] for first in firsts))
    return Outcomes(**vars(observed), accused=null.accuse(observed.scores), nulls=[null])


def held_out_outcomes(
    method: str,
    sequences: Sequence[NamedSequence],
    groups: Ints,
    *,
    training_only: Sequence[NamedSequence] = (),
    seed: int = 0,
    workers: int = 1,
    progress: Progress = ignore,
) -> Outcomes:
    """Judge each group with a model fitted to the others, against that model's own null."""
    tested = [list(compress(sequences, groups == group)) for group in np.unique(groups)]
    judge = partial(_fit_and_judge, method, [*sequences, *training_only], seed)
    judged = _map(judge, tested, workers)
    parts = [part for _, part in zip(tracked(tested, progress), judged, strict=True)]
    own_order = np.argsort(np.argsort(groups, kind="stable"))
    arrays = {
        name: np.concatenate([getattr(part, name) for part in parts])[own_order]
        for name in ("scores", "caught_at", "guessed", "accused")
    }
    return Outcomes(**arrays, nulls=[part.nulls[0] for part in parts])


def _fit_and_judge(
    method: str, everyone: Sequence[NamedSequence], seed: int, tested: _Group
) -> Outcomes:
    return outcomes_of(fit_without(method, everyone, tested, seed=seed), tested)


def fit_without(method: str, everyone: _Group, tested: _Group, *, seed: int) -> Detector:
    """Fitted to everyone but the makers of the tested sequences, and to no copy of one."""
    people = {sequence.person for sequence in tested}
    copies = {sequence.flips.tobytes() for sequence in tested}
    strangers = [
        sequence
        for sequence in everyone
        if sequence.person not in people and sequence.flips.tobytes() not in copies
    ]
    return fit_detector(method, strangers, seed=seed)


def _map(
    judge: Callable[[_Group], Outcomes], groups: Sequence[_Group], workers: int
) -> Iterator[Outcomes]:
    if workers == 1:
        yield from map(judge, groups)
    else:
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            yield from pool.map(judge, groups)
