"""Section 5: the accuracy and time of the paper's filter, by particles and lags."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fakecoin.detect.paper import PaperFilter
from fakecoin.errors import InputError
from fakecoin.flips import Flips, NamedSequence
from fakecoin.reproduce.report import Table
from fakecoin.simulate import IdealCoin

PAPER_FLIPS = 200
MIN_FLIPS = 50
PAPER_SEQUENCES = 690
PAPER_RESULTS = {
    (1, 200): (0.87971, 189.691),
    (1, 1000): (0.885507, 340.456),
    (1, 5000): (0.87971, 1100.15),
    (3, 200): (0.898551, 206.154),
    (3, 1000): (0.905797, 402.127),
    (3, 5000): (0.907246, 1402.79),
    (3, 25_000): (0.910145, 6585.35),
    (3, 125_000): (0.905797, 32399.4),
    (5, 200): (0.897101, 222.646),
    (5, 1000): (0.901449, 466.005),
    (5, 5000): (0.901449, 1729.94),
    (5, 25_000): (0.897101, 8299.74),
}
"""Accuracy and seconds, by lags (one fewer than the paper's "variables") and particles."""


@dataclass(frozen=True)
class FilterResult:
    lags: int
    particles: int
    accuracy: float
    seconds: float
    paper_accuracy: float
    paper_seconds: float


def usable_fakes(sequences: Sequence[NamedSequence]) -> list[Flips]:
    """The first 200 flips of each sequence that is long enough and not labelled real."""
    fakes = [
        sequence.flips[:PAPER_FLIPS]
        for sequence in sequences
        if sequence.is_fake is not False and len(sequence.flips) >= MIN_FLIPS
    ]
    if not fakes:
        raise InputError(
            f"The filter's table needs made-up sequences of {MIN_FLIPS} flips or more."
        )
    return fakes


def filter_results(
    fakes: Sequence[Flips], *, max_particles: int, seed: int = 0
) -> list[FilterResult]:
    """The paper's rows, on these fakes and as many simulated fair sequences of their lengths.

    As in the paper's prior, the odds start even, and the likelier class is the answer.
    """
    rng = np.random.default_rng(seed)
    sequences = [*fakes, *(IdealCoin().sample(len(fake), rng=rng)[0] for fake in fakes)]
    is_fake = np.arange(len(sequences)) < len(fakes)
    results = []
    for (lags, particles), paper in PAPER_RESULTS.items():
        if particles <= max_particles:
            started = time.perf_counter()
            paths = PaperFilter(particles=particles, lags=lags).evidence_paths(sequences)
            seconds = time.perf_counter() - started
            called_fake = np.array([path[-1] > 0 for path in paths])
            accuracy = float((called_fake == is_fake).mean())
            results.append(FilterResult(lags, particles, accuracy, seconds, *paper))
    return results


def filter_table(results: Sequence[FilterResult], fakes: Sequence[Flips]) -> Table:
    return Table(
        "The filter's accuracy (section 5)",
        f"On {len(fakes):,} made-up sequences of {np.mean([len(fake) for fake in fakes]):.0f} "
        "flips on average, and as many simulated fair ones.",
        ("Lags", "Particles", "Paper", "Ours", "Paper's seconds", "Our seconds"),
        [
            (
                str(row.lags),
                f"{row.particles:,}",
                f"{row.paper_accuracy:.3f}",
                f"{row.accuracy:.3f}",
                f"{row.paper_seconds:,.0f}",
                f"{row.seconds:,.1f}",
            )
            for row in results
        ],
        f"The paper's {PAPER_SEQUENCES} sequences are unpublished and its computer is not yours, "
        "so compare the trends and not the figures.",
    )
