"""Mounting a pad: a view that is sent once, and a wire that carries each request and its reply.

Streamlit resends a component's source whenever its data change, so the view stays outside the
fragment that reruns on every key. Data travel as lists: for a dict, Streamlit loads pandas to look
for tables in it, which delays the first paint.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from fakecoin.errors import InputError
from fakecoin.report import colours
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.store import SHARED_SCRIPTS, joined

Message: TypeAlias = Mapping[str, Any]

WEB = Path(__file__).with_name("web")

_SHARED_SCRIPTS = [*SHARED_SCRIPTS, *(WEB / name for name in ("dom.js", "link.js", "tape.js"))]


def pad_view(name: str, *, html: Path, css: list[Path], js: list[Path]) -> ComponentRenderer:
    """Register a view. Its scripts follow the shared ones."""
    return st.components.v2.component(
        name,
        html=joined(html),
        css=f":host {{{colours.CSS_VARIABLES}}}" + joined(WEB / "pad.css", *css),
        js=joined(*_SHARED_SCRIPTS, *js),
    )


_wire = st.components.v2.component("pad_wire", js=joined(WEB / "wire.js"))


@st.fragment
def wire(
    key: str, answer: Callable[[Message], Message], below: Callable[[Message], None] | None = None
) -> None:
    """Answer each request of the view with this key, once. An InputError becomes its ``error``.

    ``below`` draws under the pad, given the latest request.
    """
    wire_key, reply_key, stale_key = f"wire-{key}", f"reply-{key}", f"stale-{key}"
    request = st.session_state.get(wire_key, {}).get("request")
    reply = st.session_state.get(reply_key, {})
    with reporting_errors():
        if request and request["id"] not in (reply.get("id"), st.session_state.get(stale_key)):
            try:
                reply = {**answer(request), "id": request["id"]}
            except InputError as error:
                reply = {"error": str(error), "id": request["id"]}
            st.session_state[reply_key] = reply
        held = _wire(key=wire_key, data=[key, reply], on_request_change=lambda: None).get("request")
        # A tab that reconnects brings along its last request, which another tab may have outdated.
        st.session_state.setdefault(stale_key, held and held["id"])
        if below:
            below(held or {})
