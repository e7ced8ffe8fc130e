"""Did a person make up some of a tosser's trials?

The evidence sets "some of these trials are a faker's" against the honest coin that explains them
best. Whatever that coin's rate, the evidence has an expectation of at most 1: it is an e-value.
So among K honest tossers, any reaches 20 K to 1 with probability at most 5%.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

import numpy as np
from scipy import special

from fakecoin.detect.live import LOG_CAUGHT, FilterState, LiveDetector
from fakecoin.flips import Floats
from fakecoin.study.audit.chance import HONEST_RATES
from fakecoin.study.audit.stretches import Stretch, by_tosser

Series: TypeAlias = tuple[Stretch, ...]

FAKED_SHARES = (0.01, 0.1, 0.5, 0.99)
"""The shares of their trials that cheats make up, equally likely."""
SERIES_LENGTHS = (3, 6)
"""How many trials the detector also reads in one go, so that it can learn a person's habits."""

_SAME_SIDE_RATES = np.linspace(*HONEST_RATES, 21)
_HEADS_RATES = np.linspace(1 - HONEST_RATES[1], HONEST_RATES[1], 41)
_BATCH = 512


@dataclass(frozen=True, eq=False)
class Screening:
    """The detector's view of one tosser."""

    tosser: str
    log_evidence: float
    """The natural log of the odds that some trials are made up, against none."""
    log_threshold: float
    """What the evidence must reach, given the other tossers."""
    stretches: Sequence[Stretch]
    trial_evidence: Floats
    """The log evidence of each stretch alone, against the same honest coin."""

    @property
    def flagged(self) -> bool:
        return self.log_evidence >= self.log_threshold

    @property
    def suspects(self) -> list[Stretch]:
        """Where to look first, most suspect first; empty unless the tosser is flagged."""
        order = np.argsort(-self.trial_evidence, kind="stable")
        count = max(int((self.trial_evidence >= LOG_CAUGHT).sum()), 1) if self.flagged else 0
        return [self.stretches[index] for index in order[:count]]


def screen_tossers(
    stretches: Sequence[Stretch],
    detector: LiveDetector[FilterState],
    progress: Callable[[float], None] = lambda share: None,
) -> list[Screening]:
    """Weigh the evidence against each tosser, strongest first."""
    tossers = by_tosser(stretches)
    faker = _faker_likelihoods(detector, [(stretch,) for stretch in stretches], progress)
    priors = [_suspect_series(own, faker) for own in tossers.values()]
    faker |= _faker_likelihoods(detector, list(chain(*priors)), lambda _: progress(1))

    weighed = [
        _weigh(own, prior, faker) for own, prior in zip(tossers.values(), priors, strict=True)
    ]
    threshold = log_threshold([evidence for evidence, _ in weighed])
    screenings = [
        Screening(tosser, evidence, threshold, own, by_trial)
        for (tosser, own), (evidence, by_trial) in zip(tossers.items(), weighed, strict=True)
    ]
    return sorted(screenings, key=lambda screening: -screening.log_evidence)


def log_threshold(log_evidences: Sequence[float]) -> float:
    """Benjamini-Hochberg for e-values: k of K tossers are flagged if each reaches 20 K / k.

    >>> round(math.exp(log_threshold(np.log([1, 3, 79, 0.5])))), round(
    ...     math.exp(log_threshold(np.log([1, 41, 79, 0.5]))))
    (80, 40)
    """
    count = len(log_evidences)
    bars = LOG_CAUGHT + np.log(count / np.arange(1, count + 1))
    cleared = np.sort(log_evidences)[::-1] >= bars
    return float(bars[cleared].min(initial=bars[0]))


def _weigh(
    own: list[Stretch], priors: dict[Series, float], faker: dict[Series, float]
) -> tuple[float, Floats]:
    """The log evidence against a tosser, and against each trial, for the kindest honest coin."""
    # One row a stretch, one column an honest coin.
    ratios = np.array([[faker[stretch,]] for stretch in own]) - _honest_likelihoods(own)
    in_series = [
        math.log(prior) + faker[series] - _honest_likelihoods(series).sum(axis=0)
        for series, prior in priors.items()
    ]
    evidence = np.logaddexp.reduce([_scattered_evidence(ratios), *in_series]) - math.log(2)
    kindest = evidence.argmin()
    return float(evidence[kindest]), ratios[:, kindest]


def _scattered_evidence(ratios: Floats) -> Floats:
    """The log evidence if each trial is made up by itself, given that at least one is."""
    by_share = []
    for share in FAKED_SHARES:
        log_none = len(ratios) * math.log1p(-share)
        gain = np.logaddexp(0, ratios + special.logit(share)).sum(axis=0)
        # The sum over every choice of faked trials is exp(log_none + gain); take out "none".
        by_share.append(log_none + gain + np.log(np.expm1(-gain) / math.expm1(log_none)))
    return np.asarray(np.logaddexp.reduce(by_share) - math.log(len(FAKED_SHARES)))


def _suspect_series(own: list[Stretch], faker: dict[Series, float]) -> dict[Series, float]:
    """The most faker-like series of each length, with their prior probabilities.

    A cheat is as likely to fake neighbouring trials as any trials. The evidence is a sum over all
    such series; leaving some out only lowers it, so choosing the best by the data keeps it valid.
    """
    gains = np.array([faker[stretch,] + len(stretch.flips) * math.log(2) for stretch in own])
    lengths = {min(length, len(own)) for length in SERIES_LENGTHS}
    priors: dict[Series, float] = {}
    for length in sorted(lengths):
        first = int(np.convolve(gains, np.ones(length), "valid").argmax())
        for indices, choices in (
            (range(first, first + length), len(own) - length + 1),
            (sorted(np.argsort(-gains)[:length].tolist()), math.comb(len(own), length)),
        ):
            series = tuple(own[index] for index in indices)
            priors[series] = priors.get(series, 0) + 1 / (2 * len(lengths) * choices)
    return priors


def _faker_likelihoods(
    detector: LiveDetector[FilterState], all_series: list[Series], progress: Callable[[float], None]
) -> dict[Series, float]:
    """The log probability that one faker types each series."""
    rows = {series: np.concatenate([stretch.flips for stretch in series]) for series in all_series}
    by_length = sorted(rows, key=lambda series: len(rows[series]))
    likelihoods: dict[Series, float] = {}
    for first in range(0, len(rows), _BATCH):
        progress(first / len(rows))
        chosen = by_length[first : first + _BATCH]
        lengths = np.array([len(rows[series]) for series in chosen])
        filled = np.arange(lengths.max()) < lengths[:, None]
        batch = np.zeros(filled.shape, dtype=np.int8)
        batch[filled] = np.concatenate([rows[series] for series in chosen])
        p_heads = detector.trace(batch).p_heads
        totals = special.xlogy(filled, np.where(batch, p_heads, 1 - p_heads)).sum(axis=1)
        likelihoods.update(zip(chosen, totals.tolist(), strict=True))
    return likelihoods


def _honest_likelihoods(stretches: Sequence[Stretch]) -> Floats:
    """The log probability of each stretch for coins that favour their starting side or one face."""
    counts = [(*s.count_same_side(), np.count_nonzero(s.flips), len(s.flips)) for s in stretches]
    same, known, heads, size = np.array(counts).T[:, :, None]
    by_start = same * np.log(_SAME_SIDE_RATES) + (known - same) * np.log1p(-_SAME_SIDE_RATES)
    by_face = heads * np.log(_HEADS_RATES) + (size - heads) * np.log1p(-_HEADS_RATES)
    return np.hstack([by_start - (size - known) * math.log(2), by_face])
