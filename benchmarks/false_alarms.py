"""The share of fresh fair sequences that each baseline accuses, at lengths on and off its table."""

import numpy as np

from fakecoin.cli.output import print_table
from fakecoin.detect import METHODS, get_detector
from fakecoin.detect.baselines.base import Baseline

SIMULATIONS = {range(20, 301, 5): 20_000, (400, 777, 1_500): 10_000, (6_000, 10_000): 2_000}
"""Lengths, and how many sequences of each."""
BATCH_FLIPS = 50_000


def shares_accused(detector, lengths, count):
    rng = np.random.default_rng(99)
    thresholds = [detector.threshold(length) for length in lengths]
    rows = BATCH_FLIPS // max(lengths)
    batches = (
        rng.integers(2, size=(min(rows, count - first), max(lengths)), dtype=np.int8)
        for first in range(0, count, rows)
    )
    return (
        sum((detector.follow(one, lengths)[0] > thresholds).sum(axis=0) for one in batches) / count
    )


def row(method):
    cells = [method]
    for lengths, count in SIMULATIONS.items():
        shares = shares_accused(get_detector(method), lengths, count)
        cells.append(f"{shares.mean():.2%}, {shares.max():.2%} at {lengths[shares.argmax()]:,}")
    return cells


if __name__ == "__main__":
    print("Mean and highest share accused. Target: 5% at most, give or take the standard error.")
    headings = [
        f"{min(lengths):,} to {max(lengths):,} flips (±{(0.05 * 0.95 / count) ** 0.5:.2%})"
        for lengths, count in SIMULATIONS.items()
    ]
    baselines = [method for method in METHODS if isinstance(get_detector(method), Baseline)]
    print_table(["", *headings], map(row, baselines))
