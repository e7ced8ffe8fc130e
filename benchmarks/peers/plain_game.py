"""The game as a plain Streamlit page: shortcut buttons and a Plotly chart, on the same filter."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from fakecoin.detect import get_detector
from fakecoin.detect.live import faker_probability

detector = get_detector()
game = st.session_state
if "state" not in game:
    game.state, game.curve = detector.start(), [0.5]

for flip, label in enumerate(("Tails", "Heads")):
    if st.button(label, shortcut=label[0]):
        game.state = detector.step(game.state, np.array([flip], dtype=np.int8))
        game.curve.append(float(faker_probability(game.state.log_evidence)[0]))

st.metric("Chance of a faker", f"{game.curve[-1]:.0%}")
st.plotly_chart(go.Figure(go.Scatter(y=game.curve)), key="curve")
