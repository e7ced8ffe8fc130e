"""The source's runs beside a fair coin's, and how soon each detector catches it."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from fakecoin.detect import METHODS
from fakecoin.flips import Flips, Floats, longest_run
from fakecoin.lessons.race import Power, checkpoints, race
from fakecoin.simulate.experiment import SEQUENCES, Experiment, mean_run_counts
from fakecoin.simulate.runs import expected_runs_at_least, usual_longest_run
from fakecoin.ui.bars import Bar, bars
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.simulator.gauges import legend

_SHOWN_FIRST = ("learned", "paper", "runs-test", "varga")
_LENGTHS = ("1", "2", "3", "4", "5", "6", "7+")


def show_runs(batch: Flips) -> None:
    flips = batch.shape[1]
    ours = mean_run_counts(batch, len(_LENGTHS))
    coin = -np.diff(expected_runs_at_least(flips, range(1, len(_LENGTHS) + 1)), append=0)
    st.subheader("How long are its runs?", anchor=False)
    st.html(
        legend(solid="this source", hollow="a fair coin")
        + bars(_bars(ours), _bars(coin), axis="Length of the run")
    )
    low, high = np.quantile(longest_run(batch), [0.05, 0.95], method="inverted_cdf")
    coin_low, coin_high = usual_longest_run(flips)
    st.caption(
        f"The average number of runs in {flips} flips. Nine times in ten the longest is {low} to "
        f"{high} flips; a fair coin's is {coin_low} to {coin_high}."
    )


def _bars(counts: Floats) -> list[Bar]:
    return [
        Bar(length, count, f"{count:.1f}" if count < 9.95 else f"{count:.0f}")
        for length, count in zip(_LENGTHS, counts, strict=True)
    ]


def show_detectors(experiment: Experiment) -> None:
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
    results = race(experiment, METHODS if show_all else _SHOWN_FIRST)
    table.html(_table(lengths, next(results)))
    with heavy_job("Trying more sequences…") as report:
        for powers in results:
            report(min(power.sequences for power in powers) / SEQUENCES)
            table.html(_table(lengths, powers))


def _table(lengths: Sequence[int], powers: Sequence[Power]) -> str:
    headings = "".join(f"<th>{length}</th>" for length in lengths)
    is_busy = any(power.sequences < SEQUENCES for power in powers)
    return (
        f'<table class="race" aria-busy="{str(is_busy).lower()}">'
        f"<tr><th>Caught at flip</th>{headings}</tr>{''.join(map(_row, powers))}</table>"
    )


def _row(power: Power) -> str:
    cells = "".join(f'<td style="--share: {share:.2f}">{share:.0%}</td>' for share in power.shares)
    so_far = f" <small>{power.sequences} so far</small>" if power.sequences < SEQUENCES else ""
    return f"<tr><th>{power.title}{so_far}</th>{cells}</tr>"
