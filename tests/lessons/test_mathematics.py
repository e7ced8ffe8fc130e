import numpy as np
import pytest
from scipy.stats import binom

from fakecoin.detect import METHODS
from fakecoin.detect.calibration import FALSE_ALARMS
from fakecoin.detect.evaluation.comparison import compare
from fakecoin.detect.evaluation.recorded import people_caught_in_round
from fakecoin.flips import NamedSequence
from fakecoin.lessons.coins import deal, flip_coins, mean_gap
from fakecoin.lessons.race import checkpoints, race
from fakecoin.lessons.screening import ACCUSES, CATCHES, Hall
from fakecoin.simulate import PRESETS
from fakecoin.simulate.experiment import Experiment, run


@pytest.mark.parametrize("flips", [1, 2, 7, 100, 10_000])
def test_the_mean_gap_is_the_binomials(flips):
    heads = np.arange(flips + 1)
    assert mean_gap(flips) == pytest.approx(binom.pmf(heads, flips, 0.5) @ abs(2 * heads - flips))


def test_simulated_coins_end_that_far_apart():
    records = flip_coins(10_000, 4000, rng=0)
    assert records.flips[-1] == 10_000
    assert abs(records.surplus[:, -1]).mean() == pytest.approx(79.8, rel=0.04)


def test_the_fake_takes_either_side_and_the_detector_mostly_finds_it():
    pairs = [pair for seed in range(12) for pair in deal(seed)]
    assert 0.3 < np.mean([pair.fake for pair in pairs]) < 0.7
    assert np.mean([pair.detector_pick == pair.fake for pair in pairs]) > 0.75


def test_the_race_ends_on_what_a_comparison_finds():
    experiment = Experiment(PRESETS["switches-too-often"].source, 50, seed=0)
    *_, last = race(experiment, METHODS)
    fakers = [NamedSequence(str(n), flips) for n, flips in enumerate(run(experiment).batch)]
    assert checkpoints(50) == [20, 50]
    for power, result in zip(last, compare(fakers)["methods"].values(), strict=True):
        caught = [result["at"][length]["caught"]["value"] for length in ("20", "50")]
        assert (power.title, power.sequences) == (result["title"], 100)
        assert power.shares == pytest.approx(caught, abs=1e-4)


@pytest.mark.parametrize("fakers", [4, 20, 100, 500])
def test_counting_the_hall_is_bayes_rule(fakers):
    odds = fakers / (1000 - fakers) * 15  # The prior odds times the Bayes factor, 75% over 5%.
    assert Hall.with_fakers(fakers).guilty_share == pytest.approx(odds / (1 + odds), abs=0.001)


def test_the_halls_detector_has_about_the_games_rates():
    assert people_caught_in_round("learned", 100) == pytest.approx(CATCHES, abs=0.03)
    assert ACCUSES == FALSE_ALARMS
