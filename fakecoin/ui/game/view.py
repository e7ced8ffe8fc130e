"""The game's pad on its page."""

import secrets
from dataclasses import asdict
from pathlib import Path

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.game.replay import LINK_PARAMETER, from_code
from fakecoin.game.round import MAX_GAME_FLIPS, OPPONENTS, ROUND_LENGTHS, Game
from fakecoin.ui import handoff
from fakecoin.ui.game.answer import answer
from fakecoin.ui.pad.mount import Message, pad_view, wire

_WEB = Path(__file__).with_name("web")
_view = pad_view(
    "game_pad",
    html=_WEB / "game.html",
    css=[_WEB / "game.css"],
    js=[_WEB / f"{name}.js" for name in ("frames", "curve", "inside", "result", "share", "game")],
)


def game_pad() -> None:
    settings = {
        "newGame": asdict(Game()),
        "opponents": OPPONENTS,
        "lengths": ROUND_LENGTHS,
        "maxFlips": MAX_GAME_FLIPS,
        "linkStart": f"{(st.context.url or '').rstrip('/')}/?{LINK_PARAMETER}=",
    }
    _view(key="view-game", data=[settings, _opened_link()])
    wire("game", _answer)


def _answer(request: Message) -> Message:
    reply = answer(request, st.session_state.setdefault("watches", {}))
    if request["game"]["flips"]:
        handoff.remember_game(request["game"]["flips"])
    return reply


def _opened_link() -> Message | None:
    """Take the game out of the address, so that a refresh does not open it a second time."""
    if LINK_PARAMETER in st.query_params:
        try:
            opened: Message = {"game": asdict(from_code(st.query_params[LINK_PARAMETER]))}
        except InputError as error:
            opened = {"error": str(error)}
        st.session_state["opened_link"] = {**opened, "id": secrets.token_hex(8)}
        del st.query_params[LINK_PARAMETER]
    return st.session_state.get("opened_link")
