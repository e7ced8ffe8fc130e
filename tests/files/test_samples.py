"""The sample files and the public data, against the totals that come with them."""

import json
from pathlib import Path

import pytest

from fakecoin.files import ReadOptions, Role, read_recodings, read_sequences, read_study
from fakecoin.study.data import UNKNOWN
from tests.files.made_up import Totals, totals_of

SAMPLES = Path(__file__).parents[1] / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
BARTOS = Totals(350_757, 175_421, 178_079, 350_757)


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_gives_its_expected_totals(name):
    expected = EXPECTED[name]
    options = ReadOptions(heads="K", tails="M") if "needs" in expected else ReadOptions()
    study = read_study([SAMPLES / name], options).study
    known_starts = 0 if expected["same_side"] is None else expected["tosses"]
    assert totals_of(study) == (
        expected["tosses"],
        expected["heads"] or 0,
        expected["same_side"] or 0,
        expected.get("same_side_of", known_starts),
    )
    tossers = {item.tosser for item in study.trials + study.tallies}
    assert len(tossers) == expected.get("tosser_count", 1)


def test_account_says_what_was_used_and_what_was_skipped():
    reading = read_study([SAMPLES / "stray-keys-resaved.csv"])
    (account,) = reading.accounts
    assert [(column.heading, column.role) for column in account.columns] == [
        ("date", Role.DATE),
        ("person", Role.TOSSER),
        ("coin", Role.COIN),
        ("start", Role.START),
        ("sequence", Role.SEQUENCE),
    ]
    assert (account.tosses, account.failed) == (160, 6)
    assert list(map(str, account.remarks[:2])) == [
        "Failed tosses were left out: 6 (lines 3–5)",
        "The stray character “u” was skipped: 6 (lines 2–5)",
    ]
    trial = reading.study.trials[1]
    assert (trial.tosser, trial.coin, trial.line, trial.date) == ("NA", "0.50EUR", 3, None)


def test_a_folder_is_read_and_its_bad_files_are_skipped():
    reading = read_study([SAMPLES])
    skipped = {account.file for account in reading.skipped_files}
    assert skipped == {"expected.json", "other-letters.csv"}
    kept = sum(totals["tosses"] for name, totals in EXPECTED.items() if name not in skipped)
    assert totals_of(reading.study).tosses == kept


def test_public_tosses_count_once_beside_their_own_summary(data_dir):
    reading = read_study([data_dir / "tosses/bartos"])
    assert totals_of(reading.study) == BARTOS
    assert [account.file for account in reading.skipped_files] == ["data-agg.csv"]
    assert totals_of(read_study([data_dir / "tosses/bartos/data-agg.csv"]).study) == BARTOS


def test_recodings_keep_unseen_tosses_as_unknown(data_dir):
    trials = read_recodings([data_dir / "tosses/sahrani/recodings.csv"]).study.trials
    assert len(trials) == 60
    assert (trials[0].tosser, trials[0].number, trials[0].dataset) == ("pierreG", "38", "Bc Thesis")
    assert sum((trial.landings == UNKNOWN).sum() for trial in trials) == 192


def test_human_sequences_keep_their_ids_and_people(data_dir):
    sequences = read_sequences([data_dir / "human/illinois_class.csv"]).sequences
    assert len(sequences) == 28
    assert (sequences[1].id, sequences[1].person) == ("illinois_class-002", ("illinois_class", "2"))
