import numpy as np
import pytest
from scipy import special, stats

from fakecoin.study.analysis import Analysis
from fakecoin.study.data import Tally
from fakecoin.study.estimates import HEAVY_TAILED, PUBLISHED, binomial_test, observed
from tests.study import brute_force
from tests.study.studies import same_side_study, study_of
from tests.study.worlds import World


def shrunken(*groups, **options):
    return Analysis(same_side_study(*groups), **options).shrunken("same_side")


@pytest.mark.parametrize("groups", brute_force.CLASSES.values(), ids=brute_force.CLASSES)
def test_estimates_match_brute_force(groups):
    ours, exact = (
        shrunken(*groups),
        brute_force.Tossers(groups, {"same_side", "tossers"}, HEAVY_TAILED),
    )
    for estimate, expected in (ours.typical, exact.typical()), (ours.groups[0], exact.first()):
        assert estimate == pytest.approx(expected, abs=0.1 * (expected[2] - expected[1]))


@pytest.mark.parametrize(
    ("hits", "tosses", "tolerance"),
    [(1, 1, 0.04), (7, 10, 0.02), (350, 500, 0.001), (100, 100, 0.01)],
)
def test_one_tosser_has_a_beta_posterior(hits, tosses, tolerance):
    expected = stats.beta.ppf([0.5, 0.025, 0.975], hits + 2, tosses - hits + 2)
    assert shrunken((hits, tosses)).typical == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("others", [0, 3, 47])
def test_a_trick_tosser_keeps_their_rate(others):
    honest = np.random.default_rng(0).binomial(7000, 0.508, others)
    analysis = Analysis(same_side_study((350, 500), *((hits, 7000) for hits in honest)))
    assert analysis.rates("same_side", "tossers")[0].shrunken.value == pytest.approx(0.7, abs=0.01)


def test_the_published_priors_pull_a_trick_tosser_down():
    typical = shrunken((350, 500), estimate_priors=PUBLISHED).typical
    assert typical.value == pytest.approx((350 + 312) / (500 + 624), abs=0.001)


def test_shrinking_beats_the_raw_rates_and_its_intervals_cover():
    rng = np.random.default_rng(1)
    true = special.expit(rng.normal(0.04, 0.1, 400))
    hits = rng.binomial(400, true)
    value, low, high = np.transpose(shrunken(*((each, 400) for each in hits)).groups)
    assert np.mean((value - true) ** 2) < 0.7 * np.mean((hits / 400 - true) ** 2)
    assert 0.91 < np.mean((low < true) & (true < high)) < 0.98


def test_large_groups_are_hardly_shrunk():
    study = same_side_study((510_000, 10**6), (700_000, 10**6), (300_000, 10**6))
    for rate in Analysis(study).rates("same_side", "tossers"):
        assert rate.shrunken == pytest.approx(rate.observed, abs=5e-5)


@pytest.mark.parametrize("grouping", ["tossers", "coins"])
def test_every_split_allows_for_the_other_bias(grouping):
    bent = Tally("A", "bent", 4900, 2100, 2100, 900)
    analysis = Analysis(study_of(bent, Tally("B", "fair", 3000, 2000, 2000, 3000)))
    for outcome, truth in ("same_side", [0.5, 0.6]), ("heads", [0.7, 0.5]):
        found = [rate.shrunken.value for rate in analysis.rates(outcome, grouping)]
        assert found == pytest.approx(truth, abs=0.002)


@pytest.mark.parametrize("groups", [[(60, 100)], [(60, 100), (50, 100), (55, 100)]])
def test_the_posterior_curve_holds_the_interval(groups):
    result = shrunken(*groups)
    rates = np.linspace(result.typical.low, result.typical.high, 2000)
    assert np.trapezoid(result.density(rates), rates) == pytest.approx(0.95, abs=0.001)


def test_the_observed_interval_is_jeffreys():
    seven, none = (Analysis(same_side_study((hits, 10))).pooled("same_side") for hits in (7, 0))
    assert seven == pytest.approx((0.7, *stats.beta.interval(0.95, 7.5, 3.5)))
    assert none.low == 0


@pytest.mark.parametrize(
    ("outcome", "same_side", "heads"), [("heads", 0.7, 0.5), ("same_side", 0.5, 0.8)]
)
def test_the_observed_interval_holds_for_chained_tosses(outcome, same_side, heads):
    study = World(same_side, heads, tossers=600, tosses_each=400, coins=1).study()
    analysis = Analysis(study)
    share = analysis.pooled(outcome).value
    covered = [
        each.clear_of(share) <= 0 for each in observed(analysis.counts.by("tossers"), outcome)
    ]
    assert 0.93 < np.mean(covered) < 0.97


@pytest.mark.parametrize(("hits", "tosses"), [(0, 1), (5, 10), (0, 30), (178_079, 350_757)])
def test_the_binomial_test_is_exact(hits, tosses):
    ours, exact = binomial_test(hits, tosses), stats.binomtest(hits, tosses)
    assert ours.p_value == pytest.approx(exact.pvalue, rel=1e-6, abs=0)
    assert ours.rate[1:] == pytest.approx(exact.proportion_ci())
