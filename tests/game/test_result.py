import re
from dataclasses import replace

import pytest

from fakecoin.detect import get_detector
from fakecoin.detect.evaluation.recorded import rank_among_people
from fakecoin.flips import to_text
from fakecoin.game.opponents import opponent_for
from fakecoin.game.round import OPPONENTS, Game
from fakecoin.report.game import result_of, share_text
from fakecoin.simulate import IdealCoin


def result(game):
    return result_of(game, opponent_for(game, {}))


def test_a_zigzag_ranks_last_and_a_coin_high():
    coin = to_text(IdealCoin().sample(100, rng=0)[0])
    last, high = (
        rank_among_people("learned", 100, get_detector().judge(flips).score)
        for flips in ("HT" * 50, coin)
    )
    assert last <= 0.05
    assert high >= 0.6
    assert f"those of {min(high, 0.99):.0%} of real people" in result(Game(coin)).facts[-1]


def test_the_games_own_coin_is_given_no_tells_however_odd_its_flips():
    assert result(Game("HT" * 50)).tells
    assert not result(Game("HT" * 50, origin="coin")).tells


def test_no_figure_is_quoted_for_a_length_that_was_not_measured():
    facts = " ".join(result(Game.of("HHT" * 100)).facts)
    assert "people" not in facts
    assert "at most 5%" in facts


@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize("game", [Game("HT" * 50), Game("H", None, stopped=True)])
def test_every_opponent_gives_one_figure_for_coins_and_counts_in_good_english(game, opponent):
    game = replace(game, opponent=opponent)
    words = f"{result(game)} {share_text(game, opponent_for(game, {}))}"
    assert re.findall(r"[\d.]+% of real coins,", words) == ["5% of real coins,"]
    assert not re.search(r"\b1 flips", words)


def test_a_trick_is_named_but_never_of_the_games_own_coin():
    pi = "".join(
        "TH"[int(digit) % 2] for digit in "31415926535897932384626433832795028841971693993751"
    )
    assert result(Game(pi, 50)).meaning == "Those are the digits of π, odd and even."
    assert "π" not in result(Game(pi, 50, origin="coin")).meaning


def test_only_a_typed_round_is_won_and_shared_as_such():
    flips = to_text(IdealCoin().sample(100, rng=0)[0])
    for origin, said in (("typed", ""), ("practice", " (practice)"), ("coin", " (a real coin)")):
        game = Game(flips, origin=origin)
        _, outcome, picture = share_text(game, opponent_for(game, {})).splitlines()
        assert outcome == f"Survived 100 flips against the learned filter{said}."
        assert re.fullmatch("[▁-█]{16} 🏆", picture)
        assert result(game).won == (origin == "typed")
