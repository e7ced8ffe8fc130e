"""The same tosses give the same result, or a question, however their table was reshaped."""

from itertools import accumulate, groupby, pairwise, product
from textwrap import wrap

import pytest

from fakecoin.errors import InputError
from fakecoin.files import ReadOptions, read_sequences, read_study
from tests.files.made_up import as_file, described, read, totals_of
from tests.files.test_kinds import A, B, bits, table
from tests.files.test_sorted_and_printed import FRAME, TOTALS, TRIALS, flips_in

FOUR = [A, B, A[::-1], B[::-1]]
KEYS = {
    "condition": ("fast", "slow"),
    "hand": ("L", "R"),
    "round": (1, 2),
    "phase": (1, 2),
    "speed": (2, 5),
    "label": ("real", "fake"),
    "coin": ("1 euro", "2 euro"),
}


@pytest.mark.parametrize(("key", "number"), [*product(KEYS, ["flip"]), ("phase", "trial")])
@pytest.mark.parametrize("order", [1, -1])
def test_sequences_that_take_turns_are_told_apart(key, number, order):
    owners = zip(product(["Tosser A", "Tosser B"], KEYS[key]), FOUR, strict=True)
    rows = [(name, *(n, own)[::order], s[n - 1]) for (name, own), s in owners for n in range(1, 33)]
    rows.sort(key=lambda row: row[order % 3])
    lines = table(["name", *(number, key)[::order], "response"], *rows)
    assert flips_in(lines) == sorted(FOUR)


def test_people_who_take_turns_under_an_unknown_heading_get_a_question():
    rows = [(name, n + 1, s[n]) for n in range(32) for name, s in (("Ab", A), ("Cd", B))]
    with pytest.raises(InputError, match="Does “nom” tell the people apart"):
        flips_in(table(["nom", "flip", "result"], *rows))


def test_two_rounds_on_one_row_are_not_joined_unasked():
    headings = [f"round{round_}_flip{n}" for round_ in (1, 2) for n in range(1, 33)]
    with pytest.raises(InputError, match="Which holds the tosses: “round1_flip1” to"):
        flips_in(table(["id", *headings], ["a", *A, *B], ["b", *B, *A]))


@pytest.mark.parametrize("first", [0, 1])
def test_a_line_number_before_ones_and_zeros_is_no_flip(first):
    lines = [f"{n} {' '.join(bits(flips))}" for n, flips in enumerate(FOUR * 3, first)]
    assert flips_in(lines) == sorted(FOUR * 3)


@pytest.mark.parametrize("coded", [bool, int, {True: "same", False: "different"}.get])
@pytest.mark.parametrize("by", [["person"], ["person", "start"]])
def test_counts_of_each_verdict_are_added_up(coded, by):
    frame = FRAME.assign(same=(FRAME.start == FRAME.outcome).map(coded))
    totals = totals_of(read_study(frame[[*by, "same"]].value_counts().to_csv()).study)
    assert (totals[0], totals[2]) == (TOTALS[0], TOTALS[2])


@pytest.mark.parametrize(("heading", "side"), [("is_heads", "H"), ("tails", "T"), ("outcome", "H")])
@pytest.mark.parametrize("coded", [bool, int])
def test_counts_of_each_mark_for_a_side_are_added_up(heading, side, coded):
    frame = FRAME[["person"]].assign(**{heading: (FRAME.outcome == side).map(coded)})
    options = ReadOptions(heads="True", tails="False") if coded is bool else ReadOptions()
    assert totals_of(read_study(frame.value_counts().to_csv(), options).study)[:2] == TOTALS[:2]


def streaks(sides):
    return [n for _, run in groupby(sides) for n, _ in enumerate(run, 1)]


BESIDE = {
    "total": lambda sides: list(accumulate(side == sides[0] for side in sides)),
    "n": lambda sides: [32] * len(sides),
    "count": streaks,
    "run": streaks,
}
TIMES = [f"10:{n:02}" for n in range(32)]
TOSS_TABLES = {
    "numbered": [("toss", "outcome"), *enumerate(B, 1)],
    "timed": [("time", "outcome"), *zip(TIMES, bits(B), strict=True)],
    "verdicts": [("toss", "same"), *enumerate(bits(B, "yes", "no"), 1)],
    "two people": [
        ("person", "toss", "outcome"),
        *((name, *row) for name, own in (("Ab", A), ("Cd", B)) for row in enumerate(own, 1)),
    ],
}


@pytest.mark.parametrize("heading", BESIDE)
@pytest.mark.parametrize("layout", TOSS_TABLES)
def test_sums_and_streaks_beside_the_tosses_change_nothing(layout, heading):
    rows = TOSS_TABLES[layout]
    cells = [heading, *map(int, BESIDE[heading]([row[-1] for row in rows[1:]]))]
    wider = [(*row, cell) for row, cell in zip(rows, cells, strict=True)]
    assert described(read(table(*wider)).study) == described(read(table(*rows)).study)


def test_two_headings_for_one_count_are_not_added_up():
    rows = [("Tosser A", 52, 52, 100), ("Tosser B", 47, 47, 100)]
    with pytest.raises(InputError, match="Which holds the count of same side"):
        read(table(["person", "same side", "success", "tosses"], *rows))


def test_a_tick_beside_counts_does_not_take_their_place():
    rows = [("Tosser A", 52, 48, 1), ("Tosser B", 47, 53, 0), ("Tosser C", 50, 50, 1)]
    study = read(table(["name", "heads", "tails", "success"], *rows)).study
    assert totals_of(study)[:2] == (300, 149)


def test_a_run_of_starts_beside_a_run_of_landings():
    rows = [(name, sides[:-1], sides[1:]) for (name, _), sides in TRIALS.items()]
    assert totals_of(read(table(["person", "starts", "landings"], *rows)).study)[:3] == TOTALS


@pytest.mark.parametrize(
    "lines",
    [
        ["sequence", A[:31], B[:31]],
        table(
            ["trial", "toss", "side"],
            *((t, n, s[n]) for t, s in ((1, A), (2, B)) for n in range(31)),
        ),
        ["toss", *(a + b for flips in (A, B) for a, b in pairwise(flips[:31]))],
    ],
)
def test_one_letter_too_many_in_every_trial_may_be_its_start(lines):
    with pytest.raises(InputError, match=r"Is the first its start.*--start included"):
        read(lines)
    same = sum(a == b for flips in (A, B) for a, b in pairwise(flips[:31]))
    assert totals_of(read(lines, start="included").study)[::2] == (60, same)


@pytest.mark.parametrize(
    ("lines", "whole"),
    [
        (wrap(A + B, 10), [A + B]),
        (table(*((n, *row) for n, row in enumerate(wrap(A + B, 8), 1))), [A + B]),
        (
            [f"{10 * n + 1}-{10 * n + 10},{row}" for n, row in enumerate(wrap(A + B, 10))],
            [A + B],
        ),
        (["Tosser A", *wrap(A + B, 20), "", "Tosser B", *wrap(B + A, 20)], [A + B, B + A]),
    ],
)
def test_short_lines_may_be_one_sequence(lines, whole):
    with pytest.raises(InputError, match=r"--lines joined, or --lines apart"):
        flips_in(lines)
    assert flips_in(lines, lines="joined") == whole
    account = read_sequences(as_file(lines), ReadOptions(lines="joined")).accounts[0]
    assert "several rows a sequence" in account.summary
    assert len(flips_in(lines, lines="apart")) > 6
