"""What every detector offers."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np

from fakecoin.errors import InputError
from fakecoin.flips import Flips, FlipsLike, Floats, as_flips

Verdict: TypeAlias = Literal["fake", "real", "too short"]


@dataclass(frozen=True)
class Judgement:
    """One detector's answer for one sequence. The last three fields are a live detector's."""

    flips: int
    score: float | None
    """Higher is more fake; None when the sequence is too short to have one."""
    verdict: Verdict
    log_bayes_factor: float | None = None
    p_faker: float | None = None
    caught_at: int | None = None
    """The first flip, counted from 1, at which the evidence reached 20:1."""


@dataclass(frozen=True, eq=False)
class Trace:
    """A detector's path along a batch: one row a sequence, one column a flip.

    NaN stands for what the detector does not give.
    """

    log_evidence: Floats
    """After each flip."""
    p_heads: Floats
    """The prediction made before each flip."""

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

    @abstractmethod
    def judge_batch(self, batch: Flips) -> list[Judgement]:
        """One judgement for each row of equally long sequences."""

    def judge(self, flips: FlipsLike) -> Judgement:
        """Judge one sequence."""
        return self.judge_all([flips])[0]

    def judge_all(self, sequences: Iterable[FlipsLike]) -> list[Judgement]:
        """Judge sequences of any lengths, in order."""
        rows = as_rows(sequences)
        by_length = defaultdict(list)
        for index, row in enumerate(rows):
            by_length[len(row)].append(index)
        judged: dict[int, Judgement] = {}
        for indices in by_length.values():
            batch = np.stack([rows[index] for index in indices])
            judged.update(zip(indices, self.judge_batch(batch), strict=True))
        return [judged[index] for index in range(len(rows))]


def as_rows(sequences: Iterable[FlipsLike]) -> list[Flips]:
    """Check that each item is one sequence."""
    if isinstance(sequences, str):
        raise InputError("Expected several sequences; judge a single one with `judge`.")
    rows = [as_flips(sequence) for sequence in sequences]
    if any(row.ndim != 1 for row in rows):
        raise InputError("Expected one sequence; judge a batch with `judge_all`.")
    return rows
