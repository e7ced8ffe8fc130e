from dataclasses import replace

import numpy as np
import pytest

from fakecoin.study import sensitivity, trends
from fakecoin.study.analysis import Analysis
from fakecoin.study.data import Study, Tally
from fakecoin.study.priors import DEFAULT, FOLLOW_UP
from tests.study.studies import crossed_study, same_side_study, trial
from tests.study.worlds import World


def test_practice_counts_each_tossers_own_tosses():
    """Both repeat for 100 tosses and then alternate, and their trials are interleaved."""
    early, late = "H" * 100, "TH" * 50
    trials = [
        trial(name, start, landings if start else landings.translate(str.maketrans("HT", "TH")))
        for landings in (early, late)
        for name, start in (("A", 1), ("B", 0))
    ]
    stages = trends.practice(Analysis(Study(tuple(trials))))
    assert (stages[0].first, stages[-1].last) == (1, 200)
    assert [stage.first for stage in stages[1:]] == [stage.last + 1 for stage in stages[:-1]]
    assert {stage.tossers for stage in stages} == {2}
    for first, last, _, rate in stages:
        if last <= 100 or first > 100:
            assert rate.low > 0.5 if last <= 100 else rate.high < 0.5


def test_charts_do_not_take_bent_coins_for_a_same_side_bias():
    tossed = (World(heads=rate, tossers=2, tosses_each=3000, coins=1) for rate in (0.25, 0.75))
    trials = [replace(each, coin=str(w.heads)) for w in tossed for each in w.study().trials]
    analysis = Analysis(Study(tuple(trials)))
    assert analysis.pooled("same_side").low > 0.6
    assert np.mean([s.rate.value for s in trends.practice(analysis)]) == pytest.approx(
        0.5, abs=0.02
    )
    priors = sensitivity.quick_priors(analysis, analysis.counts)
    assert sensitivity.same_side_evidence(analysis.counts, priors).pooled < 1


def test_totals_have_no_practice():
    assert trends.practice(Analysis(same_side_study((60, 100)))) == []


def test_evidence_accumulates_in_order_and_ends_at_the_whole():
    study = Study((trial("A", 1, "TH" * 120), trial("B", 1, "HHHHTTTT" * 120)))
    analysis = Analysis(study)
    by_tosses = trends.accumulating_evidence(analysis)
    assert list(by_tosses) == list(range(0, 1201, 50))
    # The tosses that turn over count for a bias, until those that repeat cancel them.
    assert by_tosses[200].pooled > 50 > 0 > by_tosses[700].pooled
    assert by_tosses[1200].pooled > 10
    whole = analysis.evidence.for_any("same_side")
    assert by_tosses[1200].allowing_differences == pytest.approx(whole, abs=0.005)


def test_ignoring_coins_hardly_moves_the_same_side_evidence():
    analysis = Analysis(crossed_study(20, coins_each=10))
    priors = sensitivity.quick_priors(analysis, analysis.counts)
    quick = sensitivity.same_side_evidence(analysis.counts, priors)
    assert priors.coins is priors.heads is None
    assert quick.allowing_differences == pytest.approx(
        analysis.evidence.log_bayes_factor("same_side"), abs=0.02
    )


def test_early_tosses_that_all_start_heads_up_are_weighed_as_a_study_of_their_own():
    """Heads come 58% of the time at first. The whole study is balanced, and its coin is fair."""
    first = Tally("A", "", 580, 420, 0, 0)
    analysis = Analysis(Study((), (first, Tally("A", "", 11_420, 11_580, 12_000, 12_000))))
    alone = Analysis(Study((), (first,))).evidence.for_any("same_side")
    early = analysis.counts.select(slice(1))
    assert sensitivity.quick_priors(analysis, analysis.counts).heads is None
    quick = sensitivity.same_side_evidence(early, sensitivity.quick_priors(analysis, early))
    assert quick.allowing_differences == pytest.approx(alone)
    assert alone < 2 < sensitivity.same_side_evidence(early, replace(DEFAULT, heads=None)).pooled


@pytest.mark.parametrize("priors", [DEFAULT, FOLLOW_UP])
def test_the_best_prior_is_the_one_that_expects_the_truth(priors):
    analysis = Analysis(same_side_study(*[(5300, 10_000)] * 8), priors=priors)
    evidence = sensitivity.by_expected_bias(analysis)
    assert max(evidence, key=lambda bias: evidence[bias].pooled) == 0.03


def test_leaving_each_out_is_the_analysis_without_them():
    study = same_side_study((510, 1000), (620, 1000), (495, 1000))
    without = sensitivity.leaving_each_out(Analysis(study))
    assert (len(without), next(iter(without))) == (3, "1")
    expected = Analysis(study, left_out=("1",)).evidence.log_bayes_factor("same_side")
    assert without["1"] == pytest.approx(expected, abs=0.005)
