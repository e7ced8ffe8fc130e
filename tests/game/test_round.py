import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.errors import InputError
from fakecoin.game.replay import from_code, to_code
from fakecoin.game.round import MAX_GAME_FLIPS, OPPONENTS, Game, Origin
from fakecoin.ui.game.answer import Player, Request, answer


def test_pasting_more_than_a_round_drops_nothing():
    game = Game("HH", length=50).with_pasted("T" * 60)
    assert (game.flips, game.length, game.origin) == ("HH" + "T" * 60, None, "practice")


def test_pasting_after_a_round_starts_the_next():
    assert Game("H" * 50, length=50).with_pasted("TT").flips == "TT"


@pytest.mark.parametrize("text", ["", " , ", "HTQ", "H" * (MAX_GAME_FLIPS + 1)])
def test_bad_pasted_text_is_refused(text):
    with pytest.raises(InputError):
        Game().with_pasted(text)


def test_a_coin_finishes_the_round_and_owns_it_only_if_it_flipped_it_all():
    helped, alone = Game("HHT").with_coin(1), Game().with_coin(1)
    assert (helped.flips[:3], len(helped.flips), helped.origin) == ("HHT", 100, "practice")
    assert (len(alone.flips), alone.origin) == (100, "coin")


@given(
    st.text("HT", max_size=100),
    st.sampled_from([100, 137, None]),
    st.sampled_from([*OPPONENTS]),
    st.sampled_from(get_args(Origin)),
    st.booleans(),
)
def test_a_link_carries_the_game(flips, length, opponent, origin, stops):
    game = Game(flips, length, opponent, origin, stopped=stops and bool(flips) and not length)
    assert from_code(to_code(game)) == replace(game, shared=True)


@pytest.mark.parametrize("link", json.loads(Path(__file__).with_name("links-v1.json").read_text()))
def test_a_link_of_the_first_release_keeps_opening(link):
    game = from_code(link["code"])
    assert (game.flips, game.length, game.opponent) == (
        link["flips"],
        link["length"],
        link["opponent"],
    )
    reply = answer(Request.of({"game": asdict(game), "have": 0}), Player())
    assert reply["origin"] == "replay"
    assert bool(reply["result"]) == (link["length"] in (None, len(link["flips"])))


def test_any_cut_or_slip_in_a_link_is_noticed():
    code = to_code(Game("HTTH" * 25))
    for at in range(len(code)):
        for damaged in (code[:at], code[:at] + "7X"[code[at] == "7"] + code[at + 1 :]):
            with pytest.raises(InputError, match="damaged"):
                from_code(damaged)
