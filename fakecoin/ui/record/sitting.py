"""The record page: the pad, and under it what has been recorded so far."""

import json
from functools import partial

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.study.recording import TRIAL_LENGTH, Notebook
from fakecoin.ui import handoff, store
from fakecoin.ui.frame import dialog_button
from fakecoin.ui.pad.entry import entry_pad
from fakecoin.ui.record import forms
from fakecoin.ui.record.notebook import (
    download_notebook,
    erase_notebook,
    not_downloaded,
    pad_key,
    read_notebook,
    stored_texts,
)
from fakecoin.ui.text import plain
from fakecoin.wording import counted


def open_notebook() -> Notebook | None:
    """None if what the browser holds cannot be read; the visitor is then offered a way on."""
    try:
        return read_notebook()
    except InputError as error:
        st.error(plain(str(error)), icon=":material/error:")
    if st.button("Download it as it is"):
        store.download("recording.json", json.dumps(stored_texts()).encode(), "application/json")
        st.rerun()
    if st.button("Erase it and start again"):
        erase_notebook(Notebook())
    return None


def warn_of_blocked_storage() -> None:
    if not store.lasts():
        st.warning(
            "**This browser is not keeping your recording:** its storage is blocked or full. "
            "Allow this site to store data (often under “cookies and site data”), and reload. "
            "If you record without that, download the file before you close or reload this tab.",
            icon=":material/warning:",
        )


def draw_sitting(notebook: Notebook) -> None:
    sitting = notebook.sittings[-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        coin = f" with **{plain(sitting.coin)}**" if sitting.coin else ""
        st.markdown(f"**{plain(sitting.tosser)}**{coin}")
        if dialog_button("Another tosser or coin", "next", icon=":material/swap_horiz:"):
            forms.next_sitting()
        if dialog_button("Correct details or keys", "correct", icon=":material/edit:"):
            forms.correct_sitting()
    entry_pad(
        pad_key(sitting),
        known=sitting.entry,
        below=partial(_count, notebook),
        trial_length=TRIAL_LENGTH,
        first_trial=notebook.first_trial(),
        keys=notebook.keys,
        start=sitting.start,
    )
    _offer_the_tosses(notebook)


def _count(notebook: Notebook, entry: str) -> None:
    """No running rate of same-side tosses: a tosser who watches it may steer it."""
    notebook = notebook.with_entry(entry)
    tosses, trials = counted(notebook.tosses, "toss"), counted(len(notebook.rows()), "trial")
    waiting = not_downloaded(notebook)
    state = f":orange[{waiting:,} not yet downloaded]" if waiting else "Nothing new to download"
    # Always two lines, so that the buttons below stay where they are.
    st.markdown(f"Recorded: {tosses} in {trials}  \n{state}")


def _offer_the_tosses(notebook: Notebook) -> None:
    # Never disabled: the first toss may have been keyed in since these were drawn.
    with st.container(horizontal=True, vertical_alignment="center"):
        analyse = st.button("Analyse now", type="primary", icon=":material/insights:")
        download = st.button("Download the file", icon=":material/download:")
        if dialog_button("Erase", "erase", type="tertiary", icon=":material/delete:"):
            forms.erase()
    if (analyse or download) and not notebook.rows():
        st.toast("Key in a toss first.")
    elif analyse:
        handoff.open_recording_in_study()
    elif download:
        download_notebook(notebook)
        st.rerun()
