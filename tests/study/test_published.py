"""The figures of Sahrani's thesis and of Bartoš et al., from their own data."""

import math

import pytest

from fakecoin.files import read_study
from fakecoin.study import thesis, trends
from fakecoin.study.analysis import Analysis
from fakecoin.study.estimates import PUBLISHED
from fakecoin.study.evidence import STRONG
from fakecoin.study.priors import FOLLOW_UP
from fakecoin.study.verdict import verdict


@pytest.fixture(scope="module")
def sahrani(data_dir):
    return Analysis(read_study([data_dir / "tosses/sahrani/counts.csv"]).study)


@pytest.fixture(scope="module")
def bartos(data_dir):
    study = read_study(sorted(data_dir.glob("tosses/bartos/merged-*.csv"))).study
    return Analysis(study, priors=FOLLOW_UP, estimate_priors=PUBLISHED)


def test_the_thesis_models(sahrani):
    # The thesis prints -93013.55 for coins, which its data do not give: see docs/toss-studies.md.
    expected = {
        "null": -93043.919,
        "simple": -93025.546,
        "tossers": -93007.63,
        "coins": -93015.52,
        "both": -93007.57,
    }
    assert sahrani.thesis_log_evidence == pytest.approx(expected, abs=0.02)


def test_the_built_in_totals_are_the_thesis_data_but_for_rounding(sahrani):
    def by_name(analysis):
        return {rate.name.lower(): rate for rate in analysis.rates("same_side", "tossers")}

    built_in, exact = by_name(Analysis(thesis.published_totals())), by_name(sahrani)
    assert built_in.keys() == exact.keys()
    for name, rate in exact.items():
        assert built_in[name].tosses == rate.tosses
        assert built_in[name].observed.value == pytest.approx(rate.observed.value, abs=0.0005)


def test_the_follow_ups_counts(bartos):
    assert bartos.counts.total("same_side") == (178_079, 350_757)
    assert bartos.counts.total("heads") == (175_421, 350_757)
    assert bartos.pooled("same_side") == pytest.approx((0.5077, 0.5060, 0.5094), abs=0.0001)


@pytest.mark.parametrize(("claim", "published"), [("same_side", 1.76e17), ("heads", 0.168)])
def test_the_follow_ups_pooled_bayes_factors(bartos, claim, published):
    pooled = bartos.evidence.among(lambda model: model <= {claim})
    assert math.exp(pooled.log_bayes_factor(claim)) == pytest.approx(published, rel=0.05)


@pytest.mark.parametrize(
    ("claim", "published"),
    [("same_side", 2359), ("heads", 0.182), ("tossers", 3.10e24), ("coins", 0.178)],
)
def test_the_follow_ups_inclusion_bayes_factors(bartos, claim, published):
    assert math.exp(bartos.evidence.log_bayes_factor(claim)) == pytest.approx(published, rel=0.05)


def test_the_follow_ups_estimates(bartos):
    shrunken = bartos.shrunken("same_side")
    assert shrunken.typical == pytest.approx((0.5098, 0.5050, 0.5147), abs=0.001)
    assert shrunken.spread == pytest.approx((0.0156, 0.0119, 0.0200), abs=0.001)


def test_the_follow_ups_conclusions(bartos):
    assert verdict(bartos).answer == "same side"
    first, *_, last = trends.practice(bartos)
    assert first.rate.low > last.rate.high


def test_the_default_reaches_the_same_conclusions(bartos):
    analysis = Analysis(bartos.study)
    odds = analysis.evidence.log_bayes_factor
    assert verdict(analysis).answer == "same side"
    assert min(odds("same_side"), odds("tossers")) > STRONG
    assert max(odds("heads"), odds("coins")) < -STRONG
