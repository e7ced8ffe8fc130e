import streamlit as st

from fakecoin.simulate.experiment import Experiment, run
from fakecoin.ui.frame import page
from fakecoin.ui.linked import check_link
from fakecoin.ui.simulator import STYLE, controls, possible
from fakecoin.ui.simulator.sequence import show_sequence
from fakecoin.ui.simulator.settings import CONTROLS
from fakecoin.ui.simulator.views import VIEW, show_view
from fakecoin.ui.tape import add_style

with page("Simulator", "Build a faker"):
    add_style(STYLE)
    check_link([*CONTROLS, VIEW])
    top = st.container()
    left, right = st.columns([1, 3], gap="medium")
    with left, st.container(key="controls"):
        settings = controls.choose_settings()
        flips, seed = controls.choose_sample()
    with top:
        controls.presets(settings)
    with right:
        if settings.fault:
            possible.show_possible(settings, possible.offer_nearest(settings))
        else:
            experiment = Experiment(settings.source(), flips, seed)
            show_sequence(settings, run(experiment).batch)
            show_view(settings, experiment)
    possible.load_solver()
