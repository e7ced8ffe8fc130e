"""The detector's view of each tosser and each trial."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from fakecoin.flips import count_switches, longest_run
from fakecoin.report import charts, colours
from fakecoin.study.audit import Audit
from fakecoin.study.audit.fabrication import Screening
from fakecoin.ui import handoff
from fakecoin.ui.audit.summary import heading, list_check
from fakecoin.ui.charts import show_chart
from fakecoin.ui.tape import tape
from fakecoin.ui.text import plain
from fakecoin.wording import counted, odds

_TOSSERS_SHOWN = 15
_POWERS = np.array([-3, 0, 3, 6])
_AXIS = {
    "tickvals": _POWERS * math.log(10),
    "ticktext": ["1:1,000", "even", "1,000:1", "million:1"],
}
_SHOWN_RANGE = -4 * math.log(10), 7 * math.log(10)


def draw(audit: Audit) -> None:
    screenings = audit.screenings
    heading("Made-up trials")
    list_check(audit, "Made-up trials")
    st.caption(
        "The game's detector reads every trial, and allows for tossers who favour one side. "
        f"With {counted(len(screenings), 'tosser')}, a flag takes odds of "
        f"{math.exp(screenings[0].log_threshold):,.0f} to 1: the dashed line."
    )
    left, right = st.columns(2, gap="large")
    with left:
        everyone = len(screenings) <= _TOSSERS_SHOWN
        st.markdown("**Each tosser**" if everyone else f"**The {_TOSSERS_SHOWN} least coin-like**")
        show_chart(_tossers_chart(screenings[:_TOSSERS_SHOWN]), key="tossers")
    with right:
        by_name = {screening.tosser: screening for screening in screenings}
        screening = by_name[st.selectbox("The trials of", by_name)]
        show_chart(_trials_chart(screening), key="trials")
    _least_coin_like(screening)


def _tossers_chart(screenings: Sequence[Screening]) -> go.Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": np.clip([screening.log_evidence for screening in screenings], *_SHOWN_RANGE),
        "y": [charts.chart_text(screening.tosser) for screening in screenings],
        "marker": {"color": [colours.FAKE if s.flagged else colours.REAL for s in screenings]},
        "hovertext": [odds(screening.log_evidence) for screening in screenings],
        "hoverinfo": "y+text",
    }
    height = 110 + 22 * len(screenings)
    figure = charts.chart([bars], x="Odds that some trials are made up", height=height)
    figure.update_xaxes(range=_SHOWN_RANGE, **_AXIS)
    figure.update_yaxes(type="category", autorange="reversed")
    figure.add_vline(screenings[0].log_threshold, line={"dash": "dash", "color": colours.NEUTRAL})
    return figure


def _trials_chart(screening: Screening) -> go.Figure:
    suspects = set(screening.suspects)
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": np.arange(1, len(screening.stretches) + 1),
        "y": np.clip(screening.trial_evidence, *_SHOWN_RANGE),
        "marker": {
            "size": 9,
            "color": [
                colours.FAKE if s in suspects else colours.NEUTRAL for s in screening.stretches
            ],
        },
        "hovertext": [
            f"{charts.chart_text(stretch.name)}: {odds(evidence)}"
            for stretch, evidence in zip(screening.stretches, screening.trial_evidence, strict=True)
        ],
        "hoverinfo": "text",
    }
    figure = charts.chart([points], x="Trials, in order", y="Odds that it is made up", height=320)
    figure.update_xaxes(tickformat="d", dtick=1 if len(screening.stretches) < 8 else None)
    figure.update_yaxes(range=np.add(_SHOWN_RANGE, [-1, 1]), **_AXIS)
    return figure


def _least_coin_like(screening: Screening) -> None:
    stretch = screening.stretches[int(screening.trial_evidence.argmax())]
    flips = stretch.flips
    st.markdown(f"**The least coin-like is {plain(str(stretch))}**")
    luck = "" if screening.flagged else " Some honest trial always comes last."
    st.caption(
        f"It changes side {count_switches(flips)} times, where a fair coin would about "
        f"{len(flips) // 2}, and its longest run is {longest_run(flips)}.{luck}"
    )
    st.html(tape(flips, columns=50))
    if st.button("Replay it in the game", icon=":material/play_arrow:"):
        handoff.open_in_game(flips)
