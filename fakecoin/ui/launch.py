"""Starting the Streamlit server."""

from functools import cache
from pathlib import Path

from streamlit import net_util
from streamlit.web import cli
from threadpoolctl import threadpool_limits

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the app inside the package; a checkout has it beside the package.
_APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent


def serve(*, host: str, port: int | None, headless: bool) -> None:
    """Serve the app until interrupted. Without a port, Streamlit takes the first free one."""
    # Streamlit would ask an outside service for our public address whenever a page from another
    # origin connects, and has no setting against it.
    net_util.get_external_ip = cache(lambda: None)
    # Our matrices are thin: more BLAS threads only spin, on cores that the browser needs.
    threadpool_limits(1)
    options = [f"--server.address={host}"]
    if host not in ("0.0.0.0", "::"):
        options.append(f"--browser.serverAddress={host}")
    if port is not None:
        options.append(f"--server.port={port}")
    if headless:
        options.append("--server.headless=true")
    cli.main(["run", str(_APP_FOLDER / "streamlit_app.py"), *options], standalone_mode=False)
