import json
from pathlib import Path

import pytest

from fakecoin.flips import to_text
from fakecoin.simulate import Correlated

QUICK = ("--method", "learned", "--method", "runs-test")


@pytest.fixture
def labelled(tmp_path):
    fakes = map(to_text, Correlated(covariances=[-0.8]).sample(60, 10, rng=0))
    rows = [f"fake,{flips}" for flips in fakes] + [
        f"real,{'HT' * 30}",
        f"real,{'HHTT' * 9}",
        "fake,HTH",
    ]
    path = tmp_path / "class.csv"
    path.write_text("\n".join(["label,flips", *rows]))
    return path


def test_without_files_it_prints_the_recorded_benchmark(run_cli):
    status, out, _ = run_cli("benchmark")
    assert status == 0
    assert "cross-validated by person" in out
    assert "illinois_class" in out


def test_it_measures_the_fakes_and_tallies_the_real_sequences(run_cli, labelled, tmp_path):
    saved = tmp_path / "result.json"
    status, out, _ = run_cli("benchmark", labelled, *QUICK, "--json", "--save", saved)
    result = json.loads(out)
    assert (status, result["sequences"], list(result["people"])) == (
        0,
        10,
        ["20", "30", "40", "50"],
    )
    assert result["methods"]["runs-test"]["at"]["50"]["caught"]["value"] == 1
    assert result["labelled_real"]["runs-test"] == {"called_fake": 1, "judged": 2}
    assert json.loads(saved.read_text())["methods"] == result["methods"]
    assert str(tmp_path) not in result["provenance"]["command"]


def test_people_are_told_of_ties_and_of_what_was_left_out(run_cli, labelled, tmp_path):
    status, out, err = run_cli("benchmark", labelled, tmp_path / "missing.csv", *QUICK)
    assert (status, "missing.csv" in err) == (1, True)
    assert "ties with Runs test" in out
    assert "fewer than 20 flips: 1" in out


def test_it_cross_validates_a_fitted_method(run_cli, labelled):
    _, out, _ = run_cli("benchmark", labelled, "--method", "mom", "--folds", 2, "--json")
    result = json.loads(out)
    assert result["folds"] == 2
    assert result["methods"]["mom"]["guessed"]["value"] > 0.85


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "best"], "no method 'best'"),
        (["--folds", "-1"], "number of folds"),
        (["--folds", "2", "--train-only", "taps*"], "matches none"),
        (["--train-only", "*"], "nothing to catch"),
        (["--save", "no/such/folder.json"], "folder that exists"),
        (["--save", "class.csv"], "ending in .json"),
    ],
)
def test_bad_options_get_one_line(run_cli, labelled, options, message):
    status, out, err = run_cli("benchmark", labelled, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_model_of_ones_own_is_measured_and_marked(run_cli, labelled, monkeypatch):
    monkeypatch.setattr("fakecoin.detect.calibration.NULL_SEQUENCES", 200)
    model = Path(__file__).parents[1] / "learned" / "model-v1.json"
    own, shipped = (
        json.loads(run_cli("benchmark", labelled, *QUICK, "--json", *more)[1])["methods"]["learned"]
        for more in (["--model", model], [])
    )
    assert (own["held_out"], shipped["held_out"]) == (False, True)
    assert own["guessed"] != shipped["guessed"]
