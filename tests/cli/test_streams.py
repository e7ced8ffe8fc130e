"""The command in the surroundings that shells give it."""

import json
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent.parent / "samples"
FAKECOIN = shlex.join([sys.executable, "-m", "fakecoin"])


def shell(line):
    line = f"unset PYTHONUNBUFFERED; {line}"
    done = subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_redirected_output_holds_every_letter_under_a_windows_code_page(tmp_path):
    (tmp_path / "people.csv").write_text("id,flips\n学生 β,HTHTHHTT\n", encoding="utf-8")
    status, out, err = shell(f"PYTHONIOENCODING=cp1252 {FAKECOIN} score {tmp_path}/people.csv")
    assert (status, err) == (0, "")
    assert "学生 β" in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate > /dev/full", "No space left"),
        ("simulate --count 1000 > /dev/full", "No space left"),
        ("simulate >&-", "output is closed"),
        ("score - <&-", "standard input"),
    ],
)
def test_a_stream_that_fails_gives_one_line_and_status_2(line, message):
    status, _, err = shell(f"{FAKECOIN} {line}")
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


@pytest.mark.parametrize("redirection", ["2>&-", "2> /dev/full"])
def test_a_complaint_with_nowhere_to_go_stays_out_of_the_result(redirection):
    assert shell(f"{FAKECOIN} simulate --preset none {redirection}") == (2, "", "")


def test_a_reader_that_leaves_early_ends_the_command_quietly():
    status, out, err = shell(f"{FAKECOIN} simulate --count 5000 | head -c 10")
    assert (status, len(out), err) == (141, 10, "")


def test_patterns_that_the_shell_left_alone_are_expanded(run_cli, tmp_path):
    folder = tmp_path / "class [2]"
    folder.mkdir()
    for name in "b.csv", "a.csv", "c.txt":
        (folder / name).write_text(f"id,flips\n{name},HTHTHHTT\n")
    status, out, _ = run_cli("score", folder / "*.csv", "--json")
    assert (status, [one["id"] for one in json.loads(out)]) == (0, ["a.csv", "b.csv"])


def test_an_option_that_takes_files_takes_patterns_too(run_cli):
    trials = SAMPLES / "trials.csv"
    by_name = run_cli("audit", trials, "--recoded", trials, "--json")
    assert run_cli("audit", trials, "--recoded", SAMPLES / "trial?.csv", "--json") == by_name


def test_one_long_id_widens_no_other_row(run_cli, tmp_path):
    ids = ["x" * 50_000, *map(str, range(100))]
    (tmp_path / "people.csv").write_text("id,flips\n" + "".join(f"{id},HTHTHHTT\n" for id in ids))
    _, out, _ = run_cli("score", tmp_path / "people.csv")
    assert ids[0] in out
    assert len(out) < 60_000


def test_the_version(run_cli):
    project = tomllib.loads((SAMPLES.parent.parent / "pyproject.toml").read_text())["project"]
    assert run_cli("--version") == (0, f"fakecoin {project['version']}\n", "")
