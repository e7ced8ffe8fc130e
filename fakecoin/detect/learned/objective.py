"""What fitting maximises, and its gradient.

Plain likelihood spends the model on people who are caught anyway. So a window's log evidence earns
full credit while it is low, and a smaller share once it is well past the threshold. The model stays
a proper predictor, and with it the promise to real coins.
"""

from typing import NamedTuple

import numpy as np

from fakecoin.detect.learned.mixture import Reals, follow
from fakecoin.detect.learned.model import MAX_LEAN, Model
from fakecoin.detect.learned.windows import Batch

_CAUGHT_CREDIT = 0.3
_MIDPOINT = 2
_SOFTNESS = 3
_FIRST_JUDGED = 40
"""The credit is averaged over all lengths from this one to the window's own."""


class Pass(NamedTuple):
    """A model's run over a batch. The first axes are time and sequence, or the two flattened."""

    units: Reals
    leans: Reals
    weights: Reals
    ratios: Reals
    """Each type's likelihood for a flip, over the mixture's."""
    evidence: Reals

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
    return Pass(units, leans, weights, ratios / mixture[:, :, None], np.log(mixture).cumsum(axis=0))


def credit(model: Model, batch: Batch) -> float:
    """The objective. Fitting needs only its gradient; this is what that is checked against."""
    evidence = run(model, batch).evidence
    capped = -_SOFTNESS * np.logaddexp(0, (_MIDPOINT - evidence) / _SOFTNESS)
    earned = _CAUGHT_CREDIT * evidence + (1 - _CAUGHT_CREDIT) * capped
    return float((earned * _judged(batch)).sum())


def gradient(model: Model, batch: Batch) -> dict[str, Reals]:
    """The gradient of `credit` for each fitted array of the model, by backpropagation."""
    forward = run(model, batch)
    uncaught = 0.5 + 0.5 * np.tanh((_MIDPOINT - forward.evidence) / (2 * _SOFTNESS))
    by_evidence = (_CAUGHT_CREDIT + (1 - _CAUGHT_CREDIT) * uncaught) * _judged(batch)
    by_flip = by_evidence[::-1].cumsum(axis=0)[::-1, :, None]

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
    by_sums = (by_leans * (MAX_LEAN - forward.leans**2 / MAX_LEAN)).reshape(-1, types)
    by_units = (by_sums @ model.output.T) * (forward.units > 0)
    return {
        "hidden": batch.features.T @ by_units,
        "direct": batch.features.T @ by_sums,
        "output": forward.units.T @ by_sums,
        "prior": by_weights[0].sum(axis=0),
        "transitions": posteriors.reshape(-1, types).T @ by_weights[1:].reshape(-1, types),
    }


def _judged(batch: Batch) -> Reals:
    """Each length's share in its window's credit."""
    lengths = 1 + np.count_nonzero(batch.steps, axis=0)
    flips = np.arange(1, len(batch.steps) + 1)[:, None]
    judged = (flips >= np.minimum(_FIRST_JUDGED, lengths)) & (flips <= lengths)
    return np.asarray(judged / judged.sum(axis=0), dtype=batch.steps.dtype)
