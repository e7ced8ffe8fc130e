"""A button that copies a text."""

from pathlib import Path

import streamlit as st

from fakecoin.ui import store

_STYLE = """.copy-button { padding: 0.4rem 0.9rem; border: 0; border-radius: 0.75rem;
background: var(--st-primary-color); color: var(--st-background-color); white-space: nowrap; }"""

_button = st.components.v2.component(
    "copy_button",
    html='<button class="copy-button"></button>',
    css=_STYLE,
    js=store.joined(Path(__file__).with_suffix(".js")),
    isolate_styles=False,
)


def copy_button(label: str, text: str | None = None, *, key: str) -> None:
    """Without a text it copies the page's address, as that is at the click."""
    _button(key=key, data=[label, text], width="content")
