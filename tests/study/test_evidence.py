"""The approximations against brute-force integration, where they are most likely to fail."""

import math

import numpy as np
import pytest
from scipy import special, stats

from fakecoin.errors import InputError
from fakecoin.study import crossed, laplace
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import count
from fakecoin.study.data import Study, Tally
from fakecoin.study.evidence import CLAIMS, thesis_log_evidence, weigh_evidence
from fakecoin.study.fitting import MAX_GROUPS
from fakecoin.study.priors import DEFAULT, FOLLOW_UP, THESIS, Priors, RatePrior, SpreadPrior
from tests.study import brute_force
from tests.study.studies import crossed_study, same_side_study, study_of

VAGUE = Priors(
    RatePrior(1, 1, above_half=True),
    RatePrior(1, 1),
    SpreadPrior("gamma", 0.5),
    SpreadPrior("half-normal", 0.5),
    lone_effects=True,
)
ONE_TOSSER = {
    "one toss": (1,),
    "ten tosses": (3, 2, 2, 3),
    "ten heads": (10,),
    "100 heads, with two peaks in each spread": (100,),
    "always the other side": (0, 50, 50, 0),
    "a trick tosser": (175, 75, 75, 175),
    "some starts and faces unknown": (40, 20, 25, 30, 30, 5, 12, 3),
}
MIXED = (
    Tally("A", "x", 3, 1, 0, 2),
    Tally("A", "y", 2, 2, 1, 0),
    Tally("B", "x", 4, 0, 0, 0, 2, 1),
    Tally("C", "y", 0, 1, 2, 0, 0, 0, 3, 1),
)


def estimates(study):
    analysis = Analysis(study)
    return np.array([analysis.shrunken(outcome).groups for outcome in ("same_side", "heads")])


def log_evidence(study, priors=FOLLOW_UP):
    return weigh_evidence(count(study), priors).log_evidence


@pytest.mark.parametrize("counts", ONE_TOSSER.values(), ids=ONE_TOSSER)
@pytest.mark.parametrize(
    ("priors", "grid", "tolerance"),
    [
        (FOLLOW_UP, {"step": 0.005, "reach": 2.5}, 0.02),
        (VAGUE, {"step": 0.025, "reach": 11}, 0.15),
        (DEFAULT, {"step": 0.025, "reach": 11}, 0.15),
    ],
    ids=["published", "vague", "default"],
)
def test_one_tosser_with_one_coin(counts, priors, grid, tolerance):
    tally = Tally("A", "x", *counts)
    ours = log_evidence(study_of(tally), priors)
    assert ours == pytest.approx(
        brute_force.one_tosser_log_evidence(tally, ours, priors, **grid), abs=tolerance
    )


@pytest.mark.parametrize(
    ("priors", "tolerance"), [(FOLLOW_UP, 0.005), (VAGUE, 0.1), (DEFAULT, 0.05)]
)
def test_crossed_tossers_and_coins_with_unknown_starts_and_faces(priors, tolerance):
    ours = log_evidence(study_of(*MIXED), priors)
    expected = {model: brute_force.sampled_log_evidence(MIXED, model, priors) for model in ours}
    assert ours == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(
    ("tosses", "spread", "priors", "widest_mean", "widest_spread"),
    [(20, 0.1, FOLLOW_UP, 0.15, 0.2), (50, 1, FOLLOW_UP, 0.15, 1.2), (2, 0.3, VAGUE, 1.5, 2.5)],
)
def test_a_class_with_few_tosses_each(tosses, spread, priors, widest_mean, widest_spread):
    rng = np.random.default_rng(0)
    hits = rng.binomial(tosses, special.expit(rng.normal(0.1, spread, 40)))
    ours = log_evidence(same_side_study(*((hit, tosses) for hit in hits)), priors)
    steps = (np.arange(30) + 0.5) / 30
    expected = brute_force.tossers_log_evidence(
        hits, tosses, priors, means=widest_mean * steps, spreads=widest_spread * steps
    )
    assert ours[frozenset({"same_side", "tossers"})] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("groups", brute_force.CLASSES.values(), ids=brute_force.CLASSES)
def test_the_default_with_its_exceptions(groups):
    ours = log_evidence(same_side_study(*groups), DEFAULT)
    expected = {model: brute_force.Tossers(groups, model, DEFAULT).log_evidence for model in ours}
    assert ours == pytest.approx(expected, abs=0.2)


@pytest.mark.parametrize(
    ("hits", "tosses"), [(0, 1), (10, 10), (30, 100), (5000, 5000), (400, 1000)]
)
@pytest.mark.parametrize("prior", [THESIS.same_side, VAGUE.same_side], ids=str)
def test_the_simple_model_is_an_incomplete_beta_function(hits, tosses, prior):
    a, b = prior.a + hits, prior.b + tosses - hits
    expected = special.betaln(a, b) + stats.beta.logsf(0.5, a, b)
    expected -= special.betaln(prior.a, prior.b) + stats.beta.logsf(0.5, prior.a, prior.b)
    counts = count(same_side_study((hits, tosses)))
    ours = thesis_log_evidence(counts, Priors(prior, None, THESIS.tossers, THESIS.coins))
    assert ours["null"] == pytest.approx(-tosses * math.log(2))
    assert ours["simple"] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(("coins_each", "from_heads"), [(1, 1.0), (3, 1.0), (10, 0.5)])
def test_the_short_cut_for_many_coins_changes_nothing(monkeypatch, coins_each, from_heads):
    study = crossed_study(70, coins_each=coins_each, from_heads=from_heads)
    quick, rates = log_evidence(study), estimates(study)
    monkeypatch.setattr(crossed, "NARROW_BLOCK", 1000)
    assert quick == pytest.approx(log_evidence(study), abs=0.001)
    assert rates == pytest.approx(estimates(study), abs=1e-4)


def test_reusing_an_expansion_changes_no_evidence_of_hundreds_of_tossers(monkeypatch):
    hits = np.random.default_rng(0).binomial(7000, np.linspace(0.485, 0.535, 500))
    study = same_side_study(*((each, 7000) for each in hits))
    quick = log_evidence(study)
    monkeypatch.setattr(laplace, "_TRUSTED_LONGEST_MOVE", 1e-5)
    assert quick == pytest.approx(log_evidence(study), abs=0.005)


def test_the_thesis_treats_tossers_and_coins_alike():
    """Its "both" model is the same with the two columns swapped, though the algebra is not."""
    rows = [("A", "x", 560), ("A", "y", 530), ("B", "x", 480), ("C", "y", 545), ("C", "x", 500)]

    def evidence(rows):
        tallies = (
            Tally(*names, same_side_only=hits, other_side_only=1000 - hits) for *names, hits in rows
        )
        return thesis_log_evidence(count(study_of(*tallies)))

    straight, swapped = evidence(rows), evidence([(coin, who, hits) for who, coin, hits in rows])
    assert straight["tossers"] == pytest.approx(swapped["coins"], abs=1e-6)
    assert straight["both"] == pytest.approx(swapped["both"], abs=0.002)
    assert straight["both"] > straight["simple"]


@pytest.mark.parametrize(
    ("tallies", "testable"),
    [
        ([Tally("A", "x", 3, 2)], {"same_side", "heads"}),
        ([Tally(name, name, same_side_only=3) for name in "AB"], {"same_side", "tossers"}),
        ([Tally(name, name, heads_from_unknown=3) for name in "AB"], {"heads", "coins"}),
        (MIXED, set(CLAIMS)),
    ],
)
def test_what_the_tosses_cannot_tell_is_none(tallies, testable):
    evidence = weigh_evidence(count(study_of(*tallies)))
    assert {claim for claim in CLAIMS if evidence.log_bayes_factor(claim) is not None} == testable


@pytest.mark.parametrize(
    ("tallies", "questions"),
    [
        ([Tally("A", "x", 6, 4, 5, 5)], [("same_side",), ("heads",)]),
        ([Tally("A", "x", 6, 4)], [("same_side", "heads")]),
        ([Tally(n, "x", 6, 4) for n in "AB"], [("same_side", "heads"), ("tossers",)]),
        ([Tally(n, n, 6, 4) for n in "AB"], [("same_side", "heads"), ("tossers", "coins")]),
        ([Tally(n, n, 6, 4, 5, 5) for n in "AB"], [(claim,) for claim in CLAIMS]),
    ],
)
@pytest.mark.parametrize("priors", [DEFAULT, FOLLOW_UP], ids=["default", "published"])
def test_only_models_that_can_be_told_apart_are_listed(tallies, questions, priors):
    evidence = weigh_evidence(count(study_of(*tallies)), priors)
    models = evidence.distinct_models()
    assert evidence.questions == questions
    assert len(models) == 2 ** len(questions)
    assert sum(model.probability for model in models) == pytest.approx(1)


def test_tosses_with_no_start_leave_the_same_side_evidence_alone():
    told = same_side_study((560, 1000), (520, 1000))
    mixed = told + study_of(Tally("0", "", heads_from_unknown=900, tails_from_unknown=100))
    without, with_them = (weigh_evidence(count(study)) for study in (told, mixed))
    assert with_them.log_bayes_factor("same_side") == pytest.approx(
        without.log_bayes_factor("same_side"), abs=0.01
    )


def test_a_billion_tosses_do_not_overflow():
    evidence = weigh_evidence(count(same_side_study((10**9, 10**9), (0, 10**9))))
    assert evidence.log_bayes_factor("tossers") == pytest.approx(2e9 * math.log(2), rel=1e-4)


def test_empty_and_oversized_studies_are_refused():
    with pytest.raises(InputError, match="no tosses"):
        weigh_evidence(count(Study()))
    with pytest.raises(InputError, match="5,001 tossers"):
        weigh_evidence(count(same_side_study(*[(1, 1)] * (MAX_GROUPS + 1))))
