from unittest import mock

import pytest
import streamlit as st

from fakecoin.errors import InputError
from fakecoin.files import File, ReadOptions, read_study
from fakecoin.ui import store
from fakecoin.ui.uploads import stored

GOOD, OTHER = File("a.txt", b"h,hhthhtthht"), File("a.txt", b"t,tttthhhhtt")


@pytest.fixture(autouse=True)
def _an_empty_store(monkeypatch):
    """Outside a page, with a browser that has answered and keeps every order waiting."""
    memory = store._Memory()
    monkeypatch.setattr(store, "_memory", lambda: memory)
    monkeypatch.setattr(store, "_memories", [memory])
    monkeypatch.setattr(st, "session_state", {"store": {"view": {"starts": [""], "texts": {}}}})


def uploaded(*files):
    uploads = stored.Uploads("test", read_study)
    for file in files:
        uploads.add([file])
        uploads.read()
    return uploads


def test_a_correction_holds_for_its_own_file():
    uploads = uploaded(GOOD, File("b.txt", OTHER.content))
    uploads.correct(["b.txt"], lambda _: ReadOptions(start="heads"))
    assert [set(trial.starts) for trial in uploads.read()[0].study.trials] == [{0, 1}, {1}]


def test_another_file_of_the_same_name_is_another_tosser():
    assert [trial.tosser for trial in uploaded(GOOD, OTHER).read()[0].study.trials] == [
        "a",
        "a (2)",
    ]


def test_a_mended_file_replaces_the_bad_one():
    assert [(a.file, a.problem) for a in uploaded(File("a.txt", b""), GOOD).read()[1]] == [
        ("a.txt", None)
    ]


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [(stored, "MAX_UPLOADED_BYTES", "The page holds"), (store, "MAX_HELD_BYTES", "server is at")],
)
def test_a_full_page_or_server_refuses_more_and_keeps_the_rest(monkeypatch, module, limit, words):
    monkeypatch.setattr(module, limit, 20)
    uploads = uploaded(GOOD)
    (notice,) = uploads.add([OTHER])
    assert words in notice
    assert list(uploads.files) == ["a.txt"]


def test_files_are_seen_only_by_their_owner():
    stored.Uploads("test", read_study, "one study").add([GOOD])
    assert stored.Uploads("test", read_study, "one study").files.keys() == {"a.txt"}
    assert stored.Uploads("test", read_study, "another").read() == (None, ())


@pytest.mark.parametrize(
    ("sent", "room", "outcome"),
    [(GOOD, 99, None), (OTHER, 99, "no longer has it"), (GOOD, 5, "server is at its limit")],
)
def test_a_file_comes_back_from_the_browser_if_it_is_whole_and_has_room(
    monkeypatch, sent, room, outcome
):
    uploads = uploaded(GOOD)
    store._memory().files.clear()
    monkeypatch.setattr(store, "MAX_HELD_BYTES", room)
    monkeypatch.setattr(st, "rerun", mock.Mock(side_effect=InterruptedError))
    with pytest.raises(InterruptedError):
        uploads.read()
    (digest,) = store._pending()[-1]["fetch"]
    st.session_state["store"]["files"] = {digest: store._packed(sent.content)}
    store._take_files()
    try:
        problem = uploads.read()[1][0].problem
    except InputError as error:
        problem = error
    assert outcome in str(problem) if outcome else problem is None
