"""Running one detector over the first flips of many sequences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from fakecoin.detect.base import Detector
from fakecoin.detect.evaluation.progress import Progress, ignore
from fakecoin.detect.evaluation.results import LENGTHS
from fakecoin.detect.live import LOG_CAUGHT, Trace
from fakecoin.flips import Flips, Floats, Ints

WATCHED_FLIPS = 200
GUESSED_FLIPS = 100
_BATCH_ROWS = 128


@runtime_checkable
class Predictor(Protocol):
    """A detector that gives odds for each flip. Its score is its log evidence."""

    def trace(self, batch: Flips) -> Trace: ...


@runtime_checkable
class Guesser(Protocol):
    """A detector that guesses each flip, without odds."""

    def guesses(self, batch: Flips) -> Flips: ...


@dataclass(frozen=True, eq=False)
class Observations:
    """One row a sequence. NaN stands for what a sequence is too short for, or a method lacks."""

    scores: Floats
    """One column for each of LENGTHS."""
    caught_at: Floats
    """The first flip at 20:1; infinite if there is none."""
    guessed: Floats
    """The share of the first GUESSED_FLIPS that were guessed."""


def observe(
    detector: Detector, sequences: Sequence[Flips], progress: Progress = ignore
) -> Observations:
    """Scores, evidence and guesses along the first WATCHED_FLIPS of each sequence."""
    parts = []
    for first in range(0, len(sequences), _BATCH_ROWS):
        progress(first / len(sequences))
        parts.append(_observe_batch(detector, *_padded(sequences[first : first + _BATCH_ROWS])))
    return Observations(*map(np.concatenate, zip(*parts, strict=True)))


def _padded(sequences: Sequence[Flips]) -> tuple[Flips, Ints]:
    lengths = np.minimum([len(flips) for flips in sequences], WATCHED_FLIPS)
    batch = np.zeros((len(sequences), lengths.max()), dtype=np.int8)
    for row, flips, length in zip(batch, sequences, lengths, strict=True):
        row[:length] = flips[:length]
    return batch, lengths


def _observe_batch(
    detector: Detector, batch: Flips, lengths: Ints
) -> tuple[Floats, Floats, Floats]:
    made = np.arange(batch.shape[1]) < lengths[:, None]
    reached = [length for length in LENGTHS if length <= batch.shape[1]]
    scores = np.full((len(batch), len(LENGTHS)), np.nan)
    caught_at = np.full(len(batch), np.nan)
    guesses = np.full(batch.shape, np.nan)

    if isinstance(detector, Predictor):
        trace = detector.trace(batch)
        scores[:, : len(reached)] = trace.log_evidence[:, np.subtract(reached, 1)]
        caught = (trace.log_evidence >= LOG_CAUGHT) & made
        caught_at = np.where(caught.any(axis=1), caught.argmax(axis=1) + 1, np.inf)
        # Even odds are half a right guess.
        guesses = (1 + np.sign(trace.p_heads - 0.5)) / 2
    else:
        scores[:, : len(reached)] = np.transpose([detector.scores(batch[:, :n]) for n in reached])
        if isinstance(detector, Guesser):
            guesses = detector.guesses(batch).astype(float)

    scores[lengths[:, None] < LENGTHS] = np.nan
    right = 1 - np.abs(guesses - batch)
    return scores, caught_at, right[:, :GUESSED_FLIPS].mean(axis=1, where=made[:, :GUESSED_FLIPS])
