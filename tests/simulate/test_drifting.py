import numpy as np
import pytest

from fakecoin.errors import InputError
from fakecoin.simulate import Drift, DriftingFaker
from tests.simulate.exact import constant_law
from tests.simulate.test_correlated import fit_to


def test_without_drift_it_is_the_constant_faker():
    source = DriftingFaker(0.6, [-0.2, 0.1], Drift(epsilon=0))
    assert fit_to(constant_law(0.6, [-0.2, 0.1], 6), source.sample(6, 100_000, rng=0)) > 0.001


def test_the_trivial_faker_steps_as_in_equation_4_1():
    drifted = DriftingFaker(0.55, [0.1], Drift(epsilon=0.01)).simulate(30, 200, rng=0)
    p, beta = drifted.moments.transpose(2, 0, 1)
    assert drifted.rejected_share == 0
    assert np.abs(np.diff(p)) == pytest.approx((0.01 * p * (1 - p))[:, :-1], abs=1e-6)
    assert np.abs(np.diff(beta)) == pytest.approx((0.01 * (1 - beta**2))[:, :-1], abs=1e-6)
    assert (np.diff(beta) > 0).mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(("together", "each", "both"), [(False, 0.1, 0.01), (True, 0.05, 0.025)])
def test_signs_change_at_the_stated_rates(together, each, both):
    source = DriftingFaker(0.52, [0.1], Drift(epsilon=0, delta=0.1, together=together))
    turned = np.diff(source.simulate(100, 1000, rng=0).moments > [0.5, 0], axis=1)
    assert turned.mean(axis=(0, 1)) == pytest.approx([each, each], rel=0.06)
    assert turned.all(axis=2).mean() == pytest.approx(both, rel=0.12)


def test_flips_follow_their_own_paths_even_at_the_edge_of_what_is_possible():
    drifted = DriftingFaker(drift=Drift(epsilon=0.1, delta=0.02)).simulate(200, 2000, rng=0)
    assert 0.1 < drifted.rejected_share < 0.9
    gaps = 2 * (drifted.flips - drifted.moments[..., 0])
    for lag in (1, 2, 3):
        wanted = drifted.moments[:, lag:, lag].ravel()
        slope, offset = np.polyfit(wanted, (gaps[:, lag:] * gaps[:, :-lag]).ravel(), 1)
        assert (slope, offset) == pytest.approx((1, 0), abs=0.04)


def test_the_paths_belong_to_the_flips_that_sample_gives():
    source = DriftingFaker(covariances=[0] * 8)
    assert (source.sample(12, 600, rng=3) == source.simulate(12, 600, rng=3).flips).all()


def test_a_drifting_sequence_has_its_own_length_limit():
    with pytest.raises(InputError, match="100,000"):
        DriftingFaker().sample(100_001)


@pytest.mark.parametrize(
    ("preset", "released"),
    [
        ("drifts", "TTTHTHHTTHTTTTTHHHTTHTHHTHTHHTHTTHTTTHHTHTTHHTTHTTTTTHTTHTHH"),
        ("changes-tactics", "THHTTHTHHHHTTHHHTTTTTTTTTTHHTHTTTHHTTTTTHTHHTTTTTTHHHHHHTTHT"),
        ("rethinks-everything", "THTTHHTHTTTHHTHTHTTHHTHTHTTHTHTHTHTTHHHHTTHHHTHTHHTHTTHHHHHH"),
    ],
)
def test_a_seed_gives_what_it_gave_in_the_first_release(run_cli, preset, released):
    assert released in str(run_cli("simulate", "--preset", preset, "--flips", "60", "--seed", "7"))
