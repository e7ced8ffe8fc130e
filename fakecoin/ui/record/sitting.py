"""A sitting, alone or for a study room: who tosses which coin, the pad, and changing either."""

import secrets
import string
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

import streamlit as st

from fakecoin.study.recording import MAX_NAME_LENGTH, TRIAL_LENGTH, Notebook, Sitting
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.pad.entry import entry_pad
from fakecoin.ui.record.notebook import Recording

HOW_TO_TOSS = f"""
**How to toss**
1. Flip the coin and catch it in your hand. Do not turn it over.
2. Key in the side that is up, and start the next toss with that side up.
3. If you drop it, key in a failed toss and start from the same side again.

A trial closes by itself after {TRIAL_LENGTH} valid tosses. Film your tosses, and they can be
audited.
"""

_SIDES = {"H": "Heads", "T": "Tails"}
_KEY_USES = _SIDES | {"X": "Failed toss"}
_KEY_NAMES = {key: key.upper() for key in string.ascii_lowercase + string.digits + ",./;+-"} | {
    " ": "Space",
    "enter": "Enter",
    **{f"arrow{way}": f"{way.title()} arrow" for way in ("left", "right", "up", "down")},
}


def sitting_pad(
    recording: Recording, notebook: Notebook, below: Callable[[str], object], **saving: Any
) -> None:
    """The pad of the notebook's last sitting. ``saving`` goes to ``entry_pad``."""
    sitting = notebook.sittings[-1]
    entry_pad(
        recording.pad_key(sitting),
        known=sitting.entry,
        below=below,
        trial_length=TRIAL_LENGTH,
        first_trial=notebook.first_trial(),
        keys=notebook.keys,
        start=sitting.start,
        **saving,
    )


# A dialog holds no form, whose button would not bring the store along.
@st.dialog("Correct the details or keys")
def correct_sitting(recording: Recording) -> None:
    with reporting_errors():
        notebook = recording.read()
        *earlier, current = notebook.sittings
        st.caption("This also applies to the tosses already keyed in with this coin.")
        tosser, coin, start = ask_details(recording, current, current.start)
        keys = ask_keys(notebook.keys)
        if st.button("Save", type="primary"):
            corrected = replace(current, tosser=tosser, coin=coin, start=start)
            recording.save(Notebook((*earlier, corrected), keys))


def ask_details(
    recording: Recording, last: Sitting | None, start: str = "H"
) -> tuple[str, str, str]:
    """The tosser, the coin and the side that is up."""
    tosser = recording.tosser or st.text_input(
        "Tosser", last.tosser if last else "", max_chars=MAX_NAME_LENGTH, placeholder="Your name"
    )
    coin = st.text_input(
        "Coin",
        last.coin if last else "",
        max_chars=MAX_NAME_LENGTH,
        placeholder="Such as 1 euro",
    )
    start = st.segmented_control(
        "Side up before the first toss",
        _SIDES,
        default=start,
        format_func=_SIDES.__getitem__,
        required=True,
    )
    return tosser.strip(), coin.strip(), start


def ask_keys(keys: Mapping[str, str]) -> dict[str, str]:
    options = list(_KEY_NAMES)
    with st.container(horizontal=True):
        return {
            name: st.selectbox(
                f"{use} key", options, options.index(keys[name]), _KEY_NAMES.__getitem__
            )
            for name, use in _KEY_USES.items()
        }


def with_new_sitting(notebook: Notebook, tosser: str, coin: str, start: str) -> Notebook:
    began = f"{local_time():%Y-%m-%d %H:%M:%S}"
    sitting = Sitting(secrets.token_hex(8), tosser, coin, start, began)
    return replace(notebook, sittings=(*notebook.sittings, sitting))


def local_time() -> datetime:
    """On the visitor's clock."""
    offset = timedelta(minutes=st.context.timezone_offset or 0)
    return (datetime.now(UTC) - offset).replace(tzinfo=None)
