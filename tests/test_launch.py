"""What holds from the moment that the server starts, before any page has run."""

import http.client
import signal
import sys
from contextlib import closing
from pathlib import Path

from tests.server import AppServer

APP = Path(__file__).parent.parent / "streamlit_app.py"
# Streamlit's own command, with a notebook in place of the network and of the browser.
STREAMLIT_RUN = """
import sys, webbrowser
from unittest import mock
from streamlit.web import cli

app, notebook, *_, port = sys.argv[1:]

def note(url, *_, **__):
    with open(notebook, "a") as file:
        print(url, file=file)

webbrowser.open = note
mock.patch("streamlit.net_util._make_blocking_http_get", note).start()
mock.patch("streamlit.net_util.get_internal_ip", lambda: None).start()
cli.main(["run", app, "--server.port", port, "--server.address=127.0.0.1", "--server.headless=0"])
"""
FROM_ANOTHER_ORIGIN = {
    "Origin": "https://elsewhere.example",
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}


def test_streamlit_run_opens_the_browser_and_looks_nothing_up(tmp_path):
    notebook = tmp_path / "notebook.txt"
    with (
        AppServer((sys.executable, "-c", STREAMLIT_RUN, APP, notebook), HOME=str(tmp_path)) as app,
        closing(http.client.HTTPConnection("127.0.0.1", app.port)) as connection,
    ):
        connection.request("GET", "/_stcore/stream", headers=FROM_ANOTHER_ORIGIN)
        assert connection.getresponse().status == 403
    assert notebook.read_text().split() == [f"http://localhost:{app.port}/"]


def test_ctrl_c_stops_the_app_quietly(capfd):
    with AppServer() as app:
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(60) == 0
    assert "Traceback" not in capfd.readouterr().err
