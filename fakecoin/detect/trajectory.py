"""The paper's filter in slow motion: the stages of one flip, and its belief along a sequence.

Moments are the mean of a ±1 flip, 2p − 1, and then each β.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fakecoin.detect.paper import RESAMPLE_BELOW, PaperFilter, PaperState
from fakecoin.flips import Flips, Floats, Ints

BAND = 0.9
"""The share of the posterior that a band holds."""


@dataclass(frozen=True, eq=False)
class Update:
    """What one flip does to the particles of one sequence, before they drift on."""

    weighed: PaperState
    effective: Floats
    """Each class's effective sample size, as a share of its particles."""
    resampled: NDArray[np.bool_]
    copies: Ints
    """How many copies resampling leaves of each particle, by class. Without it, one."""


def update(detector: PaperFilter, state: PaperState, flip: int) -> Update:
    """The kernel's own steps, taken one at a time."""
    from fakecoin.simulate.kernel import systematic_ancestors, weigh

    weights = state.weights.copy()
    by_class = zip(weights[0], state.chances[0], strict=True)
    likelihoods, effective = np.transpose([weigh(own, chances, flip) for own, chances in by_class])
    resampled = (effective < RESAMPLE_BELOW) & detector.resampling
    copies = np.ones(weights.shape[1:], dtype=np.int64)
    for kind in np.flatnonzero(resampled):
        _, uniforms = detector.random_numbers(state.position)
        ancestors = systematic_ancestors(weights[0, kind], uniforms[0])
        copies[kind] = np.bincount(ancestors, minlength=len(ancestors))
    evidence = state.class_evidence + np.log(2 * likelihoods)
    weighed = replace(state, weights=weights, class_evidence=evidence)
    return Update(weighed, effective, resampled, copies)


def states_after(
    detector: PaperFilter, flips: Flips, counts: Iterable[int]
) -> Iterator[PaperState]:
    """The state after each of these numbers of flips, which must not fall."""
    state = detector.start()
    for count in counts:
        state, _ = detector.advance(state, flips[None, state.position : count])
        yield state


@dataclass(frozen=True, eq=False)
class Trajectory:
    """The belief before the first flip and after each one, a row for each."""

    class_evidence: Floats
    means: Floats
    """Of the moments behind the latest flip, given a faker."""
    bands: Floats
    """Their central `BAND`, by row, end and moment."""
    effective: Floats
    resampled: NDArray[np.bool_]


def trajectory(detector: PaperFilter, flips: Flips) -> Trajectory:
    rows = [(*_belief(detector.start()), np.ones(2), np.zeros(2, dtype=bool))]
    for state in states_after(detector, flips, range(len(flips))):
        step = update(detector, state, flips[state.position])
        rows.append((*_belief(step.weighed), step.effective, step.resampled))
    return Trajectory(*map(np.array, zip(*rows, strict=True)))


def most_telling(means: Floats) -> list[int]:
    """The moments, from the one that is on average farthest from a coin's to the nearest."""
    return list(np.argsort(-(means**2).mean(axis=0), kind="stable").tolist())


def _belief(state: PaperState) -> tuple[Floats, Floats, Floats]:
    from fakecoin.simulate.kernel import systematic_ancestors

    moments, weights = np.hstack(list(state.moments[0])), state.faker_weights.ravel()
    # Sorting an equally weighted sample is many times quicker than weighted quantiles.
    sample = np.sort(moments.take(systematic_ancestors(weights.astype(np.float32), 0.5), axis=1))
    outside = int(len(weights) * (1 - BAND) / 2 + 1e-9)
    return state.class_evidence[0], moments @ weights, sample[:, [outside, -1 - outside]].T
