"""The pad, and under it what has been recorded so far."""

import re
from functools import partial

import streamlit as st

from fakecoin.files.export import rows_to_csv
from fakecoin.study.recording import TRIAL_LENGTH, Notebook, Row
from fakecoin.ui import handoff
from fakecoin.ui.pad import entry_pad
from fakecoin.ui.record import forms
from fakecoin.ui.record.storage import note_entry, pad_key
from fakecoin.ui.text import plain
from fakecoin.wording import counted


def draw_sitting(notebook: Notebook) -> None:
    sitting = notebook.sittings[-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        coin = f" with **{plain(sitting.coin)}**" if sitting.coin else ""
        st.markdown(f"**{plain(sitting.tosser)}**{coin}")
        if st.button("Another tosser or coin", icon=":material/swap_horiz:"):
            forms.next_sitting(notebook)
        if st.button("Correct details or keys", icon=":material/edit:"):
            forms.correct_sitting(notebook)
    entry_pad(
        pad_key(sitting),
        save=partial(note_entry, sitting),
        below=partial(_recorded, notebook),
        trial_length=TRIAL_LENGTH,
        first_trial=notebook.first_trial(),
        keys=notebook.keys,
        start=sitting.start,
        send_every=0.1,
    )


def _recorded(notebook: Notebook, entry: str) -> None:
    notebook = notebook.with_entry(entry)
    rows = notebook.rows()
    tosses = sum(len(row.sequence) - row.sequence.count("x") for row in rows)
    name = re.sub(r"\W+", "-", notebook.sittings[0].tosser).strip("-")
    with st.container(horizontal=True, vertical_alignment="center"):
        # No running rate of same-side tosses: a tosser who watches it may steer it.
        st.markdown(f"Recorded: {counted(tosses, 'toss')} in {counted(len(rows), 'trial')}")
        if st.button("Analyse now", type="primary", icon=":material/insights:", disabled=not rows):
            handoff.open_in_study("Your recorded tosses", notebook.study())
        st.download_button(
            "Download the file",
            partial(rows_to_csv, Row._fields, rows),
            f"tosses-{name}.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
            disabled=not rows,
        )
        if st.button("Erase", type="tertiary", icon=":material/delete:"):
            forms.erase(notebook)
