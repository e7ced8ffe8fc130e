"""The tabs under the flips. Only the open one is computed."""

import streamlit as st

from fakecoin.simulate.experiment import Experiment, run
from fakecoin.ui.linked import Choice
from fakecoin.ui.simulator.moments import show_moments, show_paths
from fakecoin.ui.simulator.overview import show_detectors, show_runs
from fakecoin.ui.simulator.paper import show_paper
from fakecoin.ui.simulator.possible import show_possible
from fakecoin.ui.simulator.settings import Settings

# Not "view": a page cannot hand another a parameter that it binds itself.
VIEW = Choice("show", "Overview", ("Overview", "Habits", "What works", "The paper"))


def show_view(settings: Settings, experiment: Experiment) -> None:
    view = VIEW.segments("View", label_visibility="collapsed", width="stretch")
    if view == "What works":
        show_possible(settings)
    elif view == "The paper":
        show_paper()
    elif view == "Habits":
        left, right = st.columns(2, gap="medium")
        with left:
            show_paths(run(experiment))
        with right:
            show_moments(run(experiment))
    else:
        left, right = st.columns(2, gap="medium")
        with left:
            show_runs(run(experiment).batch)
        with right:
            show_detectors(experiment)
