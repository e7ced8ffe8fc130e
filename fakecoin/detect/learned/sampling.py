"""Simulated people, drawn from the fitted types."""

import numpy as np

from fakecoin.detect.learned.features import HISTORY, blank_history, look
from fakecoin.detect.learned.model import Model
from fakecoin.flips import Flips, Ints, Reals
from fakecoin.simulate.source import Seed, require_size

MAX_SAMPLE_FLIPS = 100_000
"""Each flip needs the one before, so a long sequence is slow to draw."""

_GROUP_ROWS = 2048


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
