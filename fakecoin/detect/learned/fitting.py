"""Fitting the faker types to people's flips, by gradient ascent.

Each update draws stretches of flips so that no person or source dominates. A player may be judged
at any length, so the objective is each stretch's log likelihood averaged over all lengths from
`FIRST_JUDGED` flips to its own.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from fakecoin.detect.learned.features import FEATURES, HISTORY, Signs, Singles, look, to_signs
from fakecoin.detect.learned.filter import LearnedFilter
from fakecoin.detect.learned.model import MAX_LEAN, Model, follow
from fakecoin.detect.learned.traits import TRAITS, trait_outcomes
from fakecoin.errors import InputError, require_within
from fakecoin.flips import NamedSequence, Reals
from fakecoin.progress import Progress, ignore

WINDOW = 200
MIN_SEQUENCE_FLIPS = 10
MIN_TOTAL_FLIPS = 200
MAX_SOURCE_WEIGHT = 1_000

_FULL_RECORD = 500
"""A person counts for more with more flips, but only up to this many."""
_OPENING_SHARE = 0.25
"""A game is the start of a sequence, so this share of windows begins there."""

FIRST_JUDGED = 40

_MEAN_MEMORY = 0.9
_SQUARE_MEMORY = 0.99
_AVERAGED_UPDATES = 8
"""The average looks back over about one part in this many of the updates so far."""

SOURCE_WEIGHTS: Mapping[str, float] = MappingProxyType({"tapping_*": 0.4})
"""Tapping to a metronome is only a cousin of faking a coin."""

_Arrays: TypeAlias = dict[str, Reals]

_TYPES = 24
_UNITS = 24
_BATCH = 32
_MAX_UPDATES = 1000
_WARM_UP = 20
_PASSES = 20
_RATE = 0.005
_DECAY = 3.0
_CHANCES = ("prior", "transitions")
_HEADS = ("direct", "output")
_TRAIT_BATCHES = 30
_TRAIT_CASES = 100.0
"""A type that explains fewer cases than this keeps much of its old traits."""


class Batch(NamedTuple):
    signs: Signs
    """A blank history, then the windows; short ones end in zeros."""
    features: Singles
    """The view before each flip, one row for each time and sequence."""
    steps: Singles
    """Axes: time, sequence."""


class Windows:
    def __init__(self, sequences: Sequence[NamedSequence], weights: Mapping[str, float]) -> None:
        self.sequences = usable(sequences, weights)
        self._lengths = np.array([len(sequence.flips) for sequence in self.sequences])
        self.flips = int(self._lengths.sum())
        records: Counter[tuple[str, str]] = Counter()
        for sequence in self.sequences:
            records[sequence.person] += len(sequence.flips)
        record = np.array([records[sequence.person] for sequence in self.sequences])
        chances = np.sqrt(np.minimum(record, _FULL_RECORD)) * self._lengths / record
        chances *= [source_weight(sequence.source, weights) for sequence in self.sequences]
        self._bounds = np.cumsum(chances / chances.sum())[:-1]

    def draw(self, count: int, rng: np.random.Generator) -> Batch:
        chosen = np.searchsorted(self._bounds, rng.random(count))
        starts = rng.integers(np.maximum(self._lengths[chosen] - WINDOW // 2, 1))
        starts[rng.random(count) < _OPENING_SHARE] = 0
        signs = np.zeros((HISTORY + 1 + WINDOW, count), dtype=np.int8)
        for column, (index, start) in enumerate(zip(chosen, starts, strict=True)):
            window = to_signs(self.sequences[index].flips[start : start + WINDOW])
            signs[HISTORY + 1 :][: len(window), column] = window
        features = look(signs[:-1]).features
        steps = (signs[-WINDOW:] * signs[-WINDOW - 1 : -1]).astype(np.float32)
        return Batch(signs, features.reshape(len(features), -1).T, steps)


def usable(sequences: Sequence[NamedSequence], weights: Mapping[str, float]) -> list[NamedSequence]:
    """The sequences that can teach something about fakers, if they are enough."""
    for pattern, weight in weights.items():
        require_within(f"The weight of {pattern!r}", weight, 0, MAX_SOURCE_WEIGHT)
    kept = [
        sequence
        for sequence in sequences
        if sequence.is_fake is not False
        and len(sequence.flips) >= MIN_SEQUENCE_FLIPS
        and source_weight(sequence.source, weights) > 0
    ]
    flips = sum(len(sequence.flips) for sequence in kept)
    if flips < MIN_TOTAL_FLIPS:
        raise InputError(
            f"Fitting needs at least {MIN_TOTAL_FLIPS} made-up flips, in sequences of "
            f"{MIN_SEQUENCE_FLIPS} or more that are not labelled real; there are {flips}."
        )
    return kept


def source_weight(source: str, weights: Mapping[str, float]) -> float:
    """The weight of the last pattern that names a source, or 1."""
    matching = [weight for pattern, weight in weights.items() if fnmatchcase(source, pattern)]
    return matching[-1] if matching else 1.0


class Pass(NamedTuple):
    """A model's run over a batch. The first axes are time and sequence, or the two flattened."""

    units: Reals
    leans: Reals
    weights: Reals
    ratios: Reals
    """Each type's likelihood for a flip, over the mixture's."""

    @property
    def posteriors(self) -> Reals:
        return self.weights * self.ratios


def run(model: Model, batch: Batch) -> Pass:
    leans, units = model.predict(batch.features)
    leans = leans.reshape(*batch.steps.shape, -1)
    ratios = 1 + leans * batch.steps[:, :, None]
    prior = np.tile(model.prior, (leans.shape[1], 1))
    weights = follow(prior, ratios, model.transitions)[:-1]
    mixture = np.einsum("trk,trk->tr", weights, ratios)
    return Pass(units, leans, weights, ratios / mixture[:, :, None])


def gradient(model: Model, batch: Batch) -> dict[str, Reals]:
    """The gradient of the objective for each fitted array of the model, by backpropagation.

    ``by_x`` is the objective's derivative by ``x``.
    """
    forward = run(model, batch)
    by_flip = _flip_shares(batch)[:, :, None]
    posteriors = forward.posteriors
    times, count, types = posteriors.shape
    by_weights = np.zeros((times + 1, count, types), dtype=posteriors.dtype)
    ones = np.ones((types, 1), dtype=posteriors.dtype)
    for time in reversed(range(times)):
        by_posterior = by_weights[time + 1].dot(model.transitions.T)
        by_posterior += by_flip[time] - (by_posterior * posteriors[time]).dot(ones)
        np.multiply(by_posterior, forward.ratios[time], out=by_weights[time])

    steps = batch.steps[:, :, None]
    by_leans = by_weights[:-1] * forward.weights * steps / (1 + forward.leans * steps)
    by_sums = (by_leans * (MAX_LEAN - forward.leans**2 / MAX_LEAN) / 2).reshape(-1, types)
    by_units = (by_sums @ model.output.T) * (forward.units > 0)
    return {
        "hidden": batch.features.T @ by_units,
        "direct": batch.features.T @ by_sums,
        "output": forward.units.T @ by_sums,
        "prior": by_weights[0].sum(axis=0),
        "transitions": posteriors.reshape(-1, types).T @ by_weights[1:].reshape(-1, types),
    }


def _flip_shares(batch: Batch) -> Reals:
    """For each flip, the share of its window's judged lengths that include it."""
    lengths = 1 + np.count_nonzero(batch.steps, axis=0)
    including = lengths - np.arange(len(batch.steps))[:, None]
    judged = np.maximum(lengths - FIRST_JUDGED, 0) + 1
    return np.asarray(np.clip(including / judged, 0, 1), dtype=batch.steps.dtype)


class Adam:
    """Climbs one array's gradient, with a running average. ``decay`` pulls it to ``anchor``."""

    def __init__(self, value: Reals, anchor: Reals | float, *, pace: float, decay: float) -> None:
        self.value = self.average = value
        self._anchor, self._pace, self._decay = anchor, pace, decay
        self._mean = self._square = np.zeros_like(value)
        self._updates = 0

    def update(self, slope: Reals, rate: float) -> None:
        self._updates += 1
        self._mean = _MEAN_MEMORY * self._mean + (1 - _MEAN_MEMORY) * slope
        self._square = _SQUARE_MEMORY * self._square + (1 - _SQUARE_MEMORY) * slope**2
        size = np.sqrt(self._square / (1 - _SQUARE_MEMORY**self._updates)) + 1e-6
        move = self._mean / (1 - _MEAN_MEMORY**self._updates) / size
        pull = self._decay * (self._anchor - self.value)
        self.value = self.value + rate * (self._pace * move + pull)
        share = min(1, _AVERAGED_UPDATES / self._updates)
        self.average = (1 - share) * self.average + share * self.value


# BLAS rounds by its number of threads, and a seed should give one model.
@threadpool_limits.wrap(limits=1)  # type: ignore[untyped-decorator]
def fit(
    sequences: Sequence[NamedSequence],
    *,
    seed: int = 0,
    weights: Mapping[str, float] = SOURCE_WEIGHTS,
    start: LearnedFilter | None = None,
    progress: Progress = ignore,
) -> LearnedFilter:
    """Fit a filter to made-up sequences; those labelled real are left out.

    ``weights`` maps patterns of source names to how much each of their people counts. ``progress``
    is told the share done.

    With ``start``, which suits a small class, the result is an even mixture of that filter and a
    copy adapted to these people, so it keeps about half the Bayes factor against anyone. Never
    measure it on people that ``start`` was fitted to.
    """
    windows = Windows(sequences, weights)
    rng = np.random.default_rng(seed)
    first = start.model if start else _random_model(rng)
    ascents = {
        name: _ascent(name, value, anchored=start is not None)
        for name, value in _parameters(first).items()
    }
    updates = min(_WARM_UP + _PASSES * windows.flips // (_BATCH * WINDOW), _MAX_UPDATES)
    for update in range(updates):
        model = _model({name: ascent.value for name, ascent in ascents.items()}, first.traits)
        slopes = _slopes(model, gradient(model, windows.draw(_BATCH, rng)))
        # The rate rises, holds, and falls to almost nothing over the second half.
        rate = _RATE * min((update + 1) / _WARM_UP, 1, 2.05 - 2 * update / updates)
        for name, ascent in ascents.items():
            ascent.update(slopes[name], rate)
        progress((update + 1) / updates)
    model = _model({name: ascent.average for name, ascent in ascents.items()}, first.traits)
    model = replace(model, traits=_traits(model, windows, rng))
    if start:
        model = model.mixed_with(first)
    # Rounded as in its file, so that saving and loading changes nothing.
    return LearnedFilter(Model.from_json(model.to_json()))


def _ascent(name: str, value: Reals, *, anchored: bool) -> Adam:
    if name in _CHANCES:  # Logs have further to travel, and no reason to shrink.
        return Adam(value, 0, pace=3, decay=0)
    return Adam(value, value if anchored else 0, pace=1, decay=_DECAY)


def _random_model(rng: np.random.Generator) -> Model:
    stay = np.eye(_TYPES) * 1000 + 1
    return Model(
        hidden=rng.normal(0, 0.15, (FEATURES, _UNITS)),
        direct=rng.normal(0, 0.03, (FEATURES, _TYPES)),
        output=rng.normal(0, 0.05, (_UNITS, _TYPES)),
        prior=np.full(_TYPES, 1 / _TYPES),
        transitions=stay / stay.sum(axis=1, keepdims=True),
        traits=np.full((_TYPES, len(TRAITS)), 0.5),
    )


def _parameters(model: Model) -> _Arrays:
    """Free numbers for a model: chances as logs, and a part that all types share.

    What people have in common is then learned from all of them, not by each type from its own few.
    """
    parameters = {name: getattr(model, name) for name in ("hidden", *_HEADS)}
    parameters |= {f"shared {name}": np.zeros((len(parameters[name]), 1)) for name in _HEADS}
    parameters |= {name: np.log(getattr(model, name) + 1e-12) for name in _CHANCES}
    return {name: array.astype(np.float32) for name, array in parameters.items()}


def _model(parameters: _Arrays, traits: Reals) -> Model:
    heads = {name: parameters[name] + parameters[f"shared {name}"] for name in _HEADS}
    chances = {name: softmax(parameters[name], axis=-1) for name in _CHANCES}
    return Model(hidden=parameters["hidden"], **heads, **chances, traits=traits)


def _slopes(model: Model, by_model: _Arrays) -> _Arrays:
    """Carry a gradient back through `_model`."""
    slopes = dict(by_model)
    for name in _HEADS:
        slopes[f"shared {name}"] = by_model[name].sum(axis=1, keepdims=True)
    for name in _CHANCES:
        chances, slope = getattr(model, name), by_model[name]
        slopes[name] = chances * (slope - (slope * chances).sum(axis=-1, keepdims=True))
    return slopes


def _traits(model: Model, windows: Windows, rng: np.random.Generator) -> Reals:
    """How often each trait was followed in the flips that each type explains."""
    followed, cases = _TRAIT_CASES * model.traits, np.full(model.traits.shape, _TRAIT_CASES)
    for _ in range(_TRAIT_BATCHES):
        batch = windows.draw(_BATCH, rng)
        shares = run(model, batch).posteriors.reshape(-1, len(model.prior)).T
        outcomes = trait_outcomes(batch.signs, WINDOW).reshape(-1, len(TRAITS))
        followed += shares @ (outcomes > 0)
        cases += shares @ (outcomes != 0)
    return np.asarray(followed / cases)
