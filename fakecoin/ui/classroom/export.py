"""Taking a class's flips elsewhere: to the compare page, the study page or a CSV file."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Coin, Entry, Instructor, Room, Task
from fakecoin.files.export import rows_to_csv
from fakecoin.files.layout import FORMAT_VERSION, Role
from fakecoin.ui import handoff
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


def offer_the_flips(
    instructor: Instructor, room: Room, entries: Sequence[Entry], *, key: str
) -> None:
    """Each button takes the flips as they are when it is pressed."""
    by_hand = any(entry.coin in (Coin.HEADS_UP, Coin.TAILS_UP) for entry in entries)
    if st.button(
        "Compare detectors on this class", key=f"{key}-compare", icon=":material/leaderboard:"
    ):
        handoff.open_class_in_compare(room.code)
    if st.button(
        "Study the real coins' tosses",
        key=f"{key}-study",
        icon=":material/science:",
        disabled=not by_hand,
        help=None if by_hand else "Nobody tossed a coin by hand.",
    ):
        handoff.open_class_in_study(room.code)
    st.download_button(
        "Download as CSV",
        lambda: class_csv(*instructor.look()),
        file_name=f"{room.label.replace(' ', '-')}.csv",
        mime="text/csv",
        key=f"{key}-csv",
        on_click="ignore",
        icon=":material/download:",
    )
