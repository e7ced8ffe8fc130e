"""Choosing whose sequences to compare the methods on."""

from pathlib import Path
from pkgutil import resolve_name

import streamlit as st

from fakecoin.ui import handoff
from fakecoin.ui.compare import report, simulated
from fakecoin.ui.linked import Choice

STYLE = Path(__file__).with_name("style.css")

# Named, not imported, so that the recorded benchmark opens without the readers or SciPy.
_VIEWS = {
    "people": ("Real people", "people:show"),
    "simulated": ("Simulated fakers", "simulated:show"),
    "upload": ("Your file", "supplied:show_upload"),
    "game": ("Your last game", "game:show"),
    "sent": ("From another page", "supplied:show_sent"),
}
_VIEW = Choice("view", "people", list(_VIEWS))

CONTROLS = (_VIEW, report.LENGTH, report.CHART, simulated.FAKER, simulated.COUNT, simulated.SEED)


def show() -> None:
    senders = handoff.SENT_PARAMETER, handoff.ROOM_PARAMETER
    has_sender = any(name in st.query_params for name in senders)
    was_sent = has_sender or st.query_params.get(_VIEW.key) == "sent"
    labels = {name: label for name, (label, _) in _VIEWS.items() if name != "sent" or was_sent}
    view = _VIEW.labelled(st.pills, "Sequences", labels, label_visibility="collapsed")
    resolve_name(f"fakecoin.ui.compare.{_VIEWS[view][1]}")()
