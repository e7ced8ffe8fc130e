"""What one method makes of each sequence, with the shipped model or with held-out fits."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import compress
from multiprocessing import get_context

import numpy as np

from fakecoin.detect.base import Detector
from fakecoin.detect.evaluation.observe import Observations, observe
from fakecoin.detect.evaluation.progress import Progress, ignore
from fakecoin.detect.evaluation.yardstick import Yardstick
from fakecoin.detect.registry import fit_detector
from fakecoin.flips import Floats, Ints, NamedSequence

_Group = Sequence[NamedSequence]


@dataclass(frozen=True, eq=False)
class Outcomes(Observations):
    accused: Floats
    """From 0 to 1. Axes: sequence, LENGTHS, LEVELS."""
    yardsticks: list[Yardstick]
    """One for each model that had a part in it."""


def outcomes_of(
    detector: Detector,
    yardstick: Yardstick,
    sequences: Sequence[NamedSequence],
    progress: Progress = ignore,
) -> Outcomes:
    observed = observe(detector, [sequence.flips for sequence in sequences], progress)
    return Outcomes(
        **vars(observed), accused=yardstick.accuse(observed.scores), yardsticks=[yardstick]
    )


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
    """Judge each group with a model fitted to the others, against that model's own yardstick."""
    tested = [list(compress(sequences, groups == group)) for group in np.unique(groups)]
    judge = partial(_fit_and_judge, method, [*sequences, *training_only], seed)
    parts = []
    for part in _map(judge, tested, workers):
        parts.append(part)
        progress(len(parts) / len(tested))
    own_order = np.argsort(np.argsort(groups, kind="stable"))
    arrays = {
        name: np.concatenate([getattr(part, name) for part in parts])[own_order]
        for name in ("scores", "caught_at", "guessed", "accused")
    }
    return Outcomes(**arrays, yardsticks=[part.yardsticks[0] for part in parts])


def _fit_and_judge(
    method: str, everyone: Sequence[NamedSequence], seed: int, tested: _Group
) -> Outcomes:
    people = {sequence.person for sequence in tested}
    copies = {sequence.flips.tobytes() for sequence in tested}
    strangers = [
        sequence
        for sequence in everyone
        if sequence.person not in people and sequence.flips.tobytes() not in copies
    ]
    detector = fit_detector(method, strangers, seed=seed)
    return outcomes_of(detector, Yardstick.measure(detector), tested)


def _map(
    judge: Callable[[_Group], Outcomes], groups: Sequence[_Group], workers: int
) -> Iterator[Outcomes]:
    if workers == 1:
        yield from map(judge, groups)
    else:
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            yield from pool.map(judge, groups)
