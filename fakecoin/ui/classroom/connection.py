"""The process's one database, and keeping a screen in step with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import streamlit as st

from fakecoin.classroom import Database, NoSuchRoomError, StorageError
from fakecoin.classroom.limits import Admission
from fakecoin.ui.text import plain

RETRY_SECONDS = 5


@st.cache_resource(show_spinner=False)
def admission() -> Admission:
    return Admission(Database())


def disk_is_passing() -> bool:
    """Whether rooms are in a file on Community Cloud, which wipes its disk."""
    host = urlsplit(st.context.url or "").hostname or ""
    return (
        host.endswith(".streamlit.app") and admission().database.url.get_backend_name() == "sqlite"
    )


def visitor_address() -> str:
    return st.context.ip_address or "this computer"


def redraw_when(changed: Callable[[], bool], *, every: float) -> None:
    """Ask ``changed`` every so many seconds. Polling is what lets any process serve any room."""
    is_drawn = False

    @st.fragment(run_every=every)
    def watch() -> None:
        try:
            if is_drawn and changed():
                st.rerun()
        except NoSuchRoomError:
            st.rerun()
        except StorageError:
            pass  # The screen stays as it is, so that a student can carry on.

    watch()
    is_drawn = True


@contextmanager
def waiting_for_storage() -> Iterator[None]:
    """If the database fails, say why, and draw the page again shortly."""
    try:
        yield
    except StorageError as error:
        st.error(plain(str(error)))
        st.caption("This page keeps trying by itself. The other pages work without the database.")
        redraw_when(lambda: True, every=RETRY_SECONDS)
