import json

import numpy as np
import pytest
from scipy import special, stats

from fakecoin.study.evidence import STRONG
from fakecoin.study.planning import Plan
from fakecoin.study.priors import FOLLOW_UP
from tests.study.worlds import found_as_planned


@pytest.mark.parametrize(
    "plan",
    [Plan(12, 0.45, 0.04), Plan(40, 0.51, 0.01, chance=0.5, priors=FOLLOW_UP)],
    ids=["default", "published"],
)
def test_studies_of_the_planned_size_find_the_bias_as_often_as_promised(plan):
    found = [found_as_planned(plan, seed) for seed in range(80)]
    assert stats.binomtest(sum(found), len(found), plan.chance).pvalue > 0.02


@pytest.mark.parametrize(("rate", "tosses"), [(0.51, 4000), (0.51, 38_000), (0.4, 500), (0.7, 120)])
def test_one_tossers_chance_is_the_exact_one(rate, tosses):
    hits = np.arange(tosses + 1)
    parts = [
        np.log(weight) + special.betaln(a + hits, a + tosses - hits) - special.betaln(a, a)
        for weight, a in ((0.85, 312), (0.15, 2))
    ]
    is_strong = np.logaddexp(*parts) + tosses * np.log(2) >= STRONG
    exact = stats.binom.pmf(hits, tosses, rate) @ is_strong
    assert Plan(1, rate).chance_with(tosses) == pytest.approx(exact, abs=0.025)


def test_the_size_is_about_the_least_that_will_do():
    plan = Plan(100, 0.51, 0.016)
    each = plan.size.tosses_each
    assert plan.chance_with(0.9 * each) < 0.8 <= plan.chance_with(each) == plan.curve()[each]


def test_the_command_gives_tosses_hours_and_a_curve(run_cli):
    options = "--tossers", 20, "--rate", 55, "--spread", 2, "--chance", 90, "--seconds", 4
    result = json.loads(run_cli("plan", *options, "--json")[1])
    each = Plan(20, 0.55, 0.02, 0.9).size.tosses_each
    assert (result["tosses_each"], result["tosses"]) == (each, 20 * each)
    assert result["hours_each"] == pytest.approx(each * 4 / 3600)
    assert result["curve"][0]["chance"] < 0.1 < 0.99 < result["curve"][-1]["chance"]
    assert run_cli("plan", *options)[1].startswith(f"{each} tosses each, or about ")


def test_too_few_tossers_cannot_make_up_for_it(run_cli):
    result = json.loads(run_cli("plan", "--tossers", 10, "--json")[1])
    assert result["tosses_each"] is None
    assert max(point["chance"] for point in result["curve"]) < 0.5
    assert Plan(result["with_more_tossers"]["tossers"], spread=0.016).size
    assert run_cli("plan", "--tossers", 10)[1].startswith("Too few tossers")
    assert run_cli("plan", "--rate", 50)[1].startswith("No study would find")


@pytest.mark.parametrize(
    "options",
    [("--rate", 0.51), ("--rate", "nan"), ("--chance", 100), ("--tossers", 0), ("--seconds", 0)],
)
def test_bad_options_get_one_line(run_cli, options):
    status, output, errors = run_cli("plan", *options)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert "must be between" in errors
