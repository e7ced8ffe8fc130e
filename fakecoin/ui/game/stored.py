"""The game as other pages find it. The pad writes it: see ``web/game.js``."""

import json

import streamlit as st

from fakecoin.game.replay import LINK_PARAMETER, from_code
from fakecoin.ui import store

GAME = "game"
HISTORY = "history"


def last_game() -> str:
    """The flips of the replay that the address names, or else of the latest round with any."""
    if code := st.query_params.get(LINK_PARAMETER):
        return from_code(code).flips
    kept = json.loads(store.read(GAME) or "{}")
    games = filter(None, (kept.get("game"), kept.get("replaced")))
    return next((str(game["flips"]) for game in games if game["flips"]), "")
