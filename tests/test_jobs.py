import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from fakecoin.errors import InputError
from fakecoin.ui.jobs import MAX_LONG_JOBS, JobQueue, heavy_job


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def queue(clock):
    return JobQueue(lambda: clock.now)


def test_a_newcomer_runs_at_once_and_long_jobs_pause_until_it_ends(queue, clock):
    with queue.job() as first, queue.job() as second:
        for job in first, second:
            assert queue.may_run(job)
            clock.now += 10
            queue.may_run(job)
        with queue.job() as short:
            for _ in range(5):
                assert [queue.may_run(job) for job in (first, second, short)] == [0, 0, 1]
                clock.now += 1
        assert [queue.may_run(job) for job in (first, second)] == [1, 0]


def test_short_jobs_go_in_order_of_arrival(queue, clock):
    with queue.job() as first, queue.job() as second:
        assert queue.may_run(first)
        clock.now += 0.4
        assert [queue.may_run(job) for job in (second, first)] == [0, 1]


def test_a_job_that_never_reports_holds_nobody_up(queue, clock):
    with queue.job() as silent, queue.job() as newcomer:
        assert queue.may_run(silent)
        clock.now += 0.6
        assert queue.may_run(newcomer)


def test_one_long_job_too_many_is_refused_and_short_ones_never_are(queue, clock):
    with ExitStack() as stack:
        for _ in range(MAX_LONG_JOBS + 1):
            last = stack.enter_context(queue.job())
            assert queue.may_run(last)
            clock.now += 60
        with pytest.raises(InputError, match="busy"):
            queue.may_run(last)
        assert queue.may_run(stack.enter_context(queue.job()))


def test_a_heavy_job_pauses_where_it_reports_and_may_nest(queue, clock):
    started, overtaken, order = threading.Event(), threading.Event(), []

    def long_job():
        with heavy_job("Outer", queue), heavy_job("Inner", queue) as report:
            clock.now += 60
            started.set()
            overtaken.wait()
            report(0.5)
            order.append("long")

    thread = threading.Thread(target=long_job, daemon=True)
    thread.start()
    assert started.wait(20)
    with heavy_job("Short", queue):
        overtaken.set()
        thread.join(0.3)
        order.append("short")
    thread.join(20)
    assert order == ["short", "long"]
