"""The pad without feedback, for a class's flips and for recording tosses."""

import re
from collections.abc import Callable, Mapping

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.ui.pad.kept import kept_in_browser
from fakecoin.ui.pad.mount import WEB, Message, pad_view, wire

MAX_ENTRY_KEYS = 200_000

_view = pad_view("entry_pad", html=WEB / "entry.html", css=[], js=[WEB / "entry.js"])


def forget_entry(key: str) -> None:
    """Remove an entry from the browser."""
    kept_in_browser(f"entry.{key}", "")


def entry_pad(
    key: str,
    *,
    save: Callable[[str], None] | None = None,
    below: Callable[[str], None] | None = None,
    saved: str | None = None,
    length: int | None = None,
    trial_length: int = 100,
    first_trial: int = 1,
    keys: Mapping[str, str] | None = None,
    start: str = "",
    dealt: str = "",
    send_every: float = 0.3,
) -> None:
    """Collect an entry of H, T and X (a failed toss), which the browser keeps under ``key``.

    Args:
        save: Gets the whole entry after it changes. The pad counts it as saved once this returns;
            after an InputError it shows the message and tries again.
        below: Draws under the pad, given the entry last saved. Reruns without the page.
        saved: What the server holds, if it keeps entries. Unsent keys in the browser come first.
        length: Where the entry ends. Without it, trials of ``trial_length`` follow each other.
        keys: The player's own key for "H", "T" and, to allow failed tosses, "X".
        start: "H" or "T", to show the side on which each toss should start.
        dealt: An on-screen coin: one button reveals these flips in turn.
        send_every: Seconds between batches. The last flip is sent at once.
    """
    entry_key = f"entry-{key}"

    def answer(request: Message) -> Message:
        entry = request.get("flips")
        if not isinstance(entry, str) or not re.fullmatch(f"[HTX]{{0,{MAX_ENTRY_KEYS}}}", entry):
            raise InputError(f"An entry is up to {MAX_ENTRY_KEYS:,} heads, tails or failed tosses.")
        if save:
            save(entry)
        st.session_state[entry_key] = entry
        return {"saved": len(entry)}

    def draw_below() -> None:
        if below:
            below(st.session_state.get(entry_key, saved or ""))

    settings = {
        "key": key,
        "saved": saved,
        "length": length,
        "trialLength": trial_length,
        "firstTrial": first_trial,
        "keys": keys and dict(keys),
        "start": start,
        "dealt": dealt,
        "sendEvery": 1000 * send_every,
        "maxKeys": MAX_ENTRY_KEYS,
    }
    _view(key=f"view-{key}", data=[settings])
    wire(key, answer, draw_below)
