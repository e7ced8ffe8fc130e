"""The game as other pages find it. The pad writes it: see ``web/game.js``."""

import json

import streamlit as st

from fakecoin.game.replay import LINK_PARAMETER, from_code
from fakecoin.game.round import Game
from fakecoin.ui import store

GAME = "game"
HISTORY = "history"


def last_game() -> Game:
    """The replay that the address names, or else the latest game with any flips."""
    if code := st.query_params.get(LINK_PARAMETER):
        return from_code(code)
    kept = json.loads(store.read(GAME) or "{}")
    games = filter(None, (kept.get("game"), kept.get("replaced")))
    return next((Game(**game) for game in games if game["flips"]), Game())
