import json

import numpy as np
import pytest
from scipy import stats

from fakecoin.detect import get_detector
from fakecoin.detect.calibration import LEVELS
from fakecoin.detect.evaluation import intervals, outcomes
from fakecoin.detect.evaluation.comparison import compare, false_alarm_levels
from fakecoin.detect.evaluation.results import main_length
from fakecoin.detect.learned import LearnedFilter
from fakecoin.errors import InputError
from fakecoin.files import read_sequences
from fakecoin.flips import NamedSequence, parse_flips
from fakecoin.report import comparison as wording
from fakecoin.simulate import Correlated, IdealCoin

# Eight alike, then no pattern that a short context tree or Varga's rule would notice.
UNCAUGHT = "HHHHHHHHTHTTHHTHTTTHHTTHTHHHTTTTHTHHTHTT"


def named(batch, **fields):
    return [NamedSequence(str(number), flips, **fields) for number, flips in enumerate(batch)]


def made(text, person):
    return NamedSequence("", parse_flips(text), participant=person)


def test_one_sequence_is_put_on_equal_terms_by_the_share_of_coins_as_extreme():
    # 33 switches in 50 flips: 2.1% of coins are as far from 24.5 (binomial).
    flips = parse_flips("HT" * 11 + "HHTT" * 5 + "H" * 7 + "T" + "HHH")
    assert false_alarm_levels(flips, ["runs-test"]) == (50, {"runs-test": 0.03})
    assert false_alarm_levels(flips[:19], ["runs-test"]) == (0, {})


def test_fair_coins_passed_off_as_fakes_are_caught_at_each_level_even_with_ties():
    coins = named(IdealCoin().sample(100, 4_000, rng=5))
    found = compare(coins, methods=["varga", "runs-test", "static", "ctw"])["methods"]
    levels = np.array(LEVELS)
    for result in found.values():
        error = np.abs(result["at"]["100"]["roc"] - levels)
        assert (error < 4 * np.sqrt(levels * (1 - levels) / 3_000)).all()
    # A fair coin's longest run is 4 or less in 2.8% of 100 flips.
    assert found["varga"]["at"]["100"]["caught_outright"] == pytest.approx(0.028, abs=0.008)
    assert found["ctw"]["guessed"]["value"] == pytest.approx(0.5, abs=0.003)
    for one in found["ctw"]["at"]["100"]["calibration"]:
        assert one["share"] < 0.05 or one["fakers"] == pytest.approx(0.5, abs=0.04)


def test_a_person_counts_once_and_only_at_the_lengths_they_reached():
    sequences = [made("HT" * 20, "A")] * 9 + [made(UNCAUGHT, "B"), made(UNCAUGHT[:30], "C")]
    comparison = compare([*sequences, made("HTH", "D")], methods=["varga"])
    assert comparison["people"] == {"20": 3, "30": 3, "40": 2}
    caught = [at["caught"]["value"] for at in comparison["methods"]["varga"]["at"].values()]
    assert caught == pytest.approx([1 / 3, 1 / 3, 1 / 2], abs=1e-4)
    assert main_length(comparison) == "40"


def test_someone_who_stops_uncaught_does_not_count_as_uncaught_later():
    late = UNCAUGHT[8:] + "H" * 60
    (path,) = get_detector("ctw").trace(parse_flips(late)[None]).log_evidence
    flip = int(np.argmax(path >= np.log(20))) + 1
    sequences = [made(late, "A"), made(late[:20], "B"), made(late[: flip - 1] + "T", "C")]
    by_flip = compare(sequences, methods=["ctw"])["methods"]["ctw"]["people_caught_by"]
    assert by_flip[flip - 2 : flip] == [0, 0.5]


def test_gaps_and_the_miss_ratio_are_of_the_shares_shown():
    fakers = named(Correlated(covariances=[-0.25]).sample(100, 200, rng=1))
    progress = []
    comparison = compare(
        fakers, methods=["learned", "varga", "runs-test"], progress=progress.append
    )
    at = {name: result["at"]["100"] for name, result in comparison["methods"].items()}
    share = {name: result["caught"]["value"] for name, result in at.items()}
    assert at["varga"]["behind"]["value"] == pytest.approx(
        share["learned"] - share["varga"], abs=2e-4
    )
    misses = comparison["miss_ratios"]["100"]
    assert misses["best_baseline"] == "runs-test"
    expected = (1 - share["learned"]) / (1 - share["runs-test"])
    assert misses["ratio"]["value"] == pytest.approx(expected, abs=1e-3)
    assert (progress, progress[-1]) == (sorted(progress), pytest.approx(1))
    assert json.loads(json.dumps(comparison, allow_nan=False)) == comparison


def test_the_summary_says_where_the_learned_filter_ties_or_loses():
    biased = named(Correlated(0.62, [0]).sample(100, 300, rng=1))
    comparison = compare(biased, methods=["learned", "varga", "static", "binomial"])
    comparison["methods"]["static"]["at"]["100"]["behind"] = {"value": 0, "low": -0.1, "high": 0.1}
    assert wording.findings(comparison, "100")[0] == (
        "At 100 flips the learned filter loses to Binomial, ties with Static covariances, "
        "and beats the rest."
    )


@pytest.fixture
def fits(monkeypatch):
    """The training set of each fit. The fits themselves are tested elsewhere."""
    seen = []

    def fit_detector(method, sequences, seed):
        seen.append(sequences)
        return get_detector(method)

    monkeypatch.setattr(outcomes, "fit_detector", fit_detector)
    return seen


def test_no_fit_sees_a_person_that_it_is_measured_on(fits):
    batch = IdealCoin().sample(100, 25, rng=2)
    sequences = [
        NamedSequence(str(n), batch[n], source=f"Study {n % 2}", participant=str(n % 12))
        for n in range(24)
    ]
    extra = NamedSequence("taps", batch[24], source="Tapping")
    copy = NamedSequence("copy", batch[0], source="Tapping")
    options = {"folds": 3, "leave_sources_out": True, "training_only": [extra, copy]}
    comparison = compare(sequences, methods=["mom"], **options)

    left_out = [{one for one in sequences if one not in training} for training in fits]
    assert [len(tested) for tested in left_out] == [8, 8, 8, 12, 12]
    assert set().union(*left_out[:3]) == set(sequences)
    for tested, training in zip(left_out, fits, strict=True):
        assert not {one.person for one in tested} & {one.person for one in training}
        assert extra in training
        assert (copy in training) == (sequences[0] in training)
    assert [result["people"] for result in comparison["sources_left_out"].values()] == [6, 6]
    # Every fold got the same model here, so the folds must be put back in order.
    unsplit = compare(sequences, methods=["mom"])["methods"]["mom"]
    assert comparison["methods"]["mom"]["guessed"] == unsplit["guessed"]
    assert comparison["methods"]["mom"]["at"]["50"]["caught"] == unsplit["at"]["50"]["caught"]


def test_people_that_the_shipped_models_were_fitted_to_are_not_held_out(data_dir):
    sequences = read_sequences([data_dir / "human" / "illinois_class.csv"]).sequences
    disguised = named([1 - sequence.flips[:60] for sequence in sequences])
    comparison = compare(disguised, methods=["learned", "mom", "static"])
    assert [result["held_out"] for result in comparison["methods"].values()] == [False, False, True]
    assert comparison["methods"]["static"]["at"]["50"]["behind"] is None
    assert not comparison["miss_ratios"]
    assert not wording.findings(comparison, "50")
    assert "not held-out" in wording.caveat(comparison)


def test_strangers_are_held_out_even_if_they_type_what_everyone_does():
    sequences = [made("HT" * 50, "A"), made("H" * 100, "B")]
    assert not wording.caveat(compare(sequences, methods=["learned"]))
    own = LearnedFilter(LearnedFilter().model)
    assert "Your own model" in wording.caveat(compare(sequences, methods=["learned"], model=own))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "between 2 and 20"),
        ({"folds": 2, "model": LearnedFilter()}, "one given would go unused"),
        ({"folds": 3}, "at least 3 people"),
        ({"leave_sources_out": True}, "number of sources"),
        ({"training_only": [made("HT" * 20, "C")]}, "unused"),
        ({"methods": ["nothing"]}, "no method"),
    ],
)
def test_impossible_comparisons_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        compare([made("HT" * 20, "A"), made("HHT" * 20, "B")], **options)


def test_intervals_match_scipys():
    wilson = stats.binomtest(7, 30).proportion_ci(method="wilson")
    found = intervals.share(1.0 * (np.arange(30) < 7))
    assert (found["low"], found["high"]) == pytest.approx(wilson, abs=1e-4)
    values = np.array([0.5, 0.62, 0.55, 0.7])
    found = intervals.mean(values)
    student = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(student, abs=1e-4)


@pytest.mark.parametrize(
    ("interval", "truth"),
    [(intervals.share_difference, -0.12), (intervals.share_ratio, 0.22 / 0.34)],
)
def test_paired_intervals_cover_the_truth_about_95_times_in_100(interval, truth):
    outcomes = np.array([[1.0, 1], [1, 0], [0, 1], [0, 0]])
    studies = np.random.default_rng(0).choice(outcomes, (2_000, 150), p=[0.18, 0.04, 0.16, 0.62])
    found = [interval(*study.T) for study in studies]
    assert 0.935 < np.mean([one["low"] <= truth <= one["high"] for one in found]) < 0.97
