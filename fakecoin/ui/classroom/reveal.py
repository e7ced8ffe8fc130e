"""The reveal, one slide a step."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Entry, Instructor, Room, Stage
from fakecoin.classroom.results import real_coins
from fakecoin.detect.live import MIN_FLIPS
from fakecoin.report.classroom import heading
from fakecoin.ui import store
from fakecoin.ui.classroom.export import offer_the_flips
from fakecoin.ui.classroom.faker_slides import show_best_fakers, show_habits
from fakecoin.ui.classroom.guess_slides import show_class, show_guesses, show_truth
from fakecoin.ui.classroom.judging import judged
from fakecoin.ui.classroom.keyring import offer_the_key
from fakecoin.ui.jobs import heavy_job


def reveal(instructor: Instructor, room: Room, entries: Sequence[Entry]) -> None:
    # Remembered, so that later steps do not queue behind other visitors' jobs.
    results, coins = store.remembered(
        "reveal",
        (room.length, entries),
        lambda: (judged(entries), real_coins(room.length)),
        within=heavy_job("The detector is reading the flips…"),
    )
    if not results:
        st.html(heading("Nothing to reveal yet", f"Nobody has sent {MIN_FLIPS} flips."))
        st.info("Go back and reopen the room, to let in students and flips waiting on phones.")
        return
    slides = {
        Stage.PLOT: lambda: show_class(room, results, coins, len(entries)),
        Stage.GUESSES: lambda: show_guesses(results, coins),
        Stage.TRUTH: lambda: show_truth(results, coins),
        Stage.FAKERS: lambda: show_best_fakers(results),
        Stage.HABITS: lambda: show_habits(results),
    }
    slides[room.stage]()
    if room.stage is Stage.HABITS:
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_the_flips(instructor, room, entries, key="reveal")
            offer_the_key(instructor, key="reveal")
        st.caption("Keep the file and the key: some browsers forget a key unused for a week.")
