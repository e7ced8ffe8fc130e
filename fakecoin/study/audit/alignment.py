"""Lining up a re-coded trial with the reported one, as the thesis does."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from fakecoin.errors import InputError
from fakecoin.flips import Flips, Ints

GAP = -1
GAP_COST = 3
MAX_ALIGNED = 10_000
"""The most tosses in one re-coded trial."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """Two rows of equal length, with GAP where one has a toss that the other lacks."""

    reported: Flips
    recoded: Flips
    swapped: bool
    """Whether the auditor's heads and tails were exchanged to fit."""

    def __repr__(self) -> str:
        return f"Alignment(places={len(self)}, mismatches={self.mismatches}, gaps={self.gaps})"

    def __len__(self) -> int:
        return len(self.reported)

    @property
    def compared(self) -> NDArray[np.bool_]:
        """The places where both have a toss."""
        return np.asarray((self.reported != GAP) & (self.recoded != GAP))

    @property
    def mismatched(self) -> NDArray[np.bool_]:
        return np.asarray(self.compared & (self.reported != self.recoded))

    @property
    def mismatches(self) -> int:
        return int(self.mismatched.sum())

    @property
    def gaps(self) -> int:
        return self.only_recoded + self.only_reported

    @property
    def only_recoded(self) -> int:
        """Tosses that only the auditor saw."""
        return int((self.reported == GAP).sum())

    @property
    def only_reported(self) -> int:
        """Tosses that the auditor missed or could not see."""
        return int((self.recoded == GAP).sum())


def align(reported: Flips, recoded: Flips) -> Alignment:
    """Needleman-Wunsch (mismatch 1, gap 3), after swapping the sides if that brings them closer.

    >>> from fakecoin.flips import parse_flips
    >>> align(parse_flips("HHTHHHTT"), parse_flips("TTTTTHH")).recoded.tolist()
    [1, 1, -1, 1, 1, 1, 0, 0]
    """
    if (longest := max(len(reported), len(recoded))) > MAX_ALIGNED:
        raise InputError(
            f"A re-coded trial may have {MAX_ALIGNED:,} tosses; one has {longest:,}. "
            "Re-code it in parts, one a row."
        )
    as_is, mirrored = (Levenshtein.distance(reported.tobytes(), b) for b in both_ways(recoded))
    swapped = mirrored < as_is
    recoded = 1 - recoded if swapped else recoded
    rows, columns = _cheapest_path(reported, recoded)
    # A GAP indexes the last item, which is the GAP appended here.
    gap = np.int8(GAP)
    return Alignment(np.append(reported, gap)[rows], np.append(recoded, gap)[columns], swapped)


def both_ways(flips: Flips) -> tuple[bytes, bytes]:
    """A sequence and its mirror image, as RapidFuzz compares them."""
    return flips.tobytes(), (1 - flips).tobytes()


def _cheapest_path(one: Flips, other: Flips) -> Ints:
    """For each aligned place, the index into each sequence, or GAP."""
    # Costs are stored less GAP_COST * (row + column). A gap is then free, and a row of the table
    # is a running minimum.
    steps = np.array([other != 0, other != 1], dtype=np.int32) - 2 * GAP_COST
    costs = np.zeros(len(other) + 1, dtype=np.int32)
    paired, skipped = [], []
    for flip in one.tolist():
        diagonal, above = costs[:-1] + steps[flip], costs[1:].copy()
        np.minimum.accumulate(np.minimum(diagonal, above), out=costs[1:])
        paired.append(np.packbits(costs[1:] == diagonal, bitorder="little").tobytes())
        skipped.append(np.packbits(costs[1:] == above, bitorder="little").tobytes())

    row, column, path = len(one) - 1, len(other) - 1, []
    while row >= 0 or column >= 0:
        byte, bit = divmod(column, 8)
        if row >= 0 and column >= 0 and paired[row][byte] >> bit & 1:
            path.append((row, column))
            row, column = row - 1, column - 1
        elif row >= 0 and (column < 0 or skipped[row][byte] >> bit & 1):
            path.append((row, GAP))
            row -= 1
        else:
            path.append((GAP, column))
            column -= 1
    return np.array(path[::-1], dtype=np.int64).reshape(-1, 2).T
