"""Fitting the Markov observation model to people by expectation-maximisation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fakecoin.detect.baselines.mom import MarkovObservation, Parameters, forward, pairs_of
from fakecoin.errors import InputError, require_within
from fakecoin.flips import Flips, Floats, NamedSequence

STATES = 8
WINDOW = 200
"""Only each sequence's first flips are fitted: those are what a detector gets to see."""
SEQUENCES_A_PERSON = 2
_STARTS = 8
_TRIAL_ROUNDS = 40
_FINAL_ROUNDS = 260
_PSEUDO_COUNT = 0.01
"""Keeps every chance away from 0 and 1, so that no sequence is impossible."""
_PAST_THE_END = 4


@dataclass(frozen=True, eq=False)
class _Training:
    pairs: Flips
    """One row a position and one column a sequence."""
    weights: Floats
    """For each sequence; a person's add up to 1."""


def fit(
    sequences: Sequence[NamedSequence], *, seed: int = 0, states: int = STATES
) -> MarkovObservation:
    """Try several random starts, and run the likeliest of them to convergence."""
    require_within("The number of hidden states", states, 2, 8)
    training = _training(sequences)
    rng = np.random.default_rng(seed)
    trials = [_climb(_random_start(states, rng), training, _TRIAL_ROUNDS) for _ in range(_STARTS)]
    likeliest, _ = max(trials, key=lambda trial: trial[1])
    parameters, _ = _climb(likeliest, training, _FINAL_ROUNDS)
    return MarkovObservation(parameters)


def _training(sequences: Sequence[NamedSequence]) -> _Training:
    counts: Counter[tuple[str, str]] = Counter()
    chosen = []
    for sequence in sequences:
        if len(sequence.flips) > 1 and counts[sequence.person] < SEQUENCES_A_PERSON:
            counts[sequence.person] += 1
            chosen.append(sequence)
    if not chosen:
        raise InputError("Fitting needs a sequence of two flips or more.")
    pairs = np.full((WINDOW - 1, len(chosen)), _PAST_THE_END, dtype=np.int8)
    for column, sequence in enumerate(chosen):
        (own,) = pairs_of(sequence.flips[None, :WINDOW])
        pairs[: len(own), column] = own
    return _Training(pairs, np.array([1 / counts[sequence.person] for sequence in chosen]))


def _random_start(states: int, rng: np.random.Generator) -> Parameters:
    stickiness = rng.uniform(0, 0.9)
    moves = rng.dirichlet(np.full(states, 0.5), size=states)
    return Parameters(
        start=np.full(states, 1 / states),
        transitions=stickiness * np.eye(states) + (1 - stickiness) * moves,
        p_heads=rng.uniform(0.05, 0.95, size=(2, states)),
    )


def _climb(parameters: Parameters, training: _Training, rounds: int) -> tuple[Parameters, float]:
    log_likelihood = -np.inf
    for _ in range(rounds):
        parameters, log_likelihood = _improve(parameters, training)
    return parameters, log_likelihood


def _improve(parameters: Parameters, training: _Training) -> tuple[Parameters, float]:
    """One Baum-Welch round: better parameters, and the log likelihood of the given ones."""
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
    return improved, float(np.log(chances).sum(axis=0) @ training.weights)


def _shares(counts: Floats, axis: int) -> Floats:
    smoothed = counts + _PSEUDO_COUNT
    return np.asarray(smoothed / smoothed.sum(axis=axis, keepdims=True))
