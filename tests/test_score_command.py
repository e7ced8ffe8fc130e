import json
import math

import pytest

from fakecoin.detect import METHODS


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
