"""The learned filter: one particle for each faker type, with exact weights."""

import hashlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from fakecoin.detect.base import Trace
from fakecoin.detect.learned import unfitted
from fakecoin.detect.learned.features import FEATURES, Signs, blank_history, look, to_signs
from fakecoin.detect.learned.model import Model, follow, sample_people
from fakecoin.detect.learned.traits import gauges, type_name
from fakecoin.detect.live import Inside, LiveDetector, faker_probability
from fakecoin.disk import write_whole
from fakecoin.flips import Flips, Floats, Ints, Reals
from fakecoin.simulate.source import Seed

SHIPPED_MODEL = Path(__file__).with_name("people.json")

_BLOCK_FLIPS = 1024
"""How many flips are worked on at once; more would fall out of the processor's cache."""
_FRESH_START = 1e-5
"""The chance at each flip that a faker starts afresh, so that no weight ever reaches zero."""


@dataclass(frozen=True, eq=False)
class LearnedState:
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


class LearnedFilter(LiveDetector[LearnedState]):
    """Weighs people, as fitted, against both the ideal coin and coins tossed by hand.

    Without a model it takes the one in the package.

    >>> LearnedFilter().judge("HTHHTHTTHT" * 5).verdict
    'fake'
    """

    title = "Learned filter"
    summary = "Learns your habits as you type, starting from those of hundreds of real people."

    def __init__(self, model: Model | None = None) -> None:
        self.model = model or Model.read(SHIPPED_MODEL)
        self.is_shipped = model is None
        self._types = len(self.model.prior)
        general = np.full(len(unfitted.PATTERN_NAMES), unfitted.PATTERN_SHARE)
        fitted = self.model.prior * (1 - unfitted.PATTERN_SHARE)
        self._prior = _normalised(np.append(fitted, general / len(general)))
        self._names = [*map(type_name, self.model.traits), *unfitted.PATTERN_NAMES]
        self._commonest_first = [self._names[index] for index in np.argsort(-self._prior)]
        transitions = np.eye(len(self._prior))
        transitions[: self._types, : self._types] = self.model.transitions
        self._transitions = _normalised(transitions + _FRESH_START * self._prior)

    def __repr__(self) -> str:
        digest = hashlib.sha256(self.model.to_json().encode()).hexdigest()[:12]
        return f"LearnedFilter(<{self._types} types, {digest}>)"

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The filter that `save` or ``fakecoin fit`` wrote."""
        return cls(Model.read(Path(path)))

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), self.model.to_json().encode())

    @property
    def batch_rows(self) -> int:
        return 32

    def start(self, count: int = 1) -> LearnedState:
        return LearnedState(
            seen=0,
            history=blank_history(count),
            weights=np.tile(self._prior, (count, 1)),
            leans=np.zeros((count, len(self._prior))),
            sums=np.zeros((count, 1 + unfitted.LAGS)),
            faker=np.zeros(count),
            tossers=np.tile(unfitted.TOSSER_LOG_PRIOR[:, None], count),
            log_evidence=np.zeros(count),
            p_heads=np.full(count, 0.5),
        )

    def step(self, state: LearnedState, flips: Flips) -> LearnedState:
        return self._update(state, to_signs(flips[:, None]))[0]

    def advance(self, state: LearnedState, batch: Flips) -> tuple[LearnedState, Trace]:
        trace = Trace(np.empty(batch.shape), np.empty(batch.shape))
        width = math.ceil(_BLOCK_FLIPS / max(len(batch), 1))
        for first in range(0, batch.shape[1], width):
            block = np.s_[:, first : first + width]
            state, part = self._update(state, to_signs(batch[block]))
            trace.log_evidence[block], trace.p_heads[block] = part.log_evidence, part.p_heads
        # A copy, so that a kept state does not hold on to its whole block.
        return state.take(np.arange(len(batch))), trace

    def inside(self, state: LearnedState) -> Inside:
        p_faker = float(faker_probability(state.log_evidence[0]))
        weights = state.weights[0]
        classes = dict.fromkeys(self._commonest_first, 0.0)
        for name, weight in zip(self._names, weights.tolist(), strict=True):
            classes[name] += p_faker * weight
        fitted = weights[: self._types]
        expected = 0.5 + p_faker * fitted @ (self.model.traits - 0.5)
        return Inside({**classes, "Real coin": 1 - p_faker}, gauges(state.history[:, :1], expected))

    def sample(self, flips: int, count: int = 1, *, rng: Seed = None) -> Flips:
        """Simulated people, one a row, drawn from the fitted types."""
        return sample_people(self.model, flips, count, rng)

    def _update(self, state: LearnedState, new: Signs) -> tuple[LearnedState, Trace]:
        """Take in a block of flips.

        ``last``, ``seen``, ``sums``, ``leans`` and ``weights`` have a row for the moment before the
        block and one after each flip. So ``[:-1]`` predicts the block, and ``[-1]`` is kept.
        """
        times = len(new)
        signs = np.concatenate([state.history, new])
        last = signs[-times - 1 :]
        steps = (last[1:] * last[:-1]).astype(float)
        seen = np.arange(state.seen, state.seen + times + 1.0)[:, None]
        terms = unfitted.bias_terms(signs, times)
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

        after = LearnedState(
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
