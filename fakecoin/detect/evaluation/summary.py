"""From each sequence's outcomes to the figures of a comparison, in which a person counts once."""

from collections.abc import Mapping, Sequence

import numpy as np

from fakecoin.detect.base import Detector
from fakecoin.detect.calibration import (
    LENGTHS,
    MAIN_LEVEL,
    WATCHED_FLIPS,
    null_distribution,
    posterior_bins,
)
from fakecoin.detect.evaluation import intervals
from fakecoin.detect.evaluation.outcomes import Outcomes
from fakecoin.detect.evaluation.results import (
    MAIN_LENGTH,
    QUANTILES,
    AtLength,
    CalibrationBin,
    MethodResult,
    MissRatio,
    SourceResult,
)
from fakecoin.detect.registry import DEFAULT_METHOD, FITTED_METHODS
from fakecoin.errors import InputError
from fakecoin.flips import Floats, Ints, NamedSequence


class People:
    """Who made each of some sequences."""

    def __init__(self, sequences: Sequence[NamedSequence]) -> None:
        self._names = sorted({sequence.person for sequence in sequences})
        numbers = {name: number for number, name in enumerate(self._names)}
        self._makers: Ints = np.array([numbers[sequence.person] for sequence in sequences])

    def __len__(self) -> int:
        return len(self._names)

    def average(self, values: Floats) -> Floats:
        """Each person's mean of their values that are not NaN, for the people who have any."""
        known = ~np.isnan(values)
        counts = np.bincount(self._makers[known])
        totals = np.bincount(self._makers[known], values[known])
        return np.asarray(totals[counts > 0] / counts[counts > 0])

    def weights(self, values: Floats) -> Floats:
        """For each value that is not NaN, its part in the mean over people."""
        makers = self._makers[~np.isnan(values)]
        counts = np.bincount(makers)
        return np.asarray(1 / counts[makers] / np.count_nonzero(counts))

    def caught_by(self, caught_at: Floats, made: Ints) -> Floats:
        """Kaplan and Meier's estimate: a person who stops uncaught counts up to that flip."""
        weights = self.weights(caught_at)
        flips = np.arange(1, made.max() + 1)
        watched = weights @ (np.minimum(caught_at, made)[:, None] >= flips)
        caught = weights @ (caught_at[:, None] == flips)
        hazard = np.divide(caught, watched, out=np.zeros(len(flips)), where=watched > 0)
        return np.asarray(1 - np.cumprod(1 - hazard))

    def folds(self, count: int, seed: int) -> Ints:
        """Each sequence's fold. A person is in one fold, and each source is spread over all."""
        if len(self) < count:
            raise InputError(f"{count} folds need at least {count} people; there are {len(self)}.")
        shuffled = np.random.default_rng(seed).permutation(len(self)).tolist()
        by_source = sorted(shuffled, key=lambda number: self._names[number][0])
        return np.asarray((np.argsort(by_source) % count)[self._makers])


class Summary:
    """The figures for some methods' outcomes on the same sequences."""

    def __init__(
        self,
        sequences: Sequence[NamedSequence],
        outcomes: Mapping[str, Outcomes],
        not_held_out: Sequence[str] = (),
    ) -> None:
        self._sequences = sequences
        self._outcomes = outcomes
        self._not_held_out = not_held_out
        # A lead over the others means nothing for a model that was fitted to these people.
        self._has_leader = DEFAULT_METHOD in outcomes and DEFAULT_METHOD not in not_held_out
        self._people = People(sequences)
        self._flips = np.minimum([len(sequence.flips) for sequence in sequences], WATCHED_FLIPS)
        self._lengths = [length for length in LENGTHS if length <= self._flips.max()]

    def people(self) -> dict[str, int]:
        method = next(iter(self._outcomes))
        return {str(length): len(self._caught(method, length)) for length in self._lengths}

    def method(self, method: str, detector: Detector) -> MethodResult:
        outcomes = self._outcomes[method]
        result: MethodResult = {
            "title": detector.title,
            "summary": detector.summary,
            "held_out": method not in self._not_held_out,
            "microseconds_per_flip": float(null_distribution(detector).microseconds_per_flip),
            "at": {str(length): self._at_length(method, length) for length in self._lengths},
        }
        if len(guessed := self._people.average(outcomes.guessed)):
            result["guessed"] = intervals.mean(guessed)
            if self._has_rival(method):
                default = self._people.average(self._outcomes[DEFAULT_METHOD].guessed)
                result["guessed_behind"] = intervals.mean(default - guessed, lowest=-1)
        if _gives_evidence(outcomes):
            coins = np.mean([null.caught_by for null in outcomes.nulls], axis=0)
            people = self._people.caught_by(outcomes.caught_at, self._flips)
            result["people_caught_by"] = _rounded(people)
            result["coins_caught_by"] = _rounded(coins)
        return result

    def miss_ratios(self) -> dict[str, MissRatio]:
        baselines = [method for method in self._outcomes if method not in FITTED_METHODS]
        if not baselines or not self._has_leader:
            return {}
        ratios: dict[str, MissRatio] = {}
        for length in self._lengths:
            missed = {method: 1 - self._caught(method, length) for method in self._outcomes}
            _, best = min((missed[method].sum(), method) for method in baselines)
            ratio = intervals.share_ratio(missed[DEFAULT_METHOD], missed[best])
            ratios[str(length)] = {"best_baseline": best, "ratio": ratio}
        return ratios

    def by_source(self) -> dict[str, SourceResult]:
        sources = np.array([sequence.source for sequence in self._sequences])
        results: dict[str, SourceResult] = {}
        for source in np.unique(sources[self._flips >= MAIN_LENGTH]).tolist():
            caught = {
                method: self._people.average(np.where(sources == source, accused, np.nan))
                for method in self._outcomes
                for accused in [self._accused(method, MAIN_LENGTH)[:, MAIN_LEVEL]]
            }
            results[source] = {
                "people": len(next(iter(caught.values()))),
                "caught": {method: intervals.share(values) for method, values in caught.items()},
            }
        return results

    def _at_length(self, method: str, length: int) -> AtLength:
        outcomes, column = self._outcomes[method], LENGTHS.index(length)
        long_enough = self._flips >= length
        weights = self._people.weights(outcomes.scores[:, column])
        accused = self._accused(method, length)[long_enough]
        caught = self._caught(method, length)
        result: AtLength = {
            "caught": intervals.share(caught),
            "caught_outright": round(float(weights @ (accused[:, MAIN_LEVEL] == 1)), 4),
            "behind": None,
            "roc": _rounded(weights @ accused),
        }
        if self._has_rival(method):
            default = self._caught(DEFAULT_METHOD, length)
            result["behind"] = intervals.share_difference(default, caught)
        if _gives_evidence(outcomes):
            evidence = outcomes.scores[long_enough, column]
            coins = np.mean([null.posteriors[column] for null in outcomes.nulls], axis=0)
            result["calibration"] = _calibration(posterior_bins(evidence, weights), coins)
            result["evidence_quantiles"] = _rounded(
                np.quantile(evidence, QUANTILES, weights=weights, method="inverted_cdf")
            )
        return result

    def _has_rival(self, method: str) -> bool:
        return self._has_leader and method != DEFAULT_METHOD

    def _accused(self, method: str, length: int) -> Floats:
        return self._outcomes[method].accused[:, LENGTHS.index(length)]

    def _caught(self, method: str, length: int) -> Floats:
        """For each person who made that many flips."""
        return self._people.average(self._accused(method, length)[:, MAIN_LEVEL])


def _gives_evidence(outcomes: Outcomes) -> bool:
    return not np.isnan(outcomes.caught_at).any()


def _calibration(people: Floats, coins: Floats) -> list[CalibrationBin]:
    weights, sums = (people + coins) / 2
    return [
        {
            "stated": round(total / weight, 4),
            "fakers": round(fakers / 2 / weight, 4),
            "share": round(weight, 4),
        }
        for weight, total, fakers in np.transpose([weights, sums, people[0]]).tolist()
        if weight > 0
    ]


def _rounded(values: Floats) -> list[float]:
    return [round(value, 4) for value in values.tolist()]
