"""Debian's nginx in front of some app processes, set up word for word as docs/deploying.md says."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests.server import free_port

MANUAL = Path(__file__).parent.parent / "docs" / "deploying.md"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(apps, folder):
    """Yields its URL, on loopback. It keeps its files in `folder`."""
    port = free_port()
    (text,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    servers = "".join(f"server 127.0.0.1:{app.port};" for app in apps)
    text = re.sub(r"(\s*server 127\S+)+", servers, text)
    text = text.replace("listen 80", f"listen 127.0.0.1:{port}")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in _TEMPORARY)
    Path(folder).chmod(0o755)  # Its workers run as another user.
    settings = Path(folder, "nginx.conf")
    settings.write_text(text.replace("http {", f"http {{ access_log off; {paths}"))
    command = ["nginx", "-p", folder, "-c", settings, "-g", "daemon off; pid nginx.pid;"]
    with subprocess.Popen([*command, "-e", "errors.log"]) as process:
        try:
            while not _listens(port):
                if process.poll() is not None:
                    raise RuntimeError("nginx did not start.")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
