"""Which constant settings Proposition 3.1 can produce, and the nearest when it cannot.

Covariances lie on the first axis; further axes, shared with p, hold settings to check in bulk.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fakecoin.errors import InputError, require_within
from fakecoin.flips import Floats, Reals
from fakecoin.simulate.proposition import NextFlip, next_flip

MAX_LAGS = 8
ROUNDING = 1e-12
"""Lets a setting exactly on the boundary pass."""


def covariance_interval(p: float, earlier_p: float | None = None) -> tuple[float, float]:
    """Proposition 3.2: the covariances that any two flips with these chances of heads can have.

    >>> covariance_interval(0.75)
    (-0.25, 0.75)
    """
    q = p if earlier_p is None else earlier_p
    return -4 * min(p * q, (1 - p) * (1 - q)), 4 * min(q * (1 - p), (1 - q) * p)


def is_possible(p: Floats | float, covariances: ArrayLike) -> NDArray[np.bool_]:
    """Whether every chance that Proposition 3.1 gives stays within [0, 1]."""
    return np.asarray(np.all([step.possible(ROUNDING) for step in _steps(p, covariances)], axis=0))


def room_for(lag: int, p: Floats | float, covariances: ArrayLike) -> tuple[Floats, Floats]:
    """The lowest and highest possible covariance at one lag, with the others as they are.

    Both are NaN where no value there makes the setting possible.

    >>> [float(end) for end in room_for(2, 0.5, [0.5, 0.0])]
    [0.0, 1.0]
    """
    probe = np.array(covariances, dtype=float)
    probe[lag - 1] = 0
    at_zero = _settled_chances(p, probe)
    probe[lag - 1] = 1
    slopes = _settled_chances(p, probe) - at_zero
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = -at_zero / slopes
    low = crossings.max(axis=0, where=slopes > ROUNDING, initial=-1)
    high = crossings.min(axis=0, where=slopes < -ROUNDING, initial=1)
    probe[lag - 1] = (low + high) / 2
    empty = np.where(is_possible(p, probe), 0, np.nan)
    return low + empty, high + empty


def rounded_inwards(low: float, high: float, decimals: int) -> tuple[float, float]:
    """The ends of a range as they may be offered: rounded, and still inside it.

    >>> rounded_inwards(-0.5776, 0.9424, 2)
    (-0.57, 0.94)
    """
    scale = 10**decimals
    return math.ceil((low - ROUNDING) * scale) / scale, math.floor(
        (high + ROUNDING) * scale
    ) / scale


def nearest_possible(p: float, covariances: ArrayLike, *, decimals: int = 2) -> tuple[float, ...]:
    """The closest covariances that are possible with this p, rounded so that they stay so.

    >>> nearest_possible(0.5, [-0.8, 0.0])
    (-0.56, 0.12)
    """
    from scipy.optimize import nnls  # Slow to import, and only impossible settings need it.

    wanted = np.asarray(covariances, dtype=float)
    # The possible covariances form a polytope. Projecting onto it is a least-distance problem,
    # which non-negative least squares solves.
    chances = _settled_chances(p, wanted[:, None] + np.eye(len(wanted), len(wanted) + 1, k=1))
    system = np.vstack([(chances[:, 1:] - chances[:, :1]).T, -chances[:, 0]])
    target = np.eye(len(system))[-1]
    residual = system @ nnls(system, target)[0] - target
    nearest = wanted - residual[:-1] / residual[-1]

    # Independent flips are always possible, so shrinking towards them undoes bad rounding.
    candidates = np.outer(nearest, np.linspace(1, 0, 201)).round(decimals) + 0.0
    return tuple(candidates[:, is_possible(p, candidates).argmax()].tolist())


def why_impossible(p: float, covariances: ArrayLike) -> str | None:
    """One sentence on what is wrong with a setting, or None if it is possible."""
    low, high = covariance_interval(p)
    for lag, covariance in enumerate(np.asarray(covariances), start=1):
        if not low - ROUNDING <= covariance <= high + ROUNDING:
            low, high = rounded_inwards(low, high, 4)
            return (
                f"With p = {p:g} a covariance must be between {low:g} and {high:g}, "
                f"but the one at lag {lag} is {covariance:g}."
            )
    for step in _steps(p, covariances):
        if not step.possible(ROUNDING):
            return f"These covariances do not fit together with p = {p:g}: {impossible_flip(step)}."
    return None


def impossible_flip(step: NextFlip, shown: int | None = None) -> str:
    """Name the worst window of an impossible step, by its last ``shown`` flips."""
    joint = np.stack([step.tails, step.heads])
    side, window = np.unravel_index(joint.argmin(), joint.shape)
    known = len(step.heads).bit_length() - 1 if shown is None else shown
    before = "".join("H" if window >> lag & 1 else "T" for lag in reversed(range(known)))
    return f"{('tails', 'heads')[side]} after {before} would need a chance below zero"


def require_possible(p: float, covariances: ArrayLike) -> None:
    """Refuse a setting, saying which value is out and what is allowed."""
    covariances = np.asarray(covariances, dtype=float)
    require_within("The chance of heads p", p, 0, 1)
    if covariances.ndim != 1:
        raise InputError("Give the covariances as one list of numbers, from lag 1 on.")
    require_within("The number of covariances", len(covariances), 0, MAX_LAGS)
    for lag, covariance in enumerate(covariances.tolist(), start=1):
        require_within(f"The covariance at lag {lag}", covariance, -1, 1)
    if reason := why_impossible(p, covariances):
        nearest = ",".join(f"{value:g}" for value in nearest_possible(p, covariances, decimals=3))
        raise InputError(f"{reason} The nearest possible covariances are {nearest}.")


def _settled_chances(p: Floats | float, covariances: Floats) -> Floats:
    """The probabilities that must not be negative, scaled up. Each is linear in the covariances."""
    *_, last = _steps(p, covariances)
    return np.concatenate([last.heads, last.tails]) * len(last.heads)


def _steps(p: Floats | float, covariances: ArrayLike) -> Iterator[NextFlip]:
    """The first lags + 1 steps. All later ones repeat the last.

    The law of the last k flips depends only on that of the k − 1 before the newest, so the
    windows settle exactly after ``lags`` flips.
    """
    covariances = np.asarray(covariances, dtype=float)
    lags = len(covariances)
    windows: Reals = np.ones((1, *covariances.shape[1:]))
    for _ in range(lags):
        step = next_flip(windows, p, covariances)
        yield step
        windows = step.windows(lags)
    yield next_flip(windows, p, covariances)
