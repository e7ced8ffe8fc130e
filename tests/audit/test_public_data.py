"""The audit of the 350,757 public tosses, and of the thesis's 60 re-codings."""

import pytest

from fakecoin.files import read_recodings, read_sequences, read_study
from fakecoin.study.audit import audit_study
from fakecoin.study.data import Study
from tests.audit.studies import trial


@pytest.fixture(scope="module")
def audit(data_dir):
    study = read_study(sorted(data_dir.glob("tosses/bartos/merged-*.csv"))).study
    recodings = read_recodings([data_dir / "tosses/sahrani/recodings.csv"]).study
    return audit_study(study, recodings.trials)


def test_the_one_duplicate_is_found(audit):
    (duplicate,) = audit.duplicates.found
    assert (duplicate.first.trial.number, duplicate.second.trial.number) == ("45", "46")
    assert (duplicate.first.tosser, duplicate.second.tosser) == ("ingeborgR", "ingeborgR")
    assert duplicate.length == 99
    assert [(str(near.second), near.edits) for near in audit.near_copies] == [
        ("adamF, trial 46 (Marathon)", 12)
    ]


def test_no_honest_tosser_is_named(audit):
    assert (audit.tosses, len(audit.screenings)) == (350_757, 48)
    assert audit.fabricated == audit.often_other_side == []
    assert not any(spread.flagged for spread in audit.spreads)


def test_the_error_rate_is_the_thesiss(audit):
    errors = audit.errors
    assert (len(audit.recoded), errors.kept, errors.rate.places) == (60, 55, 5531)
    assert errors.rate.errors == pytest.approx(57, abs=3)  # Ties in the alignment can move it.
    assert errors.rate.mean == pytest.approx(0.0105, abs=0.0001)
    assert errors.rate.interval == pytest.approx((0.0080, 0.0134), abs=0.0001)
    assert not any(lean.flagged for lean in errors.leans.values())


def test_three_recodings_are_of_other_trials(audit):
    mix_ups = {
        (
            recoded.likely_trial.tosser,
            recoded.recoding.trial.number,
            recoded.likely_trial.trial.number,
        )
        for recoded in audit.recoded
        if recoded.likely_trial
    }
    assert mix_ups == {("alexandraS", "23", "22"), ("ingeborgR", "62", "61"), ("adamF", "36", "42")}


def test_at_least_half_of_planted_typists_are_named(audit, data_dir):
    """A regression test only: the shipped filter was fitted on these people."""
    files = [data_dir / "human" / name for name in ("biesaga2021_s1.csv", "guseva2025_fmri.csv")]
    people = {s.person: s.flips for s in read_sequences(files).sequences if len(s.flips) >= 300}
    planted = [
        trial(f"Typist {index}", number, row)
        for index, flips in enumerate(people.values())
        for number, row in enumerate(flips[:300].reshape(3, 100))
    ]
    named = audit_study(audit.study + Study(tuple(planted))).fabricated
    assert all(name.startswith("Typist") for name in named)
    assert len(named) >= len(people) / 2 > 50
