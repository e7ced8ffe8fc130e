"""Did a person make up some of a tosser's trials?

The evidence sets "some of these trials are a faker's" against the honest coin that explains them
best. Whatever that coin's rate, the evidence has an expectation of at most 1, so by Markov's
inequality all of K honest tossers stay under 20 K to 1 with probability at least 95%.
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

FAKED_SHARES = np.array([0.003, 0.01, 0.03, 0.1, 0.3, 0.7, 1 - 1e-9])
"""The shares of their trials that cheats make up, equally likely."""
SERIES_LENGTHS = (2, 3, 5)
"""How many of a tosser's least coin-like trials the detector also reads as one person's work."""

_SAME_SIDE_RATES = np.linspace(*HONEST_RATES, 22)
_HEADS_RATES = np.linspace(1 - HONEST_RATES[1], HONEST_RATES[1], 41)
_BATCH = 512


@dataclass(frozen=True, eq=False)
class Screening:
    """The detector's view of one tosser."""

    tosser: str
    log_evidence: float
    """The natural log of the odds that some trials are made up, against none."""
    log_threshold: float
    """What the evidence must reach, given the number of tossers."""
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
    progress: Callable[[float], None],
) -> list[Screening]:
    """Weigh the evidence against each tosser, strongest first."""
    tossers = by_tosser(stretches)
    faker = _faker_likelihoods(detector, [(stretch,) for stretch in stretches], progress)
    series = {tosser: _suspect_series(own, faker) for tosser, own in tossers.items()}
    faker |= _faker_likelihoods(detector, list(chain(*series.values())), lambda _: progress(1))

    log_threshold = LOG_CAUGHT + math.log(len(tossers))
    screenings = []
    for tosser, own in tossers.items():
        # One row a stretch, one column an honest coin.
        ratios = np.array([[faker[stretch,]] for stretch in own]) - _honest_likelihoods(own)
        # Half the prior goes to scattered fakes, and half is shared among all possible series.
        evidence = _evidence_of_scattered_fakes(ratios)
        for picks in series[tosser]:
            log_choices = math.log(len(SERIES_LENGTHS) * math.comb(len(own), len(picks)))
            ratio = faker[picks] - _honest_likelihoods(picks).sum(axis=0)
            evidence = np.logaddexp(evidence, ratio - log_choices)
        kindest = evidence.argmin()
        log_evidence = float(evidence[kindest]) - math.log(2)
        screenings.append(Screening(tosser, log_evidence, log_threshold, own, ratios[:, kindest]))
    return sorted(screenings, key=lambda screening: -screening.log_evidence)


def _evidence_of_scattered_fakes(ratios: Floats) -> Floats:
    """The evidence if each trial is made up by itself, with a chance from FAKED_SHARES."""
    by_share = [
        np.logaddexp(math.log1p(-share), math.log(share) + ratios).sum(axis=0)
        for share in FAKED_SHARES
    ]
    return np.asarray(special.logsumexp(by_share, axis=0) - math.log(len(FAKED_SHARES)))


def _suspect_series(own: list[Stretch], faker: dict[Series, float]) -> list[Series]:
    """The most faker-like stretches, in the order of the file, for each series length.

    The evidence sums over every choice of stretches. Leaving the others out can only lower it, so
    choosing by the data keeps it valid.
    """
    ranked = np.argsort([-faker[s,] - len(s.flips) * math.log(2) for s in own], kind="stable")
    return [tuple(own[i] for i in sorted(ranked[:n])) for n in SERIES_LENGTHS if n <= len(own)]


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
