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

from fakecoin.detect.base import Trace
from fakecoin.detect.live import Inside, LiveDetector, faker_probability
from fakecoin.errors import InputError, require_within
from fakecoin.flips import Flips, Floats, Ints, Reals
from fakecoin.simulate.drift import Drift, Shocks

MAX_PARTICLES = 250_000
MAX_LAGS = 8
RESAMPLE_BELOW = 0.5
"""A class is resampled once its effective size falls below this share of its particles."""

_BATCH_NUMBERS = 2**18
_DRAWN_PARTICLES = 2**15


@dataclass(frozen=True, eq=False)
class PaperState:
    """The particles as they stand for the next flip."""

    position: int
    recent: Ints
    """Each sequence's last flips, as a window's index."""
    moments: Reals
    """By sequence, class, moment and particle."""
    windows: Reals
    """The paper's q after the next flip, by sequence, class, window and particle."""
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
    def faker_weights(self) -> Floats:
        """Each particle's posterior, given a faker."""
        return self.class_shares[..., None] * self.weights

    @property
    def p_heads(self) -> Floats:
        return np.asarray((self.faker_weights * self.chances).sum(axis=(1, 2)))

    @property
    def posterior(self) -> Floats:
        """Trivial faker, random sign change and real coin, from priors of 1/4, 1/4 and 1/2."""
        return class_posterior(self.class_evidence)

    @property
    def estimates(self) -> Floats:
        """The posterior means of p and of each β over all three classes, one row a sequence."""
        weights = self.posterior[:, :2, None] * self.weights
        means = np.einsum("scmp,scp->sm", self.moments, weights)
        return np.column_stack([(1 + means[:, 0]) / 2, means[:, 1:]])

    def take(self, rows: Ints) -> Self:
        return type(self)(
            self.position,
            self.recent[rows],
            self.moments[rows],
            self.windows[rows],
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
    resampling: bool = True
    """Without it, a few particles soon hold all the weight."""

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
        return max(1, _BATCH_NUMBERS // (self.particles * 2**self.lags))

    def start(self, count: int = 1) -> PaperState:
        per_class = self.particles // 2
        rng = np.random.default_rng(self.seed)
        spreads = np.array([2 * self.p_spread] + [self.covariance_spread] * self.lags)
        drawn = spreads[:, None, None] * rng.standard_normal((len(spreads), 2, per_class))
        moments = drawn.clip(-0.99, 0.99).astype(np.float32).swapaxes(0, 1)[None]
        p = (1 + moments[:, :, 0]) / 2
        # The windows end in the first flip, and independent fair flips stand before it.
        older = 2 ** (self.lags - 1)
        windows = np.tile(np.stack([1 - p, p], axis=2) / older, (older, 1))
        weights = np.full_like(p, 1 / per_class)
        first = PaperState(0, np.zeros(1, np.int64), moments, windows, p, weights, np.zeros((1, 2)))
        return first.take(np.zeros(count, dtype=np.int64))

    def advance(self, state: PaperState, batch: Flips) -> tuple[PaperState, Trace]:
        from fakecoin.simulate.kernel import filter_flips

        # Compiled code checks no bounds.
        if state.moments.shape != (len(batch), 2, 1 + self.lags, self.particles // 2):
            raise InputError("Give a state of this filter's, and flips for each of its sequences.")
        shared = state.moments, state.windows, state.chances, state.weights
        moments, windows, chances, weights = (array.copy() for array in shared)
        recent = state.recent.copy()
        evidence = [state.class_evidence[:, None]]
        position, end = state.position, state.position + batch.shape[1]
        while position < end:
            shocks, uniforms = self.random_numbers(position)
            flips = np.array(
                batch[:, position - state.position :][:, : len(shocks)], np.int8, order="C"
            )
            likelihoods = filter_flips(
                moments,
                windows,
                chances,
                weights,
                recent,
                position,
                shocks,
                uniforms,
                self.drift.epsilon,
                RESAMPLE_BELOW if self.resampling else 0,
                flips,
            )
            evidence.append(np.log(2 * likelihoods))
            position += flips.shape[1]
        by_class = np.hstack(evidence).cumsum(axis=1)
        later = PaperState(end, recent, moments, windows, chances, weights, by_class[:, -1].copy())
        either = _either_class(by_class)
        predicted = np.exp(np.diff(either)) / 2
        return later, Trace(either[:, 1:], np.where(batch, predicted, 1 - predicted))

    def random_numbers(self, position: int) -> tuple[Shocks, Floats]:
        """The drift's shocks and resampling's uniform number, for some flips from this one on.

        They depend on the position alone, so typed and pasted flips agree.
        """
        flips = max(1, _DRAWN_PARTICLES // self.particles)
        shocks, uniforms = _drawn(self, flips, position // flips)
        return shocks[position % flips :], uniforms[position % flips :]

    def inside(self, state: PaperState) -> Inside:
        classes = zip(("trivial", "sign change", "coin"), state.posterior[0].tolist(), strict=True)
        names = ["p", *(f"beta {lag}" for lag in range(1, self.lags + 1))]
        estimates = zip(names, state.estimates[0].tolist(), strict=True)
        return Inside(dict(classes), dict(estimates), (state.moments[0], state.faker_weights[0]))


@lru_cache(maxsize=16)
def _drawn(settings: PaperFilter, flips: int, block: int) -> tuple[Shocks, Floats]:
    rng, per_class = np.random.default_rng([settings.seed, 1 + block]), settings.particles // 2
    shocks = settings.drift.shocks(rng, flips, 1 + settings.lags, 2 * per_class, steady=per_class)
    by_class = shocks.reshape(flips, -1, 2, per_class).swapaxes(1, 2).copy()
    return by_class, rng.random(flips)


def class_posterior(class_evidence: Floats, prior: float = 0.5) -> Floats:
    """The trivial faker, the random sign change and the real coin. The fakers share ``prior``."""
    either = _either_class(class_evidence)[:, None]
    faker = faker_probability(either + np.log(prior / (1 - prior)))
    return np.hstack([faker * np.exp(class_evidence - either) / 2, 1 - faker])


def _either_class(class_evidence: Floats) -> Floats:
    return np.asarray(np.logaddexp(class_evidence[..., 0], class_evidence[..., 1]) - np.log(2))
