"""Saying who tosses which coin, and with which keys."""

import secrets
import string
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import streamlit as st

from fakecoin.study.recording import MAX_NAME_LENGTH, TRIAL_LENGTH, Notebook, Sitting
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.record.notebook import (
    download_notebook,
    erase_notebook,
    not_downloaded,
    read_notebook,
    save_notebook,
)
from fakecoin.wording import counted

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
