"""Trials that differ in only a few places: a copy that was touched up, or one keyed in twice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from fakecoin.study.audit.alignment import both_ways
from fakecoin.study.audit.chance import too_alike
from fakecoin.study.audit.stretches import Stretch

NEIGHBOURS = 300
"""Each trial is compared with at least this many before it. All pairs would take quadratic time."""
_BATCH = 64


@dataclass(frozen=True, eq=False)
class NearCopy:
    first: Stretch
    second: Stretch
    edits: int
    """How many tosses must be changed, added or dropped to turn one into the other."""

    def parts(self) -> tuple[Stretch, Stretch]:
        return self.first, self.second


def find_near_copies(stretches: Sequence[Stretch]) -> list[NearCopy]:
    """Pair each stretch with the closest earlier one, if they are too alike for chance."""
    sides = [both_ways(stretch.flips) for stretch in stretches]
    comparisons = 2 * sum(min(index, NEIGHBOURS + _BATCH) for index in range(len(stretches)))
    found = []
    for start in range(1, len(stretches), _BATCH):
        batch = np.arange(start, min(start + _BATCH, len(stretches)))
        earlier = np.arange(max(start - NEIGHBOURS, 0), batch[-1])
        queries = [side for index in batch for side in sides[index]]
        choices = [sides[index][0] for index in earlier]
        # Adding and dropping alone is a quicker measure, and good enough to pick the closest.
        distances = process.cdist(queries, choices, scorer=Indel.distance, dtype=np.float32)
        distances = distances.reshape(len(batch), 2, -1).min(axis=1)
        distances[earlier >= batch[:, None]] = np.inf
        for index, closest in enumerate(earlier[distances.argmin(axis=1)].tolist(), start):
            edits = min(Levenshtein.distance(side, sides[closest][0]) for side in sides[index])
            if too_alike(stretches[index], stretches[closest], edits, comparisons):
                found.append(NearCopy(stretches[closest], stretches[index], edits))
    return sorted(found, key=lambda near_copy: near_copy.edits)
