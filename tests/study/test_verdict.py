import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakecoin.errors import InputError
from fakecoin.study.analysis import Analysis
from fakecoin.study.data import Tally
from fakecoin.study.serialise import analysis_json
from fakecoin.study.verdict import verdict
from fakecoin.wording import odds
from tests.study.studies import same_side_study, study_of

CASES = {
    "a class": (same_side_study(*[(11, 20), (10, 20)] * 12), "too few"),
    "ten heads": (study_of(Tally("A", "x", 10)), "too few"),
    "many heads from heads": (study_of(Tally("A", "x", 100)), "same side or face"),
    "all heads": (study_of(Tally("A", "x", 50, 0, 50, 0)), "heads"),
    "a bent coin repeats itself": (study_of(Tally("A", "x", 40, 160, 160, 640)), "tails"),
    "always turns over": (study_of(Tally("A", "x", 0, 50, 50, 0)), "other side"),
    "a trick tosser": (same_side_study((350, 500)), "same side"),
    "one trick tosser of four": (same_side_study((350, 500), *[(250, 500)] * 3), "some tossers"),
    "the expected bias": (same_side_study(*[(5100, 10_000)] * 10), "same side"),
    "the opposite bias": (same_side_study(*[(9800, 20_000)] * 10), "other side"),
    "no bias": (same_side_study(*[(10_000, 20_000)] * 10), "no bias"),
    "always heads up": (study_of(*(Tally(n, "x", 5200, 4800) for n in "AB")), "same side or face"),
    "no starts": (study_of(Tally("A", "x", 0, 0, 0, 0, 15, 15)), "no starts"),
}


@pytest.mark.parametrize(("study", "answer"), CASES.values(), ids=CASES)
def test_answers(study, answer):
    assert verdict(Analysis(study)).answer == answer


def test_one_biased_tosser_does_not_make_a_general_bias():
    analysis = Analysis(same_side_study((6000, 10_000), *[(5000, 10_000)] * 5))
    pooled = analysis.evidence.among(lambda model: model <= {"same_side"})
    assert pooled.log_bayes_factor("same_side") > 25
    judged = verdict(analysis)
    assert judged.answer == "some tossers"
    assert any("clearest case is 0, at 59.9%" in reason for reason in judged.reasons)


def test_one_bent_coin_among_fair_ones_is_named():
    fair = (Tally("A", coin, 500, 500, 500, 500) for coin in "wxy")
    judged = verdict(Analysis(study_of(*fair, Tally("A", "bent", 700, 300, 700, 300))))
    assert any(reason.startswith("Coins differ") and "bent" in reason for reason in judged.reasons)


@pytest.mark.parametrize("tossers", [1, 4, 25])
def test_the_tosses_said_to_be_needed_give_about_strong_evidence(tossers):
    judged = verdict(Analysis(same_side_study(*[(10, 20)] * tossers)))
    assert (
        judged.headline
        == f"Too few tosses to tell; about {judged.needed.tosses:,} would be needed."
    )

    def answer(factor):
        each = round(factor * judged.needed.tosses / tossers, -2)
        return verdict(Analysis(same_side_study(*[(round(0.5105 * each), each)] * tossers))).answer

    assert (answer(0.5), answer(1.6)) == ("too few", "same side")


def test_an_undecided_study_is_never_told_to_shrink():
    judged = verdict(Analysis(same_side_study((5100, 10_000), (5060, 10_000))))
    assert (judged.answer, judged.needed.tosses) == ("too few", 40_000)


def test_leaving_tossers_out():
    study = same_side_study((350, 500), (250, 500), (255, 500))
    analysis = Analysis(study, left_out=("0",))
    assert analysis.counts.total("same_side") == (505, 1000)
    assert verdict(analysis).reasons[-1] == "Left out: 0."
    for names, problem in (("9",), "no tosser called '9'"), (("0", "1", "2"), "every tosser"):
        with pytest.raises(InputError, match=problem):
            verdict(Analysis(study, left_out=names))


@pytest.mark.parametrize(
    ("bayes_factor", "words"),
    [
        (0.182, "5.5 to 1 against"),
        (9.99, "10 to 1 for"),
        (1.01, "even"),
        (9.99e7, "1.0 × 10⁸ to 1 for"),
        (1 / 3.1e24, "3.1 × 10²⁴ to 1 against"),
    ],
)
def test_odds_name_their_side(bayes_factor, words):
    assert odds(math.log(bayes_factor)) == words


NAMES = st.sampled_from(["A", "B", "C", ""])
COUNTS = st.sampled_from([0, 0, 0, 1, 7, 300, 10**6])


@settings(max_examples=8)
@given(st.lists(st.builds(Tally, NAMES, NAMES, *[COUNTS] * 8), min_size=1, max_size=4))
def test_any_tallies_give_finite_numbers(tallies):
    analysis = Analysis(study_of(*tallies, Tally("A", "", 1)))
    result = analysis_json(analysis) | analysis.thesis_log_evidence
    assert json.loads(json.dumps(result, allow_nan=False))["tosses"] > 0
    for rate in analysis.rates("same_side", "tossers"):
        assert 0 <= rate.shrunken.low <= rate.shrunken.high <= 1
