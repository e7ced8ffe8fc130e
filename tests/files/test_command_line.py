import json
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples"
OTHER_LETTERS = SAMPLES / "other-letters.csv"


def test_a_question_names_the_options_that_answer_it(run_cli):
    status, output, errors = run_cli("tosses", OTHER_LETTERS)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert "Answer with --heads K --tails M, or --heads M --tails K." in errors


def test_options_correct_the_reading(run_cli):
    flags = ["--heads", "K", "--tails", "M", "--failed", "F", "--column", "person=none", "--json"]
    status, output, _ = run_cli("tosses", OTHER_LETTERS, *flags)
    (account,) = json.loads(output)["files"]
    assert (status, account["tosses"], account["failed"]) == (0, 160, 14)
    assert account["columns"] == {"start": "start", "sequence": "sequence"}


def test_the_account_comes_first_and_a_skipped_file_gives_status_1(run_cli):
    status, output, errors = run_cli("tosses", SAMPLES / "trials.csv", OTHER_LETTERS)
    assert status == 1
    assert output.startswith("trials.csv: 160 tosses kept, one row a trial\n")
    assert "Failed tosses were left out: 4 (lines 2–3, 5)" in output
    assert errors.startswith("fakecoin: skipped other-letters.csv: The tosses are written as")


def test_an_unknown_role_is_refused(run_cli):
    status, _, errors = run_cli("tosses", OTHER_LETTERS, "--column", "colour=2")
    assert status == 2
    assert "The roles are sequence, start" in errors
