"""A value that the browser keeps over a refresh, out of sight of the address bar."""

import streamlit as st

from fakecoin.ui.pad.mount import WEB, read

_kept = st.components.v2.component("kept_value", js=read(WEB / "kept.js"))


def kept_in_browser(name: str, value: str | None = None, *, default: str = "") -> str | None:
    """What this browser holds under ``name``: "" for nothing, None until it has answered.

    Pass ``value`` to store it, or "" to forget; the page reruns once the browser holds it.
    ``default`` is stored only if nothing is held yet.
    """
    held = _kept(key=f"kept-{name}", data=[name, value, default], on_held_change=lambda: None).get(
        "held"
    )
    return held if isinstance(held, str) else None
