"""Drawing a page again when its connection comes back."""

from datetime import timedelta

import streamlit as st


@st.fragment(run_every=timedelta(days=7))
def redraw_on_reconnect() -> None:
    """Call it once on a page.

    A server that has restarted, or has not heard from a tab for two minutes, no longer knows the
    page's downloads. The browser asks for the page again only if it has a timer, so here is one.
    """
