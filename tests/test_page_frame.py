from streamlit.testing.v1 import AppTest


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
