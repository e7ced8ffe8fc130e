from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from fakecoin.study.audit import audit_study, findings
from fakecoin.study.audit.spread import check_spreads
from fakecoin.study.audit.stretches import cut_long, join_short
from fakecoin.study.data import Study, Trial, same_side_of
from fakecoin.study.simulated import landings_from
from tests.audit.studies import startless, tossed, trial
from tests.study.worlds import World


def from_heads(number, landings):
    starts, landings = np.ones(len(landings), dtype=np.int8), landings.astype(np.int8)
    return Trial("A", "", str(number), starts, landings, same_side_of(starts, landings))


def spread_of(successes, size=100):
    return check_spreads(join_short(from_heads(1, np.arange(size) < n) for n in successes))[0]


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


@pytest.mark.parametrize("coins", [1, 10])
@pytest.mark.parametrize("make", [lambda *row: trial("A", *row), from_heads])
def test_exactly_fifty_heads_in_every_hundred_is_flagged(rng, make, coins):
    trials = [replace(make(n, rng.permutation(100) < 50), coin=str(n % coins)) for n in range(10)]
    audit = audit_study(Study(tuple(trials)))
    (finding,) = (finding for finding in findings(audit) if finding.check == "Spread")
    assert (audit.fabricated, finding.flagged) == (["A"], True)
    assert {spread.success: spread.verdict for spread in audit.spreads}["heads"] == "too even"


def test_exactly_fifty_same_sides_in_every_chain_is_flagged(rng):
    trials = [trial("A", n, landings_from(1, rng.permutation(100) < 50)) for n in range(10)]
    verdicts = {spread.success: spread.verdict for spread in check_spreads(join_short(trials))}
    assert verdicts == {"same_side": "too even", "heads": "as expected"}


@pytest.mark.parametrize("starts", ["chained", "fixed"])
@pytest.mark.parametrize(("same_side", "heads", "each"), [(0.3, 0.5, 400), (0.7, 0.7, 1200)])
def test_p_values_are_not_too_small_for_honest_tossers(same_side, heads, each, starts):
    world = World(same_side, heads, 0.1, 0.1, tossers=400, tosses_each=each, starts=starts)
    spreads = check_spreads(join_short(world.study().trials))
    assert np.mean([spread.p_value < 0.05 for spread in spreads]) < 0.07
    assert not any(spread.flagged for spread in spreads)


def test_many_short_chains_of_a_bent_coin_vary_as_expected(monkeypatch):
    monkeypatch.setattr("tests.study.worlds.TRIAL_LENGTH", 20)
    trials = World(0.3, 0.7, tossers=1, tosses_each=100_000).study().trials
    ratios = [spread.variance_ratio for spread in check_spreads(join_short(trials))]
    assert ratios == pytest.approx([1, 1], abs=0.05)


def test_without_starts_heads_are_counted_and_a_sticky_coin_is_allowed_for(rng):
    trials = [startless("A", number, tossed(rng, rate=0.68)) for number in range(300)]
    (spread,) = check_spreads(join_short(trials))
    assert (spread.success, spread.verdict) == ("heads", "as expected")
    assert spread.successes.var() > 1.7 * 25
    assert spread.variance_ratio == pytest.approx(1, abs=0.2)


def test_the_expected_histogram_is_close_to_the_binomials_of_unequal_trials():
    trials = [
        from_heads(1, np.arange(size) < heads) for size, heads in ((30, 12), (30, 16), (50, 27))
    ]
    surpluses, observed, expected = check_spreads(join_short(trials))[0].histogram()
    assert surpluses.repeat(observed).tolist() == [-3, 1, 2]
    sizes = np.array([[30], [30], [50]])
    binomials = stats.binom.pmf(surpluses + sizes // 2, sizes, 0.5).sum(axis=0)
    assert expected == pytest.approx(binomials, abs=0.002)


def test_one_long_trial_is_cut_into_hundreds(rng):
    pieces = cut_long(join_short([trial("A", 7, tossed(rng, 450))]))
    assert [len(piece.flips) for piece in pieces] == [100, 100, 100, 150]
    assert pieces[-1].name == "trial 7, tosses 301 to 450"
