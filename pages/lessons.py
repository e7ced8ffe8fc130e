import streamlit as st

from fakecoin.ui.charts import preload_charts
from fakecoin.ui.frame import add_script, add_style, fit_to_screen, page
from fakecoin.ui.lessons import SCRIPT, STYLE, course, phones
from fakecoin.ui.linked import check_link

with page("Lessons"):
    add_style(STYLE)
    add_script(SCRIPT)
    fit_to_screen()
    check_link(course.CONTROLS)
    bar = st.container(key="bar", horizontal=True, vertical_alignment="center")
    with bar:
        lesson = course.LESSON.segments("Lesson", label_visibility="collapsed", wrap=True)
    place = course.find_place(lesson)
    with bar:
        if place.voting:
            place.voting.show_room()
        else:
            phones.offer_phones()
        # After it, or a double click on "Next lesson" would open a room.
        st.space("stretch")
    with st.container(key="screen"):
        is_played = course.show_screen(place)
    if is_played:
        with bar:
            course.show_ways_on(place)
    phones.follow_the_store()
    preload_charts()
