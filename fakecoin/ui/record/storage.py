"""The notebook lives in the visitor's browser, so neither a refresh nor a restart loses it.

The keys of the sitting in progress are kept by the pad itself, key by key.
"""

from typing import NoReturn

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.study.recording import Notebook, Sitting
from fakecoin.ui.pad import forget_entry, kept_in_browser
from fakecoin.ui.text import plain

_UNSAVED = "notebook-unsaved"
_ERASED = "notebook-erased-sittings"


def open_notebook() -> Notebook | None:
    """None until the browser has answered, or when what it holds cannot be read."""
    unsaved = st.session_state.get(_UNSAVED)
    held = kept_in_browser("notebook", unsaved)
    for key in st.session_state.get(_ERASED, ()):
        forget_entry(key)
    if unsaved is not None and held == unsaved:
        del st.session_state[_UNSAVED]
    if held is None or _UNSAVED in st.session_state:
        st.caption("Opening your recording…")
        return None
    try:
        return Notebook.from_json(held) if held else Notebook()
    except InputError as error:
        st.error(plain(str(error)), icon=":material/error:")
        st.download_button("Download it as it is", held, "recording.json", on_click="ignore")
        if st.button("Erase it and start again"):
            save_notebook(Notebook())
        return None


def pad_key(sitting: Sitting) -> str:
    return f"record-{sitting.id}"


def erase_notebook(notebook: Notebook) -> NoReturn:
    st.session_state[_ERASED] = {pad_key(sitting) for sitting in notebook.sittings}
    save_notebook(Notebook(keys=notebook.keys))


def note_entry(sitting: Sitting, entry: str) -> None:
    st.session_state[f"keyed-{sitting.id}"] = entry


def with_latest_entry(notebook: Notebook) -> Notebook:
    """The notebook with every key that the pad has sent, ready for the sitting to be closed."""
    entry = st.session_state.get(f"keyed-{notebook.sittings[-1].id}")
    if entry is None:
        raise InputError("Your tosses are still on their way from the pad. Try again in a moment.")
    return notebook.with_entry(entry)


def save_notebook(notebook: Notebook) -> NoReturn:
    st.session_state[_UNSAVED] = notebook.to_json()
    st.rerun()
