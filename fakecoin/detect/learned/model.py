"""The fitted faker types: how they predict and turn into one another, and their file.

A *lean* is a prediction: P(repeat the last flip) - P(switch). A *step* is what happened: 1 for a
repeat, -1 for a switch, 0 for a first flip. So ``1 + lean * step`` is a prediction's likelihood
over the ideal coin's.
"""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from fakecoin.detect.learned.features import FEATURES, HISTORY, blank_history, look
from fakecoin.detect.learned.traits import TRAITS
from fakecoin.errors import InputError
from fakecoin.flips import Flips, Ints, Reals
from fakecoin.simulate.source import Seed, require_size

FORMAT = "fakecoin-model"
VERSION = 1
MAX_MODEL_BYTES = 1_000_000
MAX_TYPES = 128
MAX_UNITS = 256
MAX_WEIGHT = 1_000
MAX_LEAN = 0.999
"""No type is ever certain, so one slip cannot rule it out."""
MAX_SAMPLE_FLIPS = 100_000
"""Each flip needs the one before, so a long sequence is slow to draw."""

_GROUP_ROWS = 2048


@dataclass(frozen=True, eq=False)
class Model:
    """Each type is a logistic model on the features and on a hidden layer that all types share."""

    hidden: Reals
    """Axes: feature, unit."""
    direct: Reals
    """Axes: feature, type."""
    output: Reals
    """Axes: unit, type."""
    prior: Reals
    transitions: Reals
    """The chance that a row's type becomes a column's at the next flip."""
    traits: Reals
    """How often the people of each type followed each of `TRAITS`. For display only."""

    def predict(self, features: Reals) -> tuple[Reals, Reals]:
        """For each row of features: each type's lean, and the hidden units behind them."""
        units = np.maximum(features @ self.hidden, 0)
        return MAX_LEAN * np.tanh((features @ self.direct + units @ self.output) / 2), units

    def mixed_with(self, other: Self) -> Self:
        """A model whose fakers come from this one or the other, equally often."""
        return type(self)(
            hidden=np.hstack([self.hidden, other.hidden]),
            direct=np.hstack([self.direct, other.direct]),
            output=_side_by_side(self.output, other.output),
            prior=np.append(self.prior, other.prior) / 2,
            transitions=_side_by_side(self.transitions, other.transitions),
            traits=np.vstack([self.traits, other.traits]),
        )

    def to_json(self) -> str:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        lines = [f'"format": "{FORMAT}"', f'"version": {VERSION}']
        lines += [f'"{name}": {json.dumps(_rounded(array))}' for name, array in arrays.items()]
        return "{\n" + ",\n".join(lines) + "\n}\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        content = _parse(text)
        model = cls(*(_numbers(content, field.name) for field in fields(cls)))
        model._check()
        return model

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                return cls.from_json(file.read(MAX_MODEL_BYTES + 1))
        except OSError as error:
            raise InputError(f"The model {path} cannot be read: {error.strerror}.") from error
        except InputError as error:
            raise InputError(f"The model {path} cannot be used. {error}") from error

    def _check(self) -> None:
        types, units = self.prior.size, self.hidden.size // FEATURES
        if types > MAX_TYPES or units > MAX_UNITS:
            raise InputError(f"It has more than {MAX_TYPES} types or {MAX_UNITS} hidden units.")
        shapes = {
            "prior": (types,),
            "hidden": (FEATURES, units),
            "direct": (FEATURES, types),
            "output": (units, types),
            "transitions": (types, types),
            "traits": (types, len(TRAITS)),
        }
        for name, shape in shapes.items():
            if getattr(self, name).shape != shape:
                raise _damaged(f"{name!r} has the wrong size")
        chances = np.vstack([self.prior, self.transitions])
        if (chances < 0).any() or not np.allclose(chances.sum(axis=1), 1, atol=1e-3):
            raise _damaged("its chances do not add up to 1")
        if (np.abs(self.traits - 0.5) > 0.5).any():
            raise _damaged("'traits' holds a share outside 0 to 1")


def _side_by_side(first: Reals, second: Reals) -> Reals:
    """A block-diagonal matrix. SciPy's would slow the start of every command."""
    rows, columns = first.shape
    joined = np.pad(second, ((rows, 0), (columns, 0)))
    joined[:rows, :columns] = first
    return joined


def _rounded(array: Reals) -> Any:
    return np.char.mod("%.5g", array).astype(float).tolist()


def _parse(text: str | bytes) -> dict[str, Any]:
    if len(text) > MAX_MODEL_BYTES:
        raise InputError(f"It is larger than {MAX_MODEL_BYTES:,} bytes, which no model is.")
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("It is not a whole file written by `fakecoin fit`.")
    if content.get("version") != VERSION:
        raise InputError(f"This release reads only version {VERSION}: upgrade fakecoin.")
    return content


def _numbers(content: dict[str, Any], name: str) -> Reals:
    try:
        array = np.array(content[name], dtype=np.float64)
    except (KeyError, OverflowError, TypeError, ValueError):
        raise _damaged(f"{name!r} is missing or is not a table of numbers") from None
    if not (np.abs(array) <= MAX_WEIGHT).all():
        raise _damaged(f"{name!r} holds an impossible number")
    return array


def _damaged(fault: str) -> InputError:
    return InputError(f"It is damaged ({fault}): fit it again.")


def follow(weights: Reals, ratios: Reals, transitions: Reals) -> Reals:
    """The types' weights before each flip and after the last.

    ``ratios`` and the result have the axes time, sequence and type.
    """
    path = np.empty((len(ratios) + 1, *weights.shape), dtype=ratios.dtype)
    path[0] = weights
    ones = np.ones((len(transitions), 1), dtype=ratios.dtype)  # Sums faster than `sum`.
    for before, ratio, after in zip(path, ratios, path[1:], strict=False):
        joint = before * ratio
        joint /= joint.dot(ones)
        joint.dot(transitions, out=after)
    return path


def sample_people(model: Model, flips: int, count: int, seed: Seed) -> Flips:
    require_size(flips, count, max_flips=MAX_SAMPLE_FLIPS)
    rng = np.random.default_rng(seed)
    sizes = np.diff([*range(0, count, _GROUP_ROWS), count])
    return np.concatenate([_group(model, flips, size, rng) for size in sizes])


def _group(model: Model, flips: int, count: int, rng: np.random.Generator) -> Flips:
    signs = np.concatenate([blank_history(count), np.empty((flips, count), dtype=np.int8)])
    signs[HISTORY] = rng.choice([-1, 1], count)
    types = _draw(np.tile(model.prior, (count, 1)), rng)
    for now in range(HISTORY + 1, len(signs)):
        types = _draw(model.transitions[types], rng)
        leans, _ = model.predict(look(signs[now - HISTORY - 1 : now]).features[:, 0].T)
        repeats = rng.uniform(-1, 1, count) < leans[np.arange(count), types]
        signs[now] = np.where(repeats, signs[now - 1], -signs[now - 1])
    return np.ascontiguousarray(signs[HISTORY:].T > 0).view(np.int8)


def _draw(chances: Reals, rng: np.random.Generator) -> Ints:
    """One column from each row of chances."""
    bounds = chances[:, :-1].cumsum(axis=1)
    return np.asarray((rng.random((len(chances), 1)) > bounds).sum(axis=1))
