import streamlit as st

from fakecoin.ui import bars
from fakecoin.ui.frame import page
from fakecoin.ui.lessons import STYLE, course
from fakecoin.ui.linked import check_link
from fakecoin.ui.preload import preload_charts
from fakecoin.ui.tape import add_style

with page("Lessons"):
    add_style(bars.STYLE, STYLE)
    check_link(course.CONTROLS)
    bar = st.container(key="bar", horizontal=True, vertical_alignment="center")
    with bar:
        lesson = course.LESSON.segments("Lesson", label_visibility="collapsed", wrap=True)
        st.space("stretch")
    place = course.find_place(lesson)
    with st.container(key="screen"):
        is_played = course.show_screen(place)
    if is_played:
        with bar:
            course.show_ways_on(place)
    preload_charts()
