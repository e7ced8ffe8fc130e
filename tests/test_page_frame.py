import threading

from streamlit.testing.v1 import AppTest

from fakecoin.ui.jobs import MAX_RUNNING_JOBS, heavy_job


def failing_page(kind):
    from fakecoin.errors import InputError
    from fakecoin.ui.frame import page

    with page("Play", navigation=False):
        raise InputError("No *such* file") if kind == "input" else KeyError("internal detail")


def test_bad_input_is_shown_as_plain_text():
    shown = AppTest.from_function(failing_page, args=("input",)).run(timeout=30)
    assert [error.value for error in shown.error] == [r"No \*such\* file"]


def test_under_test_a_fault_of_ours_is_raised():
    shown = AppTest.from_function(failing_page, args=("fault",)).run(timeout=30)
    assert (len(shown.exception), len(shown.error)) == (1, 0)


def test_a_fault_of_ours_shows_no_traceback(monkeypatch):
    monkeypatch.delenv("FAKECOIN_RAISE_ERRORS")
    shown = AppTest.from_function(failing_page, args=("fault",)).run(timeout=30)
    assert not shown.exception
    assert "internal detail" not in shown.error[0].value


def test_heavy_jobs_wait_their_turn_and_may_nest():
    started, finish = threading.Semaphore(0), threading.Event()

    def job():
        with heavy_job("Outer"), heavy_job("Inner"):
            started.release()
            finish.wait()

    for _ in range(MAX_RUNNING_JOBS + 1):
        threading.Thread(target=job, daemon=True).start()
    assert all(started.acquire(timeout=20) for _ in range(MAX_RUNNING_JOBS))
    assert not started.acquire(timeout=0.2)
    finish.set()
    assert started.acquire(timeout=20)
