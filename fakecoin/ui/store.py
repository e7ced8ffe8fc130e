"""The store: the one place where a visitor's data lives, which is their browser.

It holds texts by name, and files by digest. A page reads what it needs on every run, and keeps no
copy. The browser sends the store along with each click, and again when another tab changes it.
The other side is ``web/page.js``.
"""

import base64
import hashlib
import secrets
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast
from weakref import WeakSet

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.ui import patches

MAX_HELD_BYTES = 200 * 2**20
"""Of all open tabs' files together."""

_WEB = Path(__file__).with_name("web")
SHARED_SCRIPTS = [_WEB / name for name in ("browser.js", "store.js", "input.js")]

_KEY = "store"
_Result = TypeVar("_Result")


def joined(*paths: Path) -> str:
    """Scripts are joined here, so there is no build step.

    They travel with every full run, so their indents and lines of comment are left out.
    """
    lines = (line.strip() for path in paths for line in path.read_text("utf-8").splitlines())
    return "\n".join(line for line in lines if not line.startswith("//"))


_mirror = st.components.v2.component("store", js=joined(*SHARED_SCRIPTS, _WEB / "page.js"))


@dataclass
class _Requests:
    """What one tab has been asked for."""

    page: str = ""
    starts: set[str] = field(default_factory=set)
    """The page reads the names that start like this."""
    orders: list[dict[str, Any]] = field(default_factory=list)
    """Sent on every run, until the browser reports them done."""


def connect(page: str) -> None:
    """Call once a run, before anything is read."""
    requests = _requests()
    if requests.page != page:
        requests.page, requests.starts = page, set()
        if any("open" in order for order in _pending()):
            # Sends this page's address. The last page's may have reached the browser after it left.
            st.query_params.update({})
    _mirror(
        key=_KEY,
        # A list, because Streamlit loads pandas to look inside a dictionary.
        data=[page, sorted(requests.starts), _pending()],
        on_view_change=lambda: None,
        on_files_change=_take_files,
    )


def read(name: str) -> str:
    """The text of this name, or "". The run ends here if the browser has yet to be asked."""
    return read_all(name).get(name, "")


def read_all(*starts: str) -> dict[str, str]:
    """The texts whose names start in one of these ways, by name."""
    view, requests = _view(), _requests()
    lacking = {start for start in starts if not start.startswith(tuple(view.get("starts", ())))}
    unasked = lacking - requests.starts
    requests.starts |= {*view.get("starts", ()), *lacking}
    if unasked:
        st.rerun()
    if lacking:
        _wait()
    texts: dict[str, str] = dict(view["texts"])
    for order in _pending():
        texts |= order.get("write", {})
    return {name: text for name, text in texts.items() if text and name.startswith(starts)}


def lasts() -> bool:
    """False if the browser blocks storage or is full, so that closing the tab loses the store."""
    return bool(_view().get("lasts", True))


def write(texts: Mapping[str, str], *, precious: bool = False) -> None:
    """Store texts by name; "" removes one. Like every order, it leaves with the next full run.

    For what is ``precious``, the browser is asked never to clear the store by itself.
    """
    _order(write=dict(texts), persist=precious)


def download(name: str, content: bytes, media_type: str) -> None:
    """Hand the visitor a file made in this run. A download button's was made in an earlier one."""
    encoded = base64.b64encode(content).decode()
    _order(download={"name": name, "content": encoded, "type": media_type})


def go_to(address: str) -> NoReturn:
    """Open an address of the app, relative to this page, once earlier orders are carried out."""
    _order(open=address)
    st.rerun()


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def write_files(group: str, contents: Iterable[bytes]) -> None:
    """Store files. Write their digests into a text first: a file that none mentions is deleted."""
    files = {digest_of(content): content for content in contents}
    _memory().files.setdefault(group, {}).update(files)
    _order(files={digest: _packed(content) for digest, content in files.items()})


def read_files(group: str, digests: Iterable[str]) -> dict[str, bytes]:
    """Those of these files that the browser still has. The server lets go of the group's others."""
    memory, digests = _memory(), list(digests)
    held = memory.files.get(group, {})
    held = memory.files[group] = {digest: held[digest] for digest in digests if digest in held}
    if lacking := [digest for digest in digests if digest not in held]:
        require_room(memory.refused.pop(group, 0))
        if not any(order.get("fetch") == lacking for order in _pending()):
            memory.awaited.update(dict.fromkeys(lacking, group))
            _order(fetch=lacking)
            st.rerun()
        _wait()
    return {digest: content for digest, content in held.items() if content is not None}


def require_room(size: int) -> None:
    """Refuse if the server cannot hold this many more bytes of files."""
    if size > _room():
        raise InputError(
            f"The server is at its limit of {MAX_HELD_BYTES // 2**20} MB of visitors' open files. "
            "Close other tabs with files, try again later, or run fakecoin on your own computer."
        )


def remembered(
    name: str,
    key: object,
    compute: Callable[[], _Result],
    *,
    within: AbstractContextManager[object] | None = None,
) -> _Result:
    """What was worked out from the store, for as long as ``key`` is equal and the tab open.

    The work is done ``within`` a job or a spinner. A rerun waits for it, and does not repeat it.
    """
    memory = _memory()
    if (known := memory.results.get(name)) is None or known[0] != key:
        with within or nullcontext(), memory.locks.setdefault(name, threading.Lock()):
            if (known := memory.results.pop(name, None)) is None or known[0] != key:
                del known  # Free the old result before the new one is made.
                known = key, compute()
            memory.results[name] = known
    return cast(_Result, known[1])


@dataclass(eq=False)
class _Memory:
    """All that the server holds of one tab's store. Any of it can be had again from the browser."""

    files: dict[str, dict[str, bytes | None]] = field(default_factory=dict)
    """By group and digest. None is a file that the browser no longer has."""
    awaited: dict[str, str] = field(default_factory=dict)
    """The group of each file that the browser has been asked for."""
    refused: dict[str, int] = field(default_factory=dict)
    """The least that a group's file takes, if it has come and found no room."""
    results: dict[str, tuple[object, object]] = field(default_factory=dict)
    locks: dict[str, threading.Lock] = field(default_factory=dict)

    @property
    def file_bytes(self) -> int:
        groups = list(self.files.values())  # Copies, since other tabs' threads ask too.
        return sum(len(content or b"") for group in groups for content in list(group.values()))


_memories: WeakSet[_Memory] = WeakSet()


def _release(memory: _Memory) -> None:
    if memory.file_bytes > 2**20:
        # In a moment, when Streamlit has let go of it.
        threading.Timer(1, patches.return_freed_memory).start()


# Streamlit drops this as soon as the tab disconnects, but keeps its session state for long after.
@st.cache_resource(scope="session", show_spinner=False, on_release=_release)
def _memory() -> _Memory:
    _memories.add(memory := _Memory())
    return memory


def _room() -> int:
    return max(MAX_HELD_BYTES - sum(memory.file_bytes for memory in list(_memories)), 0)


def _requests() -> _Requests:
    return cast(_Requests, st.session_state.setdefault("store_requests", _Requests()))


def _view() -> Mapping[str, Any]:
    return st.session_state.get(_KEY, {}).get("view") or {}


def _order(**order: object) -> None:
    _requests().orders.append({"id": secrets.token_hex(8), **order})


def _pending() -> list[dict[str, Any]]:
    orders, done = _requests().orders, _view().get("done")
    ids = [order["id"] for order in orders]
    if done in ids:
        del orders[: ids.index(done) + 1]
    return orders


def _wait() -> NoReturn:
    st.html('<p class="store-waiting">Opening what this browser has kept…</p>')
    st.stop()


def _take_files() -> None:
    memory = _memory()
    for digest, packed in (st.session_state[_KEY].get("files") or {}).items():
        if group := memory.awaited.pop(digest, None):
            content = _unpacked(packed or "", (room := _room()) + 1)
            if len(content) > room:
                memory.refused[group] = len(content)
            else:
                is_whole = digest_of(content) == digest
                memory.files.setdefault(group, {})[digest] = content if is_whole else None


def _packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 1)).decode()


def _unpacked(packed: str, most: int) -> bytes:
    try:
        return zlib.decompressobj().decompress(base64.b64decode(packed), most)
    except (ValueError, zlib.error):
        return b""
