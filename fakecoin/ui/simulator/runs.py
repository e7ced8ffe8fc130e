"""The source's runs beside a fair coin's."""

import numpy as np
import streamlit as st

from fakecoin.flips import Flips, Floats, longest_run
from fakecoin.simulate.experiment import mean_run_counts
from fakecoin.simulate.runs import expected_runs_at_least, usual_longest_run
from fakecoin.ui.bars import Bar, bars
from fakecoin.ui.simulator.gauges import legend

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
