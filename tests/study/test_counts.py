from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.study.counts import count
from fakecoin.study.data import UNKNOWN, Study, Tally, Trial, same_side_of
from tests.study.studies import trial

SIDE = st.sampled_from([0, 1, UNKNOWN])


@st.composite
def trials(draw):
    tosses = draw(st.lists(st.tuples(SIDE, SIDE, SIDE), max_size=12))
    starts, landings, success = np.array(tosses, dtype=np.int8).reshape(-1, 3).T
    same_side = np.where(landings == UNKNOWN, success, same_side_of(starts, landings))
    names = st.sampled_from(["A", "B", ""])
    return Trial(draw(names), draw(names), "1", starts, landings, same_side)


@given(st.lists(trials(), max_size=6), st.sampled_from([None, 1, 5]))
def test_counts_agree_with_counting_by_hand(trials, batch):
    counts = count(Study(tuple(trials)), batch=batch)
    for outcome, field, grouping in (
        ("same_side", "same_side", "tossers"),
        ("heads", "landings", "coins"),
    ):
        by_hand = Counter(
            (getattr(each, grouping[:-1]), value)
            for each in trials
            for value in getattr(each, field).tolist()
            if value != UNKNOWN
        )
        ours = Counter()
        for name, hits, tosses in zip(
            counts.names(grouping), *counts.totals(outcome, grouping), strict=True
        ):
            ours.update({(name, 1): hits, (name, 0): tosses - hits})
        assert ours == by_hand


def test_trials_and_tallies_add_up():
    counts = count(Study((trial("A", 1, "HTT"),), (Tally("A", "penny", 1, 2, 3, 4, 5, 6, 7, 8),)))
    assert counts.tosses == 3 + 36
    assert counts.total("same_side") == (2 + 1 + 4 + 7, 3 + 10 + 15)
    assert counts.total("heads") == (1 + 1 + 3 + 5, 3 + 21)


def test_dated_trials_are_put_in_order_and_others_stay_put():
    dates = {
        "late": datetime(2024, 5, 2),
        "undated": None,
        "early": datetime(2024, 5, 1, tzinfo=UTC),
    }
    study = Study(tuple(replace(trial(name, 1, "H"), date=date) for name, date in dates.items()))
    counts = count(study)
    assert [counts.tossers[place] for place in counts.tosser] == ["early", "undated", "late"]
