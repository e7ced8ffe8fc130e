import numpy as np
import pytest
from scipy import special, stats

from fakecoin.study.estimates import PUBLISHED, observed, shrink
from tests.study import brute_force


def shrunken(*groups, **options):
    return shrink(*np.transpose(groups), **options)


@pytest.mark.parametrize(
    "groups",
    [
        [(1, 1)],
        [(7, 10)],
        [(350, 500)],
        [(9, 10), (2, 10), (5, 10)],
        [(0, 100), (100, 100)],
        [(350, 500), (250, 500), (255, 500), (245, 500)],
    ],
    ids=str,
)
def test_estimates_match_brute_force(groups):
    expected = brute_force.first_rate(*np.transpose(groups))
    assert shrunken(*groups).groups[0] == pytest.approx(expected, abs=0.004)


@pytest.mark.parametrize("others", [0, 3, 47])
def test_a_trick_tosser_keeps_their_rate(others):
    honest = np.random.default_rng(0).binomial(7000, 0.508, others)
    trick = shrunken((350, 500), *((hits, 7000) for hits in honest)).groups[0]
    assert trick.value == pytest.approx(0.70, abs=0.02)


def test_the_published_priors_pull_a_trick_tosser_down():
    assert shrunken((350, 500), priors=PUBLISHED).typical.value == pytest.approx(0.65, abs=0.005)


def test_shrinking_beats_the_raw_rates_and_its_intervals_cover():
    rng = np.random.default_rng(1)
    true = special.expit(rng.normal(0.04, 0.1, 400))
    hits = rng.binomial(400, true)
    value, low, high = np.transpose(shrink(hits, np.full(400, 400)).groups)
    assert np.mean((value - true) ** 2) < 0.7 * np.mean((hits / 400 - true) ** 2)
    assert 0.91 < np.mean((low < true) & (true < high)) < 0.98


def test_large_groups_are_hardly_shrunk():
    groups = [(510_000, 10**6), (700_000, 10**6), (300_000, 10**6)]
    for group, estimate in zip(groups, shrunken(*groups).groups, strict=True):
        assert estimate == pytest.approx(observed(*group), abs=5e-5)


@pytest.mark.parametrize("groups", [[(60, 100)], [(60, 100), (50, 100), (55, 100)]])
def test_the_posterior_curve_holds_the_interval(groups):
    result = shrunken(*groups)
    rates = np.linspace(result.typical.low, result.typical.high, 2000)
    assert np.trapezoid(result.posterior.at(rates), rates) == pytest.approx(0.95, abs=0.01)


def test_the_observed_interval_is_jeffreys():
    assert observed(7, 10) == pytest.approx((0.7, *stats.beta.interval(0.95, 7.5, 3.5)))
    assert observed(0, 10).low == 0
