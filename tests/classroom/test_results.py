"""The reveal's figures, and what leaves the room."""

import json
from contextlib import closing

import numpy as np
import pytest

from fakecoin.classroom import Coin, Database, Entry, Room, Stage, Task
from fakecoin.classroom.data import class_sequences, physical_tosses
from fakecoin.classroom.results import Guess, Result, best_fakers, judge_class, switch_rate
from fakecoin.classroom.simulated import open_simulated_room
from fakecoin.classroom.student import deal
from fakecoin.detect import get_detector
from fakecoin.detect.habits import Count, shared_habits
from fakecoin.files import File, read_sequences
from fakecoin.flips import parse_flips, to_text
from fakecoin.report.reveal import class_csv

ROOM = Room("BCDFGH", 40, everyone_fakes=False, simulated=False, stage=Stage.TRUTH, opened_at=0)
COIN_LIKE = "HHTHTTTTHTHHHTTHTHHHHHTTHTTTHHTHTTHHHTHT"
ENTRIES = [
    Entry(1, "=1+1", Task.FAKE, None, "HT" * 20),
    Entry(2, 'A "b", c;', Task.FAKE, None, COIN_LIKE),
    Entry(3, "Stopped early", Task.FAKE, None, "HHTHTTT"),
    Entry(4, "007", Task.TOSS, Coin.TAILS_UP, "TTHHHT"),
    Entry(5, "Total", Task.TOSS, Coin.ON_SCREEN, COIN_LIKE),
    Entry(6, "Two flips", Task.FAKE, None, "HT"),
    Entry(7, "No flips", Task.TOSS, Coin.HEADS_UP, ""),
]


def coins(count, length, seed):
    return list(np.random.default_rng(seed).integers(2, size=(count, length), dtype=np.int8))


def test_each_student_is_judged_as_they_would_be_alone():
    results = judge_class(ENTRIES)
    assert [result.entry.id for result in results] == [1, 2, 3, 4, 5]
    for result in results:
        alone = get_detector().judge(result.entry.flips)
        assert result.p_faker == pytest.approx(alone.p_faker, abs=1e-4)
    assert (results[0].guess, results[0].guessed_right) == (Guess.CAUGHT, True)
    assert switch_rate(results[0].flips) == 1


def test_stopping_early_does_not_win():
    assert [result.entry.id for result in best_fakers(judge_class(ENTRIES))] == [2, 1]


def test_an_uncaught_faker_a_flip_short_ranks_above_one_caught_at_the_last_flip():
    def result(number, flips, log_evidence, caught_at):
        entry = Entry(number, "", Task.FAKE, None, COIN_LIKE[:flips])
        return Result(entry, parse_flips(entry.flips), log_evidence, caught_at)

    results = [(40, -3, 12), (40, 1, 40), (38, 1.5, None), (39, -1, None), (40, 0, None)]
    ranking = best_fakers([result(number, *one) for number, one in enumerate(results)])
    assert [one.entry.id for one in ranking] == [3, 4, 2, 1, 0]


def test_the_chance_of_an_accusation_holds_for_on_screen_coins():
    honest = judge_class(
        Entry(n, "", Task.TOSS, Coin.ON_SCREEN, deal(str(n), 60)) for n in range(2_000)
    )
    assert np.mean([result.flips for result in honest]) == pytest.approx(0.5, abs=0.005)
    # The line is placed at 4.5%; three standard errors of 2,000 are 1.4 points.
    assert np.mean([not r.guessed_right for r in honest]) == pytest.approx(0.045, abs=0.014)


def test_the_class_and_the_command_catch_at_the_same_flip(run_cli):
    fell_back = "HT" * 9 + to_text(coins(1, 120, seed=3)[0])
    for flips in (fell_back, *map(to_text, coins(3, 37, seed=0)), "HHT" * 7):
        (result,) = judge_class([Entry(1, "", Task.FAKE, None, flips)])
        (printed,) = json.loads(run_cli("score", flips, "--round", "--json")[1])
        assert result.caught_at == printed["caught_at"]
        assert (result.guess is Guess.CAUGHT) == bool(printed["caught_at"])
    (result,) = judge_class([Entry(1, "", Task.FAKE, None, fell_back)])
    assert result.guess is Guess.CAUGHT
    assert result.p_faker < 0.9


def test_a_class_that_switches_too_often_is_told_so():
    switches = np.random.default_rng(0).random((12, 100)) < 0.7
    fakers = list((switches.cumsum(axis=1) % 2).astype(np.int8))
    strongest, *_, long_run, first_flip = shared_habits(fakers, coins(12, 100, seed=1))
    assert (strongest.deed, strongest.beyond_chance) == ("You switched sides", True)
    assert strongest.fakers == Count(switches[:, 1:].sum(), 12 * 99)
    assert strongest.shared_by == Count(12, 12)
    # The well-known chance of a run of 6 in 100 tosses.
    assert long_run.deed == "You had a run of 6 or more"
    assert long_run.coin == pytest.approx(0.8068, abs=1e-4)
    assert first_flip.fakers == Count(switches[:, 0].sum(), 12)


@pytest.mark.parametrize("held_keys", [[], [parse_flips("H" * 100)]])
def test_real_coins_seldom_share_a_habit_even_beside_a_held_key(held_keys):
    classes = (shared_habits(held_keys + coins(8, 100, seed), []) for seed in range(60))
    # At the promised 5%, more than 7 of 60 has a chance of 1%.
    assert sum(any(habit.beyond_chance for habit in habits) for habits in classes) <= 7


def test_only_tosses_by_hand_reach_the_study():
    (trial,) = physical_tosses(ENTRIES).trials
    assert (trial.tosser, to_text(trial.starts), to_text(trial.landings)) == (
        "007",
        "TTTHHH",
        "TTHHHT",
    )


def test_our_reader_opens_the_export_unchanged():
    content = class_csv(ROOM, ENTRIES)
    assert "\r\n'=1+1," in content.decode()
    expected = [(e.nickname, e.task is Task.FAKE, e.flips, "Class BCDFGH") for e in ENTRIES[:-1]]
    for sequences in (
        read_sequences([File("class.csv", content)]).sequences,
        class_sequences(ROOM, ENTRIES),
    ):
        assert [(s.id, s.is_fake, to_text(s.flips), s.source) for s in sequences] == expected


def test_a_simulated_class_is_complete_and_says_what_it_is():
    with closing(Database("sqlite://")) as database:
        room, entries = open_simulated_room(database, 100, rng=0).look()
    assert room.label.startswith("Simulated class")
    assert [entry.nickname for entry in entries] == [f"Student {n}" for n in range(1, 25)]
    assert {len(entry.flips) for entry in entries} == {100}
    assert len(physical_tosses(entries).trials) == 12
