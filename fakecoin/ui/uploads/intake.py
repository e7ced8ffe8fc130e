"""Taking files from the browser, without their ever touching the disk."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fakecoin.errors import InputError
from fakecoin.files import File
from fakecoin.files.load import PASTED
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
            notices = [_shelve(shelf, File(one.name, one.getvalue())) for one in uploads]
            for upload in uploads:
                release_upload(upload.file_id)
            st.session_state[notices_key] = list(filter(None, notices))

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=key,
        on_change=shelve,
        help="Files stay in memory for this visit. They are never saved, or shown to anyone else.",
    )
    _paste_box(shelf, notices_key)
    for notice in st.session_state.pop(notices_key, [])[:3]:
        st.warning(plain(notice), icon=":material/warning:")


def _paste_box(shelf: Shelf[Any], notices_key: str) -> None:
    key = f"{shelf.key}-pasted"

    def shelve() -> None:
        if (text := st.session_state[key]).strip():
            notice = _shelve(shelf, File(PASTED, text.encode(errors="replace")))
            st.session_state[notices_key] = [notice] if notice else []

    box = st.expander("Or paste them", icon=":material/content_paste:")
    with box.form(f"{key}-form", clear_on_submit=True, border=False):
        example = "Cells copied from a spreadsheet, or one sequence a line"
        st.text_area("Pasted text", key=key, placeholder=example, label_visibility="collapsed")
        st.form_submit_button("Read the text", on_click=shelve)


def _shelve(shelf: Shelf[Any], file: File) -> str:
    """Gives whatever the visitor needs to be told."""
    try:
        name = shelf.add(file)
    except InputError as error:
        return str(error)
    if name == file.name:
        return ""
    return f"Another {file.name} is here, so this is {name}. Both count until you remove one."
