import numpy as np
import pytest
from scipy import stats

from fakecoin.study.audit.spread import check_spreads
from fakecoin.study.audit.stretches import cut_long, join_short
from fakecoin.study.simulated import landings_from
from tests.audit.studies import honest, startless, tossed, trial


def spread_of(successes, size=100):
    trials = [trial("A", 1, landings_from(1, np.arange(size) < count)) for count in successes]
    return check_spreads(join_short(trials))[0]


def test_the_test_is_pearsons_for_equal_rates():
    successes = np.array([38, 61, 50, 44, 58, 63, 41])
    pearson = stats.chi2_contingency([successes, 100 - successes])
    spread = spread_of(successes)
    assert spread.variance_ratio == pytest.approx(pearson.statistic / 6)
    assert spread.p_value == pytest.approx(2 * pearson.pvalue)


@pytest.mark.parametrize(
    ("successes", "verdict"),
    [
        ([50, 49, 51, 50, 50, 51, 49, 50], "too even"),
        ([30, 70, 35, 72, 28, 66], "too uneven"),
        ([45, 52, 57, 49, 41, 55], "as expected"),
        ([50, 50, 50], "as expected"),  # One honest tosser in 136 has three equal counts.
        ([50, 50], "too few to tell"),
        ([100] * 10, "too few to tell"),
    ],
)
def test_verdicts(successes, verdict):
    assert spread_of(successes).verdict == verdict


@pytest.mark.parametrize(("trials", "size"), [(3, 100), (5, 20), (12, 100)])
def test_p_values_are_not_too_small_for_honest_tossers(rng, trials, size):
    spreads = check_spreads(join_short(honest(rng, 1000, trials, size, rate=0.55)))
    assert sum(spread.p_value < 0.05 for spread in spreads) < 70
    assert not any(spread.flagged for spread in spreads)


def test_without_starts_heads_are_counted_and_a_sticky_coin_is_allowed_for(rng):
    trials = [startless("A", number, tossed(rng, rate=0.68)) for number in range(300)]
    (spread,) = check_spreads(join_short(trials))
    assert (spread.success, spread.verdict) == ("heads", "as expected")
    assert spread.variance_ratio > 1.7


def test_the_expected_histogram_mixes_the_binomials_of_unequal_trials(rng):
    (spread,) = check_spreads(join_short([trial("A", n, tossed(rng, n)) for n in (30, 30, 50)]))
    observed, expected = spread.histogram()
    counts = np.arange(51)
    assert observed.sum() == 3
    assert expected == pytest.approx(
        stats.binom.pmf(counts, [[30], [30], [50]], spread.rate).sum(0)
    )


def test_one_long_trial_is_cut_into_hundreds(rng):
    pieces = cut_long(join_short([trial("A", 7, tossed(rng, 450))]))
    assert [len(piece.flips) for piece in pieces] == [100, 100, 100, 150]
    assert pieces[-1].name == "trial 7, tosses 301 to 450"
