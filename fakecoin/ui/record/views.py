"""The record page: who tosses which coin, the pad, and what has been recorded so far."""

import json
import secrets
import string
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.study.recording import MAX_NAME_LENGTH, TRIAL_LENGTH, Notebook, Sitting
from fakecoin.ui import handoff, store
from fakecoin.ui.frame import dialog_button, reporting_errors
from fakecoin.ui.pad.entry import entry_pad
from fakecoin.ui.record.notebook import (
    download_notebook,
    erase_notebook,
    not_downloaded,
    pad_key,
    read_notebook,
    save_notebook,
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
            next_sitting()
        if dialog_button("Correct details or keys", "correct", icon=":material/edit:"):
            correct_sitting()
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
            erase()
    if (analyse or download) and not notebook.rows():
        st.toast("Key in a toss first.")
    elif analyse:
        handoff.open_recording_in_study()
    elif download:
        download_notebook(notebook)
        st.rerun()


_SIDES = {"H": "Heads", "T": "Tails"}
_KEY_USES = _SIDES | {"X": "Failed toss"}
_KEY_NAMES = {key: key.upper() for key in string.ascii_lowercase + string.digits + ",./;+-"} | {
    " ": "Space",
    "enter": "Enter",
    **{f"arrow{way}": f"{way.title()} arrow" for way in ("left", "right", "up", "down")},
}


def first_sitting(notebook: Notebook) -> None:
    form, advice = st.columns([3, 2], gap="large")
    with form, st.form("first-sitting", enter_to_submit=False), reporting_errors():
        tosser, coin, start = _ask_who(None)
        keys = _ask_keys(notebook.keys)
        if st.form_submit_button("Start recording", type="primary"):
            save_notebook(Notebook((_new_sitting(tosser, coin, start),), keys))
    advice.markdown(
        f"""
        **How to toss**
        1. Flip the coin and catch it in your hand. Do not turn it over.
        2. Key in the side that is up, and start the next toss with that side up.
        3. If you drop it, key in a failed toss and start from the same side again.

        A trial closes by itself after {TRIAL_LENGTH} valid tosses. Film your tosses, and they can
        be audited. Your recording stays in this browser; download it when you finish.
        """
    )


# The dialogs hold no form, whose button would not bring the store along.
@st.dialog("Another tosser or coin")
def next_sitting() -> None:
    with reporting_errors():
        notebook = read_notebook()
        st.caption("What you have recorded is kept, and a new trial begins.")
        answers = _ask_who(notebook.sittings[-1], keep_start=False)
        _say_what_is_not_downloaded(notebook, "A browser may clear them after a week's absence.")
        with st.container(horizontal=True):
            start = st.button("Start recording", type="primary")
            download = bool(notebook.rows()) and st.button(
                "Download, then start", icon=":material/download:"
            )
        if start or download:
            sitting = _new_sitting(*answers)
            if download:
                download_notebook(notebook)
            save_notebook(replace(notebook, sittings=(*notebook.sittings, sitting)))


@st.dialog("Correct the details or keys")
def correct_sitting() -> None:
    with reporting_errors():
        notebook = read_notebook()
        *earlier, current = notebook.sittings
        st.caption("This also applies to the tosses already keyed in with this coin.")
        tosser, coin, start = _ask_who(current)
        keys = _ask_keys(notebook.keys)
        if st.button("Save", type="primary"):
            corrected = replace(current, tosser=tosser, coin=coin, start=start)
            save_notebook(Notebook((*earlier, corrected), keys))


@st.dialog("Erase this recording?")
def erase() -> None:
    with reporting_errors():
        notebook = read_notebook()
        st.write("Every trial kept in this browser goes.")
        _say_what_is_not_downloaded(notebook, "Download the file first if you need them.")
        if st.button("Erase everything", type="primary"):
            erase_notebook(Notebook(keys=notebook.keys))


def _say_what_is_not_downloaded(notebook: Notebook, advice: str) -> None:
    place = st.empty()
    if waiting := not_downloaded(notebook):
        place.warning(f"Not yet downloaded: {counted(waiting, 'toss')}. {advice}")


def _ask_who(last: Sitting | None, *, keep_start: bool = True) -> tuple[str, str, str]:
    tosser = st.text_input(
        "Tosser", last.tosser if last else "", max_chars=MAX_NAME_LENGTH, placeholder="Your name"
    )
    coin = st.text_input(
        "Coin", last.coin if last else "", max_chars=MAX_NAME_LENGTH, placeholder="Such as 1 euro"
    )
    start = st.segmented_control(
        "Side up before the first toss",
        _SIDES,
        default=last.start if last and keep_start else "H",
        format_func=_SIDES.__getitem__,
        required=True,
    )
    return tosser.strip(), coin.strip(), start


def _ask_keys(keys: Mapping[str, str]) -> dict[str, str]:
    options = list(_KEY_NAMES)
    with st.container(horizontal=True):
        return {
            name: st.selectbox(
                f"{use} key", options, options.index(keys[name]), _KEY_NAMES.__getitem__
            )
            for name, use in _KEY_USES.items()
        }


def _new_sitting(tosser: str, coin: str, start: str) -> Sitting:
    local_time = datetime.now(UTC) - timedelta(minutes=st.context.timezone_offset or 0)
    return Sitting(secrets.token_hex(8), tosser, coin, start, f"{local_time:%Y-%m-%d %H:%M:%S}")
