"""The stage on which the particles move, the way into the game, and the paper's experiment."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import streamlit as st

from fakecoin.detect.paper import PaperFilter
from fakecoin.errors import InputError
from fakecoin.flips import parse_flips, to_text
from fakecoin.game.practice import practice_name
from fakecoin.game.replay import LINK_PARAMETER, to_code
from fakecoin.game.round import Game
from fakecoin.report.charts import download_buttons
from fakecoin.report.filter import STAGES, TIME_MARGINS, Showing, time_span, trial_figures
from fakecoin.report.inside import CLASS_COLOURS, CLASS_LABELS
from fakecoin.reproduce import (
    PAPER_FLIPS,
    TRIAL_FAKERS,
    TRIAL_LAGS,
    TRIAL_PARTICLES,
    TRIAL_SEEDS,
    filter_trials,
)
from fakecoin.ui import store
from fakecoin.ui.charts import load_plotly, show_chart
from fakecoin.ui.filter.controls import MAX_SHOWN_FLIPS, Choices
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.pad.mount import Message, pad_view, wire

STYLE = Path(__file__).with_name("page.css")
TYPED_FLIPS = "filter"
"""Their name in the store."""
MAX_FRAMES = 12

_WEB = Path(__file__).with_name("web")
_view = pad_view(
    "filter_stage", html=_WEB / "stage.html", css=[_WEB / "stage.css"], js=[_WEB / "stage.js"]
)


def show_stage(choices: Choices) -> None:
    """The browser asks for the steps around the one it shows, so the next is there already."""
    given, truth = choices.flips, choices.truth
    text = None if given is None else to_text(given)
    shown = choices.detector, choices.prior, choices.axes, text, np.asarray(truth).tolist()
    stamp = store.digest_of(repr(shown).encode())

    def answer(request: Message) -> Message:
        flips, steps = request.get("flips"), request.get("steps")
        if not (isinstance(flips, str) and re.fullmatch(f"[HT]{{0,{MAX_SHOWN_FLIPS}}}", flips)):
            raise InputError(f"This page follows up to {MAX_SHOWN_FLIPS:,} heads and tails.")
        if not (isinstance(steps, list) and all(isinstance(step, int) for step in steps)):
            raise InputError("The page asked for steps that do not exist. Reload it.")
        if request.get("stamp") != stamp:
            return {}
        showing = store.remembered(
            "filter",
            (stamp, flips),
            lambda: Showing(
                choices.detector,
                parse_flips(flips),
                truth,
                choices.prior,
                choices.axes,
                growing=given is None,
            ),
        )
        reply: dict[str, object] = {"frames": list(showing.frames(steps[:MAX_FRAMES]).items())}
        if request.get("charts"):
            reply["charts"] = {
                "cloud": showing.cloud_layout(),
                "timeline": showing.timeline(),
                "others": showing.other_habits(),
                "span": time_span(len(flips)),
            }
        return reply

    settings = {
        "name": TYPED_FLIPS,
        "maxFlips": MAX_SHOWN_FLIPS,
        "stages": STAGES,
        "margins": TIME_MARGINS,
        "classes": [(CLASS_LABELS[name], colour) for name, colour in CLASS_COLOURS.items()],
        "downloads": [download_buttons(name) for name in ("particles", "filter over time")],
    }
    _view(key="view-filter", data=[settings, stamp, text, choices.about])
    wire("filter", answer, _load_plotly_if_lacking)


def _load_plotly_if_lacking(request: Message) -> None:
    """Only once the stage asks: Plotly holds up the browser, and the words must come first."""
    if request.get("lacksPlotly"):
        load_plotly()


def offer_practice(detector: PaperFilter) -> None:
    try:
        game = Game(opponent=practice_name(detector))
    except InputError as error:
        st.caption(str(error))
        return
    if st.button("Play against a filter with these settings →"):
        store.go_to(f"./?{LINK_PARAMETER}={to_code(game)}")


@st.fragment
def show_experiment(detector: PaperFilter) -> None:
    st.header("How many particles are enough?", anchor=False)
    st.markdown(
        f"The paper's experiment, with your ε, δ, spreads and resampling. The filter judges "
        f"{TRIAL_FAKERS} simulated people and as many coins on {PAPER_FLIPS} flips each, from even "
        f"odds. Each point is the mean of {len(TRIAL_SEEDS)} seeds, and its bar is their range."
    )
    base = replace(detector, particles=PaperFilter.particles, lags=PaperFilter.lags)
    trials: list[tuple[float, float]] = store.remembered("trials", base, list)
    asked = st.button("Run the experiment", type="primary")
    charts, per_seed = st.empty(), len(TRIAL_LAGS) * len(TRIAL_PARTICLES)

    def draw() -> None:
        if seeds := len(trials) // per_seed:
            with charts.container():
                error, time = trial_figures(trials[: seeds * per_seed])
                left, right = st.columns(2)
                with left:
                    show_chart(error, key=f"error-over-{seeds}-seeds")
                with right:
                    show_chart(time, key=f"time-over-{seeds}-seeds")
                st.caption(f"{seeds} of {len(TRIAL_SEEDS)} seeds done.")

    if not asked:
        draw()
        return
    trials.clear()
    with reporting_errors(), heavy_job("Running the filters…") as report:
        for trial in filter_trials(base):
            trials.append(trial)
            report(len(trials) / per_seed / len(TRIAL_SEEDS))
            if len(trials) % per_seed == 0:
                draw()
