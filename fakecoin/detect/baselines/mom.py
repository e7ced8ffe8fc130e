"""The Markov observation model (Kouritzin, arXiv:2411.07993).

A hidden state follows a Markov chain. Each flip depends on that state and on the flip before it.
"""

import hashlib
import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from fakecoin.detect.base import Trace
from fakecoin.detect.baselines.base import Baseline
from fakecoin.flips import Flips, Floats

PARAMETERS_FILE = Path(__file__).with_name("mom.json")

_FEW_ROWS = 16
"""Up to here a batch is quicker in blocks, although that takes more arithmetic."""


@dataclass(frozen=True, eq=False, repr=False)
class Parameters:
    """The first flip is fair and leaves the state at ``start``."""

    start: Floats
    transitions: Floats
    """From the row's state to the column's."""
    p_heads: Floats
    """For each state: after tails in the first row, after heads in the second."""

    @classmethod
    def shipped(cls) -> Self:
        fields = json.loads(PARAMETERS_FILE.read_bytes())
        return cls(**{name: np.array(values) for name, values in fields.items()})

    def to_json(self) -> str:
        return json.dumps({name: values.tolist() for name, values in vars(self).items()})

    def __repr__(self) -> str:
        digest = hashlib.sha256(self.to_json().encode()).hexdigest()[:12]
        return f"<{len(self.start)} states, {digest}>"

    def likelihoods(self) -> Floats:
        """Each state's chance of the second flip of the pairs TT, TH, HT and HH."""
        return np.stack([1 - self.p_heads, self.p_heads], axis=1).reshape(4, -1)


@dataclass(frozen=True)
class MarkovObservation(Baseline):
    """The forward filter of a fitted model."""

    title = "Markov observation model"
    summary = "Kouritzin's newer model, fitted to people: hidden moods, each with its own habits."
    gives_odds = True

    parameters: Parameters = field(default_factory=Parameters.shipped)

    def trace(self, batch: Flips) -> Trace:
        p_heads = np.full(batch.shape, 0.5)
        if batch.shape[1] > 1:
            filtered = self._chances_in_blocks if len(batch) <= _FEW_ROWS else self._chances
            starts = np.tile(self.parameters.start, (len(batch), 1))
            chances = filtered(starts, pairs_of(batch))
            p_heads[:, 1:] = np.where(batch[:, 1:], chances, 1 - chances)
        return Trace.of_predictions(p_heads, batch)

    def _chances(self, starts: Floats, pairs: Flips) -> Floats:
        """The chance that the model gave to each flip that came."""
        likelihoods = self.parameters.likelihoods()
        chances = np.empty(pairs.shape[::-1])
        beliefs = starts
        for position, column in enumerate(pairs.T):
            beliefs, chances[position] = forward(
                beliefs, self.parameters.transitions, likelihoods.take(column, axis=0)
            )
        return chances.T

    def _chances_in_blocks(self, starts: Floats, pairs: Flips) -> Floats:
        """The same, in about 3 √n steps: each row is cut into blocks that advance side by side."""
        rows, length = pairs.shape
        size = math.isqrt(length)
        blocks = np.pad(pairs, ((0, 0), (0, -length % size))).reshape(-1, size)
        steps = self.parameters.transitions * self.parameters.likelihoods()[:, None, :]
        across = steps[blocks[:, 0]]
        for column in blocks.T[1:]:
            across = across @ steps[column]
            across /= across.sum(axis=(1, 2), keepdims=True)
        entries = [starts]
        for block in across.reshape(rows, -1, *steps.shape[1:]).swapaxes(0, 1)[:-1]:
            belief = np.vecmat(entries[-1], block)
            entries.append(belief / belief.sum(axis=1, keepdims=True))
        chances = self._chances(np.stack(entries, axis=1).reshape(len(blocks), -1), blocks)
        return chances.reshape(rows, -1)[:, :length]


def pairs_of(batch: Flips) -> Flips:
    """Each flip but the first with the one before it, as a row of ``Parameters.likelihoods``."""
    return 2 * batch[:, :-1] + batch[:, 1:]


def forward(beliefs: Floats, transitions: Floats, likelihoods: Floats) -> tuple[Floats, Floats]:
    """Each row's belief about the state after one more flip, and the chance it gave that flip."""
    joint = (beliefs @ transitions) * likelihoods
    chances = joint @ np.ones(len(transitions))
    return joint / chances[:, None], chances
