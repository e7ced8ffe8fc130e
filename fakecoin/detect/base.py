"""What every detector offers."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from fakecoin.errors import InputError
from fakecoin.flips import Flips, FlipsLike, Floats, as_flips

Verdict: TypeAlias = Literal["fake", "real", "too short"]

VERDICT_WORDS: dict[Verdict, str] = {
    "fake": "fake",
    "real": "not caught",  # Weak evidence proves nothing.
    "too short": "too short to tell",
}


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


class Detector(ABC):
    """A way to tell made-up flips from a coin's."""

    title: str
    """Its name on a page."""
    summary: str
    """What it looks at, in one plain sentence."""

    @abstractmethod
    def scores(self, batch: Flips) -> Floats:
        """One score for each row of equally long sequences; higher is more fake."""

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
