"""The game's pad on its page."""

from dataclasses import asdict
from pathlib import Path

import streamlit as st

from fakecoin.detect.live import MAX_REMEMBERED_FLIPS, MAX_REMEMBERED_RUNS
from fakecoin.errors import InputError
from fakecoin.game.replay import LINK_PARAMETER, from_code
from fakecoin.game.round import MAX_GAME_FLIPS, OPPONENTS, PRACTICE_TITLE, ROUND_LENGTHS, Game
from fakecoin.report.game import ORIGIN_BADGES, TRICK_SENTENCES
from fakecoin.ui import store
from fakecoin.ui.game import socket
from fakecoin.ui.game.answer import Player, Request, answer
from fakecoin.ui.game.stored import GAME, HISTORY
from fakecoin.ui.pad.mount import Message, pad_view, wire
from fakecoin.ui.sitemap import PAGES

_WEB = Path(__file__).with_name("web")
_SCRIPTS = ("frames", "curve", "inside", "result", "history", "share", "game")
_view = pad_view(
    "game_pad",
    html=_WEB / "game.html",
    css=[_WEB / "game.css"],
    js=[_WEB / f"{name}.js" for name in _SCRIPTS],
)


def game_pad() -> None:
    settings = {
        "names": {"game": GAME, "history": HISTORY},
        "newGame": asdict(Game()),
        "opponents": OPPONENTS,
        "practiceTitle": PRACTICE_TITLE,
        "lengths": ROUND_LENGTHS,
        "maxFlips": MAX_GAME_FLIPS,
        "maxKept": {"games": MAX_REMEMBERED_RUNS, "flips": MAX_REMEMBERED_FLIPS},
        "badges": ORIGIN_BADGES,
        "tricks": TRICK_SENTENCES,
        "linkParameter": LINK_PARAMETER,
        "socketAddress": socket.ADDRESS,
    }
    _view(key="view-game", data=[settings, _linked_game()])
    wire("game", _answer)


def compare_link() -> None:
    replay = {name: code for name, code in st.query_params.items() if name == LINK_PARAMETER}
    st.page_link(
        PAGES["Compare"].script,
        query_params={"view": "game", **replay},
        label="See what every detector says about this game →",
    )


def _answer(message: Message) -> Message:
    return answer(Request.of(message), store.remembered("player", None, Player))


def _linked_game() -> Message | None:
    """A replay lives in the address and never in the store, so it cannot replace a round."""
    code = st.query_params.get(LINK_PARAMETER)
    if code is None:
        return None
    try:
        return {"code": code, "game": asdict(from_code(code))}
    except InputError as error:
        return {"code": code, "error": str(error)}
