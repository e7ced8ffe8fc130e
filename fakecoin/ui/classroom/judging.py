"""One judging of a class, shared by the projector and every phone."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Entry
from fakecoin.classroom.results import Result, judge_class
from fakecoin.wording import chance_text

MAX_CACHED_CLASSES = 32


def judged(entries: Sequence[Entry]) -> list[Result]:
    return _judged(repr(entries), entries)


def standing_text(result: Result) -> str:
    """The evidence may fall after a catch, so the final chance would seem to deny it."""
    return f"at flip {result.caught_at}" if result.caught_at else chance_text(result.p_faker)


# The key is the entries themselves, so only a caller who has read them gets their results.
@st.cache_resource(max_entries=MAX_CACHED_CLASSES, ttl="1h", show_spinner=False)
def _judged(key: str, _entries: Sequence[Entry]) -> list[Result]:
    return judge_class(_entries)
