from hypothesis import example, given
from hypothesis import strategies as st

from fakecoin.report.simulator import room_on_slider
from fakecoin.simulate.bounds import why_impossible


def hundredths(low, high):
    return st.integers(low, high).map(lambda number: number / 100)


@given(hundredths(1, 99), st.lists(hundredths(-40, 40), min_size=1, max_size=3))
@example(0.62, [0.0])
def test_a_gauge_offers_exactly_the_stops_that_work(p, covariances):
    working = [
        stop / 100
        for stop in range(-100, 101)
        if not why_impossible(p, [stop / 100, *covariances[1:]])
    ]
    assert room_on_slider(1, p, covariances) == ((working[0], working[-1]) if working else None)


def test_a_refusal_names_ends_that_are_accepted():
    # The exact ends are -4 (1 - p)² = -0.596293… and 4 p (1 - p) = 0.948107….
    assert "between -0.5962 and 0.9481" in why_impossible(0.6139, [-0.6])
