"""What fitting maximises, and its gradient.

A player may be judged at any length, so the objective is each window's log likelihood averaged
over all lengths from `FIRST_JUDGED` flips to its own.
"""

from typing import NamedTuple

import numpy as np

from fakecoin.detect.learned.mixture import follow
from fakecoin.detect.learned.model import MAX_LEAN, Model
from fakecoin.detect.learned.windows import Batch
from fakecoin.flips import Reals

FIRST_JUDGED = 40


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
