"""Taking a class's flips elsewhere: to the compare page, the study page or a CSV file."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Coin, Entry, Room, Task
from fakecoin.classroom.data import class_sequences, physical_tosses
from fakecoin.files.export import rows_to_csv
from fakecoin.files.fields import FORMAT_VERSION
from fakecoin.files.options import Role
from fakecoin.ui.classroom.judging import judged
from fakecoin.ui.handoff import open_in_compare, open_in_study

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
            "source": room.label,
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


def offer_the_flips(room: Room, entries: Sequence[Entry], *, key: str) -> None:
    sequences, tosses = class_sequences(room, entries), physical_tosses(entries)
    with st.container(horizontal=True):
        if st.button(
            "Compare detectors on this class",
            key=f"{key}-compare",
            icon=":material/leaderboard:",
            disabled=not sequences,
        ):
            open_in_compare(room.label, sequences)
        if st.button(
            "Study the real coins' tosses",
            key=f"{key}-study",
            icon=":material/science:",
            disabled=not tosses.trials,
            help=None if tosses.trials else "Nobody tossed a coin by hand.",
        ):
            open_in_study(room.label, tosses)
        st.download_button(
            "Download as CSV",
            class_csv(room, entries),
            file_name=f"{room.label.replace(' ', '-')}.csv",
            mime="text/csv",
            key=f"{key}-csv",
            on_click="ignore",
            icon=":material/download:",
            disabled=not sequences,
        )
