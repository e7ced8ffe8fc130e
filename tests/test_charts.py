import html

from hypothesis import given
from hypothesis import strategies as st

from fakecoin.report.charts import chart_names

STEM = "Introduction to Statistics, Tuesday afternoon, "


def test_long_names_keep_the_part_that_differs():
    ticks = chart_names([f"{STEM}{who} (spring term)" for who in ("Tosser A", "Tosser B")])
    assert ["r A" in ticks[0], "r B" in ticks[1]] == [True, True]
    assert max(map(len, ticks)) <= 22


@given(st.lists(st.text("ab<", max_size=4).map(lambda part: STEM + part + STEM), unique=True))
def test_no_two_names_become_one(names):
    ticks = chart_names(names)
    assert len(set(map(html.unescape, ticks))) == len(names)
    assert not any("<" in tick for tick in ticks)
