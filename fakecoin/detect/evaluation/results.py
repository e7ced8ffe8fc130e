"""What a comparison finds. These are plain dictionaries, and also the JSON that is saved."""

from typing import NotRequired, TypedDict

FORMAT_VERSION = 1

MAIN_LENGTH = 100
QUANTILES = tuple(step / 50 for step in range(51))


class Estimate(TypedDict):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class CalibrationBin(TypedDict):
    """The sequences with about the same posterior, in an even mix of fakers and fair coins."""

    stated: float
    fakers: float
    share: float


class AtLength(TypedDict):
    """One method on the first flips of the people who made that many."""

    caught: Estimate
    """With exactly 5% of fair sequences accused: a tie with the threshold counts in part."""
    caught_outright: float
    """The same without the ties."""
    behind: Estimate | None
    """How many more the default method catches among the same people."""
    roc: list[float]
    """The share caught at each of LEVELS."""
    calibration: NotRequired[list[CalibrationBin]]
    evidence_quantiles: NotRequired[list[float]]
    """The log evidence against people, at each of QUANTILES."""


class MethodResult(TypedDict):
    """Guesses need a method that predicts, and everything about evidence one that gives odds."""

    title: str
    summary: str
    held_out: bool
    """False if the method was, or may have been, fitted to some of these people."""
    microseconds_per_flip: float
    at: dict[str, AtLength]
    """By the number of flips."""
    guessed: NotRequired[Estimate]
    """The share of the first 100 flips that it guessed."""
    guessed_behind: NotRequired[Estimate]
    people_caught_by: NotRequired[list[float]]
    """The share whose evidence has reached 20:1 by flip 1, 2, 3..."""
    coins_caught_by: NotRequired[list[float]]


class MissRatio(TypedDict):
    """The people that the default method misses, over those that the best unfitted one misses."""

    best_baseline: str
    ratio: Estimate | None


class SourceResult(TypedDict):
    """One source's people at MAIN_LENGTH, with the whole source left out of the fitting."""

    people: int
    caught: dict[str, Estimate]


class Provenance(TypedDict):
    command: str
    date: str
    versions: dict[str, str]
    sha256: dict[str, str]
    """Of the sequences as read, by source."""


class Comparison(TypedDict):
    version: int
    sequences: int
    people: dict[str, int]
    """How many made at least each number of flips."""
    fair_sequences: int
    folds: int
    """0 for the shipped models."""
    training_only_people: int
    seen_in_fitting: int
    """How many of the sequences the models in use are known to have been fitted to."""
    methods: dict[str, MethodResult]
    miss_ratios: dict[str, MissRatio]
    sources_left_out: dict[str, SourceResult]
    provenance: NotRequired[Provenance]


def main_length(comparison: Comparison) -> str:
    """The length nearest MAIN_LENGTH that at least half of the people reach."""
    people = comparison["people"]
    common = [length for length, count in people.items() if 2 * count >= max(people.values())]
    return min(common, key=lambda length: abs(int(length) - MAIN_LENGTH))
