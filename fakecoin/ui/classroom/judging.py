"""One judging of a class, shared by the projector and every phone."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Entry
from fakecoin.classroom.results import Result, judge_class

MAX_CACHED_CLASSES = 32


def judged(entries: Sequence[Entry]) -> list[Result]:
    return _judged(repr(entries), entries)


# The key is the entries themselves, so only a caller who has read them gets their results.
@st.cache_resource(max_entries=MAX_CACHED_CLASSES, ttl="1h", show_spinner=False)
def _judged(key: str, _entries: Sequence[Entry]) -> list[Result]:
    return judge_class(_entries)
