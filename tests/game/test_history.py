from dataclasses import asdict, replace

import numpy as np
import pytest

from fakecoin.detect.habits import HABITS
from fakecoin.flips import to_text
from fakecoin.game.history import Played, is_repeat
from fakecoin.game.replay import from_code
from fakecoin.game.round import Game
from fakecoin.report.game_history import MENDS, shown_history
from fakecoin.simulate import IdealCoin
from fakecoin.ui.game.answer import Player, Request, answer

WIN, *COINS = map(to_text, IdealCoin().sample(100, 41, rng=0))


def played(number, flips="", lasted=100, length=100, origin="typed"):
    return Played(number, flips, length, "learned", origin, lasted, caught=lasted != length)


def ask(game, history=(), player=None):
    request = {"game": asdict(game), "have": 0, "stamp": "a", "history": list(map(asdict, history))}
    return answer(Request.of(request), player or Player())


def test_records_count_typed_games_of_one_level():
    history = [played(number, lasted=n) for number, n in enumerate([100, 100, 100, 31, 100])]
    history += [played(5, lasted=9, origin="practice"), played(6, lasted=None), played(7)]
    rounds, runs = shown_history([*history, played(8, lasted=240, length=None)]).records
    figures = {label: value for value, label in rounds.figures}
    assert figures == {"best": "100", "played": "6", "won": "5", "streak": "2", "best streak": "3"}
    assert "77 flips on average in your last 3 games, down from 100" in rounds.trend
    assert runs.brief == "Best 240"
    assert ask(Game(WIN, number=8), history)["result"]["meaning"] == "That is 3 wins in a row!"


@pytest.mark.parametrize(("switching", "mend"), [(0.6, "Stay on"), (0.4, "Change sides")])
def test_a_habit_too_slight_for_one_round_shows_over_many_with_its_mend(switching, mend):
    switches = np.random.default_rng(0).random((12, 100)) < switching
    rounds = map(to_text, (switches.cumsum(axis=1) % 2).astype(np.int8))
    sentence, advice = shown_history([played(0, flips) for flips in rounds]).habits[0]
    share = switches[:, 1:].mean()
    assert f"{max(share, 1 - share):.0%} of the time" in sentence
    assert advice.startswith(mend)


def test_coins_have_no_lasting_habit_and_every_habit_has_a_mend():
    assert not shown_history([played(0, flips) for flips in COINS]).habits
    assert MENDS.keys() == {habit.family for habit in HABITS}


@pytest.mark.parametrize(
    "again",
    [
        WIN,
        WIN[::-1],
        WIN.translate(str.maketrans("HT", "TH")),
        "".join("HT"[flip == "H"] if at % 12 == 0 else flip for at, flip in enumerate(WIN)),
    ],
    ids=["the same", "backwards", "swapped", "with slips"],
)
def test_a_round_played_before_is_practice(again):
    reply = ask(Game(again, number=1), [played(0, WIN)])
    assert (reply["origin"], reply["result"]["won"]) == ("repeat", False)
    assert from_code(reply["code"]).origin == "repeat"


def test_a_new_round_is_no_repeat_of_others_or_of_itself():
    assert not any(is_repeat(Game(flips), [played(0, WIN)]) for flips in COINS)
    assert ask(Game(WIN), [played(0, WIN)])["result"]["won"]


@pytest.mark.parametrize("origin", ["coin", "replay"])
def test_survival_does_not_learn_from_the_flips_of_others_nor_count_a_copy_of_them(origin):
    reply = ask(Game(WIN, None, stopped=True, number=1), [played(0, WIN, origin=origin)])
    assert (reply["result"]["lasted"], reply["origin"]) == (100, "repeat")


def test_a_link_gives_a_runs_score_without_the_memory_behind_it():
    run = Game(WIN[:40], None, stopped=True, number=1)
    own = ask(run, [played(0, WIN)])
    friends = ask(from_code(own["code"]))
    assert friends["result"]["lasted"] == own["result"]["lasted"] < 40
    assert friends["frames"][-1].height == pytest.approx(own["frames"][-1].height, abs=0.01)
    beaten = ask(replace(run, to_beat=own["result"]["lasted"]))["result"]
    assert beaten["won"]
    assert "You beat the link" in beaten["meaning"]


def test_the_history_is_sent_once_and_asked_for_when_lost():
    player, run = Player(), Game(WIN[:30], None, number=1)
    first = ask(run, [played(0, WIN)], player)
    later = {"game": asdict(run), "have": 0, "stamp": "a"}
    assert answer(Request.of(later), player)["frames"] == first["frames"]
    assert answer(Request.of(later), Player()) == {"wantsHistory": True}
