import json
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakecoin.errors import InputError
from fakecoin.report.study import tables
from fakecoin.report.study.exports import analysis_json
from fakecoin.report.study.sentences import reasons
from fakecoin.study.analysis import Analysis
from fakecoin.study.data import Tally
from fakecoin.study.evidence import STRONG
from fakecoin.study.planning import Plan
from fakecoin.study.verdict import verdict
from fakecoin.wording import odds
from tests.study.studies import same_side_study, study_of
from tests.study.worlds import World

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
    "54% and 52%": (same_side_study((2700, 5000), (2600, 5000)), "some tossers"),
    "no starts, bent": (study_of(Tally("A", "x", 0, 0, 0, 0, 700, 300)), "heads"),
    "no starts": (study_of(Tally("A", "x", 0, 0, 0, 0, 15, 15)), "no starts"),
}


def said(analysis):
    return " ".join(reasons(analysis, verdict(analysis)))


@pytest.mark.parametrize(("study", "answer"), CASES.values(), ids=CASES)
def test_answers(study, answer):
    assert verdict(Analysis(study)).answer == answer


def test_one_biased_tosser_does_not_make_a_general_bias():
    analysis = Analysis(same_side_study((6000, 10_000), *[(5000, 10_000)] * 5))
    pooled = analysis.evidence.among(lambda model: model <= {"same_side"})
    assert pooled.log_bayes_factor("same_side") > 25
    assert verdict(analysis).answer == "some tossers"
    assert "clearest case is 0, at 60.0%" in said(analysis)


def test_one_bent_coin_among_fair_ones_is_named():
    fair = (Tally("A", coin, 500, 500, 500, 500) for coin in "wxy")
    analysis = Analysis(study_of(*fair, Tally("A", "bent", 700, 300, 700, 300)))
    assert verdict(analysis).answer == "some coins"
    assert re.search("Coins differ .* The clearest case is bent", said(analysis))


@pytest.mark.parametrize(
    ("study", "rate"),
    [
        (World(0.49, tossers=48, tosses_each=7000).study(), 0.49),
        (World(0.6, tossers=30, tosses_each=500).study(), 0.6),
        (World(0.4, tossers=30, tosses_each=500).study(), 0.4),
        (same_side_study(*[(4900, 10_000)] * 10), 0.49),
    ],
)
def test_identical_tossers_share_a_bias_and_do_not_differ(study, rate):
    analysis = Analysis(study)
    result = analysis_json(analysis)
    logs = result["log_inclusion_bayes_factors"]
    assert result["verdict"]["answer"] == ("same side" if rate > 0.5 else "other side")
    assert logs["tossers"] < 0 < STRONG < logs["same_side"]
    assert result["estimates"]["same_side"]["typical"]["value"] == pytest.approx(rate, abs=0.01)
    assert "Tossers differ" not in said(analysis)


def test_a_coin_that_favours_heads_has_no_same_side_bias():
    analysis = Analysis(study_of(Tally("A", "x", 4900, 2100, 2100, 900)))
    result = analysis_json(analysis)
    logs, estimates = result["log_inclusion_bayes_factors"], result["estimates"]
    assert (result["heads"], result["same_side"]) == (7000, 5800)
    assert result["verdict"]["answer"] == "heads"
    assert logs["same_side"] < 0 < 500 < logs["heads"]
    assert estimates["same_side"]["typical"]["value"] == pytest.approx(0.5, abs=0.001)
    assert result["tossers"][0]["same_side_estimate"] == estimates["same_side"]["typical"]
    in_table = [row[1] for row in tables.claims(analysis).rows[:2]]
    assert in_table == [odds(logs["same_side"]), odds(logs["heads"])]
    assert all(words in said(analysis) for words in [*in_table, "That count misleads"])


@pytest.mark.parametrize(("tossers", "planned"), [(1, 1), (2, 20), (25, 25)])
def test_the_size_needed_is_the_planners(tossers, planned):
    judged = verdict(Analysis(same_side_study(*[(10, 20)] * tossers)))
    assert judged.needed == Plan(planned).size
    assert judged.headline.startswith("Too few tosses to tell; about ")


def test_an_undecided_study_is_never_told_to_shrink():
    judged = verdict(Analysis(same_side_study(*[(2024, 4000)] * 15)))
    assert (judged.answer, judged.plan.rate) == ("too few", 0.505)
    assert judged.needed.tosses > 60_000


def test_a_few_tossers_who_differ_are_told_to_find_more():
    study = same_side_study(*((hits, 5000) for hits in (2400, 2500, 2600, 2700)))
    assert verdict(Analysis(study)).needed.tossers > 50


def test_leaving_tossers_out():
    study = same_side_study((350, 500), (250, 500), (255, 500))
    analysis = Analysis(study, left_out=("0",))
    assert analysis.counts.total("same_side") == (505, 1000)
    assert said(analysis).endswith("Left out: 0.")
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


@settings(max_examples=5)
@given(st.lists(st.builds(Tally, NAMES, NAMES, *[COUNTS] * 8), min_size=1, max_size=4))
def test_any_tallies_give_finite_numbers(tallies):
    analysis = Analysis(study_of(*tallies, Tally("A", "", 1)))
    result = analysis_json(analysis) | analysis.thesis_log_evidence
    assert json.loads(json.dumps(result, allow_nan=False))["tosses"] > 0
    for rate in analysis.rates("same_side", "tossers"):
        assert 0 <= rate.shrunken.low <= rate.shrunken.high <= 1
