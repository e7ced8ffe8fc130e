"""Did a person make up some of a tosser's trials?

Two tests weigh the detector's reading of them, and each holds for every honest coin:

- The odds of "some trials are a faker's" against the coins that explain the tosser best. Whatever
  the true coins, those odds have an expectation of at most 1: they are an e-value.
- The first tosses against shuffles of them that are just as likely for any coin. Honest tosses look
  more typed than n such shuffles with probability 1 / (n + 1). Fitting no rates, this needs far
  fewer tosses than the odds do, but it takes too long to try on every choice of trials.

The evidence is the larger of the two, each scaled by its share of the false alarms. An honest
tosser reaches x with probability at most 1 / x, so 1 / evidence is a p-value.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeAlias

import numpy as np
from scipy import special

from fakecoin.detect.base import padded
from fakecoin.detect.live import FilterState, LiveDetector
from fakecoin.flips import Flips, Floats, Ints
from fakecoin.progress import Progress, ignore
from fakecoin.study.audit.chance import MADE_UP_RATE, kindest_rates
from fakecoin.study.audit.stretches import Stretch, by_tosser, totals
from fakecoin.study.counts import numbered

Series: TypeAlias = tuple[Stretch, ...]

FAKED_SHARES = np.array([0.01, 0.1, 0.5, 0.99])
"""The shares of their trials that cheats make up, equally likely."""
SERIES_LENGTHS = (3, 6, 24)
"""How many trials the detector also reads in one go, so that it can learn a person's habits."""
SHUFFLED_TOSSES = 600
"""The trials that begin within this many of a tosser's tosses are set against shuffles."""
SHUFFLED_FROM = 3
"""The odds that those trials must reach by themselves to be worth shuffling."""
SHUFFLE_SHARE = 0.75
"""The shuffles' share of the false alarms."""
OTHER_SIDE_LEVEL = 0.05
"""How often a study of unbiased tossers may get a note about landing on the other side."""

_COIN_PRIORS = np.array([200, 10])[:, None, None, None]
"""Beta(a, a) priors of a cheat's real coin: within a few points of fair, or well away from it."""
_ALWAYS_READ = 6
_LEARNING_GAIN = 1.0
"""About what knowing a faker adds to the log odds of a trial. It decides what is worth reading."""
_BATCH_FLIPS = 12_800
_SHUFFLE_BATCH = 32
_TIE = 1e-6


@dataclass(frozen=True, eq=False)
class Screening:
    """The detector's view of one tosser."""

    tosser: str
    log_evidence: float
    """The natural log of the evidence that some trials are made up."""
    log_threshold: float
    """What the evidence must reach, given the other tossers."""
    same_side_rate: float
    """Without starts, a repeat stands for a same side."""
    often_other_side: bool
    """That rate is too low for chance. Fakers do that, but so do honest ways of tossing."""
    stretches: Sequence[Stretch] = field(repr=False)
    trial_evidence: Floats = field(repr=False)
    """The log odds of each stretch alone, against the rates that fit its tosser and coin."""

    @property
    def flagged(self) -> bool:
        return self.log_evidence >= self.log_threshold

    @property
    def least_coin_like(self) -> Stretch:
        return self.stretches[int(self.trial_evidence.argmax())]

    @property
    def suspects(self) -> list[Stretch]:
        """A flagged tosser's trials that are more likely made up than not, the likeliest first."""
        if not self.flagged:
            return []
        share = FAKED_SHARES[_by_share(self.trial_evidence).argmax()]
        count = max(int((self.trial_evidence > -special.logit(share)).sum()), 1)
        return [self.stretches[i] for i in np.argsort(-self.trial_evidence, kind="stable")[:count]]


def screen_tossers(
    stretches: Sequence[Stretch],
    detector: LiveDetector[FilterState],
    progress: Progress = ignore,
) -> list[Screening]:
    """Weigh the evidence against each tosser, strongest first."""
    records = list(by_tosser(stretches).values())
    faker = _faker_likelihoods(detector, [(stretch,) for stretch in stretches], progress)
    gains = [np.array([faker[s,] for s in own]) - _kindest_likelihoods(own) for own in records]
    priors = list(map(_suspect_series, records, gains))
    openings = list(map(_opening, records))
    faker |= _faker_likelihoods(detector, list(chain(*priors, openings)), lambda _: progress(1))

    odds = [_log_odds(own, prior, faker) for own, prior in zip(records, priors, strict=True)]
    evidence = np.array(odds) + math.log(1 - SHUFFLE_SHARE)
    # Passing tossers over saves time, and spares the honest when many fakers have lowered the bar.
    contests = {
        index: _shuffles_beaten(detector, opening, faker[opening])
        for index, opening in enumerate(openings)
        if faker[opening] - _kindest_likelihoods(opening).sum() > math.log(SHUFFLED_FROM)
    }
    # Each flag lowers the bar for the rest, so all shuffle in turns until they clear it or lose.
    while turn := [i for i in contests if evidence[i] < log_threshold(evidence)]:
        for index in turn:
            progress(1)
            if (beaten := next(contests[index], None)) is None:
                del contests[index]
            else:
                evidence[index] = max(evidence[index], math.log(SHUFFLE_SHARE * (beaten + 1)))

    threshold, screenings = log_threshold(evidence), []
    for own, log_evidence, by_trial in zip(records, evidence.tolist(), gains, strict=True):
        same, tosses = np.sum([stretch.count_same_side() for stretch in own], axis=0).tolist()
        rate = same / tosses if tosses else 0.5
        seldom = bool(special.bdtr(same, tosses, 0.5) < OTHER_SIDE_LEVEL / len(records))
        screenings.append(
            Screening(own[0].tosser, log_evidence, threshold, rate, seldom, own, by_trial)
        )
    return sorted(screenings, key=lambda screening: -screening.log_evidence)


def log_threshold(log_evidences: Floats) -> float:
    """Benjamini-Hochberg at 4%: k of K tossers are flagged if each reaches 25 K / k.

    >>> [round(math.exp(log_threshold(np.log([1, second, 99, 0.5])))) for second in (3, 51)]
    [100, 50]
    """
    count = len(log_evidences)
    bars = np.log(count / np.arange(1, count + 1) / MADE_UP_RATE)
    cleared = np.sort(log_evidences)[::-1] >= bars
    return float(bars[cleared].min(initial=bars[0]))


def _log_odds(own: list[Stretch], priors: dict[Series, float], faker: dict[Series, float]) -> float:
    """The log odds that some trials are made up, against the kindest honest coins.

    A cheat's other trials come from coins whose rates are learnt along the way. Those trail the
    kindest coins, which are chosen in hindsight; ``regret`` is by how much, for each coin.
    """
    (_, coins), learnt = numbered([stretch.coin for stretch in own]), _learnt_likelihoods(own)
    regret = np.bincount(coins, _kindest_likelihoods(own) - learnt)
    ratios = np.array([faker[stretch,] for stretch in own]) - learnt
    terms = [np.logaddexp.reduce(_by_share(ratios)) - math.log(len(FAKED_SHARES)) - regret.sum()]
    place = {stretch: index for index, stretch in enumerate(own)}
    for series, prior in priors.items():
        rows = [place[stretch] for stretch in series]
        # A coin with no trial in the series is the same on both sides of the odds, and cancels.
        honest = learnt[rows].sum() + regret[np.unique(coins[rows])].sum()
        terms.append(math.log(prior) + faker[series] - honest)
    return float(np.logaddexp.reduce(terms)) - math.log(2)


def _by_share(ratios: Floats) -> Floats:
    """The log odds at each share if each trial is made up by itself, given that one or more is."""
    log_none = len(ratios) * np.log1p(-FAKED_SHARES)
    gain = np.logaddexp(0, ratios[:, None] + special.logit(FAKED_SHARES)).sum(axis=0)
    # The sum over every choice of faked trials is exp(log_none + gain); take out "none".
    return np.asarray(log_none + gain + np.log(np.expm1(-gain) / np.expm1(log_none)))


def _suspect_series(own: list[Stretch], gains: Floats) -> dict[Series, float]:
    """The most faker-like series of each length, with their prior probabilities.

    A cheat is as likely to fake neighbouring trials as any trials. The evidence is a sum over all
    such series; leaving some out only lowers it, so choosing the best by the data keeps it valid.
    """
    lengths = {min(length, len(own)) for length in SERIES_LENGTHS}
    priors: dict[Series, float] = {}
    for length in sorted(lengths):
        first = int(np.convolve(gains, np.ones(length), "valid").argmax())
        for indices, choices in (
            (range(first, first + length), len(own) - length + 1),
            (sorted(np.argsort(-gains)[:length].tolist()), math.comb(len(own), length)),
        ):
            series, prior = tuple(own[index] for index in indices), 1 / (2 * len(lengths) * choices)
            hope = math.log(prior) + (gains[indices] + _LEARNING_GAIN).sum()
            if length <= _ALWAYS_READ or hope > 0:
                priors[series] = priors.get(series, 0) + prior
    return priors


def _opening(own: list[Stretch]) -> Series:
    ends = np.cumsum([len(stretch.flips) for stretch in own])
    return tuple(own[: np.searchsorted(ends, SHUFFLED_TOSSES) + 1])


def _shuffles_beaten(
    detector: LiveDetector[FilterState], series: Series, likelihood: float
) -> Iterator[int]:
    """How many shuffles look less typed than the series, until one does not (Besag-Clifford)."""
    # Seeded by the tosses, so that neither a name nor another tosser changes the count.
    rng = np.random.default_rng(np.packbits(_flips_of(series)))
    beaten, unbeaten = 0, True
    while unbeaten:
        shuffles = np.hstack([stretch.shuffles(_SHUFFLE_BATCH, rng) for stretch in series])
        weaker = _log_predictions(detector, shuffles).sum(axis=1) < likelihood - _TIE
        beaten, unbeaten = beaten + int(weaker.cumprod().sum()), bool(weaker.all())
        yield beaten


def _faker_likelihoods(
    detector: LiveDetector[FilterState], all_series: list[Series], progress: Progress
) -> dict[Series, float]:
    """The log probability that one faker types each series."""
    rows = {series: _flips_of(series) for series in all_series}
    waiting = sorted(rows, key=lambda series: -len(rows[series]))
    likelihoods: dict[Series, float] = {}
    while (done := len(likelihoods)) < len(rows):
        progress(done / len(rows))
        chosen = waiting[done : done + math.ceil(_BATCH_FLIPS / len(rows[waiting[done]]))]
        batch, filled = padded([rows[series] for series in chosen])
        sums = _log_predictions(detector, batch).sum(axis=1, where=filled)
        likelihoods.update(zip(chosen, sums.tolist(), strict=True))
    return likelihoods


def _flips_of(series: Series) -> Flips:
    return np.concatenate([stretch.flips for stretch in series])


def _log_predictions(detector: LiveDetector[FilterState], batch: Flips) -> Floats:
    p_heads = detector.without_tricks().trace(batch).p_heads
    return np.log(np.where(batch, p_heads, 1 - p_heads))


def _kindest_likelihoods(stretches: Sequence[Stretch]) -> Floats:
    """The log probability of each stretch, at the honest rates that suit its coin best."""
    counts = np.array([stretch.counts for stretch in stretches])
    rates = kindest_rates(totals(counts, [stretch.coin for stretch in stretches]))
    return np.asarray((counts * np.log(rates)).sum(axis=(1, 2)))


def _learnt_likelihoods(stretches: Sequence[Stretch]) -> Floats:
    """The log probability of each stretch, given only the earlier ones with its coin."""
    seen: dict[object, Ints] = {}
    counts = np.array([stretch.counts for stretch in stretches])
    earlier = np.zeros_like(counts)
    for index, stretch in enumerate(stretches):
        earlier[index] = seen.get(stretch.coin, 0)
        seen[stretch.coin] = earlier[index] + stretch.counts
    return _log_marginal(earlier + counts) - _log_marginal(earlier)


def _log_marginal(counts: Ints) -> Floats:
    """The log probability of each table of counts under the coins' priors, but for a constant."""
    tails, heads = np.moveaxis(_COIN_PRIORS + counts, -1, 0)
    prior = _COIN_PRIORS[..., 0]
    by_prior = (special.betaln(tails, heads) - special.betaln(prior, prior)).sum(axis=-1)
    return np.asarray(np.logaddexp.reduce(by_prior))
