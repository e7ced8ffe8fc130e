"""Running a visitor's heavy job without stalling the others' games."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

MAX_RUNNING_JOBS = 2

_SWITCH_SECONDS = 0.0002
_REDRAW_SECONDS = 0.2

_slots = threading.BoundedSemaphore(MAX_RUNNING_JOBS)
_this_thread = threading.local()


@contextmanager
def heavy_job(label: str) -> Iterator[Callable[[float], None]]:
    """Wait for a turn and show a spinner. Yields a function that shows the share done, 0 to 1.

    Reporting progress also lets Streamlit stop the job when the visitor moves on.
    """
    bar = st.empty()
    drawn_at = time.monotonic()

    def report(share: float) -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at > _REDRAW_SECONDS:
            bar.progress(min(max(share, 0.0), 1.0))
            drawn_at = time.monotonic()

    try:
        with st.spinner(label), _turn(lambda: bar.caption("Waiting for other visitors' jobs…")):
            bar.empty()
            yield report
    finally:
        bar.empty()


@contextmanager
def _turn(while_waiting: Callable[[], object]) -> Iterator[None]:
    if getattr(_this_thread, "has_turn", False):
        yield
        return
    # A game hands over the interpreter lock at every NumPy call and socket write. By default it
    # would wait 5 ms each time to get it back from a busy job.
    sys.setswitchinterval(_SWITCH_SECONDS)
    while not _slots.acquire(timeout=_REDRAW_SECONDS):
        while_waiting()
    _this_thread.has_turn = True
    try:
        yield
    finally:
        _this_thread.has_turn = False
        _slots.release()
