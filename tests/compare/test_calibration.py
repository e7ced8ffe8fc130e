from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from fakecoin.detect import METHODS, calibration, get_detector
from fakecoin.detect.baselines.patterns import StaticCovariance
from fakecoin.detect.baselines.runs import required_run
from fakecoin.flips import MAX_FLIPS

SIMULATED = sorted({*METHODS} - {"learned", "paper", "varga", "runs-test", "oracle"})


def share_accused(detector, batch):
    return np.mean(detector.scores(batch) > detector.threshold(batch.shape[1]))


@pytest.mark.parametrize("method", METHODS)
def test_the_shipped_calibration_is_of_todays_detector(method):
    """If not, run `python -m benchmarks.rebuild calibrations`."""
    detector = get_detector(method)
    shipped = calibration.shipped_calibrations()[repr(detector)]
    assert calibration.is_up_to_date(shipped, detector)
    if method in SIMULATED:
        assert len(shipped["thresholds"]) == len(calibration.THRESHOLD_LENGTHS)


def test_a_calibration_does_not_pass_for_another_detectors():
    ctw = get_detector("ctw")
    shipped = calibration.shipped_calibrations()[repr(ctw)]
    assert not calibration.is_up_to_date(shipped, replace(ctw, prior_flips=2))


def test_simulating_again_gives_the_shipped_null_distribution():
    again = calibration.NullDistribution.simulate(get_detector("oracle"))
    shipped = calibration.null_distribution(get_detector("oracle"))
    np.testing.assert_allclose(again.critical_values, shipped.critical_values, atol=1e-6)
    np.testing.assert_allclose(again.tie_shares, shipped.tie_shares, atol=1e-6)


@pytest.mark.parametrize("method", SIMULATED)
@pytest.mark.parametrize(("flips", "count"), [(23, 20_000), (100, 10_000), (165, 5_000)])
def test_about_five_percent_of_fresh_fair_sequences_are_accused(method, flips, count):
    batch = np.random.default_rng(flips).integers(2, size=(count, flips), dtype=np.int8)
    accused = share_accused(get_detector(method), batch)
    assert accused <= stats.binom.ppf(0.99, count, 0.05) / count
    # With few flips, ties can leave no threshold near 5%.
    assert accused > 0.025 or flips < 100


@pytest.mark.parametrize("method", ["varga", "runs-test", "oracle"])
@pytest.mark.parametrize("flips", [9, 16])
def test_exact_thresholds_are_the_lowest_that_keep_five_percent(method, flips):
    every = (np.arange(2**flips)[:, None] >> np.arange(flips) & 1).astype(np.int8)
    detector = get_detector(method)
    assert share_accused(detector, every) <= 0.05
    assert np.mean(detector.scores(every) >= detector.threshold(flips)) > 0.05


def test_exact_thresholds_reach_the_longest_sequence():
    assert get_detector("runs-test").threshold(MAX_FLIPS) == pytest.approx(1.96, abs=0.002)
    assert get_detector("oracle").threshold(MAX_FLIPS) == pytest.approx(1.645, abs=0.002)
    # P(no run of k) is close to exp(-n / 2**k): 2.2% for 19, and 14.8% for 20.
    assert required_run(MAX_FLIPS) == 19


def test_a_long_sequences_threshold_is_just_above_the_limiting_distributions():
    """Frequency's square tends to chi-squared with one degree of freedom a context."""
    assert 0.04 < stats.chi2.sf(get_detector("frequency").threshold(MAX_FLIPS) ** 2, 8) < 0.05


def test_other_settings_get_thresholds_of_their_own(monkeypatch):
    monkeypatch.setattr(calibration, "THRESHOLD_LENGTHS", (20, 100))
    one_lag = StaticCovariance(lags=1)
    batch = np.random.default_rng(0).integers(2, size=(20_000, 100), dtype=np.int8)
    assert 0.04 < share_accused(one_lag, batch) < 0.053


@pytest.mark.parametrize("method", SIMULATED)
def test_the_thresholds_agree_with_the_null_distribution_from_other_coins(method):
    detector = get_detector(method)
    critical = calibration.null_distribution(detector).critical_values
    for flips, by_level in zip(calibration.LENGTHS[3:], critical[3:], strict=True):
        at = dict(zip(calibration.LEVELS, by_level, strict=True))
        assert at[0.075] <= detector.threshold(flips) <= at[0.03] + 1e-4
