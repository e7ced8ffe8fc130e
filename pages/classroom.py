import streamlit as st

from fakecoin.ui.classroom.entrance import entrance
from fakecoin.ui.classroom.instructor import instructor_screen
from fakecoin.ui.classroom.student import student_screen
from fakecoin.ui.frame import page

if code := st.query_params.get("room"):
    with page("Classroom", navigation=False):
        student_screen(code)
elif code := st.query_params.get("teach"):
    with page("Classroom", navigation=False):
        instructor_screen(code)
else:
    with page(
        "Classroom",
        "Real or fake, with a whole class",
        "Half the class tosses a coin and half make their flips up. Can the detector tell who?",
    ):
        entrance()
