"""A study over time: the evidence as tosses accumulate, and the rate against practice."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import Counts, count, sum_by
from fakecoin.study.data import Study
from fakecoin.study.estimates import Estimate, observed
from fakecoin.study.sensitivity import SameSideEvidence, same_side_evidence

CHECKPOINTS = 24
_BATCHES = 20_000
"""Trials are cut into about this many batches, which is how finely time is resolved."""
_STAGES = 10
_LEAST_STAGE = 50
"""A stage of practice has about this many tosses or more."""


class Checkpoint(NamedTuple):
    tosses: int
    evidence: SameSideEvidence


class Stage(NamedTuple):
    """The tosses that were their tosser's ``first`` to ``last``."""

    first: int
    last: int
    tossers: int
    rate: Estimate


def accumulating_evidence(analysis: Analysis) -> Iterator[Checkpoint]:
    """Up to CHECKPOINTS evenly spaced readings. Trials come by date or file order, then tallies."""
    counts = _in_time(analysis)
    so_far = counts.sizes.cumsum()
    wanted = np.linspace(0, so_far[-1], CHECKPOINTS + 1)[1:]
    for last in np.unique(np.searchsorted(so_far, wanted)):
        early = counts.select(slice(last + 1))
        yield Checkpoint(int(so_far[last]), same_side_evidence(early, analysis.priors))


def practice(analysis: Analysis) -> list[Stage]:
    """The same-side rate by each tosser's toss number, in stages of about equally many tosses.

    Tallies have no order and are left out.
    """
    counts = _in_time(analysis, tallies=False)
    outcomes, sizes = counts.outcomes("same_side"), counts.sizes
    if not outcomes.any():
        return []
    by_tosser = np.argsort(counts.tosser, kind="stable")
    tosser, outcomes, sizes = counts.tosser[by_tosser], outcomes[by_tosser], sizes[by_tosser]
    before = sizes.cumsum() - sizes
    before -= before[np.searchsorted(tosser, tosser)]

    told = outcomes.sum(axis=1)
    shares = np.linspace(0, 1, np.clip(told.sum() // _LEAST_STAGE, 1, _STAGES), endpoint=False)
    edges = np.unique(np.quantile(before, shares, weights=told, method="inverted_cdf"))
    stage = (np.searchsorted(edges, before, side="right") - 1).clip(0)
    return [
        Stage(
            first=int(before[stage == place].min()) + 1,
            last=int((before + sizes)[stage == place].max()),
            tossers=len(np.unique(tosser[stage == place])),
            rate=observed(hits, hits + misses),
        )
        for place, (hits, misses) in enumerate(sum_by(stage, outcomes, len(edges)).tolist())
        if hits + misses
    ]


def _in_time(analysis: Analysis, *, tallies: bool = True) -> Counts:
    study = analysis.kept if tallies else Study(analysis.kept.trials)
    tosses = sum(len(trial.landings) for trial in study.trials)
    return count(study, batch=1 + tosses // _BATCHES)
