"""Fit the faker types to people's flips."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import TypeAlias

import numpy as np
from threadpoolctl import threadpool_limits

from fakecoin.detect.learned.ascent import Ascent
from fakecoin.detect.learned.features import FEATURES
from fakecoin.detect.learned.filter import LearnedFilter
from fakecoin.detect.learned.model import Model
from fakecoin.detect.learned.objective import gradient, run
from fakecoin.detect.learned.portraits import TRAITS, trait_outcomes
from fakecoin.detect.learned.windows import WINDOW, Windows
from fakecoin.flips import NamedSequence, Reals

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
_PORTRAIT_BATCHES = 30
_TRAIT_CASES = 100.0
"""A type that explains fewer cases than this keeps much of its old portrait."""


# BLAS rounds by its number of threads, and a seed should give one model.
@threadpool_limits.wrap(limits=1)  # type: ignore[untyped-decorator]
def fit(
    sequences: Sequence[NamedSequence],
    *,
    seed: int = 0,
    weights: Mapping[str, float] = SOURCE_WEIGHTS,
    start: LearnedFilter | None = None,
    progress: Callable[[float], None] = lambda share: None,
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


def _ascent(name: str, value: Reals, *, anchored: bool) -> Ascent:
    if name in _CHANCES:  # Logs have further to travel, and no reason to shrink.
        return Ascent(value, 0, pace=3, decay=0)
    return Ascent(value, value if anchored else 0, pace=1, decay=_DECAY)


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
    chances = {name: _softmax(parameters[name]) for name in _CHANCES}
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


def _traits(model: Model, windows: Windows, rng: np.random.Generator) -> Reals:
    """How often each trait was followed in the flips that each type explains."""
    followed, cases = _TRAIT_CASES * model.traits, np.full(model.traits.shape, _TRAIT_CASES)
    for _ in range(_PORTRAIT_BATCHES):
        batch = windows.draw(_BATCH, rng)
        shares = run(model, batch).posteriors.reshape(-1, len(model.prior)).T
        outcomes = trait_outcomes(batch.signs, WINDOW).reshape(-1, len(TRAITS))
        followed += shares @ (outcomes > 0)
        cases += shares @ (outcomes != 0)
    return np.asarray(followed / cases)
