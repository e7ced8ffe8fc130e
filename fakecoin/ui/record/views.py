"""The record page: a recording of one's own, kept in the browser until it is downloaded."""

import json
from dataclasses import replace
from functools import partial

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.study.recording import Notebook
from fakecoin.ui import handoff, store
from fakecoin.ui.frame import dialog_button, reporting_errors
from fakecoin.ui.record.notebook import (
    OWN,
    download_own,
    erase_own,
    joined_studies,
    not_downloaded,
    own_texts,
)
from fakecoin.ui.record.sitting import (
    HOW_TO_TOSS,
    ask_details,
    ask_keys,
    correct_sitting,
    sitting_pad,
    with_new_sitting,
)
from fakecoin.ui.sitemap import PAGES
from fakecoin.ui.text import plain
from fakecoin.wording import counted


def offer_the_studies() -> None:
    """Tosses that are meant for a study must not go into a recording of one's own by mistake."""
    collect = PAGES["Collect"].script
    for code in joined_studies():
        label = f"Tossing for study **{code}**? :primary[**Carry on there →**]"
        st.page_link(collect, label=label, query_params={"room": code})


def open_notebook() -> Notebook | None:
    """None if what the browser holds cannot be read; the visitor is then offered a way on."""
    try:
        return OWN.read()
    except InputError as error:
        st.error(plain(str(error)), icon=":material/error:")
    if st.button("Download it as it is"):
        store.download("recording.json", json.dumps(own_texts()).encode(), "application/json")
        st.rerun()
    if st.button("Erase it and start again"):
        erase_own(Notebook())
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
            next_sitting()
        if dialog_button("Correct details or keys", "correct", icon=":material/edit:"):
            correct_sitting(OWN)
    sitting_pad(OWN, notebook, partial(_count, notebook))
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
            erase()
    if (analyse or download) and not notebook.rows():
        st.toast("Key in a toss first.")
    elif analyse:
        handoff.open_recording_in_study()
    elif download:
        download_own(notebook)
        st.rerun()


def first_sitting(notebook: Notebook) -> None:
    label = "Many tossers? :primary[**Join a study, or run one →**]"
    st.page_link(PAGES["Collect"].script, label=label)
    form, advice = st.columns([3, 2], gap="large")
    with form, st.form("first-sitting", enter_to_submit=False), reporting_errors():
        details = ask_details(OWN, None)
        keys = ask_keys(notebook.keys)
        if st.form_submit_button("Start recording", type="primary"):
            OWN.save(with_new_sitting(replace(notebook, keys=keys), *details))
    advice.markdown(
        f"{HOW_TO_TOSS} Your recording stays in this browser; download it when you finish."
    )


# The dialogs hold no form, whose button would not bring the store along.
@st.dialog("Another tosser or coin")
def next_sitting() -> None:
    with reporting_errors():
        notebook = OWN.read()
        st.caption("What you have recorded is kept, and a new trial begins.")
        details = ask_details(OWN, notebook.sittings[-1])
        _say_what_is_not_downloaded(notebook, "A browser may clear them after a week's absence.")
        with st.container(horizontal=True):
            start = st.button("Start recording", type="primary")
            download = bool(notebook.rows()) and st.button(
                "Download, then start", icon=":material/download:"
            )
        if start or download:
            longer = with_new_sitting(notebook, *details)
            if download:
                download_own(notebook)
            OWN.save(longer)


@st.dialog("Erase this recording?")
def erase() -> None:
    with reporting_errors():
        notebook = OWN.read()
        st.write("Every trial kept in this browser goes.")
        _say_what_is_not_downloaded(notebook, "Download the file first if you need them.")
        if st.button("Erase everything", type="primary"):
            erase_own(Notebook(keys=notebook.keys))


def _say_what_is_not_downloaded(notebook: Notebook, advice: str) -> None:
    place = st.empty()
    if waiting := not_downloaded(notebook):
        place.warning(f"Not yet downloaded: {counted(waiting, 'toss')}. {advice}")
