"""A recording in the store: a notebook of sittings, and each sitting's entry under its own name.

The pad writes an entry key by key, and nothing else ever does. So no change to the notebook, from
whichever tab, can lose a toss.
"""

import re
from dataclasses import dataclass, replace
from typing import NoReturn

import streamlit as st

from fakecoin.files.export import rows_to_csv
from fakecoin.files.layout import FORMAT_VERSION, Role
from fakecoin.study.recording import Notebook, Row, Sitting
from fakecoin.ui import store
from fakecoin.ui.pad.entry import entry_name, keys_since, stored_entry

JOINED = "study.member."
_DOWNLOADED = "downloaded."


@dataclass(frozen=True)
class Recording:
    """Where in the store one notebook is."""

    name: str
    pads: str
    """How the keys of its pads start."""
    tosser: str = ""
    """Who does all of its tossing. Without one, each sitting asks."""

    def pad_key(self, sitting: Sitting) -> str:
        return f"{self.pads}{sitting.id}"

    def texts(self) -> dict[str, str]:
        return store.read_all(self.name, entry_name(self.pads))

    def read(self) -> Notebook:
        """With every toss keyed in so far."""
        text = self.texts().get(self.name)
        notebook = Notebook.from_json(text) if text else Notebook()
        sittings = (
            replace(s, entry=stored_entry(self.pad_key(s), s.entry)) for s in notebook.sittings
        )
        return replace(notebook, sittings=tuple(sittings))

    def save(self, notebook: Notebook) -> NoReturn:
        """After its last sitting was begun or corrected."""
        texts = self.texts()
        sittings = (
            replace(s, entry="") if entry_name(self.pad_key(s)) in texts else s
            for s in notebook.sittings
        )
        text = replace(notebook, sittings=tuple(sittings)).to_json()
        store.write({self.name: text}, precious=True)
        st.rerun()


OWN = Recording("notebook", "record-")
"""The Record page's, which is kept nowhere else."""


def read_ahead() -> None:
    """Ask the browser for all that the Record page needs, in one round trip."""
    store.read_all(OWN.name, entry_name(OWN.pads), _DOWNLOADED, JOINED)


def own_texts() -> dict[str, str]:
    return store.read_all(OWN.name, entry_name(OWN.pads), _DOWNLOADED)


def erase_own(empty: Notebook) -> NoReturn:
    store.write(dict.fromkeys(own_texts(), "") | {OWN.name: empty.to_json()})
    st.rerun()


def joined_studies() -> dict[str, str]:
    """The study rooms in which this browser has tossed: by each one's code, the tosser's id."""
    return {name.removeprefix(JOINED): own for name, own in store.read_all(JOINED).items()}


def notebook_csv(notebook: Notebook) -> bytes:
    rows = ((*row, FORMAT_VERSION) for row in notebook.rows())
    return rows_to_csv([*Row._fields, Role.FORMAT_VERSION], rows)


def download_notebook(notebook: Notebook) -> None:
    name = re.sub(r"\W+", "-", notebook.sittings[0].tosser).strip("-")
    store.download(f"tosses-{name}.csv", notebook_csv(notebook), "text/csv")


def download_own(notebook: Notebook) -> None:
    download_notebook(notebook)
    store.write({_DOWNLOADED + sitting.id: sitting.entry for sitting in notebook.sittings})


def not_downloaded(notebook: Notebook) -> int:
    """How many valid tosses the last file lacks."""
    texts = own_texts()
    new = (keys_since(texts.get(_DOWNLOADED + s.id, ""), s.entry) for s in notebook.sittings)
    return sum(len(keys) - keys.count("X") for keys in new)
