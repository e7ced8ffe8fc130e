"""A slice of benchmarks/honest_studies.py."""

from collections import defaultdict

import numpy as np

from tests.study.worlds import grid, marks


def test_honest_worlds_get_true_claims_and_intervals_that_cover():
    results = defaultdict(list)
    for place, world in list(enumerate(grid()))[::31]:
        for name, values in marks(world, seed=place).items():
            results[name] += values
    shares = {name: np.mean(values) for name, values in results.items()}
    assert shares.pop("false claim") <= 0.05
    assert shares.pop("large effect found") >= 0.9
    assert min(shares.values()) >= 0.92
