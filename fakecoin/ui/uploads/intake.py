"""Taking files from the browser, without their ever touching the disk."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fakecoin.errors import InputError
from fakecoin.files import File
from fakecoin.ui.patches import release_upload
from fakecoin.ui.text import plain
from fakecoin.ui.uploads.shelf import Shelf


def take_files(shelf: Shelf[Any], label: str) -> None:
    """Draw the uploader, and move whatever is dropped on it onto the shelf."""
    key = f"{shelf.key}-uploader-{shelf.batches}"
    notices_key = f"{shelf.key}-notices"

    def shelve() -> None:
        # A click during the run after an upload calls this again, with the files already released.
        uploads = [one for one in st.session_state.get(key) or [] if isinstance(one, UploadedFile)]
        if uploads:
            shelf.batches += 1
            notices = [_shelve(shelf, upload) for upload in uploads]
            st.session_state[notices_key] = list(filter(None, notices))

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=key,
        on_change=shelve,
        help="Files stay in memory for this visit. They are never saved, or shown to anyone else.",
    )
    for notice in st.session_state.pop(notices_key, [])[:3]:
        st.warning(plain(notice), icon=":material/warning:")


def _shelve(shelf: Shelf[Any], upload: UploadedFile) -> str:
    """Gives whatever the visitor needs to be told."""
    try:
        name = shelf.add(File(upload.name, upload.getvalue()))
    except InputError as error:
        return str(error)
    finally:
        release_upload(upload.file_id)
    if name == upload.name:
        return ""
    return f"Another {upload.name} is here, so this is {name}. Both count until you remove one."
