"""The recording in the store: a notebook of sittings, and each sitting's entry under its own name.

The pad writes an entry key by key, and nothing else ever does. So no change to the notebook, from
whichever tab, can lose a toss.
"""

import re
from dataclasses import replace
from typing import NoReturn

import streamlit as st

from fakecoin.files.export import rows_to_csv
from fakecoin.files.layout import FORMAT_VERSION, Role
from fakecoin.study.recording import Notebook, Row, Sitting
from fakecoin.ui import store
from fakecoin.ui.pad.entry import entry_name, keys_since, stored_entry

_NOTEBOOK = "notebook"
_DOWNLOADED = "downloaded."
_PAD = "record-"


def pad_key(sitting: Sitting) -> str:
    return f"{_PAD}{sitting.id}"


def stored_texts() -> dict[str, str]:
    return store.read_all(_NOTEBOOK, entry_name(_PAD), _DOWNLOADED)


def read_notebook() -> Notebook:
    """With every toss keyed in so far."""
    text = stored_texts().get(_NOTEBOOK)
    notebook = Notebook.from_json(text) if text else Notebook()
    sittings = (replace(s, entry=stored_entry(pad_key(s), s.entry)) for s in notebook.sittings)
    return replace(notebook, sittings=tuple(sittings))


def save_notebook(notebook: Notebook) -> NoReturn:
    texts = stored_texts()
    sittings = (
        replace(s, entry="") if entry_name(pad_key(s)) in texts else s for s in notebook.sittings
    )
    store.write({_NOTEBOOK: replace(notebook, sittings=tuple(sittings)).to_json()}, precious=True)
    st.rerun()


def erase_notebook(empty: Notebook) -> NoReturn:
    store.write(dict.fromkeys(stored_texts(), "") | {_NOTEBOOK: empty.to_json()})
    st.rerun()


def notebook_csv(notebook: Notebook) -> bytes:
    rows = ((*row, FORMAT_VERSION) for row in notebook.rows())
    return rows_to_csv([*Row._fields, Role.FORMAT_VERSION], rows)


def download_notebook(notebook: Notebook) -> None:
    name = re.sub(r"\W+", "-", notebook.sittings[0].tosser).strip("-")
    store.download(f"tosses-{name}.csv", notebook_csv(notebook), "text/csv")
    store.write({_DOWNLOADED + sitting.id: sitting.entry for sitting in notebook.sittings})


def not_downloaded(notebook: Notebook) -> int:
    """How many valid tosses the last file lacks."""
    texts = stored_texts()
    new = (keys_since(texts.get(_DOWNLOADED + s.id, ""), s.entry) for s in notebook.sittings)
    return sum(len(keys) - keys.count("X") for keys in new)
