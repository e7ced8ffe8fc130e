"""The instructor's secrets: kept in the store, and never drawn on the page."""

import json

import streamlit as st

from fakecoin.classroom import Entry, Instructor, NoSuchRoomError, Owner, Room
from fakecoin.classroom.room import clean_code
from fakecoin.ui import store
from fakecoin.ui.classroom import links
from fakecoin.ui.classroom.connection import admission
from fakecoin.ui.copy_button import copy_button

_ROOMS = "rooms"


def own_secrets() -> dict[str, str]:
    """By room code, oldest first."""
    secrets: dict[str, str] = json.loads(store.read(_ROOMS) or "{}")
    return secrets


def keep_secret(instructor: Instructor) -> None:
    secrets = own_secrets() | {instructor.code: instructor.secret}
    store.write({_ROOMS: json.dumps(secrets)}, precious=True)


def offer_name(code: str) -> str:
    """Where web/page.js puts the secret of the link by which this room was opened."""
    return f"{_ROOMS}.offered.{code}"


def unlock(code: str) -> Instructor | None:
    """The room, by this browser's secret or by the secret link that it was opened with."""
    offer = offer_name(code)
    try:
        code = clean_code(code)
    except NoSuchRoomError:
        return None
    kept = _opened(code, own_secrets().get(code, ""))
    if link := store.read(offer):
        # A link's secret is kept only if it works: a broken link must not replace a good key.
        if not kept and (offered := _opened(code, links.secret_in(link))):
            keep_secret(offered)
        store.write({offer: ""})
        st.rerun()
    return kept


def own_class(code: str) -> tuple[Room, tuple[Entry, ...]] | None:
    instructor = unlock(code)
    return instructor.look() if instructor else None


def own_study_room(code: str) -> Owner | None:
    instructor = unlock(code)
    return Owner(instructor.database, instructor.code, instructor.secret) if instructor else None


def offer_the_key(instructor: Instructor, *, key: str) -> None:
    link = links.secret_link(instructor.code, instructor.secret)
    copy_button("Copy the secret link", link, key=f"{key}-copy")
    if st.button("Download the room's key", key=f"{key}-key", icon=":material/key:"):
        store.download(f"room-{instructor.code}-key.txt", f"{link}\n".encode(), "text/plain")
        st.rerun()


def offer_to_forget_or_delete(instructor: Instructor) -> None:
    with st.container(horizontal=True):
        with st.popover("Forget the key"):
            st.markdown("For a shared computer. Only the secret link will open the room then.")
            if st.button("Forget it on this computer"):
                _forget_and_leave(instructor.code)
        with st.popover("Delete the room"):
            st.markdown("Every name and flip in it is deleted. This cannot be undone.")
            if st.button("Delete it for good", type="primary"):
                instructor.delete_room()
                _forget_and_leave(instructor.code)


def _forget_and_leave(code: str) -> None:
    secrets = {other: secret for other, secret in own_secrets().items() if other != code}
    store.write({_ROOMS: json.dumps(secrets)})
    links.go_to_entrance()
    st.rerun()


def _opened(code: str, secret: str) -> Instructor | None:
    instructor = Instructor(admission().database, code, secret)
    try:
        instructor.room()
    except NoSuchRoomError:
        return None
    return instructor
