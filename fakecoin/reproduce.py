"""The tables of Kouritzin, Newton, Orsten and Wilson (2008), recomputed beside the paper's."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

from fakecoin.detect import learned_filter
from fakecoin.detect.paper import PaperFilter
from fakecoin.errors import InputError
from fakecoin.flips import Flips, Floats, NamedSequence, Reals
from fakecoin.simulate import Correlated, IdealCoin, measure_moments
from fakecoin.simulate.bounds import is_possible
from fakecoin.simulate.proposition import NextFlip, next_flip
from fakecoin.simulate.source import Seed


@dataclass(frozen=True)
class Recomputed:
    """One of the paper's numbers beside ours."""

    paper: float
    ours: float
    margin: float
    """How far apart chance and rounding can put the two."""

    @property
    def agrees(self) -> bool:
        return bool(abs(self.ours - self.paper) <= self.margin)


def chance_margin(spread: float, *trials: int) -> float:
    """Three standard errors of the difference between means over these numbers of trials."""
    return 3 * spread * math.sqrt(sum(1 / count for count in trials))


BOUNDS_TRIALS = 100_000
ERROR_TRIALS = {2: 5000, 5: 1000}
"""By lags. The error at two lags is heavy-tailed; possible settings of five are slow to find."""


@dataclass(frozen=True)
class Reproduction:
    counter_example: dict[str, Recomputed]
    errors: dict[int, dict[int, Recomputed]]
    """By lags, then by flips."""
    within_bounds: dict[int, Recomputed]
    """By the number of flips in the law."""


def reproduce(
    *, seed: int = 0, progress: Callable[[float], object] = lambda _: None
) -> Reproduction:
    """Recompute the counter-example and both tables. ``progress`` hears the share done."""
    rng = np.random.default_rng(seed)
    errors = {
        lags: simulation_errors(lags, trials=trials, rng=rng)
        for lags, trials in ERROR_TRIALS.items()
    }
    bounds = {}
    for variables in PAPER_WITHIN_BOUNDS:
        progress(0.4 + 0.6 * 2.0 ** (variables - 1 - max(PAPER_WITHIN_BOUNDS)))
        bounds[variables] = within_bounds(variables, trials=BOUNDS_TRIALS, rng=rng)
    return Reproduction(counter_example(), errors, bounds)


# Section 3.1.3: how far the moments of one simulated sequence fall from the wanted ones.

PAPER_ERRORS = {
    2: {100: 0.0362142, 200: 0.0242806, 500: 0.0116569, 1000: 0.00454978},
    5: {100: 0.228708, 200: 0.207152, 500: 0.176541, 1000: 0.135316},
}
"""The mean squared error, by lags and then by flips."""
_PAPER_ERROR_TRIALS = 1000
_DRAWS_AT_ONCE = 2**14


def simulation_errors(lags: int, *, trials: int, rng: np.random.Generator) -> dict[int, Recomputed]:
    """The mean squared error at each of the paper's lengths, over random possible settings."""
    settings = _possible_settings(lags, trials, rng)
    longest = max(PAPER_ERRORS[lags])
    batch = np.vstack([Correlated(p, betas).sample(longest, rng=rng) for p, *betas in settings])
    figures = {}
    for flips, paper in PAPER_ERRORS[lags].items():
        errors = ((measure_moments(batch[:, :flips], lags) - settings) ** 2).mean(axis=1)
        margin = chance_margin(errors.std(), trials, _PAPER_ERROR_TRIALS)
        figures[flips] = Recomputed(paper, float(errors.mean()), margin)
    return figures


def _possible_settings(lags: int, count: int, rng: np.random.Generator) -> Floats:
    """Rows of p and covariances, uniform over the possible settings."""
    found = np.empty((0, lags + 1))
    while len(found) < count:
        # One in 10,000 draws of five lags is possible. A setting that fails at one lag fails at
        # all later ones, so only the survivors get another.
        settings = rng.random((1, _DRAWS_AT_ONCE))
        for _ in range(lags):
            settings = np.vstack([settings, rng.uniform(-1, 1, settings.shape[1])])
            settings = settings.compress(is_possible(settings[0], settings[1:]), axis=1)
        found = np.vstack([found, settings.T])
    return found[:count]


# Section 3.2: can Proposition 3.1 rebuild the moments of any joint law of a few flips? A law lists
# the probability of each outcome on its first axis, with the newest flip as the lowest bit of the
# index, and holds independent laws on its second.

# The paper's table, from TTT to HHH in the order of time.
_COUNTER_EXAMPLE_LAW = (0.001, 0.06, 0.225, 0.25, 0.004, 0.15, 0.11, 0.2)
_HEADS_THEN_TAILS = 0b10

PAPER_WITHIN_BOUNDS = {
    2: 1.0,
    3: 0.876232,
    4: 0.858186,
    5: 0.902789,
    6: 0.964148,
    7: 0.995122,
    8: 0.999916,
    9: 1.0,
    10: 1.0,
}
_PAPER_BOUNDS_TRIALS = 179_000
_CACHED_NUMBERS = 2**15


def counter_example() -> dict[str, Recomputed]:
    """A true law of three flips for which the proposition gives a "chance" above one."""
    law = np.array(_COUNTER_EXAMPLE_LAW)[:, None]
    p, covariances = _moments(law)
    *_, third = _rebuild(law)
    chance = third.heads / (third.heads + third.tails)
    return {
        "p": Recomputed(0.66, float(p[2, 0]), 5e-3),
        "β1": Recomputed(-0.2724, float(covariances[2][0, 0]), 5e-5),
        "β2": Recomputed(0.17504, float(covariances[2][1, 0]), 5e-6),
        "chance": Recomputed(1.023, float(chance[_HEADS_THEN_TAILS, 0]), 5e-4),
    }


def within_bounds(variables: int, *, trials: int, rng: np.random.Generator) -> Recomputed:
    """The share of random laws whose moments the proposition can produce."""
    batch = _CACHED_NUMBERS >> variables
    within = 0
    for first in range(0, trials, batch):
        laws = rng.random((2**variables, min(batch, trials - first)))
        steps = _rebuild(laws / laws.sum(axis=0))
        within += np.all([step.possible() for step in steps], axis=0).sum()
    paper, ours = PAPER_WITHIN_BOUNDS[variables], float(within / trials)
    share = (paper + ours) / 2
    margin = chance_margin(math.sqrt(share * (1 - share)), trials, _PAPER_BOUNDS_TRIALS)
    return Recomputed(paper, ours, margin)


def _rebuild(laws: Floats) -> Iterator[NextFlip]:
    """The proposition's step for each flip in turn, remembering all earlier ones."""
    p, covariances = _moments(laws)
    windows: Reals = np.ones((1, laws.shape[1]))
    for flip in range(len(p)):
        step = next_flip(windows, p[flip], covariances[flip])
        yield step
        windows = step.windows(flip + 1)


def _moments(laws: Floats) -> tuple[Floats, list[Floats]]:
    """Each flip's chance of heads, and its covariances with the flips before it, by lag."""
    signs = _signs(len(laws).bit_length() - 1)
    means = signs @ laws
    covariances = [
        (signs[flip] * signs[:flip][::-1]) @ laws - means[flip] * means[:flip][::-1]
        for flip in range(len(signs))
    ]
    return (1 + means) / 2, covariances


@cache
def _signs(variables: int) -> Floats:
    """The ±1 value of each flip, in the order of time, in each outcome."""
    bits = np.arange(2**variables) >> np.arange(variables)[::-1, None] & 1
    return np.asarray(2.0 * bits - 1)


# Section 5: the accuracy and time of the paper's filter, by particles and lags.

PAPER_FLIPS = 200
MIN_FLIPS = 50
PAPER_SEQUENCES = 690
PAPER_RESULTS = {
    (1, 200): (0.87971, 189.691),
    (1, 1000): (0.885507, 340.456),
    (1, 5000): (0.87971, 1100.15),
    (3, 200): (0.898551, 206.154),
    (3, 1000): (0.905797, 402.127),
    (3, 5000): (0.907246, 1402.79),
    (3, 25_000): (0.910145, 6585.35),
    (3, 125_000): (0.905797, 32399.4),
    (5, 200): (0.897101, 222.646),
    (5, 1000): (0.901449, 466.005),
    (5, 5000): (0.901449, 1729.94),
    (5, 25_000): (0.897101, 8299.74),
}
"""Accuracy and seconds, by lags (one fewer than the paper's "variables") and particles."""


@dataclass(frozen=True)
class FilterResult:
    lags: int
    particles: int
    accuracy: float
    seconds: float
    paper_accuracy: float
    paper_seconds: float


def usable_fakes(sequences: Sequence[NamedSequence]) -> list[Flips]:
    """The first 200 flips of each sequence that is long enough and not labelled real."""
    fakes = [
        sequence.flips[:PAPER_FLIPS]
        for sequence in sequences
        if sequence.is_fake is not False and len(sequence.flips) >= MIN_FLIPS
    ]
    if not fakes:
        raise InputError(
            f"The filter's table needs made-up sequences of {MIN_FLIPS} flips or more."
        )
    return fakes


def filter_results(
    fakes: Sequence[Flips], *, max_particles: int, seed: int = 0
) -> list[FilterResult]:
    """The paper's rows, on these fakes and as many simulated fair sequences of their lengths.

    As in the paper's prior, the odds start even, and the likelier class is the answer.
    """
    coins = _coins_like(fakes, seed)
    return [
        FilterResult(
            lags, particles, *_classify(PaperFilter(particles, lags), fakes, coins), *paper
        )
        for (lags, particles), paper in PAPER_RESULTS.items()
        if particles <= max_particles
    ]


TRIAL_SEEDS, TRIAL_LAGS, TRIAL_PARTICLES = range(5), (1, 2, 3, 5), (4, 16, 64, 250, 1000)
TRIAL_FAKERS = 100


def filter_trials(detector: PaperFilter) -> Iterator[tuple[float, float]]:
    """The same experiment on simulated people: the share misjudged, and seconds a sequence.

    It goes through the seeds, within each the lags, and within those the particles. A seed draws
    the people, the coins and the filter's own random numbers.
    """
    for seed in TRIAL_SEEDS:
        rng = np.random.default_rng(seed)
        fakes = list(learned_filter().sample(PAPER_FLIPS, TRIAL_FAKERS, rng=rng))
        coins = _coins_like(fakes, rng)
        for lags, particles in product(TRIAL_LAGS, TRIAL_PARTICLES):
            tried = replace(detector, particles=particles, lags=lags, seed=seed)
            accuracy, seconds = _classify(tried, fakes, coins)
            yield 1 - accuracy, seconds / (2 * TRIAL_FAKERS)


def _coins_like(fakes: Sequence[Flips], seed: Seed) -> list[Flips]:
    rng = np.random.default_rng(seed)
    return [IdealCoin().sample(len(fake), rng=rng)[0] for fake in fakes]


def _classify(
    detector: PaperFilter, fakes: Sequence[Flips], coins: Sequence[Flips]
) -> tuple[float, float]:
    """The share judged rightly, and the processor's seconds."""
    detector.judge("H")  # Loading the kernel is no part of the time.
    started = time.thread_time()
    called_fake = np.array([path[-1] > 0 for path in detector.evidence_paths([*fakes, *coins])])
    is_fake = np.arange(len(called_fake)) < len(fakes)
    return float((called_fake == is_fake).mean()), time.thread_time() - started
