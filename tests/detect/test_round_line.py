import numpy as np
import pytest
from scipy import stats

from fakecoin.detect import get_detector
from fakecoin.detect.calibration import ROUND_FLIPS, round_line
from fakecoin.detect.live import LOG_CAUGHT, caught_at
from fakecoin.detect.paper import PaperFilter
from fakecoin.simulate import IdealCoin


def assert_about_five_percent_touch(detector, lengths, count):
    paths = detector.trace(IdealCoin().sample(max(lengths), count, rng=77)).log_evidence
    low, high = stats.binom.ppf([0.001, 0.999], count, 0.0454)
    for flips in lengths:
        assert low <= (paths[:, :flips] >= round_line(detector, flips)).any(axis=1).sum() <= high


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_every_line_comes_down_from_20_to_1_and_stays_above_even_odds(method):
    for flips in ROUND_FLIPS:
        line = round_line(get_detector(method), flips)
        assert len(line) == flips
        assert line[0] == pytest.approx(np.log(20))
        assert (np.diff(line) <= 0).all()
        assert 0 <= line[-1] < np.log(10)


@pytest.mark.parametrize(
    ("method", "lengths", "count"), [("learned", (20, 50, 100), 10_000), ("paper", (20, 37), 2_000)]
)
def test_about_five_percent_of_fresh_coins_touch_it(method, lengths, count):
    assert_about_five_percent_touch(get_detector(method), lengths, count)


def test_other_settings_get_a_line_of_their_own():
    detector = PaperFilter(particles=8, lags=1)
    assert_about_five_percent_touch(detector, (30, 100), 10_000)


@pytest.mark.parametrize("flips", [0, 19, 501])
def test_other_lengths_keep_20_to_1(flips):
    assert round_line(get_detector(), flips).tolist() == [LOG_CAUGHT] * flips


def test_an_unfinished_round_is_held_to_the_start_of_the_line():
    line = round_line(get_detector(), 100)
    assert caught_at(np.full(50, np.log(10)), line) is None
    assert 80 < caught_at(np.full(100, np.log(10)), line) < 100
