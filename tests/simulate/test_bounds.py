import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.errors import InputError
from fakecoin.simulate import Correlated
from fakecoin.simulate.bounds import covariance_interval, is_possible, nearest_possible, room_for
from tests.simulate.exact import constant_law, exact_law


def test_the_interval_is_where_two_flips_have_a_law():
    low, high = covariance_interval(0.7, 0.4)
    works = [
        exact_law([0.4, 0.7], [[0], [covariance]]) is not None
        for covariance in (low - 1e-6, low + 1e-6, high - 1e-6, high + 1e-6)
    ]
    assert works == [False, True, True, False]


def test_possible_means_that_the_papers_recursion_never_fails():
    rng = np.random.default_rng(0)
    p, covariances = rng.uniform(0.2, 0.8, 150), rng.uniform(-0.4, 0.4, (3, 150))
    expected = [
        constant_law(*setting, 7) is not None for setting in zip(p, covariances.T, strict=True)
    ]
    assert 30 < sum(expected) < 120
    assert is_possible(p, covariances).tolist() == expected


def test_the_room_for_one_covariance_ends_where_the_recursion_fails():
    low, high = room_for(2, 0.6, [-0.2, 0.9, 0.1])
    works = [
        constant_law(0.6, [-0.2, covariance, 0.1], 6) is not None
        for covariance in (low - 1e-6, low + 1e-6, high - 1e-6, high + 1e-6)
    ]
    assert works == [False, True, True, False]
    assert np.isnan(room_for(2, 0.9, [-0.5, 0])).all()


@given(st.floats(0, 1), st.lists(st.floats(-1, 1), min_size=1, max_size=8))
def test_the_offered_setting_is_always_possible(p, covariances):
    assert is_possible(p, nearest_possible(p, covariances))


@pytest.mark.parametrize(
    ("p", "wanted"), [(0.5, [-0.9, -0.2]), (0.7, [0.9, -0.9]), (0.2, [-0.5, 1])]
)
def test_no_point_of_a_fine_grid_is_nearer_than_the_offer(p, wanted):
    grid = np.mgrid[-1:1:401j, -1:1:401j].reshape(2, -1)
    best = np.linalg.norm(grid[:, is_possible(p, grid)].T - wanted, axis=1).min()
    offered = nearest_possible(p, wanted, decimals=8)
    assert np.linalg.norm(np.subtract(offered, wanted)) <= best + 0.005


@pytest.mark.parametrize(
    ("p", "covariances", "message"),
    [
        (1.2, [], "p must be between 0 and 1, not 1.2"),
        (0.5, [np.nan], "lag 1 must be between -1 and 1"),
        (0.5, [0] * 9, "between 0 and 8, not 9"),
        (0.9, [0, -0.5], "between -0.04 and 0.36, but the one at lag 2 is -0.5"),
        (0.5, [-0.8, 0], "do not fit together .* nearest possible covariances are -0.56,0.12"),
    ],
)
def test_an_impossible_setting_says_what_is_out_and_what_is_allowed(p, covariances, message):
    with pytest.raises(InputError, match=message):
        Correlated(p, covariances)
