import numpy as np
import pytest

from fakecoin.errors import InputError
from fakecoin.flips import count_switches, parse_flips
from fakecoin.simulate import PRESETS, IdealCoin, TossedCoin, measure_moments
from fakecoin.simulate.experiment import Experiment, mean_run_counts, run


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_gives_repeatable_flips_and_refuses_huge_samples(name):
    source = PRESETS[name].source
    batch = source.sample(40, 30, rng=1)
    assert (batch.shape, batch.dtype, set(batch.flat)) == ((30, 40), np.int8, {0, 1})
    assert (batch == source.sample(40, 30, rng=np.random.default_rng(1))).all()
    assert (batch != source.sample(40, 30, rng=2)).any()
    with pytest.raises(InputError, match="in all"):
        source.sample(100_000, 100_000)


@pytest.mark.parametrize(
    ("name", "switches"),
    [("ideal-coin", 0.5), ("tossed-coin", 0.49), ("switches-too-often", 0.65), ("streaky", 0.35)],
)
def test_presets_switch_as_they_say(name, switches):
    batch = PRESETS[name].source.sample(101, 5000, rng=0)
    assert count_switches(batch).mean() / 100 == pytest.approx(switches, abs=0.003)
    assert batch[:, 0].mean() == pytest.approx(0.5, abs=0.03)


def test_balancing_keeps_the_count_nearer_to_even_than_a_coin():
    heads = PRESETS["balances-the-count"].source.sample(100, 2000, rng=0).sum(axis=1)
    assert heads.std() < 0.75 * 5


@pytest.mark.parametrize("coin", [IdealCoin(), TossedCoin(0.7)])
def test_a_coin_states_its_own_moments(coin):
    measured = measure_moments(coin.sample(300_000, rng=0)[0], 3)
    assert measured == pytest.approx(coin.moments(3), abs=0.01)


def test_measured_covariances_are_numpys():
    flips = TossedCoin(0.3).sample(50, rng=0)[0]
    signs = 2 * flips - 1
    expected = [np.cov(signs[:-lag], signs[lag:], bias=True)[0, 1] for lag in (1, 2)]
    assert measure_moments(flips, 2)[1:] == pytest.approx(expected)


def test_the_sampling_band_of_a_coin_is_the_textbook_one():
    band = run(Experiment(IdealCoin(), 400, seed=0)).band
    reach = 1.645 / 400**0.5  # The tolerances are three standard errors of a quantile of 100.
    assert band[:, 0] == pytest.approx([0.5 - reach / 2, 0.5 + reach / 2], abs=0.016)
    assert band[:, 1] == pytest.approx([-reach, reach], abs=0.032)


def test_run_counts_gather_the_long_runs_and_stop_at_each_sequences_end():
    batch = np.stack([parse_flips("HTTHHHH"), parse_flips("HHHTHTT")])
    assert mean_run_counts(batch, 3).tolist() == [1.5, 1, 1]
