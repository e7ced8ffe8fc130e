import math
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats

from fakecoin.detect import get_detector
from fakecoin.flips import parse_flips
from fakecoin.study.audit import audit_study, fabrication
from fakecoin.study.audit.fabrication import log_threshold, screen_tossers
from fakecoin.study.audit.stretches import Stretch, stretches_of
from fakecoin.study.data import UNKNOWN, Study, Trial, same_side_of
from tests.audit.studies import honest, startless, trial, typed
from tests.study.worlds import World


def named(trials):
    return audit_study(Study(tuple(trials))).fabricated


def test_the_odds_have_an_expectation_of_at_most_one_for_every_pair_of_honest_coins(monkeypatch):
    """Summed exactly, over every way that four trials of two tosses can fall."""
    monkeypatch.setattr(fabrication, "SHUFFLED_FROM", np.inf)
    trials = [
        replace(trial(str(bits), 1, row), coin=coin)
        for bits in product((0, 1), repeat=8)
        for row, coin in zip(np.reshape(bits, (4, 2)), "aabb", strict=True)
    ]
    screenings = screen_tossers(stretches_of(trials), get_detector())
    odds = np.exp([s.log_evidence for s in screenings]) / (1 - fabrication.SHUFFLE_SHARE)
    starts = np.array([[one.trial.starts for one in s.stretches] for s in screenings])
    landings = np.array([[one.flips for one in s.stretches] for s in screenings])
    expectations = []
    for rates in product((0.155, 0.5, 0.845), repeat=4):
        heads = np.reshape(rates, (2, 2))[[[0], [0], [1], [1]], starts]
        expectations.append(odds @ np.where(landings, heads, 1 - heads).prod(axis=(1, 2)))
    assert 0.1 < max(expectations) <= 1


def transitions(starts, landings):
    return Counter(zip(starts, landings, strict=True))


@pytest.mark.parametrize("record", ["both sides", "landings", "same sides"])
def test_a_chain_is_shuffled_evenly_among_the_orders_that_any_coin_makes_as_likely(rng, record):
    tossed = trial("A", 1, "HHTHTTTHHT")
    wanted = transitions(tossed.starts, tossed.landings)
    orders = [trial("A", 1, bits) for bits in product((0, 1), repeat=10)]
    orders = [each for each in orders if transitions(each.starts, each.landings) == wanted]
    unknown = np.full(10, UNKNOWN, dtype=np.int8)
    if record == "landings":
        tossed = startless("A", 1, tossed.landings)
        orders = [each for each in orders if each.landings[0] == 1]
    elif record == "same sides":
        tossed = replace(tossed, starts=unknown, landings=unknown)
    drawn = Counter(map(tuple, Stretch.of(tossed).shuffles(6000, rng)))
    assert set(drawn) == {
        tuple(o.same_side if record == "same sides" else o.landings) for o in orders
    }
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001


def test_tosses_from_a_fixed_start_are_shuffled_into_every_order(rng):
    starts, landings = np.ones(6, dtype=np.int8), parse_flips("HTHHTH")
    fixed = Trial("A", "", "1", starts, landings, same_side_of(starts, landings))
    drawn = set(map(tuple, Stretch.of(fixed).shuffles(500, rng)))
    assert drawn == {bits for bits in product((0, 1), repeat=6) if sum(bits) == 4}


@pytest.mark.parametrize("starts", ["chained", "fixed"])
def test_honest_tossers_beat_nine_shuffles_one_time_in_ten(rng, starts):
    stretches = stretches_of(
        World(0.3, 0.7, tossers=300, tosses_each=60, starts=starts).study().trials
    )
    rows = np.vstack([np.vstack([each.flips, each.shuffles(9, rng)]) for each in stretches])
    heads = get_detector().trace(rows).p_heads
    typedness = np.log(np.where(rows, heads, 1 - heads)).sum(axis=1).reshape(300, 10)
    assert stats.binomtest(int((typedness.argmax(axis=1) == 0).sum()), 300, 0.1).pvalue > 0.01


def test_the_bar_rises_with_the_tossers_and_falls_with_the_flags():
    assert log_threshold([0.0]) == pytest.approx(math.log(25))
    assert log_threshold([0.0] * 48) == pytest.approx(math.log(1200))
    assert log_threshold([0.0] * 46 + [math.log(700)] * 2) == pytest.approx(math.log(600))
    assert log_threshold([0.0] * 47 + [math.log(700)]) == pytest.approx(math.log(1200))


def test_a_habit_that_takes_many_trials_to_learn_is_found(rng):
    flips, run = [1], 0
    for draw in rng.random(2399):
        run = run + 1 if draw < (0.45, 0.25, 0.08, 0.03)[min(run, 3)] else 0
        flips.append(flips[-1] ^ (run == 0))
    screening = audit_study(Study((*honest(rng), trial("A", 1, flips)))).screenings[0]
    assert screening.trial_evidence.sum() < 10 < screening.log_evidence
    assert (screening.tosser, len(screening.suspects) > 12) == ("A", True)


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


def test_a_trial_keyed_in_twice_is_a_copy_and_not_a_habit(rng):
    trials = honest(rng, 2, 3)
    again = trial("Tosser 0", "again", trials[0].landings ^ (np.arange(100) == 70))
    audit = audit_study(Study((trials[0], again, *trials[1:])))
    assert (audit.fabricated, {copy.second.trial for copy in audit.copies}) == ([], {again})


@pytest.mark.parametrize("flips", ["H" * 100, "HT" * 50, "HHT" * 33])
def test_mechanical_trials_are_named(flips):
    assert named([trial("A", number, flips) for number in range(5)]) == ["A"]
