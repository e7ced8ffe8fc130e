"""The instructor's secrets: kept by the browser, and never drawn on the page."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

_HERE = Path(__file__).parent
_CHANGES = "keyring_changes"

_keyring = st.components.v2.component(
    "classroom_keyring", js=(_HERE / "keyring.js").read_text(encoding="utf-8")
)
_copy_button = st.components.v2.component(
    "classroom_copy_button",
    html='<button class="class-copy"></button>',
    js=(_HERE / "copy_button.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


@dataclass(frozen=True)
class Keyring:
    secrets: dict[str, str]
    """By room code, oldest first."""
    offered: str
    """The end of a secret link that this tab was opened with, not yet checked."""


def read_keyring() -> Keyring | None:
    """What this browser holds, or None until it has answered and made every change.

    Call it once a run.
    """
    changes: dict[str, str] = st.session_state.get(_CHANGES, {})
    # A list, because Streamlit loads pandas to look inside a dictionary.
    held = _keyring(key="kept-rooms", data=list(changes.items()), on_held_change=lambda: None).held
    if held is None:
        return None
    keyring = Keyring(held["secrets"], held["offered"])
    if any(keyring.secrets.get(code, "") != secret for code, secret in changes.items()):
        return None
    st.session_state[_CHANGES] = {}
    return keyring


def keep_secret(code: str, secret: str) -> None:
    """Have the browser keep this from the next run on."""
    st.session_state[_CHANGES] = st.session_state.get(_CHANGES, {}) | {code: secret}


def forget_secret(code: str) -> None:
    keep_secret(code, "")


def copy_button(label: str, text: str) -> None:
    _copy_button(data=[label, text], width="content")
