"""Taking files from the browser, without their ever touching the server's disk."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fakecoin.files import File
from fakecoin.files.load import PASTED
from fakecoin.ui.patches import release_upload
from fakecoin.ui.text import plain
from fakecoin.ui.uploads.shelf import Shelf


def take_files(shelf: Shelf[Any], label: str) -> None:
    """Draw the uploader and the paste box, and move whatever they get onto the shelf."""
    batches_key, notices_key = f"{shelf.key}-batches", f"{shelf.key}-notices"
    # A new key after each batch, so that the uploader starts empty again.
    key = f"{shelf.key}-uploader-{st.session_state.setdefault(batches_key, 0)}"
    files = shelf.files  # Read first: the browser must have answered before it is given a file.

    def shelve(new: Iterable[File]) -> None:
        st.session_state[notices_key] = shelf.add(new), shelf.files

    def shelve_uploads() -> None:
        # A click during the run after an upload calls this again, with the files already released.
        uploads = [one for one in st.session_state.get(key) or [] if isinstance(one, UploadedFile)]
        if uploads:
            st.session_state[batches_key] += 1
            shelve(File(upload.name, upload.getvalue()) for upload in uploads)
            for upload in uploads:
                release_upload(upload.file_id)

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=key,
        on_change=shelve_uploads,
        help="This browser keeps the files until you remove them. The server never saves them, "
        "and shows them to nobody else.",
    )
    _paste_box(f"{shelf.key}-pasted", shelve)
    notices, files_then = st.session_state.get(notices_key, ([], None))
    for notice in notices[:3] if files == files_then else []:
        st.warning(plain(notice), icon=":material/warning:")


def _paste_box(key: str, shelve: Callable[[Iterable[File]], None]) -> None:
    def shelve_text() -> None:
        if (text := st.session_state[key]).strip():
            shelve([File(PASTED, text.encode(errors="replace"))])

    box = st.expander("Or paste them", icon=":material/content_paste:")
    with box.form(f"{key}-form", clear_on_submit=True, border=False):
        example = "Cells copied from a spreadsheet, or one sequence a line"
        st.text_area("Pasted text", key=key, placeholder=example, label_visibility="collapsed")
        st.form_submit_button("Read the text", on_click=shelve_text)
