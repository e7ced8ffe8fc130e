import json
import math

import pytest

from fakecoin.detect import METHODS, get_detector
from fakecoin.flips import to_text
from fakecoin.simulate import IdealCoin


def test_flips_may_be_spelled_in_any_way(run_cli):
    spellings = [["HTTHHT"], ["1,0,0,1,1,0"], ["heads tails", "Tails", "h", "h", "t"]]
    outputs = {run_cli("score", *words, "--json")[1] for words in spellings}
    assert len(outputs) == 1
    assert json.loads(outputs.pop())[0]["flips"] == 6


def test_a_live_detector_reports_its_evidence(run_cli):
    status, out, _ = run_cli("score", "HT" * 200, "--json")
    (judged,) = json.loads(out)
    assert (status, judged["verdict"], judged["flips"]) == (0, "fake", 400)
    assert judged["score"] == judged["log_bayes_factor"] > math.log(20)
    assert judged["p_faker"] == pytest.approx(1 / (1 + math.exp(-judged["score"])))
    assert 5 <= judged["caught_at"] <= 30


@pytest.mark.parametrize("method", METHODS)
def test_a_file_is_scored_in_order_by_every_method(run_cli, tmp_path, method):
    file = tmp_path / "flips.csv"
    file.write_text(f"id,flips\nzigzag,{'HT' * 50}\ntiny,HT\n")
    judged = json.loads(run_cli("score", file, "--method", method, "--json")[1])
    assert [(one["id"], one["verdict"]) for one in judged] == [
        ("zigzag", "fake"),
        ("tiny", "too short"),
    ]


def test_people_read_not_caught_and_never_a_certainty(run_cli):
    assert "not caught" in run_cli("score", "HHTHTTTHHT")[1]
    assert ">99.9%" in run_cli("score", "H" * 100)[1]


@pytest.mark.parametrize(
    "arguments", [["HTQ"], ["missing.csv"], [""], ["HT", "--method", "magic"], ["HT", "--what"], []]
)
def test_bad_input_gets_one_line_and_status_2(run_cli, arguments):
    status, out, err = run_cli("score", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    file = tmp_path_factory.mktemp("score") / "people.csv"
    rows = [f"p{n},{to_text(row)}" for n, row in enumerate(get_detector().sample(60, 80, rng=0))]
    file.write_text("\n".join(["id,flips", *rows]))
    return file


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_a_round_catches_sooner_and_leaves_the_verdict_alone(run_cli, people, method):
    plain, in_round = (
        json.loads(run_cli("score", people, "--json", "--method", method, *more)[1])
        for more in ([], ["--round"])
    )
    before, after = ([one.pop("caught_at") or 999 for one in each] for each in (plain, in_round))
    assert [one["verdict"] for one in plain] == [one["verdict"] for one in in_round]
    assert [one["score"] for one in plain] == [one["score"] for one in in_round]
    assert all(late >= early for late, early in zip(before, after, strict=True))
    assert after.count(999) < before.count(999)


@pytest.mark.parametrize("more", [[], ["--round"]])
def test_the_words_never_contradict_caught_at(run_cli, people, more):
    judged = json.loads(run_cli("score", people, "--json", *more)[1])
    lines = run_cli("score", people, *more)[1].splitlines()[1:]
    assert any(one["caught_at"] and one["verdict"] == "real" for one in judged)
    assert ["not caught" in line for line in lines] == [not one["caught_at"] for one in judged]


def test_only_the_same_participant_is_remembered(run_cli, tmp_path):
    win = to_text(IdealCoin().sample(100, rng=0)[0])
    file = tmp_path / "runs.csv"
    rows = [f"run{n},{name},{win}" for n, name in enumerate(["A", "B", "A", "", ""])]
    file.write_text("\n".join(["id,participant,flips", *rows]))
    judged = json.loads(run_cli("score", file, "--remember", "--json")[1])
    assert [one["trick"] for one in judged] == [None, None, "earlier run", None, None]
    assert judged[2]["caught_at"] <= 40
    assert "earlier run" in run_cli("score", file, "--remember")[1]
    assert "earlier run" not in run_cli("score", file)[1]


@pytest.mark.parametrize(
    "options", ["--round --remember", "--round --method varga", "--remember --method paper"]
)
def test_options_that_cannot_be_honoured_are_refused(run_cli, options):
    status, out, err = run_cli("score", "HT" * 20, *options.split())
    assert (status, out) == (2, "")
    assert options.split()[0].strip("-") in err
