"""The source's runs beside a fair coin's."""

import numpy as np
import streamlit as st

from fakecoin.flips import Flips, longest_run
from fakecoin.simulate.experiment import mean_run_counts
from fakecoin.simulate.runs import expected_runs_at_least, usual_longest_run
from fakecoin.ui import charts, colours

_LONGEST = 8


def show_runs(batch: Flips) -> None:
    flips = batch.shape[1]
    lengths = [*map(str, range(1, _LONGEST)), f"{_LONGEST}+"]
    coin = -np.diff(expected_runs_at_least(flips, range(1, _LONGEST + 1)), append=0)
    bars = {"type": "bar", "x": lengths, "hovertemplate": "%{y:.1f} runs"}
    figure = charts.chart(
        [
            bars
            | {
                "name": "This source",
                "y": mean_run_counts(batch, _LONGEST),
                "marker": {"color": colours.ACCENT},
            },
            bars
            | {
                "name": "A fair coin",
                "y": coin,
                "marker": {
                    "color": colours.faded(colours.REAL, 0.15),
                    "line": {"color": colours.REAL, "width": 2},
                },
            },
        ],
        x="Length of the run",
        y=f"Runs in {flips} flips, on average",
        height=330,
    )
    st.subheader("How long are its runs?", anchor=False)
    charts.show(figure.update_xaxes(type="category"), key="runs")
    low, high = np.quantile(longest_run(batch), [0.05, 0.95], method="inverted_cdf")
    coin_low, coin_high = usual_longest_run(flips)
    st.caption(
        f"Nine times in ten its longest run is {low} to {high} flips. "
        f"A fair coin's is {coin_low} to {coin_high}."
    )
