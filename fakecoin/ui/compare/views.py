"""Choosing whose sequences to compare the methods on."""

from dataclasses import dataclass
from pkgutil import resolve_name

import streamlit as st

from fakecoin.ui import handoff
from fakecoin.ui.compare import report, simulated

CONTROLS = (report.LENGTH, report.CHART, simulated.FAKER, simulated.COUNT, simulated.SEED)

_PARAMETER = "view"
_PILLS = "compare_view"


@dataclass(frozen=True)
class View:
    title: str
    function: str
    """Named, not imported, so that the recorded benchmark opens without the readers or SciPy."""

    def show(self) -> None:
        resolve_name(f"fakecoin.ui.compare.{self.function}")()


_VIEWS = {
    "people": View("Real people", "people:show"),
    "simulated": View("Simulated fakers", "simulated:show"),
    "upload": View("Your file", "supplied:show_upload"),
    "game": View("Your last game", "game:show"),
    "sent": View("From another page", "supplied:show_sent"),
}


def choose_view() -> View:
    """Draw the choice. Other pages link to a view by its short name, which ``bind`` cannot do."""
    asked = st.query_params.get(_PARAMETER, "people")
    senders = handoff.SENT_PARAMETER, handoff.ROOM_PARAMETER
    was_sent = asked == "sent" or any(name in st.query_params for name in senders)
    offered = [name for name in _VIEWS if name != "sent" or was_sent]
    if asked not in offered:
        st.info("This link names a view that does not exist, so here is the first one.")
    st.session_state[_PILLS] = chosen = asked if asked in offered else offered[0]
    st.pills(
        "Sequences",
        offered,
        format_func=lambda name: _VIEWS[name].title,
        required=True,
        key=_PILLS,
        on_change=lambda: st.query_params.update({_PARAMETER: st.session_state[_PILLS]}),
        label_visibility="collapsed",
        wrap=True,
    )
    return _VIEWS[chosen]
