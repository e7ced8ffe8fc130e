import numpy as np
import pytest

from fakecoin.study import sensitivity, trends
from fakecoin.study.analysis import Analysis
from fakecoin.study.data import Study
from tests.study.studies import crossed_study, same_side_study, trial


def test_practice_counts_each_tossers_own_tosses():
    """Both repeat for 100 tosses and then alternate, and their trials are interleaved."""
    early, late = "H" * 100, "TH" * 50
    trials = [trial(name, 1, landings) for landings in (early, late) for name in "AB"]
    stages = trends.practice(Analysis(Study(tuple(trials))))
    assert (stages[0].first, stages[-1].last) == (1, 200)
    assert [stage.first for stage in stages[1:]] == [stage.last + 1 for stage in stages[:-1]]
    assert {stage.tossers for stage in stages} == {2}
    for first, last, _, rate in stages:
        assert rate.value == pytest.approx(np.mean(np.arange(first, last + 1) <= 100))


def test_totals_have_no_practice():
    assert trends.practice(Analysis(same_side_study((60, 100)))) == []


def test_evidence_accumulates_in_order_and_ends_at_the_whole():
    study = Study((trial("A", 1, "TH" * 120), trial("B", 1, "HHHHTTTT" * 120)))
    analysis = Analysis(study)
    points = list(trends.accumulating_evidence(analysis))
    assert [point.tosses for point in points] == list(range(50, 1201, 50))
    assert points[3].evidence.pooled < -1 < 1 < points[-1].evidence.pooled
    assert points[-1].evidence == sensitivity.same_side_evidence(analysis.counts, analysis.priors)


def test_ignoring_coins_hardly_moves_the_same_side_evidence():
    analysis = Analysis(crossed_study(20, coins_each=10))
    quick = sensitivity.same_side_evidence(analysis.counts, analysis.priors)
    assert quick.allowing_differences == pytest.approx(
        analysis.evidence.log_bayes_factor("same_side"), abs=0.02
    )


def test_the_best_prior_is_the_one_that_expects_the_truth():
    analysis = Analysis(same_side_study(*[(5300, 10_000)] * 8))
    evidence = [each.pooled for each in sensitivity.by_expected_rate(analysis)]
    assert sensitivity.EXPECTED_RATES[np.argmax(evidence)] == 0.53


def test_leaving_each_out_is_the_analysis_without_them():
    study = same_side_study((510, 1000), (620, 1000), (495, 1000))
    first, *_ = results = list(sensitivity.leaving_each_out(Analysis(study)))
    assert (len(results), first.name, first.rate) == (3, "1", 1005 / 2000)
    expected = Analysis(study, left_out=("1",)).evidence.log_bayes_factor("same_side")
    assert first.log_bayes_factor == pytest.approx(expected, abs=0.005)
