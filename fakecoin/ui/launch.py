"""Starting the Streamlit server."""

import subprocess
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, WebSocketRoute
from streamlit.web import cli

from fakecoin.ui import patches
from fakecoin.ui.front_end import FrontEnd
from fakecoin.ui.game import socket

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the app inside the package; a checkout has it beside the package.
_APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
_KERNEL = "fakecoin.simulate.kernel"
_WARM_AFTER_SECONDS = 10


def serve(*, host: str, port: int | None, headless: bool) -> None:
    """Serve the app until interrupted. Without a port, Streamlit takes the first free one."""
    options = [f"--server.address={host}"]
    if host not in ("0.0.0.0", "::"):
        options.append(f"--browser.serverAddress={host}")
    if port is not None:
        options.append(f"--server.port={port}")
    if headless:
        options.append("--server.headless=true")
    arguments = ["run", str(_APP_FOLDER / "streamlit_app.py"), *options]
    with suppress(KeyboardInterrupt), cli.main.make_context("streamlit", arguments) as context:
        cli.main.invoke(context)


def routes() -> list[BaseRoute]:
    return [WebSocketRoute(_base_path() + socket.ADDRESS, socket.serve_player)]


def middleware() -> list[Middleware]:
    return [Middleware(FrontEnd, base_path=_base_path())]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """What runs before the first visitor, under ``fakecoin`` and ``streamlit run`` alike."""
    patches.apply()
    # Late, so that the first page does not wait for it.
    warming = threading.Timer(_WARM_AFTER_SECONDS, _load_the_kernel)
    warming.daemon = True
    warming.start()
    if not st.get_option("server.headless"):
        # In a thread, since a browser in a terminal does not return until it is closed.
        threading.Thread(target=webbrowser.open, args=(_own_url(),), daemon=True).start()
    yield
    warming.cancel()


def _load_the_kernel() -> None:
    if _KERNEL in sys.modules:
        return
    # Another process fills Numba's cache: seconds of compiling in this one would hold up keys.
    subprocess.run([sys.executable, "-c", f"import {_KERNEL}"], cwd=_PACKAGE.parent, check=False)
    import_module(_KERNEL)


def _own_url() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = st.get_option("browser.serverAddress")
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}{_base_path()}"


def _base_path() -> str:
    """With a slash at each end."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}/" if path else "/"
