"""Choosing the trials to re-code from video."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fakecoin.errors import require_within
from fakecoin.study.audit.checks import Audit
from fakecoin.study.audit.stretches import Stretch, by_tosser, cut_long, stretches_of

PER_TOSSER = 2
MAX_PER_TOSSER = 1_000
MAX_SEED = 2**32 - 1
FLAGGED_FACTOR = 3
"""A flagged tosser gets this many times the random trials of the others."""
MAX_TARGETED = 5
"""The most trials of one tosser that are listed because a check points at them."""


@dataclass(frozen=True, eq=False)
class Pick:
    stretch: Stretch
    why: str


def trials_to_recode(audit: Audit, *, per_tosser: int = PER_TOSSER, seed: int = 0) -> list[Pick]:
    """Random trials of every tosser, more of flagged ones, and the trials that checks point at."""
    require_within("The number of trials for each tosser", per_tosser, 1, MAX_PER_TOSSER)
    require_within("The seed", seed, 0, MAX_SEED)
    targets = _targets(audit)
    flagged = targets.keys() | {spread.tosser for spread in audit.spreads if spread.flagged}
    picks = []
    trials = sorted(audit.study.trials, key=lambda trial: (trial.tosser, trial.dataset, trial.file))
    for tosser, own in by_tosser(cut_long(stretches_of(trials))).items():
        # A stream for each tosser: neither the order of the files nor a late tosser moves the rest.
        rng = np.random.default_rng([seed, *map(ord, tosser)])
        count, why = per_tosser, "random"
        if tosser in flagged:
            count, why = FLAGGED_FACTOR * per_tosser, "random, flagged tosser"
        drawn = {own[index]: why for index in rng.permutation(len(own))[:count]}
        for target in targets.get(tosser, [])[:MAX_TARGETED]:
            drawn[_piece_at(own, target.stretch)] = target.why
        picks += [Pick(stretch, drawn[stretch]) for stretch in own if stretch in drawn]
    return picks


def _targets(audit: Audit) -> dict[str, list[Pick]]:
    picks = [Pick(s, "looks made up") for tosser in audit.screenings for s in tosser.suspects]
    picks += [Pick(s, "duplicate") for copy in audit.duplicates.found for s in copy.parts()]
    picks += [Pick(s, "near copy") for copy in audit.near_copies for s in copy.parts()]
    targets = defaultdict(list)
    for pick in picks:
        targets[pick.stretch.tosser].append(pick)
    return dict(targets)


def _piece_at(pieces: Sequence[Stretch], target: Stretch) -> Stretch:
    """The piece of the target's trial in which the target begins."""
    own = [piece for piece in pieces if piece.trial is target.trial]
    return [piece for piece in own if (piece.offset or 0) <= (target.offset or 0)][-1]
