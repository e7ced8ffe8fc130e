"""Each patch changes what its library does. Where it no longer does, or need not, a test fails."""

import asyncio
import inspect
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager
from streamlit.web.server.server_util import is_url_from_allowed_origins

from fakecoin.ui import patches

# In a process of its own, as these settings cannot be taken back.
SETTINGS_AFTER_PATCHING = """
import json, os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "2"
import numpy, threadpoolctl
from streamlit import config
from streamlit.elements.exception import marshall
from streamlit.proto.Exception_pb2 import Exception as Sent
from fakecoin.ui import patches

def configure_as_community_cloud():
    forced = {"client.showErrorDetails": False}
    config.get_config_options(force_reparse=True, options_from_flags=forced)

def sent_to_the_browser():
    try:
        raise KeyError("a private message")
    except KeyError as error:
        marshall(sent := Sent(), error, apply_show_error_details=True)
    return str(sent)

resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1000))
configure_as_community_cloud()
errors = [sent_to_the_browser()]
patches.apply()
errors.append(sent_to_the_browser())
configure_as_community_cloud()
errors.append(sent_to_the_browser())
import scipy.linalg
threads = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
switch, files = sys.getswitchinterval(), resource.getrlimit(resource.RLIMIT_NOFILE)[0]
print(json.dumps({"errors": errors, "threads": threads, "switch": switch, "files": files}))
"""


@pytest.fixture(scope="module")
def patched():
    return json.loads(subprocess.check_output([sys.executable, "-c", SETTINGS_AFTER_PATCHING]))


def test_error_details_stay_hidden_whatever_the_host_sets(patched):
    before, *after = patched["errors"]
    assert "KeyError" in before
    assert "sent_to_the_browser" in before
    for sent in after:
        assert not any(word in sent for word in ("KeyError", "sent_to_the_browser", "private"))


def test_every_blas_has_one_thread(patched):
    assert set(patched["threads"]) == {1}


def test_the_interpreter_is_handed_over_sooner(patched):
    assert patched["switch"] == pytest.approx(patches.SWITCH_SECONDS, rel=0.01)


def test_as_many_connections_may_be_open_as_the_system_allows(patched):
    assert patched["files"] == 1000


def test_a_page_from_another_origin_causes_no_look_up(monkeypatch):
    look_up = mock.Mock(return_value="192.0.2.1")
    monkeypatch.setattr(net_util, "_make_blocking_http_get", look_up)
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip.__wrapped__)
    assert not is_url_from_allowed_origins("https://elsewhere.example")
    assert look_up.call_count == 1
    patches._never_look_up_the_public_address()
    assert not is_url_from_allowed_origins("https://elsewhere.example")
    assert look_up.call_count == 1


async def upload_goes_to_disk():
    async def body():
        yield b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        yield b"HT" * 2**20 + b"\r\n--edge--\r\n"

    headers = Headers({"Content-Type": "multipart/form-data; boundary=edge"})
    with (await MultiPartParser(headers, body()).parse())["file"].file as upload:
        return upload.name is not None


def test_a_large_upload_stays_in_memory(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", 2**20)
    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop.
        assert thread.submit(asyncio.run, upload_goes_to_disk()).result()
        patches._keep_uploads_off_the_disk()
        assert not thread.submit(asyncio.run, upload_goes_to_disk()).result()


def test_a_released_upload_is_forgotten(monkeypatch):
    manager = MemoryUploadedFileManager("/upload")
    for name in "released", "kept":
        manager.add_file("visit", UploadedFileRec(name, f"{name}.csv", "text/csv", b"HT"))
    context = SimpleNamespace(uploaded_file_mgr=manager, session_id="visit")
    monkeypatch.setattr(patches, "get_script_run_ctx", lambda: context)
    patches.release_upload("released")
    assert [file.file_id for file in manager.get_files("visit", ["released", "kept"])] == ["kept"]


MEGABYTES_KEPT = """
import sys, threading, psutil
from fakecoin.ui import patches

def work():
    bytearray(30 * 2**20)
    [bytearray(2**20) for _ in range(40)]

if sys.argv[1] == "patched":
    patches._let_the_heaps_shrink()
before = psutil.Process().memory_info().rss
(thread := threading.Thread(target=work)).start()
thread.join()
patches.return_freed_memory()
print((psutil.Process().memory_info().rss - before) // 2**20)
"""


@pytest.mark.skipif(not patches._GLIBC, reason="Only glibc keeps freed memory in this way.")
def test_memory_that_a_thread_has_freed_goes_back_to_the_system():
    unpatched, patched = (
        int(subprocess.check_output([sys.executable, "-c", MEGABYTES_KEPT, how]))
        for how in ("unpatched", "patched")
    )
    assert patched < 10 < 30 < unpatched


def test_polls_are_skipped_during_a_run_and_while_the_server_is_behind(monkeypatch):
    served = []
    monkeypatch.setattr(AppSession, "request_rerun", AppSession.request_rerun)
    monkeypatch.setattr(patches, "_request_rerun", lambda _, state: served.append(state.page_name))
    patches._let_polls_give_way()
    assert "self._scriptrunner = ScriptRunner(" in inspect.getsource(AppSession)

    def ask(name, *, is_poll=True, runner=None):
        state = ClientState(page_name=name, is_auto_rerun=is_poll)
        AppSession.request_rerun(SimpleNamespace(_scriptrunner=runner), state)

    async def serve():
        ask("idle")
        ask("running", runner=object())
        time.sleep(3 * patches.BEHIND_SECONDS)
        await asyncio.sleep(0)
        ask("behind")
        ask("a click", is_poll=False, runner=object())

    with ThreadPoolExecutor() as apart:  # Playwright may have a loop running in this thread.
        apart.submit(asyncio.run, serve()).result()
    assert served == ["idle", "a click"]


def test_nothing_more_is_heard_of_a_run_that_was_cut_off(monkeypatch):
    def left_after_a_cut():
        manager = WebsocketSessionManager(*(mock.Mock() for _ in range(4)))
        queue = ForwardMsgQueue()
        queue.enqueue(ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY))
        session = mock.Mock(flush_browser_queue=queue.flush)
        manager._active_session_info_by_id["visit"] = mock.Mock(session=session)
        manager.disconnect_session("visit")
        session.request_script_stop.assert_called_once()
        return bool(session._scriptrunner), len(queue.flush())

    assert "if sender is not self._scriptrunner:" in inspect.getsource(AppSession)
    monkeypatch.setattr(WebsocketSessionManager, "disconnect_session", patches._disconnect)
    assert left_after_a_cut() == (True, 1)
    patches._abandon_a_run_that_is_cut_off()
    assert left_after_a_cut() == (False, 0)


def test_two_runs_of_a_session_share_one_lock(monkeypatch):
    def count_locks():
        first, second = SessionState(), SessionState()
        runs = [SafeSessionState(state, lambda: None) for state in (first, first, second)]
        return len({run._lock for run in runs})

    monkeypatch.setattr(SafeSessionState, "__init__", patches._guard_state)
    assert count_locks() == 3
    patches._give_a_session_one_lock()
    assert count_locks() == 2


def test_a_download_outlasts_a_redraw_and_other_visitors_runs_but_not_for_ever(monkeypatch):
    def download_on_a_busy_server():
        storage = MemoryMediaFileStorage("/media")
        manager = MediaFileManager(storage)
        button = manager.add_deferred(lambda: b"HTTH", "text/csv", "1.0")
        manager.clear_session_refs()
        manager.remove_orphaned_files()
        address = manager.execute_deferred(button)
        for _ in range(3):
            manager.remove_orphaned_files()
        return storage.get_file(address.removeprefix("/media/")).content

    monkeypatch.setattr(MediaFileManager, "_get_inactive_file_ids", patches._unused_files)
    with pytest.raises(MediaFileStorageError):
        download_on_a_busy_server()
    patches._let_downloads_linger()
    assert download_on_a_busy_server() == b"HTTH"
    monkeypatch.setattr(patches, "DOWNLOAD_SECONDS", 0)
    with pytest.raises(MediaFileStorageError):
        download_on_a_busy_server()


def test_a_fragment_leaves_a_finished_page_whole(monkeypatch):
    def sent_when_the_fragment_reruns():
        queue, drawn = ForwardMsgQueue(), ForwardMsg()
        drawn.delta.fragment_id, drawn.delta.new_element.markdown.body = "pad", "Recorded"
        queue.enqueue(drawn)
        queue.enqueue(ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY))
        queue.clear(retain_lifecycle_msgs=True, fragment_ids_this_run=["pad"])
        return [message.WhichOneof("type") for message in queue.flush()]

    monkeypatch.setattr(ForwardMsgQueue, "clear", patches._clear_queue)
    assert sent_when_the_fragment_reruns() == ["script_finished"]
    patches._send_a_finished_page_whole()
    assert sent_when_the_fragment_reruns() == ["delta", "script_finished"]
