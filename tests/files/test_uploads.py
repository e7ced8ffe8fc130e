from functools import wraps

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from fakecoin.files import File, ReadOptions, read_study
from fakecoin.ui import store
from fakecoin.ui.uploads import stored
from tests.store import run_with_store

GOOD, OTHER = File("a.txt", b"h,hhthhtthht"), File("a.txt", b"t,tttthhhhtt")


def on_a_page(test):
    """Run a test as the script of a page, for a visitor whose store is empty."""

    def script(test, arguments):
        test(**arguments)

    @wraps(test)
    def run(**arguments):
        page = AppTest.from_function(script, args=(test, arguments), default_timeout=60)
        assert not [fault.message for fault in run_with_store(page).exception]

    return run


def uploaded(*files):
    uploads = stored.Uploads("test", read_study)
    for file in files:
        uploads.add([file])
        uploads.read()
    return uploads


@on_a_page
def test_a_correction_holds_for_its_own_file():
    uploads = uploaded(GOOD, File("b.txt", OTHER.content))
    uploads.correct(["b.txt"], lambda _: ReadOptions(start="heads"))
    assert [set(trial.starts) for trial in uploads.read()[0].study.trials] == [{0, 1}, {1}]


@on_a_page
def test_another_file_of_the_same_name_is_another_tosser():
    assert [trial.tosser for trial in uploaded(GOOD, OTHER).read()[0].study.trials] == [
        "a",
        "a (2)",
    ]


@on_a_page
def test_a_mended_file_replaces_the_bad_one():
    assert [(a.file, a.problem) for a in uploaded(File("a.txt", b""), GOOD).read()[1]] == [
        ("a.txt", None)
    ]


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [(stored, "MAX_UPLOADED_BYTES", "The page holds"), (store, "MAX_HELD_BYTES", "server is at")],
)
@on_a_page
def test_a_full_page_or_server_refuses_more_and_keeps_the_rest(monkeypatch, module, limit, words):
    st.cache_resource.clear()  # Of earlier visitors' files.
    monkeypatch.setattr(module, limit, 20)
    uploads = uploaded(GOOD)
    (notice,) = uploads.add([OTHER])
    assert words in notice
    assert list(uploads.files) == ["a.txt"]


@on_a_page
def test_files_are_seen_only_by_their_owner():
    stored.Uploads("test", read_study, "one study").add([GOOD])
    assert stored.Uploads("test", read_study, "one study").files.keys() == {"a.txt"}
    assert stored.Uploads("test", read_study, "another").read() == (None, ())
