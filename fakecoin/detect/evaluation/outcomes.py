"""What one method makes of each sequence, with the shipped model or with held-out fits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fakecoin.detect.base import Detector
from fakecoin.detect.evaluation.observe import Observations, observe
from fakecoin.detect.evaluation.progress import Progress, ignore, steps
from fakecoin.detect.evaluation.yardstick import Yardstick
from fakecoin.detect.registry import fit_detector
from fakecoin.flips import Floats, Ints, NamedSequence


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
    progress: Progress = ignore,
) -> Outcomes:
    """Judge each group with a model fitted to the others, against that model's own yardstick."""
    parts = []
    for group, _ in steps(progress, dict.fromkeys(np.unique(groups).tolist(), 1)):
        tested = [sequences[index] for index in np.flatnonzero(groups == group)]
        detector = fit_detector(method, _strangers([*sequences, *training_only], tested), seed=seed)
        parts.append(outcomes_of(detector, Yardstick.measure(detector), tested))
    own_order = np.argsort(np.argsort(groups, kind="stable"))
    arrays = {
        name: np.concatenate([getattr(part, name) for part in parts])[own_order]
        for name in ("scores", "caught_at", "guessed", "accused")
    }
    return Outcomes(**arrays, yardsticks=[part.yardsticks[0] for part in parts])


def _strangers(
    sequences: Sequence[NamedSequence], tested: Sequence[NamedSequence]
) -> list[NamedSequence]:
    """The sequences of other people than the tested ones, less any copies under another name."""
    people = {sequence.person for sequence in tested}
    copies = {sequence.flips.tobytes() for sequence in tested}
    return [
        sequence
        for sequence in sequences
        if sequence.person not in people and sequence.flips.tobytes() not in copies
    ]
