"""Which room the lessons put their questions to. With none, they never load the database."""

import time
from typing import TYPE_CHECKING

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.ui import store
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.text import plain

if TYPE_CHECKING:
    from fakecoin.ui.lessons.voting import Voting

KEPT_HOURS = 6
"""So that next week's lessons do not wait for this week's phones."""

_NAME = "voting"
_ASKED = "asked for a room"


def use_phones_of(code: str) -> None:
    """From now on this browser's lessons vote in that room, or in none if it is ""."""
    store.write({_NAME: code and f"{code} {time.time():.0f}"})
    st.session_state[_NAME] = code


def follow_the_store() -> None:
    """Call it last, so that a lesson is drawn without waiting for the browser's answer."""
    code, _, since = store.read(_NAME).partition(" ")
    if not since.isdecimal() or time.time() - int(since) > KEPT_HOURS * 3600:
        code = ""
    if st.session_state.get(_NAME, "") != code:
        st.session_state[_NAME] = code
        st.rerun()


def current_voting() -> "Voting | None":
    if not (code := st.session_state.get(_NAME)):
        return None
    from fakecoin.ui.classroom.keyring import unlock
    from fakecoin.ui.lessons.voting import Voting

    try:
        instructor = unlock(code)
        return Voting.of(instructor) if instructor else None
    except InputError as error:
        st.toast(plain(f"Take a show of hands. {error}"))
        return None


def offer_phones() -> None:
    if st.button("Vote by phone", type="tertiary") or _ASKED in st.session_state:
        from fakecoin.ui.classroom.keyring import own_secrets
        from fakecoin.ui.lessons.voting import open_room_for_votes

        # The first read of the keys ends this run, and the click must outlast it.
        st.session_state[_ASKED] = True
        own_secrets()
        del st.session_state[_ASKED]
        with reporting_errors():
            open_room_for_votes()
            st.rerun()
