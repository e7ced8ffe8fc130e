"""Fit the faker types to people's flips."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import TypeAlias

import numpy as np

from fakecoin.detect.learned.features import FEATURES
from fakecoin.detect.learned.filter import LearnedFilter
from fakecoin.detect.learned.mixture import Reals
from fakecoin.detect.learned.model import Model
from fakecoin.detect.learned.objective import gradient, run
from fakecoin.detect.learned.portraits import TRAITS, trait_outcomes
from fakecoin.detect.learned.windows import WINDOW, Windows
from fakecoin.flips import NamedSequence

SOURCE_WEIGHTS: Mapping[str, float] = MappingProxyType({"tapping_*": 0.4})
"""Tapping to a metronome is only a cousin of faking a coin."""

_Arrays: TypeAlias = dict[str, Reals]

_TYPES = 24
_UNITS = 24
_BATCH = 32
_MAX_UPDATES = 1000
_MIN_UPDATES = 20
_PASSES = 20
_RATE = 0.005
_DECAY = 3.0
_CHANCES = ("prior", "transitions")
_HEADS = ("direct", "output")
_PORTRAIT_BATCHES = 30


def fit(
    sequences: Sequence[NamedSequence],
    *,
    seed: int = 0,
    weights: Mapping[str, float] = SOURCE_WEIGHTS,
    start: LearnedFilter | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> LearnedFilter:
    """Fit a filter to made-up sequences; those labelled real are left out.

    ``weights`` maps patterns of source names to how much each of their people counts. With
    ``start`` the result is that filter adapted to these people, which suits a small class; never
    measure it on people that ``start`` was fitted to. ``progress`` is told the share done.
    """
    windows = Windows(sequences, weights)
    rng = np.random.default_rng(seed)
    passes = _PASSES * windows.flips // (_BATCH * WINDOW)
    updates = min(_MIN_UPDATES + passes, _MAX_UPDATES)
    ascent = _Ascent(
        _parameters(start.model if start else _random_model(rng)), anchored=bool(start)
    )
    for update in range(updates):
        model = _model(ascent.parameters)
        slopes = _slopes(model, gradient(model, windows.draw(_BATCH, rng)))
        ascent.update(slopes, _RATE * min(1, (update + 1) / 20, 2.05 - 2 * update / updates))
        progress((update + 1) / updates)
    model = _model(ascent.average)
    model = replace(model, traits=_traits(model, windows, rng, start.model if start else model))
    # Rounded as in its file, so that saving and loading changes nothing.
    return LearnedFilter(Model.from_json(model.to_json()))


class _Ascent:
    """Adam with weight decay towards zero or the start, and a running average of its path."""

    def __init__(self, parameters: _Arrays, *, anchored: bool) -> None:
        self.parameters = parameters
        self.average = dict(parameters)
        zeros = {name: np.zeros_like(array) for name, array in parameters.items()}
        self._anchor = dict(parameters) if anchored else zeros
        self._mean, self._square = dict(zeros), dict(zeros)
        self._updates = 0

    def update(self, slopes: _Arrays, rate: float) -> None:
        self._updates += 1
        for name, slope in slopes.items():
            self._mean[name] = 0.9 * self._mean[name] + 0.1 * slope
            self._square[name] = 0.99 * self._square[name] + 0.01 * slope**2
            size = np.sqrt(self._square[name] / (1 - 0.99**self._updates)) + 1e-6
            move = self._mean[name] / (1 - 0.9**self._updates) / size
            value = self.parameters[name]
            pull = _DECAY * (self._anchor[name] - value)
            # The chances are logs, with further to travel and no reason to shrink.
            value = value + rate * (3 * move if name in _CHANCES else move + pull)
            self.parameters[name] = value
            share = min(1, 8 / self._updates)
            self.average[name] = (1 - share) * self.average[name] + share * value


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


def _model(parameters: _Arrays) -> Model:
    heads = {name: parameters[name] + parameters[f"shared {name}"] for name in _HEADS}
    chances = {name: _softmax(parameters[name]) for name in _CHANCES}
    traits = np.full((len(chances["prior"]), len(TRAITS)), 0.5)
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


def _softmax(logs: Reals) -> Reals:
    chances = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray(chances / chances.sum(axis=-1, keepdims=True))


def _traits(model: Model, windows: Windows, rng: np.random.Generator, before: Model) -> Reals:
    """How often each trait was followed in the flips that each type explains."""
    followed, cases = 100 * before.traits, np.full(before.traits.shape, 100.0)
    for _ in range(_PORTRAIT_BATCHES):
        batch = windows.draw(_BATCH, rng)
        shares = run(model, batch).posteriors.reshape(-1, len(model.prior)).T
        outcomes = trait_outcomes(batch.signs, WINDOW).reshape(-1, len(TRAITS))
        followed += shares @ (outcomes > 0)
        cases += shares @ (outcomes != 0)
    return followed / cases
