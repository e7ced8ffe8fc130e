"""The download, from a server on this computer only."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from fakecoin.errors import InputError
from fakecoin.files.public_tosses import fetch_public_tosses, public_tosses_cached
from tests.files.made_up import totals_of


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A server of the folder `tmp_path / "mirror"`."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("FAKECOIN_TOSSES_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("FAKECOIN_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_the_tosses_are_downloaded_once(mirror, tmp_path, data_dir):
    (tmp_path / "mirror").symlink_to(data_dir / "tosses/bartos")
    assert not public_tosses_cached()
    assert totals_of(fetch_public_tosses()) == (350_757, 175_421, 178_079, 350_757)
    (tmp_path / "mirror").unlink()
    assert public_tosses_cached()
    assert totals_of(fetch_public_tosses()).tosses == 350_757


def test_a_changed_file_is_not_kept(mirror, tmp_path):
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror/merged-bachelor.csv").write_text("start,sequence\nh,hhhhhhhhhh\n")
    with pytest.raises(InputError, match="does not match the published tosses"):
        fetch_public_tosses()
    assert not list((tmp_path / "cache").rglob("*.csv"))


def test_a_server_that_does_not_answer_gives_a_clear_message(mirror):
    mirror.RequestHandlerClass = lambda *_: None  # It hangs up at once.
    with pytest.raises(InputError, match=r"could not be downloaded\. Check the connection"):
        fetch_public_tosses()
