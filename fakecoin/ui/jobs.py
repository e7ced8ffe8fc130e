"""The one queue for visitors' heavy jobs, in which short work never waits for long work.

Nobody knows a job's length beforehand, so the queue goes by the time that each has had: the job
that has had least runs, and the others pause where they report their progress. Jobs that have had
about the same, within a factor of two, go in order of arrival. One runs at a time, as they share
the interpreter anyway.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.progress import Progress

FIRST_TURN_SECONDS = 0.5
LONG_SECONDS = 8
MAX_LONG_JOBS = 8
"""A paused job keeps its memory."""

_REDRAW_SECONDS = 0.2


@dataclass(eq=False)
class Job:
    seconds: float = 0.0
    """Run before the current turn."""
    turn_began: float | None = None


class JobQueue:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._jobs: list[Job] = []
        self._changed = threading.Condition()

    @contextmanager
    def job(self) -> Iterator[Job]:
        job = Job()
        with self._changed:
            self._jobs.append(job)
        try:
            yield job
        finally:
            with self._changed:
                self._jobs.remove(job)
                self._changed.notify_all()

    def may_run(self, job: Job, patience: float = 0.0) -> bool:
        """Whether it is this job's turn, or becomes so within ``patience`` seconds."""
        with self._changed:
            job.seconds, job.turn_began = self._seconds(job), None
            long_jobs = [other for other in self._jobs if self._seconds(other) > LONG_SECONDS]
            if job in long_jobs[MAX_LONG_JOBS:]:
                raise InputError("The app is busy with other long jobs. Try again in a minute.")
            if self._next() is not job:
                self._changed.notify_all()
            if self._changed.wait_for(lambda: self._next() is job, patience):
                job.turn_began = self._clock()
            return job.turn_began is not None

    def _next(self) -> Job:
        # A job that never reports cannot be paused, but it does lose its place.
        return min(
            self._jobs, key=lambda job: int(math.log2(1 + self._seconds(job) / FIRST_TURN_SECONDS))
        )

    def _seconds(self, job: Job) -> float:
        return job.seconds + (0 if job.turn_began is None else self._clock() - job.turn_began)


_queue = JobQueue()
_this_thread = threading.local()


@contextmanager
def heavy_job(label: str, queue: JobQueue = _queue) -> Iterator[Progress]:
    """Wait for a turn and show a spinner. Yields a function that shows the share done, 0 to 1.

    Call that a few times a second: it is where the job gives way to shorter ones, and where
    Streamlit stops it when the visitor moves on.
    """
    bar = st.empty()
    drawn_at = time.monotonic()

    def wait_for_turn() -> None:
        waited = False
        while not queue.may_run(job, _REDRAW_SECONDS):
            waited = True
            bar.caption("Waiting for other visitors' jobs…")
        if waited:
            bar.empty()

    def report(share: float) -> None:
        nonlocal drawn_at
        wait_for_turn()
        if time.monotonic() - drawn_at > _REDRAW_SECONDS:
            bar.progress(min(max(share, 0.0), 1.0))
            drawn_at = time.monotonic()

    try:
        with st.spinner(label), _own_job(queue) as job:
            wait_for_turn()
            yield report
    finally:
        bar.empty()


@contextmanager
def _own_job(queue: JobQueue) -> Iterator[Job]:
    """A job within a job is part of it."""
    if outer := getattr(_this_thread, "job", None):
        yield outer
        return
    with queue.job() as job:
        _this_thread.job = job
        try:
            yield job
        finally:
            _this_thread.job = None
