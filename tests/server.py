"""The real app in a process of its own, for browser tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class AppServer:
    """`with AppServer(NAME="value") as app:` serves at `app.url` with those variables set."""

    def __init__(self, command=(sys.executable, "-m", "fakecoin"), **environment):
        self.port = free_port()
        base_path = environment.get("STREAMLIT_SERVER_BASE_URL_PATH", "")
        self.url = f"http://127.0.0.1:{self.port}/{base_path}".rstrip("/")
        self.command = [*command, "--headless", "--port", str(self.port)]
        self._environment = os.environ | environment

    def start(self):
        self.process = subprocess.Popen(
            self.command, env=self._environment, stdout=subprocess.DEVNULL
        )
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(OSError), urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=2):
                return self
            time.sleep(0.02)
        self.kill()
        raise RuntimeError("The app did not start.")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
