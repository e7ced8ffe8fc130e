"""A class's results as a table, and as a CSV file that the sequence reader opens."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Coin, Entry, Room, Task
from fakecoin.classroom.data import class_label
from fakecoin.files.export import rows_to_csv
from fakecoin.files.fields import FORMAT_VERSION
from fakecoin.files.options import Role
from fakecoin.ui.classroom.judging import judged

_HEADINGS = ["id", "source", "label", "task", "guess", "p_faker", "flips", Role.FORMAT_VERSION]
_TOSSES = {
    Coin.HEADS_UP: "toss by hand, heads up first",
    Coin.TAILS_UP: "toss by hand, tails up first",
    Coin.ON_SCREEN: "toss on screen",
    None: "toss",
}


def class_table(room: Room, entries: Sequence[Entry]) -> list[dict[str, object]]:
    results = {result.entry.id: result for result in judged(entries)}
    return [
        {
            "id": entry.nickname,
            "source": class_label(room),
            "label": "fake" if entry.task is Task.FAKE else "real",
            "task": "make up" if entry.task is Task.FAKE else _TOSSES[entry.coin],
            "guess": result.guess.value if (result := results.get(entry.id)) else "too short",
            "p_faker": round(result.p_faker, 4) if result else None,
            "flips": entry.flips,
            Role.FORMAT_VERSION: FORMAT_VERSION,
        }
        for entry in entries
    ]


def class_csv(room: Room, entries: Sequence[Entry]) -> bytes:
    rows = [row for row in class_table(room, entries) if row["flips"]]
    return rows_to_csv(_HEADINGS, ([row[heading] for heading in _HEADINGS] for row in rows))


def download_button(room: Room, entries: Sequence[Entry], *, key: str) -> None:
    st.download_button(
        "Download as CSV",
        class_csv(room, entries),
        file_name=f"{class_label(room).replace(' ', '-')}.csv",
        mime="text/csv",
        icon=":material/download:",
        on_click="ignore",
        disabled=not any(entry.flips for entry in entries),
        key=key,
    )
