import math
from itertools import product

import numpy as np
import pytest

from fakecoin.detect import get_detector
from fakecoin.study.audit import audit_study
from fakecoin.study.audit.fabrication import log_threshold, screen_tossers
from fakecoin.study.audit.stretches import stretches_of
from fakecoin.study.data import UNKNOWN, Study, Trial
from tests.audit.studies import honest, startless, trial, typed


def named(trials):
    return audit_study(Study(tuple(trials))).fabricated


def test_the_evidence_has_an_expectation_of_at_most_one_for_every_honest_rate():
    """Summed exactly, over every way that five trials of two tosses can fall."""
    outcomes = [np.reshape(bits, (5, 2)) for bits in product((0, 1), repeat=10)]
    trials = [trial(str(i), 1, row) for i, rows in enumerate(outcomes) for row in rows]
    screenings = screen_tossers(stretches_of(trials), get_detector())
    evidence = np.exp([screening.log_evidence for screening in screenings])
    same = np.array([sum(s.same_side.sum() for s in each.stretches) for each in screenings])
    for rate in (0.5, 0.6, 0.7):
        assert 0.2 < evidence @ (rate**same * (1 - rate) ** (10 - same)) <= 1


def test_the_bar_rises_with_the_tossers_and_falls_with_the_flags():
    assert log_threshold([0.0]) == pytest.approx(math.log(20))
    assert log_threshold([0.0] * 48) == pytest.approx(math.log(960))
    assert log_threshold([0.0] * 46 + [math.log(500)] * 2) == pytest.approx(math.log(480))
    assert log_threshold([0.0] * 47 + [math.log(500)]) == pytest.approx(math.log(960))


def test_a_few_fakes_among_many_trials_are_found_and_pointed_at(rng):
    trials = honest(rng, 4, 60)
    for index in (5, 31, 47):
        trials[index] = trial("Tosser 0", f"fake {index}", typed(rng))
    audit = audit_study(Study(tuple(trials)))
    assert audit.fabricated == ["Tosser 0"]
    suspects = {stretch.trial.number for stretch in audit.screenings[0].suspects[:3]}
    assert suspects == {"fake 5", "fake 31", "fake 47"}


def test_fakes_inside_one_long_trial_are_found(rng):
    flips = np.concatenate([*(t.landings for t in honest(rng, 1, 20)), typed(rng, 300)])
    assert named([trial("A", "", flips)]) == ["A"]


@pytest.mark.parametrize("rate", [0.5, 0.6, 0.7])
def test_long_honest_records_are_not_named(rng, rate):
    assert named(honest(rng, 3, 80, rate=rate)) == []


def test_a_favoured_face_is_honest_however_it_was_written_down(rng):
    rows = (rng.random((60, 100)) < 0.62).astype(np.int8)
    unknown = np.full(100, UNKNOWN, dtype=np.int8)
    no_starts = [startless("A", 1, row) for row in rows[:30]]
    successes_only = [Trial("B", "", "1", unknown, unknown, row) for row in rows[30:]]
    assert named(no_starts + successes_only) == []


def test_giving_a_file_twice_adds_no_evidence(rng):
    study = Study(tuple(honest(rng, 2, 8)))
    once, twice = (audit_study(given).screenings for given in (study, study + study))
    assert [s.log_evidence for s in twice] == pytest.approx([s.log_evidence for s in once])


@pytest.mark.parametrize("flips", ["H" * 100, "HT" * 50, "HHT" * 33])
def test_mechanical_trials_are_named(flips):
    assert named([trial("A", number, flips) for number in range(5)]) == ["A"]
