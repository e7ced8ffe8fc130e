"""The same tosses give the same result, however a spreadsheet sorted or a program printed them."""

import random
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from fakecoin.errors import InputError
from fakecoin.files import ReadOptions, read_sequences, read_study
from fakecoin.flips import to_text
from tests.files.made_up import as_file, totals_of
from tests.files.test_kinds import A, B, bits, table

TRIALS = {("Tosser A", 1): "H" + A, ("Tosser A", 2): "T" + B, ("Tosser B", 1): "T" + A[::-1]}
"""Each begins with its start."""
ROWS = [
    (name, trial, number, sides[0] if number == 1 else "", side)
    for (name, trial), sides in TRIALS.items()
    for number, side in enumerate(sides[1:], 1)
]
SORTINGS = {
    "newest first": ROWS[::-1],
    "by toss": sorted(ROWS, key=lambda row: row[2]),
    "by toss as text": sorted(ROWS, key=lambda row: (row[:2], str(row[2]))),
    "by outcome": sorted(ROWS, key=lambda row: row[4]),
    "shuffled": random.Random(1).sample(ROWS, len(ROWS)),
}
FLIPS = sorted(sides[1:] for sides in TRIALS.values())
TOTALS = (
    96,
    "".join(FLIPS).count("H"),
    sum(a == b for sides in TRIALS.values() for a, b in pairwise(sides)),
)


def flips_in(lines, /, **options):
    reading = read_sequences(as_file(lines), ReadOptions(**options))
    return sorted(to_text(sequence.flips) for sequence in reading.sequences)


@pytest.mark.parametrize("sorting", SORTINGS)
def test_sorted_rows_go_back_in_the_order_of_their_numbers(sorting):
    lines = table(["person", "trial", "toss", "start", "outcome"], *SORTINGS[sorting])
    assert flips_in(lines) == FLIPS
    assert tuple(totals_of(read_study(as_file(lines)).study))[:3] == TOTALS


def test_numbers_that_start_again_may_run_backwards_but_not_at_random():
    def lines(sorting):
        return table(["name", "toss", "result"], *(row[::2] for row in SORTINGS[sorting]))

    assert flips_in(lines("newest first")) == FLIPS
    with pytest.raises(InputError, match="repeat and are out of order"):
        flips_in(lines("shuffled"))


def test_a_log_with_the_newest_toss_on_top_is_read_from_the_foot():
    rows = [(f"2 Jan 2027 10:{at // 6:02}:{at % 6}0", side) for at, side in enumerate(A)]
    assert flips_in(table(["time", "result"], *rows)) == [A]
    assert flips_in(table(["time", "result"], *rows[::-1])) == [A]


def test_numbers_that_do_not_count_the_tosses_change_nothing():
    times = random.Random(1).choices(range(200, 400), k=32)
    assert flips_in(table(*zip(times, A, strict=True))) == [A]


def test_headings_in_the_order_of_the_alphabet_go_back_too():
    numbers = sorted(range(1, 33), key=str)
    rows = [[f"flip{n}" for n in numbers], *([flips[n - 1] for n in numbers] for flips in (A, B))]
    assert flips_in(table(*rows)) == [A, B]


@pytest.mark.parametrize(
    "printed",
    [
        str(np.array(bits(A + B, 1, 0))),
        repr(np.array(bits(A + B, 1, 0), np.float32)),
        repr(np.array(list(A + B))),
        f" [1] {' '.join(bits(A))}\n[33] {' '.join(bits(B))}",
        "\n".join(f"Flip {number}: {side}" for number, side in enumerate(A + B, 1)),
        "\n".join(f"Toss {number},{side}" for number, side in enumerate(A + B, 1)),
    ],
)
def test_what_a_program_prints_is_one_sequence(printed):
    assert flips_in(printed.splitlines()) == [A + B]


FRAME = pd.DataFrame(
    [(name, *pair) for (name, _), sides in TRIALS.items() for pair in pairwise(sides)],
    columns=["person", "start", "outcome"],
)


@pytest.mark.parametrize(
    "text",
    [
        pd.crosstab(FRAME.start, FRAME.outcome, margins=True).to_csv(),
        FRAME.groupby(list(FRAME)).size().to_csv(),
        FRAME.replace({"H": "Heads up", "T": "Tails up"}).to_csv(index=False),
        "\n".join(["sequence", *(f"({sides[0]}) {sides[1:]}" for sides in TRIALS.values())]),
        "\n".join(["name,flips", *(f"{n},{s[0]}:{s[1:]}" for (n, _), s in TRIALS.items())]),
    ],
)
def test_starts_are_told_from_landings(text):
    assert tuple(totals_of(read_study(text).study))[:3] == TOTALS


@pytest.mark.parametrize(("heading", "good", "bad"), [("Valid", "yes", "no"), ("dropped", "", "x")])
def test_rows_marked_as_failed_do_not_count(heading, good, bad):
    marked = pd.concat([FRAME.assign(**{heading: good}), FRAME[:9].assign(**{heading: bad})])
    assert tuple(totals_of(read_study(marked.sort_index()).study))[:3] == TOTALS


@pytest.mark.parametrize(
    "lines",
    [
        [f"TH {A}", f"JT {B}"],
        [f"10 {''.join(bits(A))}", f"11 {''.join(bits(B))}"],
        [f"{A} (real, I think)", f"{B} (made up)"],
        ["Name,Flips", *(f"Tosser,{';'.join(bits(flips, 'Heads', 'Tails'))};" for flips in (A, B))],
        ["".join(bits(flips, "Heads", "Tails")) for flips in (A, B)],
        ["subject,condition,response", *(f"1,{c},{s}" for c, f in (("a", A), ("b", B)) for s in f)],
    ],
)
def test_nothing_beside_the_flips_joins_them(lines):
    assert flips_in(lines) == [A, B]


def test_a_name_before_the_flips_may_have_any_number_of_words():
    names = ["Student A", "Tosser", "Student van T", "Student H"]
    reading = read_sequences("".join(f"{name} {A}\n" for name in names))
    assert [(s.id, to_text(s.flips)) for s in reading.sequences] == [(name, A) for name in names]


def test_a_ditto_mark_is_the_name_above():
    study = read_study(f'name,flips\nTosser A,{A}\n"""",{B}\nTosser B,{A[::-1]}\n').study
    assert [trial.tosser for trial in study.trials] == ["Tosser A", "Tosser A", "Tosser B"]


def test_a_web_page_is_refused():
    with pytest.raises(InputError, match="Save the tosses as CSV"):
        read_study(FRAME.to_html())
