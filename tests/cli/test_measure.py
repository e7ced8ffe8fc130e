import csv
import json

import pytest


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "class.csv"
    path.write_text(f"id,condition,flips\n=1+1,a,{'HT' * 50}\nB,b,{'H' * 20}\n")
    return path


def test_the_table_marks_what_is_outside_a_coins_range(run_cli, file):
    status, out, _ = run_cli("measure", file, "--show", "heads_share")
    assert status == 0
    assert "50.0% (40.0% to 60.0%)" in out
    assert "100.0%* (30.0% to 70.0%)" in out


def test_json_and_csv_hold_every_measure_and_the_files_own_columns(run_cli, file):
    _, out, _ = run_cli("measure", file, "--json", "--csv", saved := file.with_name("out.csv"))
    first, second = json.loads(out)
    assert (first["condition"], first["switch_rate"], first["lempel_ziv"]) == ("a", 1, 3)
    assert (second["runs_z"], second["longest_run"]) == (None, 20)
    rows = list(csv.DictReader(saved.read_text("utf-8-sig").splitlines()))
    assert list(rows[0]) == list(first)
    assert (rows[0]["id"], rows[1]["runs_z"]) == ("'=1+1", "")


def test_typed_flips_are_measured(run_cli):
    assert json.loads(run_cli("measure", "HHT", "T", "--json")[1])[0]["switch_rate"] == 1 / 3


def test_it_refuses_an_unknown_measure_and_to_write_over_its_input(run_cli, file):
    assert "choose from p_faker" in run_cli("measure", file, "--show", "luck")[2]
    assert "one of the inputs" in run_cli("measure", file, "--csv", file)[2]
