import streamlit as st

from fakecoin.simulate.experiment import Experiment, run
from fakecoin.ui.charts import preload_charts
from fakecoin.ui.copy_button import copy_button
from fakecoin.ui.frame import add_style, page
from fakecoin.ui.linked import check_link
from fakecoin.ui.simulator import STYLE, controls
from fakecoin.ui.simulator.settings import CONTROLS
from fakecoin.ui.simulator.views import VIEW, show_possible, show_sequence, show_view

with page("Simulator", "Build a faker"):
    add_style(STYLE)
    check_link([*CONTROLS, VIEW])
    top = st.container()
    left, right = st.columns([1, 3], gap="medium")
    with left, st.container(key="controls"):
        settings = controls.choose_settings()
        flips, seed = controls.choose_sample()
        copy_button("Copy link", key="copy-link")
    with top:
        controls.presets(settings)
    with right:
        result = st.container(key="result")
        if settings.fault:
            with result:
                nearest = controls.offer_nearest(settings)
            show_possible(settings, nearest)
        else:
            experiment = Experiment(settings.source(), flips, seed)
            with result:
                show_sequence(settings, run(experiment).batch)
            show_view(settings, experiment)
    controls.load_solver()
    preload_charts()
