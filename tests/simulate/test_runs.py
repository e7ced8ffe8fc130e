import itertools
import math

import numpy as np
import pytest

from fakecoin.errors import InputError
from fakecoin.flips import MAX_FLIPS
from fakecoin.simulate.runs import (
    chance_of_no_run,
    chance_of_run,
    expected_runs,
    longest_run_distribution,
)


def runs_of_every_sequence(flips):
    return [
        [len(list(run)) for _, run in itertools.groupby(sequence)]
        for sequence in itertools.product("HT", repeat=flips)
    ]


@pytest.mark.parametrize("flips", [0, 1, 2, 5, 12])
def test_agrees_with_listing_every_sequence(flips):
    runs = runs_of_every_sequence(flips)
    longest = np.bincount([max(lengths, default=0) for lengths in runs]) / 2**flips
    counts = [sum(lengths.count(k) for lengths in runs) / 2**flips for k in range(flips + 3)]
    assert longest_run_distribution(flips) == pytest.approx(longest)
    assert expected_runs(flips, range(flips + 3)) == pytest.approx(counts)


def test_a_run_of_six_has_the_textbook_chances():
    assert chance_of_run(200, 6) == pytest.approx(0.96531, abs=5e-6)
    assert chance_of_run(100, 6) == pytest.approx(0.8068, abs=5e-5)


def test_both_tails_stay_precise():
    # Only HTHT... and THTH... have no run of two; only two sequences are one run.
    assert chance_of_no_run(500, 2) == pytest.approx(2.0**-499, rel=1e-9, abs=0)
    assert chance_of_run(500, 500) == pytest.approx(2.0**-499, rel=1e-9, abs=0)


def test_the_longest_sequence_has_the_asymptotic_mean():
    # For large n the mean is log2(n) + γ/ln 2 - 1/2, from the Gumbel limit.
    chances = longest_run_distribution(MAX_FLIPS)
    mean = math.log2(MAX_FLIPS) + np.euler_gamma / math.log(2) - 0.5
    assert chances.sum() == pytest.approx(1)
    assert chances @ np.arange(len(chances)) == pytest.approx(mean, abs=1e-3)


def test_too_many_flips_are_refused():
    with pytest.raises(InputError, match="2,000,000"):
        chance_of_run(MAX_FLIPS + 1, 6)
