import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from fakecoin.errors import InputError
from fakecoin.files import File, ReadOptions, read_study
from fakecoin.files.readings import join_studies
from fakecoin.ui.uploads import shelf as shelves

GOOD, OTHER = File("a.txt", b"h,hhthhtthht"), File("a.txt", b"t,tttthhhhtt")


def shelf_of(*files, read=read_study):
    shelf = shelves.Shelf("test", read, join_studies)
    for file in files:
        shelf.add(file)
        shelf.refresh(lambda _: None)
    return shelf


def test_a_file_is_read_again_only_when_it_is_corrected():
    names = []

    def counting(files, options):
        names.append(files[0].name)
        return read_study(files, options)

    shelf = shelf_of(GOOD, File("b.txt", GOOD.content), GOOD, read=counting)
    shelf.correct("b.txt", ReadOptions(start="heads"))
    shelf.refresh(lambda _: None)
    assert names == ["a.txt", "b.txt", "b.txt"]


def test_another_file_of_the_same_name_is_another_tosser():
    assert [trial.tosser for trial in shelf_of(GOOD, OTHER).reading.study.trials] == ["a", "a (2)"]


def test_a_mended_file_replaces_the_bad_one():
    assert [(a.file, a.problem) for a in shelf_of(File("a.txt", b""), GOOD).accounts] == [
        ("a.txt", None)
    ]


def test_a_full_shelf_refuses_more(monkeypatch):
    monkeypatch.setattr(shelves, "MAX_SHELF_BYTES", 20)
    with pytest.raises(InputError, match="was not added"):
        shelf_of(GOOD, OTHER)


def test_the_server_keeps_a_large_upload_in_memory(monkeypatch):
    """Left alone, the parser that Streamlit's server uses moves anything over 1 MB to disk."""
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("It went to disk."))
    content = b"ht" * 2**20

    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="a.txt"\r\n\r\n'
        yield content + b"\r\n--b--\r\n"

    headers = Headers({"content-type": "multipart/form-data; boundary=b"})
    with ThreadPoolExecutor(1) as thread:  # Browser tests may have a loop running in this one.
        form = thread.submit(asyncio.run, MultiPartParser(headers, body()).parse()).result()
    assert form["f"].file.read() == content
