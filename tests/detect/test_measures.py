import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import binom, entropy

from fakecoin.detect.measures import MEASURES, coin_ranges, measure_all
from fakecoin.flips import parse_flips
from fakecoin.simulate import IdealCoin


def measured(text):
    return {name: value for name, (value,) in measure_all([parse_flips(text)]).items()}


def phrases_by_definition(text):
    phrases = start = 0
    while start < len(text):
        end = start + 1
        while end <= len(text) and text[start:end] in text[: end - 1]:
            end += 1
        phrases, start = phrases + 1, end
    return phrases


def test_measures_agree_with_other_libraries():
    # From statsmodels 0.15 (runstest_1samp, acf), SciPy and AntroPy 0.2.3 (lziv_complexity).
    assert measured("HTHHTHTTHTHHTHTHTTHHTHTHTTHTHHTHTTHTHTHHTHTTHTHHHHTTTHHTTH") == pytest.approx(
        {
            "heads_share": 30 / 58,
            "switch_rate": 40 / 57,
            "longest_run": 4,
            "runs_z": 2.92709849,
            "runs_p": 0.00342141,
            "lag_1": -0.39704433,
            "lag_2": -0.00123153,
            "lag_3": 0.15410509,
            "lag_4": -0.48341544,
            "lag_5": 0.36239737,
            "entropy_1": 0.9991421,
            "entropy_2": 1.87839091,
            "entropy_3": 2.74072628,
            "entropy_4": 3.57226961,
            "lempel_ziv": 12,
            "lempel_ziv_normalised": 1.21199607,
        },
        abs=1e-7,
    )


def test_the_complexity_of_antropys_own_example():
    found = measured("1001111011000010")
    assert (found["lempel_ziv"], found["lempel_ziv_normalised"]) == (6, 1.5)


stretches = st.tuples(st.text("HT", min_size=1, max_size=9), st.integers(1, 150))


@given(st.lists(stretches, min_size=1, max_size=5))
@example([("T", 64), ("H", 1), ("T", 200)])
@example([("H", 1)])
def test_complexity_and_entropy_follow_their_definitions_through_long_repeats(parts):
    text = "".join(part * times for part, times in parts)
    found = measured(text)
    assert found["lempel_ziv"] == phrases_by_definition(text)
    if blocks := Counter(text[at : at + 3] for at in range(len(text) - 2)):
        assert found["entropy_3"] == pytest.approx(entropy(list(blocks.values()), base=2))


def test_a_sequence_measures_the_same_in_any_company():
    texts = ["HTTHHHT", "", "H" * 300, "HHHTTTH", "HT" * 150, "T"]
    together = measure_all(list(map(parse_flips, texts)))
    for name in MEASURES:
        np.testing.assert_equal(together[name], [measured(text)[name] for text in texts])


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ("", set()),
        ("H", {"heads_share", "longest_run", "entropy_1", "lempel_ziv"}),
        ("H" * 9, {name for name in MEASURES if not name.startswith(("runs", "lag"))}),
    ],
)
def test_what_a_sequence_cannot_have_is_nan(text, defined):
    assert {name for name, value in measured(text).items() if not math.isnan(value)} == defined


def test_the_ranges_of_the_rates_are_the_binomial_ones():
    lengths = np.array([*range(2, 300), 2_000_000])
    ranges = coin_ranges(lengths)
    for name, trials in (("heads_share", lengths), ("switch_rate", lengths - 1)):
        np.testing.assert_allclose(ranges[name] * trials, binom.interval(0.95, trials, 0.5))


@pytest.mark.parametrize("flips", [10, 50, 199, 700])
def test_a_range_holds_95_percent_of_fresh_coins(flips):
    ranges = coin_ranges(np.array([flips]))
    for name, values in measure_all(IdealCoin().sample(flips, 3_000, rng=flips)).items():
        (low,), (high,) = ranges[name]
        outside = np.mean((values < low) | (values > high))
        # Whole numbers and very short sequences cannot leave exactly 5% outside.
        is_smooth = flips >= 50 and name.startswith(("lag", "runs", "entropy_4"))
        assert (0.03 if is_smooth else 0) <= outside < 0.07, name


def test_past_the_simulated_lengths_the_ranges_follow_the_theory():
    ranges = {name: ends[:, 0] for name, ends in coin_ranges(np.array([1_000_000])).items()}
    assert ranges["lag_2"] == pytest.approx([-0.00196, 0.00196], rel=0.1)
    # Twice the flips times the entropy that is missing, in nats, is chi-squared.
    assert 2e6 * math.log(2) * (1 - ranges["entropy_1"][0]) == pytest.approx(3.84, rel=0.15)
    assert np.isnan(ranges["lempel_ziv"]).all()
