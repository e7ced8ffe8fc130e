import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from fakecoin.errors import InputError
from fakecoin.flips import to_text
from fakecoin.simulate import Correlated, TimeVarying, measure_moments
from fakecoin.simulate.bounds import nearest_possible
from tests.simulate.exact import constant_law, exact_law


@st.composite
def possible_settings(draw):
    """Anywhere between independent flips and the edge of what is possible."""
    p = draw(st.floats(0, 1))
    edge = nearest_possible(p, draw(st.lists(st.floats(-1, 1), min_size=1, max_size=8)), decimals=9)
    return p, np.multiply(edge, draw(st.floats(0, 1) | st.just(1)))


def fit_to(law, batch):
    """The p-value of the batch's counts of whole sequences."""
    places = 2 ** np.arange(batch.shape[1])
    counts = np.bincount(batch @ places, minlength=len(law))
    observed = [counts[(np.array(flips) > 0) @ places] for flips in law]
    return chisquare(observed, len(batch) * np.array(list(law.values()))).pvalue


@given(possible_settings())
def test_simulated_moments_match_any_possible_setting(setting):
    p, covariances = setting
    count, flips = 20_000, 20
    signs = 2.0 * Correlated(p, covariances).sample(flips, count, rng=0) - 1
    five_errors = 5 / count**0.5
    assert signs.mean(axis=0) == pytest.approx([2 * p - 1] * flips, abs=five_errors)
    measured = np.cov(signs.T)
    for lag, covariance in enumerate(covariances, start=1):
        assert measured.diagonal(lag) == pytest.approx(covariance, abs=five_errors)


def test_whole_sequences_follow_the_papers_law():
    source = Correlated(0.6, [-0.2, 0.15, -0.1])
    law = constant_law(0.6, [-0.2, 0.15, -0.1], 7)
    assert fit_to(law, source.sample(7, 200_000, rng=0)) > 0.001


def test_one_long_sequence_has_the_moments_too():
    flips = Correlated(0.6, [-0.2, 0.15, -0.1]).sample(300_000, rng=0)[0]
    assert measure_moments(flips, 3) == pytest.approx([0.6, -0.2, 0.15, -0.1], abs=0.01)


def test_time_varying_sequences_follow_the_papers_law():
    rng = np.random.default_rng(1)
    p, covariances = rng.uniform(0.35, 0.65, 6), rng.uniform(-0.25, 0.25, (6, 2))
    batch = TimeVarying(p, covariances).sample(6, 200_000, rng=0)
    assert fit_to(exact_law(p, covariances), batch) > 0.001


@pytest.mark.parametrize("count", [1, 50])
def test_settings_on_the_edge_are_certain(count):
    assert Correlated(1.0).sample(9, count).all()
    assert {to_text(row) for row in Correlated(0.5, [-1]).sample(4, count)} <= {"HTHT", "THTH"}
    assert {to_text(row) for row in TimeVarying([1, 0, 1], [[0]] * 3).sample(3, count)} == {"HTH"}


@pytest.mark.parametrize(
    ("p", "covariances", "message"),
    [
        ([0.5, 0.5, 0.9], [[0], [0], [0.9]], "flip 3 is impossible: tails after H "),
        ([0.5, np.nan], [[0], [0]], "p at flip 2 must be between 0 and 1"),
        ([0.5, 0.5], [[0]], "for each flip"),
        ([0.5] * 40_000, np.zeros((40_000, 8)), "32,768"),
    ],
)
def test_a_bad_time_varying_setting_is_named(p, covariances, message):
    with pytest.raises(InputError, match=message):
        TimeVarying(p, covariances)
