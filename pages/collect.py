import streamlit as st

from fakecoin.ui.classroom.student import student_screen
from fakecoin.ui.collect.entrance import entrance
from fakecoin.ui.collect.owner import owner_screen
from fakecoin.ui.frame import page

LEAD = "Tossers join by a code and toss when it suits them. The study's owner gets every toss."

if code := st.query_params.get("room"):
    with page("Collect", navigation=False):
        student_screen(code)
elif code := st.query_params.get("teach"):
    with page("Collect"):
        owner_screen(code)
else:
    with page("Collect", "Collect tosses from many people", LEAD):
        entrance()
