"""The reveal, one slide a step."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import streamlit as st

from fakecoin.classroom import Entry, Instructor, Room, Stage, Task
from fakecoin.classroom.paper import OPPOSITES, mark
from fakecoin.classroom.results import Result, judge_class, pair_up
from fakecoin.classroom.room import by_student
from fakecoin.detect.live import MIN_FLIPS
from fakecoin.report import reveal as slides
from fakecoin.report.classroom import heading
from fakecoin.report.html import tag
from fakecoin.ui import store
from fakecoin.ui.charts import show_chart
from fakecoin.ui.classroom.keyring import offer_the_key
from fakecoin.ui.classroom.manage import offer_the_flips
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.text import plain

_NEXT_MARK = {Task.UNKNOWN: Task.FAKE, Task.FAKE: Task.TOSS, Task.TOSS: Task.UNKNOWN}
_MARKS = {Task.UNKNOWN: "?", Task.FAKE: "faked", Task.TOSS: "coin"}
_PAIR_MARKS = {Task.UNKNOWN: "?", Task.FAKE: "A", Task.TOSS: "B"}
_KINDS: dict[Task, Literal["primary", "secondary", "tertiary"]] = {
    Task.UNKNOWN: "secondary",
    Task.FAKE: "primary",
    Task.TOSS: "tertiary",
}


def reveal(instructor: Instructor, room: Room, entries: Sequence[Entry]) -> None:
    if room.stage is Stage.OWN_UP:
        _let_them_own_up(instructor, room, entries)
        return
    # Remembered, so that later steps do not queue behind other visitors' jobs.
    results = store.remembered(
        "reveal",
        entries,
        lambda: judge_class(entries),
        within=heavy_job("The detector is reading the flips…"),
    )
    if not (pair_up(results) if room.pairs else results):
        sent = f"two sequences of {MIN_FLIPS}" if room.pairs else MIN_FLIPS
        st.html(heading("Nothing to reveal yet", f"Nobody has sent {sent} flips."))
        st.info("Go back to add sequences from paper, or to reopen the room for the phones.")
    elif room.stage is Stage.PLOT:
        st.html(slides.class_heading(room, entries))
        _show_plot(room, results)
    elif room.stage <= Stage.TRUTH:
        _show_guesses(room, results)
    elif room.stage is Stage.FAKERS:
        st.html(slides.best_fakers_slide(results))
    else:
        st.html(slides.habits_slide(results))
        with st.container(key="exports", horizontal=True, vertical_alignment="center"):
            offer_the_flips(instructor, room, entries, key="reveal")
            offer_the_key(instructor, key="reveal")
        st.caption("Keep the file and the key: some browsers forget a key unused for a week.")


def _show_guesses(room: Room, results: Sequence[Result]) -> None:
    truth = room.stage is Stage.TRUTH
    if room.pairs:
        slide = slides.pairs_slide(pair_up(results), truth=truth)
    else:
        slide = slides.guesses_slide(results, truth=truth)
    st.html(slide.heading)
    shows_plot = st.session_state.get("plot at") is room.stage
    turned, pages = st.session_state.setdefault("pages turned", Counter()), len(slide.pages)
    page = turned[room.code, room.stage] % pages
    if not slide.is_large:
        with st.container(key="plot-and-names", horizontal=True, gap="medium"):
            _show_plot(room, results)
            st.html(slide.pages[page])
    elif shows_plot:
        _show_plot(room, results)
    else:
        st.html(slide.pages[page])
    with st.container(key="note", horizontal=True, vertical_alignment="center"):
        st.html(tag("p", "class-note", slide.note))
        if pages > 1 and not shows_plot:
            st.button(
                f"More names ({page + 1} of {pages})",
                key="more-names",
                shortcut="M",
                on_click=turned.update,
                args=([(room.code, room.stage)],),
            )
        if slide.is_large and st.button("Names" if shows_plot else "Plot", shortcut="P"):
            st.session_state["plot at"] = None if shows_plot else room.stage
            st.rerun()


def _show_plot(room: Room, results: Sequence[Result]) -> None:
    # The style sheet gives this container its height, from the projector's.
    with st.container(key="class-plot"):
        show_chart(slides.class_figure(room, results), height="stretch")


def _let_them_own_up(instructor: Instructor, room: Room, entries: Sequence[Entry]) -> None:
    students = [own for own in by_student(entries).values() if own[0].owns_up]
    marks = _PAIR_MARKS if room.pairs else _MARKS

    @reporting_errors()
    def record(task: Task, *who: Sequence[Entry]) -> None:
        tasks = task, OPPOSITES[task]
        mark(instructor, {e.id: t for own in who for e, t in zip(own, tasks, strict=False)})

    if room.pairs:
        title, twice = "Hands up if you made up A", "B"
    else:
        title, twice = "Own up: who faked?", "a coin"
    how = f"Click a name once for {marks[Task.FAKE]}, twice for {twice}. Any “?” is left out."
    st.html(heading(title, how))
    with st.container(key="fit", horizontal=True):
        for own in students:
            task = own[0].task
            st.button(
                f"**{marks[task]}** {plain(own[0].nickname)}",
                key=f"{'side' if room.pairs else 'mark'}-{own[0].id}",
                type=_KINDS[task],
                on_click=record,
                args=(_NEXT_MARK[task], own),
            )
    unmarked = [own for own in students if own[0].task is Task.UNKNOWN]
    st.button(
        "All the rest made up B" if room.pairs else "All the rest tossed a coin",
        shortcut="A",
        disabled=not unmarked,
        on_click=record,
        args=(Task.TOSS, *unmarked),
    )
