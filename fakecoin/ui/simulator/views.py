"""The simulated flips, and the tabs under them. Only the open tab is computed."""

import numpy as np
import streamlit as st

from fakecoin.detect import METHODS
from fakecoin.detect.registry import SHOWN_FIRST
from fakecoin.flips import Flips, Floats, NamedSequence, count_switches, longest_run
from fakecoin.lessons.race import checkpoints, race
from fakecoin.report import simulator as report
from fakecoin.report.html import Bar, bar_chart, tape
from fakecoin.report.reproduction import PaperTable, paper_tables
from fakecoin.reproduce import reproduce
from fakecoin.simulate.experiment import SEQUENCES, Experiment, Simulation, mean_run_counts, run
from fakecoin.simulate.runs import expected_runs_at_least, usual_longest_run
from fakecoin.ui import handoff
from fakecoin.ui.charts import show_chart
from fakecoin.ui.filter.settings import simulator_address
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.linked import Choice
from fakecoin.ui.panels import offer
from fakecoin.ui.simulator.controls import reseed
from fakecoin.ui.simulator.settings import WITH_HABITS, Settings, describe, preset_title

# Not "view": a page cannot hand another a parameter that it binds itself.
VIEW = Choice("show", "Overview", ("Overview", "Habits", "Limits", "Replication"))

_RUN_LENGTHS = ("1", "2", "3", "4", "5", "6", "7+")

# The same for every visitor, so it is worked out once. Streamlit's caches cannot show progress.
_papers_tables: list[PaperTable] = []


def show_view(settings: Settings, experiment: Experiment) -> None:
    view = VIEW.segments("View", label_visibility="collapsed", width="stretch")
    if view == "Limits":
        show_possible(settings)
    elif view == "Replication":
        _show_paper()
    elif view == "Habits":
        _show_habits(run(experiment))
    else:
        left, right = st.columns(2, gap="medium")
        with left:
            _show_runs(run(experiment).batch)
        with right:
            _show_detectors(experiment)


def show_possible(settings: Settings, nearest: Settings | None = None) -> None:
    if settings.kind not in WITH_HABITS:
        st.caption("This source has no p or β to set, so the point below is an ideal coin's.")
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Which settings are possible", anchor=False)
        up = _choose_second_axis(len(settings.covariances))
        show_chart(
            report.map_figure(settings.moments, up, nearest.moments if nearest else None), key="map"
        )
    with right:
        st.subheader("Room for each covariance", anchor=False)
        st.html(report.room_gauges(settings.p, settings.covariances))
        st.caption(report.about_room(settings.p))


def _choose_second_axis(lags: int) -> int:
    if lags == 1:
        return 0
    names = report.moment_names(lags)
    return st.selectbox(
        "Second axis",
        [*range(2, len(names)), 0],
        format_func=lambda moment: f"Up the side: {names[moment]}",
        label_visibility="collapsed",
    )


def _show_runs(batch: Flips) -> None:
    flips = batch.shape[1]
    ours = mean_run_counts(batch, len(_RUN_LENGTHS))
    coin = -np.diff(expected_runs_at_least(flips, range(1, len(_RUN_LENGTHS) + 1)), append=0)
    st.subheader("How long are its runs?", anchor=False)
    key = report.legend(solid="this source", hollow="a fair coin")
    st.html(key + bar_chart(_bars(ours), _bars(coin), axis="Length of the run"))
    low, high = np.quantile(longest_run(batch), [0.05, 0.95], method="inverted_cdf")
    coin_low, coin_high = usual_longest_run(flips)
    st.caption(
        f"The average number of runs in {flips} flips. Nine times in ten the longest is {low} to "
        f"{high} flips; a fair coin's is {coin_low} to {coin_high}."
    )


def _bars(counts: Floats) -> list[Bar]:
    return [
        Bar(length, count, f"{count:.1f}" if count < 9.95 else f"{count:.0f}")
        for length, count in zip(_RUN_LENGTHS, counts, strict=True)
    ]


def _show_detectors(experiment: Experiment) -> None:
    """Draw a first look at once, then refine it. Call this last: it takes about a second."""
    st.subheader("How soon is it caught?", anchor=False)
    table = st.empty()
    show_all = st.toggle(f"Show all {len(METHODS)} methods", key="all", bind="query-params")
    st.caption(
        f"The share of {SEQUENCES} simulated sequences caught, good to about 10 points. Each "
        "method may accuse 5% of fair coins. A test that looks for just this source's habit can "
        "beat the learned filter, which looks for all the habits of real people."
    )
    lengths = checkpoints(experiment.flips)
    results = race(experiment, METHODS if show_all else SHOWN_FIRST)
    table.html(report.power_table(lengths, next(results)))
    with heavy_job("Trying more sequences…") as progress:
        for powers in results:
            progress(min(power.sequences for power in powers) / SEQUENCES)
            table.html(report.power_table(lengths, powers))


def _show_habits(simulation: Simulation) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Its habits, flip by flip", anchor=False)
        show_chart(report.paths_figure(simulation), key="paths")
        st.caption(report.about_paths(simulation))
    with right:
        st.subheader(
            f"{'Wanted' if simulation.is_set else 'Average'} against measured", anchor=False
        )
        st.html(report.moment_gauges(simulation))
        st.caption(report.about_band(simulation))


def _show_paper() -> None:
    st.markdown(
        "The fakers here come from Kouritzin, Newton, Orsten and Wilson, *On Detecting Fake Coin "
        "Flip Sequences* (2008). We recompute its tables, as `fakecoin reproduce` does."
    )
    offer = st.empty()
    if not _papers_tables and offer.button("Recompute the tables (a few seconds)", type="primary"):
        offer.empty()
        with heavy_job("Recomputing the paper's tables…") as progress:
            _papers_tables[:] = paper_tables(reproduce(progress=progress))
    for table in _papers_tables:
        st.subheader(table.title, anchor=False)
        st.markdown(f"{table.about} {table.finding}")
        st.html(table.html())


def show_sequence(settings: Settings, batch: Flips) -> None:
    """Show the batch's first sequence."""
    flips = batch[0]
    title = preset_title(settings) or settings.kind
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{title}.** {describe(settings)}", width="stretch")
        st.button("New flips", icon=":material/casino:", on_click=reseed)
    st.html(tape(flips, columns=50, phone_columns=25))

    def named() -> list[NamedSequence]:
        return [
            NamedSequence(f"simulated-{number}", row, settings.is_fake, f"Simulated: {title}")
            for number, row in enumerate(batch, start=1)
        ]

    def as_csv() -> bytes:
        from fakecoin.files.export import sequences_to_csv  # Slow to import; few visitors need it.

        return sequences_to_csv(named())

    st.caption(
        f"Simulated: {flips.sum()} heads, {count_switches(flips)} switches, "
        f"longest run {longest_run(flips)}."
    )
    with st.container(key="take-away", horizontal=True, vertical_alignment="center"):
        if st.button("Open in the game", type="tertiary", icon=":material/play_arrow:"):
            handoff.open_in_game(flips)
        # In a new tab: within this one, Streamlit drops this page's settings on the way.
        address = simulator_address(st.query_params.to_dict())
        st.link_button("Watch the filter", address, type="tertiary", icon=":material/open_in_new:")
        if st.button("Send to Compare", type="tertiary", icon=":material/balance:"):
            handoff.open_in_compare(f"{title} (simulated)", named())
        offer(f"Download {len(batch)} sequences", as_csv, "simulated-flips.csv", type="tertiary")
