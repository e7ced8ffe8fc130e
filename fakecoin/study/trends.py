"""A study over time: the evidence as tosses accumulate, and the rate against practice."""

from typing import NamedTuple

import numpy as np

from fakecoin.progress import Progress, ignore, tracked
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import OUTCOMES, Counts, count
from fakecoin.study.data import Study
from fakecoin.study.estimates import RateEstimate, shrunken
from fakecoin.study.fitting import Fitter, Split
from fakecoin.study.priors import ANY_SIZE, ANY_SPREAD, SpreadPrior
from fakecoin.study.sensitivity import SameSideEvidence, quick_priors, same_side_evidence

CHECKPOINTS = 24
_BATCHES = 20_000
"""Trials are cut into about this many batches, which is how finely time is resolved."""
_STAGES = 10
_LEAST_STAGE = 50
"""A stage of practice has about this many tosses or more."""


class PracticeStage(NamedTuple):
    """The tosses that were their tosser's ``first`` to ``last``."""

    first: int
    last: int
    tossers: int
    rate: RateEstimate


def accumulating_evidence(
    analysis: Analysis, progress: Progress = ignore
) -> dict[int, SameSideEvidence]:
    """By the tosses so far, evenly spaced. Trials come by date or file order, then tallies."""
    counts, found = _in_time(analysis.kept), {0: SameSideEvidence(0, 0)}
    so_far = counts.sizes.cumsum()
    wanted = np.linspace(0, so_far[-1], CHECKPOINTS + 1)[1:]
    for last in tracked(np.unique(np.searchsorted(so_far, wanted)), progress):
        part = counts.select(slice(last + 1))
        found[int(so_far[last])] = same_side_evidence(part, quick_priors(analysis, part))
    return found


def practice(analysis: Analysis) -> list[PracticeStage]:
    """The same-side rate by each tosser's toss number, in stages of about equally many tosses.

    Tallies have no order and are left out.
    """
    counts = _in_time(Study(analysis.kept.trials))
    told, sizes = counts.outcomes("same_side").sum(axis=1), counts.sizes
    if not told.any():
        return []
    order = np.argsort(counts.tosser, kind="stable")
    tosser, so_far = counts.tosser[order], sizes[order].cumsum() - sizes[order]
    before = np.empty_like(sizes)
    before[order] = so_far - so_far[np.searchsorted(tosser, tosser)]

    shares = np.linspace(0, 1, np.clip(told.sum() // _LEAST_STAGE, 1, _STAGES), endpoint=False)
    edges = np.unique(np.quantile(before, shares, weights=told, method="inverted_cdf"))
    stage = (np.searchsorted(edges, before, side="right") - 1).clip(0)
    stages = []
    for place in np.unique(stage[told > 0]):
        within = stage == place
        first, last = int(before[within].min()) + 1, int((before + sizes)[within].max())
        part = counts.select(within)
        stages.append(
            PracticeStage(first, last, len(part.tossers), _same_side_rate(part, analysis))
        )
    return stages


def _same_side_rate(counts: Counts, analysis: Analysis) -> RateEstimate:
    """Of all tossers together, allowing for what the coins do."""
    spreads: dict[Split, SpreadPrior] = {}
    if quick_priors(analysis, counts).coins:
        spreads["heads", "coins"] = ANY_SPREAD
    fit = Fitter(counts).fit(dict.fromkeys(OUTCOMES, ANY_SIZE), spreads)
    return shrunken(fit, ("same_side", "tossers")).typical


def _in_time(study: Study) -> Counts:
    tosses = sum(len(trial.landings) for trial in study.trials)
    return count(study, batch=1 + tosses // _BATCHES)
