"""What every detector offers."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fakecoin.errors import InputError
from fakecoin.flips import Flips, FlipsLike, Floats, as_sequence

Verdict: TypeAlias = Literal["fake", "real", "too short"]


class Trick(StrEnum):
    """A way to make flips up without relying on one's own sense of chance."""

    REACTING = "reacting"
    PI_ODD_EVEN = "pi odd/even"
    PI_HIGH_LOW = "pi high/low"
    E_ODD_EVEN = "e odd/even"
    E_HIGH_LOW = "e high/low"
    ROOT_TWO_ODD_EVEN = "root 2 odd/even"
    ROOT_TWO_HIGH_LOW = "root 2 high/low"
    GOLDEN_ODD_EVEN = "golden ratio odd/even"
    GOLDEN_HIGH_LOW = "golden ratio high/low"
    COUNTING = "counting"
    SHIFT_REGISTER = "shift register"
    REPEAT = "repeat"
    BACKWARDS = "backwards"
    EARLIER_RUN = "earlier run"
    EARLIER_RUN_BACKWARDS = "earlier run backwards"


TRICKS = (None, *Trick)
"""By their codes in a trace."""
TRICK_CODES = {trick: code for code, trick in enumerate(TRICKS)}


@dataclass(frozen=True)
class Judgement:
    """One detector's answer for one sequence. The last four fields are a live detector's."""

    flips: int
    score: float | None
    """Higher is more fake; None when the sequence is too short to have one."""
    verdict: Verdict
    log_bayes_factor: float | None = None
    p_faker: float | None = None
    caught_at: int | None = None
    """The first flip, counted from 1, at which the evidence touched the line."""
    trick: Trick | None = None
    """Of a sequence that was caught: the trick named most often along it, if any."""


@dataclass(frozen=True, eq=False)
class Trace:
    """A detector's path along a batch: one row a sequence, one column a flip.

    NaN stands for what the detector does not give.
    """

    log_evidence: Floats
    """After each flip."""
    p_heads: Floats
    """The prediction made before each flip."""
    tricks: NDArray[np.int8] | None = None
    """The code of the trick named after each flip; None from a detector that knows no tricks."""

    def trick(self, row: int, column: int) -> Trick | None:
        """The trick that explains a sequence after one of its flips."""
        return None if self.tricks is None else TRICKS[self.tricks[row, column]]

    def main_trick(self, row: int, flips: int) -> Trick | None:
        """The trick that is named most often along a sequence's first flips."""
        if self.tricks is None or not (codes := self.tricks[row, :flips]).any():
            return None
        return TRICKS[np.bincount(codes[codes > 0]).argmax()]

    @classmethod
    def joined(cls, parts: Sequence[Self], axis: int) -> Self:
        """One trace from those of some groups of rows (axis 0) or blocks of flips (axis 1)."""
        if len(parts) == 1:
            return parts[0]
        tricks = [part.tricks for part in parts if part.tricks is not None]
        return cls(
            np.concatenate([part.log_evidence for part in parts], axis),
            np.concatenate([part.p_heads for part in parts], axis),
            np.concatenate(tricks, axis) if tricks else None,
        )

    @classmethod
    def of_predictions(cls, p_heads: Floats, batch: Flips) -> Self:
        """The evidence is the predictions' likelihood over a fair coin's."""
        return cls(np.log(2 * np.where(batch, p_heads, 1 - p_heads)).cumsum(axis=1), p_heads)


class Detector(ABC):
    """A way to tell made-up flips from a coin's.

    One that gives odds defines ``trace``, and any other ``scores``. Its ``repr`` must name all of
    its settings, since its calibration is filed under that.
    """

    title: str
    """Its name on a page."""
    summary: str
    """What it looks at, in one plain sentence."""
    gives_odds = False
    """Whether its score is its log evidence."""

    def trace(self, batch: Flips) -> Trace:
        """The evidence and the predictions along each row."""
        nothing = np.broadcast_to(np.nan, batch.shape)
        return Trace(nothing, nothing)

    def scores(self, batch: Flips) -> Floats:
        """One score for each row of equally long sequences; higher is more fake."""
        if not self.gives_odds:
            raise NotImplementedError
        return self.trace(batch).log_evidence[:, -1]

    def follow(self, batch: Flips, lengths: Sequence[int]) -> tuple[Floats, Trace]:
        """The scores of each row's first flips, a column for each length, and the trace."""
        trace = self.trace(batch)
        if self.gives_odds:
            return trace.log_evidence[:, np.subtract(lengths, 1)], trace
        return np.column_stack([self.scores(batch[:, :length]) for length in lengths]), trace

    def judge(self, flips: FlipsLike) -> Judgement:
        """Judge one sequence."""
        return self.judge_all([flips])[0]

    @abstractmethod
    def judge_all(self, sequences: Iterable[FlipsLike]) -> list[Judgement]:
        """Judge sequences of any lengths, in order."""


def as_rows(sequences: Iterable[FlipsLike]) -> list[Flips]:
    """Check that each item is one sequence."""
    if isinstance(sequences, str):
        raise InputError("Expected several sequences; judge a single one with `judge`.")
    return [as_sequence(sequence) for sequence in sequences]


def equal_batches(rows: Sequence[Flips], flips: int) -> Iterator[tuple[list[int], Flips]]:
    """Batches of about so many flips, of equally long rows, each with the places of its rows."""
    by_length = defaultdict(list)
    for place, row in enumerate(rows):
        by_length[len(row)].append(place)
    by_length.pop(0, None)
    for length, alike in by_length.items():
        size = math.ceil(flips / length)
        for places in (alike[first : first + size] for first in range(0, len(alike), size)):
            yield places, np.stack([rows[place] for place in places])


def padded(rows: Sequence[Flips]) -> tuple[Flips, NDArray[np.bool_]]:
    """Rows of any lengths as one batch, and which of its flips are theirs.

    Later flips cannot change an earlier prediction, so the padding does no harm.
    """
    lengths = np.array([len(row) for row in rows])
    is_made = np.arange(lengths.max()) < lengths[:, None]
    batch = np.zeros(is_made.shape, dtype=np.int8)
    batch[is_made] = np.concatenate(rows)
    return batch, is_made
