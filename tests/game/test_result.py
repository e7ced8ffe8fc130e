import re

from fakecoin.flips import to_text
from fakecoin.game.opponents import opponent_for
from fakecoin.game.result import result_of
from fakecoin.game.round import Game
from fakecoin.simulate import IdealCoin


def result(game):
    return result_of(game, opponent_for(game, {}))


def share_beaten(game):
    return int(re.search(r"(\d+)% of real people", " ".join(result(game).facts))[1])


def test_a_zigzag_ranks_last_and_a_coin_high():
    assert share_beaten(Game("HT" * 50)) <= 5
    assert share_beaten(Game(to_text(IdealCoin().sample(100, rng=0)[0]))) >= 60


def test_the_games_own_coin_is_given_no_tells_however_odd_its_flips():
    assert result(Game("HT" * 50)).tells
    assert not result(Game("HT" * 50, origin="coin")).tells


def test_no_figure_is_quoted_for_a_length_that_was_not_measured():
    facts = " ".join(result(Game.of("HHT" * 200)).facts)
    assert "people" not in facts
    assert "at most 5%" in facts


def test_the_longest_run_rule_quotes_its_exact_false_alarms():
    # 100 fair flips hold no run of 5 with probability 0.0283 (a Tetranacci number over 2^99).
    assert "2.8% of real coins" in result(Game("HHT" * 33 + "H", opponent="varga")).facts[0]
