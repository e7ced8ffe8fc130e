"""Every setting that holds for the whole process, and every reach into a library's internals.

Each has a test that fails when the library changes, most of them in tests/test_patches.py.
"""

import asyncio
import ctypes
import gc
import os
import platform
import re
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from weakref import WeakValueDictionary

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import config, file_util, net_util
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed
from threadpoolctl import threadpool_limits

SWITCH_SECONDS = 0.0002
BEHIND_SECONDS = 0.1
"""A server that takes longer than this to get round its connections is behind."""
DOWNLOAD_SECONDS = 60
"""How long a download still works after its button was redrawn, or its file made."""
OPEN_FILES = 10_240
"""The most that macOS grants."""

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_FRONT_END = Path(file_util.get_static_dir())
_clear_queue = ForwardMsgQueue.clear
_request_rerun = AppSession.request_rerun
_guard_state = SafeSessionState.__init__
_disconnect = WebsocketSessionManager.disconnect_session
_unused_files = MediaFileManager._get_inactive_file_ids


def apply() -> None:
    """Call it before the server takes its first connection."""
    _never_look_up_the_public_address()
    _keep_uploads_off_the_disk()
    _send_a_finished_page_whole()
    _abandon_a_run_that_is_cut_off()
    _let_polls_give_way()
    _give_a_session_one_lock()
    _let_downloads_linger()
    _hide_error_details()
    _use_one_blas_thread()
    _let_the_heaps_shrink()
    _hand_over_the_interpreter_sooner()
    _allow_a_halls_connections()


def front_end_files() -> dict[str, Path]:
    """Streamlit's scripts and style sheets, by address. It sends them uncompressed."""
    paths = (*_FRONT_END.glob("static/js/*.js"), *_FRONT_END.glob("static/css/*.css"))
    return {path.relative_to(_FRONT_END).as_posix(): path for path in paths}


def front_end_page(head: str) -> str:
    """Streamlit's one page, without its title and icon, and with this at the end of its head."""
    page = (_FRONT_END / "index.html").read_text(encoding="utf-8")
    page = re.sub('<title>Streamlit</title>|<link rel="shortcut icon".*?>', "", page)
    return page.replace("</head>", f"{head}</head>")


def is_allowed_origin(headers: Headers) -> bool:
    """Whether Streamlit would open its own websocket for a request with these headers."""
    return _is_origin_allowed(headers.get("origin"), headers.get("host"))


def release_upload(file_id: str) -> None:
    """Drop Streamlit's own copy of an upload, which it would keep until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def return_freed_memory() -> None:
    """glibc keeps freed memory for the process, and the host counts it against the app."""
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def _let_the_heaps_shrink() -> None:
    # After one large array glibc leaves up to 64 MB unused at the end of each thread's heap, where
    # malloc_trim does not reach. Setting one threshold freezes the other, so both are set.
    if _GLIBC:
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 8 * 2**20)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)


def _never_look_up_the_public_address() -> None:
    # Streamlit asks an outside service for it whenever a page from another origin connects, and
    # has no setting against that.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def _keep_uploads_off_the_disk() -> None:
    # Any upload over 1 MB would go to a temporary file. Zero means never; the server still refuses
    # what is larger than its maxUploadSize.
    MultiPartParser.spool_max_size = 0


def _send_a_finished_page_whole() -> None:
    # A fragment that reruns straight after a full run drops its own unsent part of that run. The
    # browser then closes the gap, and the fragment is drawn over whatever stood below it.
    def clear(
        queue: ForwardMsgQueue,
        retain_lifecycle_msgs: bool = False,
        fragment_ids_this_run: list[str] | None = None,
    ) -> None:
        ends = (m.script_finished for m in queue._queue if m.HasField("script_finished"))
        if fragment_ids_this_run and ForwardMsg.FINISHED_SUCCESSFULLY in ends:
            fragment_ids_this_run = []
        _clear_queue(queue, retain_lifecycle_msgs, fragment_ids_this_run)

    ForwardMsgQueue.clear = clear  # type: ignore[method-assign, assignment]


def _abandon_a_run_that_is_cut_off() -> None:
    # After a lost connection, the browser would hear that the run had finished. It would then take
    # off the page all that the run had not redrawn, such as a pad on which somebody is typing.
    def disconnect(manager: WebsocketSessionManager, session_id: str) -> None:
        active = manager.get_active_session_info(session_id)
        _disconnect(manager, session_id)
        if active:
            active.session._scriptrunner = None  # As Streamlit does when a new run takes over.
            active.session.flush_browser_queue()

    WebsocketSessionManager.disconnect_session = disconnect  # type: ignore[method-assign, assignment]


def _let_polls_give_way() -> None:
    # A hall of waiting phones would keep a busy server from the flips and votes of the others. And
    # a poll that meets the end of its session's run makes Streamlit drop what that run has drawn.
    # Skipping one loses nothing: the browser's timer sends the next.
    behind_until = 0.0

    def note_delay(asked_at: float) -> None:
        nonlocal behind_until
        if (delay := time.monotonic() - asked_at) > BEHIND_SECONDS:
            behind_until = time.monotonic() + delay

    def request_rerun(session: AppSession, client_state: ClientState | None) -> None:
        if client_state and client_state.is_auto_rerun:
            asyncio.get_running_loop().call_soon(note_delay, time.monotonic())
            if session._scriptrunner or time.monotonic() < behind_until:
                return
        _request_rerun(session, client_state)

    AppSession.request_rerun = request_rerun  # type: ignore[method-assign, assignment]


def _give_a_session_one_lock() -> None:
    # A new run starts while the last is still stopping. Each would guard their shared state with a
    # lock of its own, and one could die of "dictionary changed size during iteration".
    locks: WeakValueDictionary[int, threading.RLock] = WeakValueDictionary()

    def guard(
        own: SafeSessionState, state: SessionState, yield_callback: Callable[[], None]
    ) -> None:
        _guard_state(own, state, yield_callback)
        object.__setattr__(own, "_lock", locks.setdefault(id(state), own._lock))

    SafeSessionState.__init__ = guard  # type: ignore[method-assign, assignment]


def _let_downloads_linger() -> None:
    # Each run gives a download button a new id, and the end of any visitor's run deletes old ids
    # and files not yet fetched. A click would fail during a redraw, or in a busy class.
    orphaned_at: dict[str, float] = {}

    def unused_files(manager: MediaFileManager) -> set[str]:
        nonlocal orphaned_at
        now, sessions = time.monotonic(), manager._files_by_session_and_coord
        sessions.pop("lingering", None)  # A session of our own, which uses the recent orphans.
        orphans = {*manager._deferred_callables, *manager._file_metadata}
        orphans.difference_update(*(files.values() for files in sessions.values()))
        orphaned_at = {file: orphaned_at.get(file, now) for file in orphans}
        sessions["lingering"] = {
            file: file for file in orphans if now - orphaned_at[file] < DOWNLOAD_SECONDS
        }
        return _unused_files(manager)

    MediaFileManager._get_inactive_file_ids = unused_files  # type: ignore[method-assign, assignment]


def _hide_error_details() -> None:
    # Community Cloud overrules config.toml and shows tracebacks. Streamlit reads its configuration
    # anew whenever that file changes, which would undo a setting made only once.
    def hide() -> None:
        st.set_option("client.showErrorDetails", "none")

    hide()
    config.on_config_parsed(hide, force_connect=True)


def _use_one_blas_thread() -> None:
    # Our matrices are thin: more threads only spin, on cores that the browser needs. The variable
    # reaches SciPy's copy of the library, which is loaded later.
    threadpool_limits(1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


def _hand_over_the_interpreter_sooner() -> None:
    # A game gives up the interpreter lock at every NumPy call and socket write. By default it
    # would wait 5 ms each time to get it back from a busy job.
    sys.setswitchinterval(SWITCH_SECONDS)


def _allow_a_halls_connections() -> None:
    # A browser opens up to eight, and a process may have 256 on macOS and 1,024 on Linux.
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard), hard))
