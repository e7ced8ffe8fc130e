"""The reveal, one slide a step."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.classroom import Entry, Instructor, Room, Stage
from fakecoin.classroom.results import Result, real_coins
from fakecoin.detect.live import MIN_FLIPS
from fakecoin.flips import Flips
from fakecoin.report.classroom import heading
from fakecoin.ui.classroom.export import offer_the_flips
from fakecoin.ui.classroom.faker_slides import show_best_fakers, show_habits
from fakecoin.ui.classroom.guess_slides import show_class, show_guesses, show_truth
from fakecoin.ui.classroom.judging import judged
from fakecoin.ui.classroom.keyring import offer_the_key
from fakecoin.ui.jobs import heavy_job


def reveal(instructor: Instructor, room: Room, entries: Sequence[Entry]) -> None:
    results, coins = _prepare(room, entries)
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


def _prepare(room: Room, entries: Sequence[Entry]) -> tuple[list[Result], Flips]:
    # Later steps only read the caches, and must not queue behind other visitors' jobs.
    if st.session_state.get("prepared_reveal") != entries:
        with heavy_job("The detector is reading the flips…"):
            judged(entries)
        st.session_state["prepared_reveal"] = entries
    return judged(entries), real_coins(room.length)
