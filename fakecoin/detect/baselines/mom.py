"""The Markov observation model (Kouritzin, arXiv:2411.07993), and its fitting by EM.

A hidden state follows a Markov chain. Each flip depends on that state and on the flip before it.
"""

import hashlib
import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from fakecoin.detect.base import Trace
from fakecoin.detect.baselines.base import Baseline
from fakecoin.errors import InputError, require_within
from fakecoin.flips import Flips, Floats, NamedSequence

PARAMETERS_FILE = Path(__file__).with_name("mom.json")

_FEW_ROWS = 16
"""Up to here a batch is quicker in blocks, although that takes more arithmetic."""

STATES = 8
WINDOW = 200
"""Only each sequence's first flips are fitted: those are what a detector gets to see."""
_ENOUGH_SEQUENCES = 500
_MAX_SEQUENCES = 2_000
_STARTS = 12
_HEATS = ((50, 4), (100, 2), (150, 1))
"""How many more rounds each start gets, and how many starts then go on."""
_PSEUDO_COUNT = 0.01
"""Keeps every chance away from 0 and 1, so that no sequence is impossible."""
_PAST_THE_END = 4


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


@dataclass(frozen=True, eq=False)
class _Training:
    pairs: Flips
    """One row a position and one column a sequence."""
    weights: Floats
    """For each sequence; a person's add up to 1."""


def fit(
    sequences: Sequence[NamedSequence], *, seed: int = 0, states: int = STATES
) -> MarkovObservation:
    """Run EM from several random starts, and keep the result that suits the typical person best.

    The likeliest result catches fewer people: it spends its states on the few who hold a key down.
    """
    require_within("The number of hidden states", states, 2, 8)
    training = _training(sequences)
    rng = np.random.default_rng(seed)
    candidates = [_random_start(states, rng) for _ in range(_STARTS)]
    for rounds, survivors in _HEATS:
        results = [_climb(parameters, training, rounds) for parameters in candidates]
        results.sort(key=lambda result: -float(np.median(result[1])))
        candidates = [parameters for parameters, _ in results[:survivors]]
    return MarkovObservation(candidates[0])


def _training(sequences: Sequence[NamedSequence]) -> _Training:
    """Each person's first sequence, and more of them when there are few people."""
    by_person = defaultdict(list)
    for sequence in sequences:
        if len(sequence.flips) > 1:
            by_person[sequence.person].append(sequence)
    if not by_person:
        raise InputError("Fitting needs a sequence of two flips or more.")
    each = math.ceil(_ENOUGH_SEQUENCES / len(by_person))
    chosen = [sequence for own in by_person.values() for sequence in own[:each]]
    chosen = chosen[:: math.ceil(len(chosen) / _MAX_SEQUENCES)]
    counts = Counter(sequence.person for sequence in chosen)
    longest = min(max(len(sequence.flips) for sequence in chosen), WINDOW)
    pairs = np.full((longest - 1, len(chosen)), _PAST_THE_END, dtype=np.int8)
    for column, sequence in enumerate(chosen):
        (own,) = pairs_of(sequence.flips[None, :WINDOW])
        pairs[: len(own), column] = own
    return _Training(pairs, np.array([1 / counts[sequence.person] for sequence in chosen]))


def _random_start(states: int, rng: np.random.Generator) -> Parameters:
    return Parameters(
        start=np.full(states, 1 / states),
        transitions=rng.dirichlet(np.full(states, 0.3), size=states),
        p_heads=rng.uniform(0.05, 0.95, size=(2, states)),
    )


def _climb(parameters: Parameters, training: _Training, rounds: int) -> tuple[Parameters, Floats]:
    for _ in range(rounds):
        parameters, log_evidence = _improve(parameters, training)
    return parameters, log_evidence


def _improve(parameters: Parameters, training: _Training) -> tuple[Parameters, Floats]:
    """One Baum-Welch round: better parameters, and each sequence's log evidence before it."""
    states = len(parameters.start)
    length, count = training.pairs.shape
    likelihoods = np.vstack([parameters.likelihoods(), np.ones(states)]).take(
        training.pairs, axis=0
    )

    beliefs = np.empty((length + 1, count, states))
    chances = np.empty((length, count))
    beliefs[0] = parameters.start
    for position in range(length):
        beliefs[position + 1], chances[position] = forward(
            beliefs[position], parameters.transitions, likelihoods[position]
        )

    moves = np.zeros((states, states))
    visits = np.zeros((_PAST_THE_END + 1, states))
    hindsight = np.tile(training.weights[:, None], states)
    for position in reversed(range(length)):
        pairs = training.pairs[position]
        visits += (np.arange(len(visits))[:, None] == pairs) @ (beliefs[position + 1] * hindsight)
        arriving = hindsight * likelihoods[position] / chances[position, :, None]
        moves += (beliefs[position].T * (pairs != _PAST_THE_END)) @ arriving
        hindsight = arriving @ parameters.transitions.T

    by_last_flip = visits[:_PAST_THE_END].reshape(2, 2, states)
    improved = Parameters(
        start=_shares(parameters.start * hindsight.sum(axis=0), axis=0),
        transitions=_shares(moves * parameters.transitions, axis=1),
        p_heads=_shares(by_last_flip, axis=1)[:, 1],
    )
    return improved, np.log(2 * chances).sum(axis=0, where=training.pairs != _PAST_THE_END)


def _shares(counts: Floats, axis: int) -> Floats:
    smoothed = counts + _PSEUDO_COUNT
    return np.asarray(smoothed / smoothed.sum(axis=axis, keepdims=True))
