"""How much the same-side evidence depends on the priors, and on any one tosser.

Each point refits the models, so these leave out differences between coins. That makes them several
times quicker, and hardly moves the same-side evidence unless the tosses start mostly on one face.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import Counts
from fakecoin.study.evidence import weigh_evidence
from fakecoin.study.priors import Priors, RatePrior, SpreadPrior

EXPECTED_RATES = (0.501, 0.502, 0.504, 0.507, 0.51, 0.515, 0.52, 0.53, 0.55, 0.6, 0.7)
EXPECTED_SPREADS = (0.004, 0.008, 0.02, 0.04, 0.08, 0.2, 0.4)
MOST_LEFT_OUT = 30


class SameSideEvidence(NamedTuple):
    """Log Bayes factors for a same-side bias."""

    allowing_differences: float
    pooled: float
    """As if all tossers were alike, which overstates it when they are not."""


class WithoutTosser(NamedTuple):
    name: str
    rate: float
    """The others' share of same-side tosses."""
    log_bayes_factor: float


def same_side_evidence(counts: Counts, priors: Priors) -> SameSideEvidence:
    counts = counts.merged(coins=False)
    heads = priors.heads if counts.total("heads")[1] else None
    evidence = weigh_evidence(counts, replace(priors, heads=heads, coins=None))
    pooled = evidence.among(lambda model: "tossers" not in model)
    return SameSideEvidence(
        evidence.log_bayes_factor("same_side") or 0, pooled.log_bayes_factor("same_side") or 0
    )


def by_expected_rate(analysis: Analysis) -> Iterator[SameSideEvidence]:
    """For each of EXPECTED_RATES, give or take half its distance from 50%, as the default is."""
    counts = analysis.counts.merged(coins=False)
    for rate in EXPECTED_RATES:
        prior = RatePrior.around(rate, (rate - 0.5) / 2)
        yield same_side_evidence(counts, replace(analysis.priors, same_side=prior))


def by_expected_spread(analysis: Analysis) -> Iterator[SameSideEvidence]:
    """For each of EXPECTED_SPREADS between tossers, in logits."""
    counts = analysis.counts.merged(coins=False)
    for spread in EXPECTED_SPREADS:
        prior = SpreadPrior("gamma", spread)
        yield same_side_evidence(counts, replace(analysis.priors, tossers=prior))


def leaving_each_out(analysis: Analysis) -> Iterator[WithoutTosser]:
    """Without each tosser in turn: at most MOST_LEFT_OUT, those furthest from the rest first."""
    counts = analysis.counts.merged(coins=False)
    if counts.groups_that_tell("same_side", "tossers") < 2:
        return
    hits, tosses = counts.totals("same_side", "tossers")
    told = np.flatnonzero(tosses)
    surprise = np.abs(hits[told] - tosses[told] * hits.sum() / tosses.sum()) / np.sqrt(tosses[told])
    for place in told[np.argsort(-surprise, kind="stable")[:MOST_LEFT_OUT]]:
        others = counts.select(counts.tosser != place)
        rate = float(np.divide(*others.total("same_side")))
        evidence = same_side_evidence(others, analysis.priors)
        yield WithoutTosser(counts.tossers[place], rate, evidence.allowing_differences)
