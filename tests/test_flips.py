from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.errors import InputError
from fakecoin.flips import (
    MAX_FLIPS,
    as_flips,
    count_switches,
    longest_run,
    parse_flips,
    run_lengths,
    to_text,
)


@pytest.mark.parametrize(
    "text", ["HTTH", "htTh", "1001", "1, 0, 0, 1", "Heads tails,TAILS\r\nhead", "H\u00a0T;T\tH"]
)
def test_every_spelling_gives_the_same_flips(text):
    assert parse_flips(text).tolist() == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "culprit"), [("HTX", "'X' (character 3)"), ("1.0", "'.'"), ("the", "'e'")]
)
def test_a_stray_character_is_named(text, culprit):
    with pytest.raises(InputError) as refusal:
        parse_flips(text)
    assert culprit in str(refusal.value)


@pytest.mark.parametrize(
    "values", [[0, 2], [1, -1], [0.5], [np.nan], 1, ["HT"], [None], {0, 1}, [[0], [0, 1]]]
)
def test_arrays_must_hold_ones_and_zeros(values):
    with pytest.raises(InputError):
        as_flips(values)


@pytest.mark.parametrize(
    "flips",
    [
        list("HTtH"),
        ("Heads", " tails", "tail", "HEAD"),
        [True, False, 0, "1"],
        iter([1.0, 0.0, 0.0, 1.0]),
        np.array(list("HTTH")),
        pd.Series(list("HTTH"), index=[9, 8, 7, 6], dtype="category"),
        pd.Series([True, False, False, True], dtype="boolean"),
        pd.Series(["h", "t", "t", "h"]),
    ],
)
def test_every_container_gives_the_same_flips(flips):
    converted = as_flips(flips)
    assert (converted.tolist(), converted.dtype) == ([1, 0, 0, 1], np.int8)


@pytest.mark.parametrize("dtype", ["Int64", "boolean", "float", "object"])
def test_a_missing_flip_is_named(dtype):
    with pytest.raises(InputError, match="item 2"):
        as_flips(pd.Series([1, None, 0], dtype=dtype))


def test_a_sequence_past_the_limit_is_refused():
    with pytest.raises(InputError, match="2,000,000"):
        parse_flips("H" * (MAX_FLIPS + 1))


@given(st.text("HT", max_size=60))
def test_runs_agree_with_itertools(text):
    flips, runs = parse_flips(text), [len(list(run)) for _, run in groupby(text)]
    assert to_text(flips) == text
    assert run_lengths(flips).tolist() == runs
    assert longest_run(flips) == max(runs, default=0)
    assert count_switches(flips) == max(len(runs) - 1, 0)
