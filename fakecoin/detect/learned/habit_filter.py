"""The learned filter's core: one particle for each faker type, with exact weights."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fakecoin.detect.base import Trace
from fakecoin.detect.learned import unfitted
from fakecoin.detect.learned.features import FEATURES, HISTORY, Signs, blank_history, look, to_signs
from fakecoin.detect.learned.model import Model, follow
from fakecoin.detect.live import LiveDetector, in_blocks
from fakecoin.flips import Flips, Floats, Ints, Reals

LEARNED_FROM = 5_000
"""A returning player's habits are learned from this many of their latest flips."""

_BLOCK_FLIPS = 1024
"""How many flips are worked on at once; more would fall out of the processor's cache."""
_FRESH_START = 1e-5
"""The chance at each flip that a faker starts afresh, so that no weight ever reaches zero."""
_QUIRK_VARIANCE = 0.005
"""Of the prior on how far a player's weight for each feature lies from their type's."""
_CHANGED_PLAYER = 0.1
"""The chance that a returning player is of a type drawn afresh."""


@dataclass(frozen=True, eq=False)
class HabitState:
    seen: int
    history: Signs
    weights: Reals
    """Axes: sequence, type. The pattern models follow the fitted types."""
    leans: Reals
    """Each type's prediction of the next flip."""
    sums: Floats
    """The whole sequence's totals for `unfitted.bias_lean`."""
    faker: Floats
    """The log likelihood over the ideal coin's."""
    tossers: Floats
    """The same for each kind of tosser, with its prior. Axes: kind, sequence."""
    log_evidence: Floats
    p_heads: Floats

    def take(self, rows: Ints) -> Self:
        return type(self)(
            self.seen,
            self.history.take(rows, axis=1),
            self.weights.take(rows, axis=0),
            self.leans.take(rows, axis=0),
            self.sums.take(rows, axis=0),
            self.faker[rows],
            self.tossers.take(rows, axis=1),
            self.log_evidence[rows],
            self.p_heads[rows],
        )


class HabitFilter(LiveDetector[HabitState]):
    """Weighs people, as fitted, against both the ideal coin and coins tossed by hand.

    ``history`` is what the player typed before, as a column of `HISTORY` signs.
    """

    batch_rows = 32

    def __init__(self, model: Model, history: Signs | None = None) -> None:
        self.model = model
        self._history = blank_history(1) if history is None else history
        self._types = len(model.prior)
        general = np.full(len(unfitted.PATTERN_NAMES), unfitted.PATTERN_SHARE)
        fitted = model.prior * (1 - unfitted.PATTERN_SHARE)
        self.prior = _normalised(np.append(fitted, general / len(general)))
        transitions = np.eye(len(self.prior))
        transitions[: self._types, : self._types] = model.transitions
        self._transitions = _normalised(transitions + _FRESH_START * self.prior)

    def fitted_to(self, flips: Flips) -> Self:
        """The filter for the player who typed these flips: their types, quirks and last patterns.

        The quirks are one Newton step towards the likeliest shift of all the types' weights.
        """
        model = self.model
        signs = np.concatenate([blank_history(1), to_signs(flips[None, -LEARNED_FROM:])])
        steps = (signs[HISTORY + 1 :] * signs[HISTORY:-1]).astype(float)
        features = look(signs).features[:, :-1, 0].T.astype(float)
        leans, units = model.predict(features)
        ratios = (1 + leans * steps)[:, None]
        transitions = self._transitions[: self._types, : self._types]
        weights = follow(model.prior[None], ratios, _normalised(transitions))[:, 0]

        lean = np.einsum("tk,tk->t", weights[:-1], leans)[:, None]
        inputs = np.hstack([features, units])
        curvature = inputs.T @ (inputs * (1 - lean**2) / 4)
        curvature += np.eye(len(curvature)) / _QUIRK_VARIANCE
        quirks = np.linalg.solve(curvature, inputs.T @ (steps - lean) / 2)

        # The player may carry on as they ended, or go back to any of their earlier ways.
        usual = (weights[-1] + weights.mean(axis=0)) / 2
        personal = replace(
            model,
            direct=model.direct + quirks[:FEATURES],
            output=model.output + quirks[FEATURES:],
            prior=(1 - _CHANGED_PLAYER) * usual + _CHANGED_PLAYER * model.prior,
        )
        return type(self)(personal, signs[-HISTORY:].copy())

    def start(self, count: int = 1) -> HabitState:
        return HabitState(
            seen=0,
            history=self._history.repeat(count, axis=1),
            weights=np.tile(self.prior, (count, 1)),
            leans=np.zeros((count, len(self.prior))),
            sums=np.zeros((count, 1 + unfitted.LAGS)),
            faker=np.zeros(count),
            tossers=np.tile(unfitted.TOSSER_LOG_PRIOR[:, None], count),
            log_evidence=np.zeros(count),
            p_heads=np.full(count, 0.5),
        )

    def advance(self, state: HabitState, batch: Flips) -> tuple[HabitState, Trace]:
        state, trace = in_blocks(self._update, state, batch, _BLOCK_FLIPS)
        # A copy, so that a kept state does not hold on to its whole block.
        return state.take(np.arange(len(batch))), trace

    def _update(self, state: HabitState, batch: Flips) -> tuple[HabitState, Trace]:
        """Take in a block of flips.

        ``last``, ``seen``, ``sums``, ``leans`` and ``weights`` have a row for the moment before the
        block and one after each flip. So ``[:-1]`` predicts the block, and ``[-1]`` is kept.
        """
        new, times = to_signs(batch), batch.shape[1]
        signs = np.concatenate([state.history, new])
        seen = np.arange(state.seen, state.seen + times + 1.0)[:, None]
        terms = unfitted.bias_terms(signs, times)
        last = terms[:, :, 1]
        if not state.seen:
            last[0] = 0  # A run's first flip repeats nothing, whatever was typed before it.
        steps = (last[1:] * last[:-1]).astype(float)
        sums = np.concatenate([state.sums[None], terms[:-1] * new[:, :, None]]).cumsum(axis=0)

        view = look(signs)
        fitted, _ = self.model.predict(view.features.reshape(FEATURES, -1).astype(float).T)
        leans = np.empty((times + 1, *state.leans.shape))
        leans[0] = state.leans
        leans[1:, :, : self._types] = fitted.reshape(*new.shape, -1)
        leans[1:, :, self._types : -1] = unfitted.motif_leans(view.recall)
        leans[:, :, -1] = unfitted.bias_lean(sums, terms, seen)

        weights = follow(state.weights, 1 + leans[:-1] * steps[:, :, None], self._transitions)
        lean = np.einsum("trk,trk->tr", weights, leans)
        faker = state.faker + np.log1p(lean[:-1] * steps).cumsum(axis=0)
        tossed = unfitted.tosser_leans(sums[:-1, :, 1], np.maximum(seen[:-1] - 1, 0))
        tossers = state.tossers[:, None] + np.log1p(tossed * steps).cumsum(axis=1)
        # The smaller of the two ratios: the faker must beat whichever real coin fits better.
        evidence = faker - np.maximum(np.logaddexp.reduce(tossers), 0)
        p_heads = 0.5 + 0.5 * lean * last

        after = HabitState(
            seen=state.seen + times,
            history=signs[times:],
            weights=weights[-1],
            leans=leans[-1],
            sums=sums[-1],
            faker=faker[-1],
            tossers=tossers[:, -1],
            log_evidence=evidence[-1],
            p_heads=p_heads[-1],
        )
        return after, Trace(evidence.T, p_heads[:-1].T)


def _normalised(chances: Reals) -> Reals:
    return np.asarray(chances / chances.sum(axis=-1, keepdims=True))
