from dataclasses import replace
from difflib import SequenceMatcher
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from fakecoin.study.audit import audit_study
from fakecoin.study.audit.chance import log_neighbours
from fakecoin.study.audit.duplicates import find_duplicates, find_near_copies, matching_windows
from fakecoin.study.audit.stretches import join_short
from fakecoin.study.data import Study
from tests.audit.studies import honest, tossed, trial
from tests.study.worlds import World


def duplicates_in(trials):
    return find_duplicates(join_short(trials))


def longest_shared(one, other):
    return max(
        SequenceMatcher(None, one.tolist(), side.tolist(), autojunk=False).find_longest_match().size
        for side in (other, 1 - other)
    )


@given(
    seed=st.integers(0, 10_000),
    source=st.integers(0, 50),
    target=st.integers(0, 50),
    length=st.integers(40, 50),
    swapped=st.booleans(),
)
def test_a_copy_is_found_at_any_offset_and_either_way_round(seed, source, target, length, swapped):
    rng = np.random.default_rng(seed)
    original, copy = tossed(rng), tossed(rng)
    copy[target : target + length] = original[source : source + length] ^ swapped

    longest = duplicates_in(
        [trial("A", 1, original), *honest(rng, 2, 2), trial("B", 1, copy)]
    ).found[0]

    assert (longest.first.tosser, longest.second.tosser, longest.swapped) == ("A", "B", swapped)
    assert longest.length == longest_shared(original, copy)
    assert longest.second_offset - longest.first_offset == target - source


def test_a_match_never_runs_from_one_trial_into_the_next(rng):
    first, second = tossed(rng), tossed(rng)
    trials = [
        trial("A", 1, first),
        trial("A", 2, second),
        trial("B", 1, first),
        trial("B", 2, second),
    ]
    assert [duplicate.length for duplicate in duplicates_in(trials).found] == [100, 100]


def test_a_copy_within_one_long_trial_is_found(rng):
    flips = tossed(rng, 2000)
    flips[1500:1600] = flips[200:300]
    (found,) = duplicates_in([trial("A", "", flips)]).found
    assert found.first is found.second
    assert (found.second_offset - found.first_offset, found.length >= 100) == (1300, True)


def test_a_copy_across_short_trials_is_found_though_coins_take_turns(rng):
    rows = tossed(rng, 200).reshape(20, 10)
    trials = [
        replace(trial(tosser, number, row), coin=str(number % 2))
        for tosser in "AB"
        for number, row in enumerate(rows, 1)
    ]
    found = [(str(each.second), each.length) for each in duplicates_in(trials).found]
    assert found == [("B, trials 1 to 19", 100), ("B, trials 2 to 20", 100)]


def test_a_trial_pasted_many_times_is_listed_once_for_each_copy(rng):
    flips = tossed(rng)
    found = duplicates_in([trial("A", number, flips) for number in range(1000)]).found
    assert len(found) == 999
    assert {(duplicate.first.name, duplicate.length) for duplicate in found} == {("trial 0", 100)}


@pytest.mark.parametrize("flips", ["H" * 5000, "HT" * 2500, "H", "HT"])
def test_a_run_or_a_cycle_is_not_a_copy_of_itself(flips):
    assert duplicates_in([trial("A", 1, flips)]).found == []


@pytest.mark.parametrize(
    ("same_side", "heads", "starts"),
    [(0.5, 0.5, "chained"), (0.7, 0.7, "chained"), (0.3, 0.7, "fixed"), (0.7, 0.7, "heads")],
)
def test_honest_studies_are_seldom_flagged(same_side, heads, starts):
    world = World(same_side, heads, tossers=2, starts=starts)
    studies = [join_short(world.study(seed).trials) for seed in range(150)]
    assert sum(bool(find_duplicates(study).found) for study in studies) <= 2
    assert sum(bool(find_near_copies(study)) for study in studies) <= 2


def test_a_copy_is_found_among_the_chance_matches_of_a_bent_coin():
    trials = World(0.7, 0.7, tossers=30, starts="heads").study().trials
    (found,) = duplicates_in([*trials, replace(trials[40], tosser="Copier")]).found
    assert (found.first.trial, found.second.tosser, found.length) == (trials[40], "Copier", 100)


def test_the_expected_number_of_matches_agrees_with_a_count(rng):
    def count_matches(rows):
        windows = np.lib.stride_tricks.sliding_window_view(rows, 9, axis=1).reshape(-1, 9)
        return sum(len(set(one ^ other)) == 1 for one, other in combinations(windows, 2))

    counts = [count_matches(rng.integers(2, size=(20, 14))) for _ in range(20)]
    assert np.mean(counts) == pytest.approx(matching_windows(np.full(20, 14), 9), rel=0.15)


@given(st.text("01", min_size=7, max_size=11))
def test_the_bound_on_close_sequences_holds_against_a_count(other):
    distances = np.array([Levenshtein.distance("".join(s), other) for s in product("01", repeat=9)])
    for edits in range(distances.min(), 5):
        assert (distances <= edits).sum() <= round(np.exp(log_neighbours(9, len(other), edits)))


def test_a_touched_up_copy_is_a_near_copy(rng):
    original = tossed(rng)
    copy = 1 - original
    copy[7::14] ^= 1
    audit = audit_study(Study((trial("A", 1, original), *honest(rng), trial("B", 4, copy))))
    assert audit.duplicates.found == []
    assert [(str(n.first), str(n.second), n.edits) for n in audit.near_copies] == [
        ("A, trial 1", "B, trial 4", 7)
    ]
