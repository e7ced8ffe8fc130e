"""How much the same-side evidence depends on the priors, and on any one tosser."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fakecoin.progress import Progress, ignore, tracked
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import FROM_HEADS, FROM_TAILS, Counts
from fakecoin.study.evidence import Evidence, weigh_evidence
from fakecoin.study.priors import Priors

EXPECTED_BIASES = (0.001, 0.002, 0.004, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1, 0.2)
EXPECTED_SPREADS = (0.004, 0.008, 0.02, 0.05, 0.12, 0.25, 0.5)
MOST_LEFT_OUT = 30

_MODERATE = math.log(3)
_NEGLIGIBLE = 0.05
"""In a log Bayes factor."""
_MOST_IMBALANCE = 0.1


class SameSideEvidence(NamedTuple):
    """Log Bayes factors for a same-side bias."""

    allowing_differences: float
    pooled: float
    """As if all tossers were alike, which overstates it when they are not."""


def quick_priors(analysis: Analysis, counts: Counts) -> Priors:
    """For refitting these counts, which are some or all of the study's.

    The models of what coins do are most of the work, so they are left out where they do not
    matter. They all stay if most tosses start on one face: a bias to it then looks like a
    same-side bias.
    """
    priors = analysis.priors
    if _starts_are_balanced(counts):
        for coins, heads in (None, None), (None, priors.heads), (priors.coins, None):
            fewer = replace(priors, coins=coins, heads=heads)
            if _will_do(analysis.evidence, fewer):
                return fewer
    return priors


def _will_do(evidence: Evidence, priors: Priors) -> bool:
    """Whether what these priors leave out has little support, and hardly moves the result."""
    left_out = [claim for claim in evidence.claims if not getattr(priors, claim)]
    without = evidence.among(lambda model: model.isdisjoint(left_out))
    move = abs(without.for_any("same_side") - evidence.for_any("same_side"))
    return move < _NEGLIGIBLE and all(evidence.for_any(claim) < _MODERATE for claim in left_out)


def _starts_are_balanced(counts: Counts) -> bool:
    heads, tails = counts.table[:, [FROM_HEADS, FROM_TAILS]].sum(axis=(0, 2))
    return bool(abs(heads - tails) <= _MOST_IMBALANCE * (heads + tails))


def same_side_evidence(counts: Counts, priors: Priors) -> SameSideEvidence:
    evidence = weigh_evidence(counts.merged(coins=bool(priors.coins)), priors)
    pooled = evidence.among(lambda model: "tossers" not in model)
    return SameSideEvidence(evidence.for_any("same_side"), pooled.for_any("same_side"))


def by_expected_bias(
    analysis: Analysis, progress: Progress = ignore
) -> dict[float, SameSideEvidence]:
    """For each of EXPECTED_BIASES, the distances from 50% that the prior expects."""
    counts, priors, found = analysis.counts.merged(), quick_priors(analysis, analysis.counts), {}
    for bias in tracked(EXPECTED_BIASES, progress):
        prior = priors.same_side.expecting(bias)
        found[bias] = same_side_evidence(counts, replace(priors, same_side=prior))
    return found


def by_expected_spread(
    analysis: Analysis, progress: Progress = ignore
) -> dict[float, SameSideEvidence]:
    """For each of EXPECTED_SPREADS between tossers, in logits."""
    counts, priors, found = analysis.counts.merged(), quick_priors(analysis, analysis.counts), {}
    for spread in tracked(EXPECTED_SPREADS, progress):
        prior = priors.tossers and replace(priors.tossers, scale=spread, any_size=0)
        found[spread] = same_side_evidence(counts, replace(priors, tossers=prior))
    return found


def leaving_each_out(analysis: Analysis, progress: Progress = ignore) -> dict[str, float]:
    """The log Bayes factor without each of the MOST_LEFT_OUT tossers furthest from the rest."""
    counts, found = analysis.counts.merged(), {}
    hits, tosses = counts.totals("same_side", "tossers")
    if len(told := np.flatnonzero(tosses)) < 2:
        return {}
    surprise = np.abs(hits[told] - tosses[told] * hits.sum() / tosses.sum()) / np.sqrt(tosses[told])
    for place in tracked(told[np.argsort(-surprise, kind="stable")[:MOST_LEFT_OUT]], progress):
        others = counts.select(counts.tosser != place)
        evidence = same_side_evidence(others, quick_priors(analysis, others))
        found[counts.tossers[place]] = evidence.allowing_differences
    return found
