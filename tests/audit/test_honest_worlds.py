"""Honest tossers with biased coins are not flagged, whichever way they start and keep records."""

from dataclasses import replace

import numpy as np
import pytest

from fakecoin.report.audit import audit_json
from fakecoin.study.audit import audit_study, findings
from fakecoin.study.data import UNKNOWN, Study
from tests.audit.studies import honest, tossed, trial
from tests.study.worlds import World, grid


def flagged(study):
    return any(finding.flagged for finding in findings(audit_study(study)))


def test_a_slice_of_the_grid_is_flagged_at_most_one_time_in_twenty():
    worlds = np.random.default_rng(0).choice(grid(), 80, replace=False)
    assert sum(flagged(world.study(seed)) for seed, world in enumerate(worlds)) <= 4


@pytest.mark.parametrize("same_side", [0.4, 0.45])
def test_tossers_who_turn_the_coin_over_are_not_accused(same_side):
    world = World(same_side, tossers=8)
    assert not any(audit_study(world.study(seed)).fabricated for seed in range(10))


def test_both_biases_at_once_are_honest():
    world = World(same_side=0.6, heads=0.6, tossers=2, tosses_each=4000)
    assert sum(flagged(world.study(seed)) for seed in range(20)) <= 1


@pytest.mark.parametrize("size", [10, 100])
def test_a_tosser_may_have_a_fair_coin_and_a_bent_one(rng, size):
    def study():
        coins = [("Fair", 0.5), ("Bent", 0.7)] * (1500 // size)
        return Study(
            tuple(
                replace(trial("A", number, rng.random(size) < heads), coin=coin)
                for number, (coin, heads) in enumerate(coins)
            )
        )

    assert sum(flagged(study()) for _ in range(20)) <= 1


@pytest.mark.parametrize("starts", ["chained", "heads"])
@pytest.mark.parametrize("lost", [("starts", "same_side"), ("starts", "landings")])
def test_biases_are_allowed_for_when_the_record_leaves_sides_out(starts, lost):
    unknown = dict.fromkeys(lost, np.full(100, UNKNOWN, dtype=np.int8))
    trials = World(0.7, 0.7, tossers=3, tosses_each=8000, starts=starts).study().trials
    assert not flagged(Study(tuple(replace(each, **unknown) for each in trials)))


@pytest.mark.parametrize("rate", [0.15, 0.3, 0.4])
def test_landing_on_the_other_side_gets_a_note_with_both_explanations(rng, rate):
    turner = [trial("Turner", number, tossed(rng, rate=rate)) for number in range(30)]
    audit = audit_study(Study((*honest(rng), *turner)))
    (note,) = (finding for finding in findings(audit) if "Turner" in finding.text)
    share = 1 - np.mean([each.same_side for each in turner])
    assert f"Turner ({share:.0%}) lands on the other side" in note.text
    assert ("turned over" in note.text, "make up" in note.text, note.flagged) == (True, True, False)
    result = audit_json(audit)
    assert (result["fabricated"], result["often_other_side"]) == ([], ["Turner"])
