"""The particle filter of Kouritzin, Newton, Orsten and Wilson (2008), section 4.

Half the particles are trivial fakers and half change sign; the real coin needs none, as its
likelihood is exact. Two departures keep the answer sound on any sequence:

- Each class has its own weights and evidence, so resampling cannot wipe one out.
- A particle rejects a drift step to impossible settings, where the paper gives it weight zero.
  Otherwise all of them die on long or extreme sequences, which then read as "certainly real".
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fakecoin.detect.base import Trace
from fakecoin.detect.live import Inside, LiveDetector, faker_probability
from fakecoin.errors import require_within
from fakecoin.flips import TAILS, Flips, Floats, Ints, Reals
from fakecoin.simulate.drift import Drift, Shocks, chance_of_heads, keep_possible

MAX_PARTICLES = 250_000
MAX_LAGS = 8

# No particle is ever sure of a flip, so no weight reaches zero.
_LEAST_CHANCE = 1e-4
_CLOUD_POINTS = 200
_CACHED_NUMBERS = 2**18
_DRAWN_PARTICLES = 2**15


@dataclass(frozen=True, eq=False)
class PaperState:
    """The particles as they stand for the next flip."""

    position: int
    recent: Ints
    """Each sequence's last flips, as a window's index."""
    moments: Reals
    """By moment, sequence and particle."""
    windows: Reals
    """The paper's q after the next flip, by window, sequence and particle."""
    chances: Reals
    """Each particle's chance of heads, by sequence, class and particle."""
    weights: Reals
    """Shaped like ``chances``; each class's sum to one."""
    class_evidence: Floats
    """Each class's log Bayes factor against the real coin, by sequence and class."""

    @property
    def log_evidence(self) -> Floats:
        return _either_class(self.class_evidence)

    @property
    def class_shares(self) -> Floats:
        """The posterior of each faker class, given a faker."""
        return np.asarray(np.exp(self.class_evidence - self.log_evidence[:, None]) / 2)

    @property
    def p_heads(self) -> Floats:
        by_class = (self.weights * self.chances).sum(axis=-1)
        return np.asarray((self.class_shares * by_class).sum(axis=-1))

    @property
    def posterior(self) -> Floats:
        """Trivial faker, random sign change and real coin, from priors of 1/4, 1/4 and 1/2."""
        faker = faker_probability(self.log_evidence)[:, None]
        return np.hstack([faker * self.class_shares, 1 - faker])

    @property
    def estimates(self) -> Floats:
        """The posterior means of p and of each β over all three classes, one row a sequence."""
        weights = (self.posterior[:, :2, None] * self.weights).reshape(len(self.recent), -1)
        means = (self.moments * weights).sum(axis=-1)
        return np.vstack([chance_of_heads(means), means[1:]]).T

    def take(self, rows: Ints) -> Self:
        return type(self)(
            self.position,
            self.recent[rows],
            self.moments.take(rows, axis=1),
            self.windows.take(rows, axis=1),
            self.chances[rows],
            self.weights[rows],
            self.class_evidence[rows],
        )


@dataclass(frozen=True)
class PaperFilter(LiveDetector[PaperState]):
    """The paper's filter. The paper gives no drift or spreads, so those defaults are ours.

    >>> PaperFilter().judge("HT" * 20).verdict
    'fake'
    """

    particles: int = 1000
    lags: int = 3
    drift: Drift = Drift(epsilon=0.02, delta=0.002)  # noqa: RUF009 (frozen)
    p_spread: float = 0.03
    covariance_spread: float = 0.15
    seed: int = 0

    title = "The paper's filter"
    summary = "Follows a drifting chance of heads and drifting covariances between nearby flips."

    def __post_init__(self) -> None:
        require_within("The number of particles", self.particles, 2, MAX_PARTICLES)
        require_within("The number of lags", self.lags, 1, MAX_LAGS)
        require_within("The spread of p", self.p_spread, 0, 0.5)
        require_within("The spread of β", self.covariance_spread, 0, 1)
        require_within("The seed", self.seed, 0, 2**63)

    @property
    def batch_rows(self) -> int:
        return max(1, _CACHED_NUMBERS // (self.particles * 2**self.lags))

    def start(self, count: int = 1) -> PaperState:
        per_class = self.particles // 2
        rng = np.random.default_rng(self.seed)
        spreads = np.array([2 * self.p_spread] + [self.covariance_spread] * self.lags)
        moments = spreads[:, None, None] * rng.standard_normal((len(spreads), 1, 2 * per_class))
        moments = moments.clip(-0.99, 0.99).astype(np.float32)
        first = self._predict(
            position=0,
            recent=np.zeros(1, dtype=np.int64),
            moments=moments,
            proposed=moments.copy(),
            windows=np.ones_like(moments[:1]),
            ancestors=None,
            weights=np.full((1, 2, per_class), 1 / per_class, dtype=np.float32),
            class_evidence=np.zeros((1, 2)),
        )
        return first.take(np.zeros(count, dtype=np.int64))

    def step(self, state: PaperState, flips: Flips) -> PaperState:
        block, offset = divmod(state.position, max(1, _DRAWN_PARTICLES // self.particles))
        shocks, uniforms = _random_numbers(self, block)

        weights = np.abs(state.chances - (flips[:, None, None] == TAILS))  # Of the flip that came.
        weights *= state.weights
        likelihood = weights.sum(axis=-1)
        weights /= likelihood[..., None]

        moments, ancestors = state.moments, None
        degenerate = is_degenerate(weights)
        if degenerate.any():
            ancestors = np.arange(weights.size).reshape(weights.shape)
            ancestors[degenerate] = ancestors[degenerate, :1] + systematic_ancestors(
                weights[degenerate], uniforms[offset]
            )
            weights[degenerate] = 1 / weights.shape[-1]
            ancestors = ancestors.reshape(len(flips), -1)
            moments = _copy(moments, ancestors)

        return self._predict(
            position=state.position + 1,
            recent=(2 * state.recent + flips) % len(state.windows),
            moments=moments,
            proposed=shocks.apply(moments, offset),
            windows=state.windows,
            ancestors=ancestors,
            weights=weights,
            class_evidence=state.class_evidence + np.log(2 * likelihood, dtype=np.float64),
        )

    def advance(self, state: PaperState, batch: Flips) -> tuple[PaperState, Trace]:
        """Read the predictions off the evidence afterwards, which is quicker than asking."""
        by_class = [state.class_evidence]
        for flips in batch.T:
            state = self.step(state, flips)
            by_class.append(state.class_evidence)
        evidence = _either_class(np.stack(by_class, axis=1))
        predicted = np.exp(np.diff(evidence)) / 2
        return state, Trace(evidence[:, 1:], np.where(batch, predicted, 1 - predicted))

    def inside(self, state: PaperState) -> Inside:
        classes = zip(("trivial", "sign change", "coin"), state.posterior[0].tolist(), strict=True)
        names = ["p", *(f"beta {lag}" for lag in range(1, self.lags + 1))]
        estimates = zip(names, state.estimates[0].tolist(), strict=True)
        return Inside(dict(classes), dict(estimates), _cloud(state))

    def _predict(
        self,
        *,
        position: int,
        recent: Ints,
        moments: Reals,
        proposed: Reals,
        windows: Reals,
        ancestors: Ints | None,
        weights: Reals,
        class_evidence: Floats,
    ) -> PaperState:
        """Move the particles, whose ``windows`` are those of their ``ancestors`` if resampled."""
        seen = recent, np.arange(len(recent))

        def move(block: slice) -> tuple[Reals, Reals, Reals]:
            own = windows[..., block] if ancestors is None else _copy(windows, ancestors[:, block])
            arrays = own, moments[..., block], proposed[..., block]
            moved = keep_possible(*map(np.ascontiguousarray, arrays))
            chances = moved.next_flip.heads[seen] / np.maximum(own[seen], 1e-30)
            return moved.moments, moved.next_flip.windows(self.lags), chances

        # A move needs several temporary copies of the windows, so many particles go in blocks.
        size = max(1, _CACHED_NUMBERS // (len(recent) * 2**self.lags))
        if self.particles <= size:
            proposed, later, chances = move(slice(None))
        else:
            later = np.empty((min(2 * len(windows), 2**self.lags), *windows.shape[1:]), np.float32)
            chances = np.empty_like(windows[0])
            for first in range(0, windows.shape[-1], size):
                block = slice(first, first + size)
                proposed[..., block], later[..., block], chances[:, block] = move(block)
        np.minimum(np.maximum(chances, _LEAST_CHANCE), 1 - _LEAST_CHANCE, out=chances)
        return PaperState(
            position,
            recent,
            proposed,
            later,
            chances.reshape(weights.shape),
            weights,
            class_evidence,
        )


@lru_cache(maxsize=2)
def _random_numbers(settings: PaperFilter, block: int) -> tuple[Shocks, Floats]:
    """For a block of flips. They depend on position alone, so typed and pasted flips agree."""
    rng = np.random.default_rng([settings.seed, 1 + block])
    flips, per_class = max(1, _DRAWN_PARTICLES // settings.particles), settings.particles // 2
    shocks = settings.drift.shocks(rng, flips, 1 + settings.lags, 2 * per_class, steady=per_class)
    return shocks, rng.random(flips)


def _either_class(class_evidence: Floats) -> Floats:
    return np.asarray(np.logaddexp(class_evidence[..., 0], class_evidence[..., 1]) - np.log(2))


def _copy(values: Reals, ancestors: Ints) -> Reals:
    return values.reshape(len(values), -1).take(ancestors, axis=1)


def _cloud(state: PaperState) -> Floats:
    """An equally weighted sample of the first sequence's faker particles."""
    weights = (state.class_shares[0, :, None] * state.weights[0]).reshape(1, -1)
    sample = systematic_ancestors(weights, 0.5)[0, :: max(1, weights.size // _CLOUD_POINTS)]
    mean, first_covariance = state.moments[:2, 0, sample].astype(float)
    return np.column_stack([(1 + mean) / 2, first_covariance])


def is_degenerate(weights: Reals) -> NDArray[np.bool_]:
    """Whether each row of normalised weights has an effective size under half its particles."""
    return np.asarray((weights * weights).sum(axis=-1) > 2 / weights.shape[-1])


def systematic_ancestors(weights: Reals, uniform: float) -> Ints:
    """The particle that each new one copies, for each row of weights.

    >>> systematic_ancestors(np.array([[0.0, 0.75, 0.0, 0.25]]), 0.5).tolist()
    [[1, 1, 1, 3]]
    """
    rows, size = weights.shape
    cumulative = weights.cumsum(axis=-1, dtype=np.float64)
    born = np.floor(cumulative / cumulative[:, -1:] * size + uniform).astype(np.int64)
    copies = np.diff(np.minimum(born, size), prepend=0)
    return np.repeat(np.tile(np.arange(size), rows), copies.ravel()).reshape(rows, size)
