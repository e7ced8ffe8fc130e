"""Other files of the kinds that used to be misread: each is right, asked about, or refused."""

import csv
import io
import shlex
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.errors import InputError
from fakecoin.files import File, ReadOptions, read_sequences, read_study
from fakecoin.files.account import Account, Log
from fakecoin.files.export import rows_to_csv, sequences_to_csv, study_to_csv
from fakecoin.files.load import load
from fakecoin.flips import to_text
from tests.files.made_up import as_file, described, listed, read, remarks_of, totals_of
from tests.files.test_choices import question_about
from tests.files.test_samples import SAMPLES

A, B = "HTTHHHTHTTHTHHHHTTHTTTHHTHTHHHTH", "TTHTHHTHTTTTHTHHTHTTHHTTTHTHHTTT"
"""18 and 13 heads in 32. B is on the side of A 19 times."""


def bits(flips, heads="1", tails="0"):
    return [heads if flip == "H" else tails for flip in flips]


def table(*rows):
    return [",".join(map(str, row)) for row in rows]


def down(*columns):
    return table(*zip(*columns, strict=True))


def numbered(stem, count=32):
    return [f"{stem}{number}" for number in range(1, count + 1)]


SO_FAR = [A[:end].count("H") for end in range(1, 33)]
SAME_SIDES = sum(a == b for s in ("H" + A, "T" + B) for a, b in pairwise(s))
STUDIES = {
    # Kind: (lines, the options that answer its question, tosses, heads, same side, tossers)
    "running totals by heading": (
        ["tosses,heads so far", "10,4", "20,10", "30,17"], "", 30, 17, 0, 1
    ),
    "running totals beside a difference": (
        ["Number of tosses,Number of heads,Difference", "10,4,-1", "20,10,0", "30,17,2"],
        "--shape running-totals", 30, 17, 0, 1,
    ),
    "running totals beside what was expected": (
        ["Tosses;Expected heads;Actual heads", "10;5;4", "20;10;10", "30;15;17"],
        "--shape running-totals", 30, 17, 0, 1,
    ),
    "tosses beside their running total": (
        down(["Toss", *range(1, 33)], ["Result", *A], ["Heads so far", *SO_FAR]), "", 32, 18, 0, 1
    ),
    "percent signs": (["name,heads,tosses", "A,52%,200", "B,48.5%,200"], "", 400, 201, 0, 2),
    "percentages that do not say so": (
        ["name,same_side,tosses", "A,52,1000", "B,48,1000"], "--shape percentages", 2000, 0, 1000, 2
    ),
    "shares that do not say so": (
        ["name,same_side,tosses", "A,0.52,1000", "B,0.47,1000"], "--shape shares", 2000, 0, 990, 2
    ),
    "counts beside percentages": (
        ["name,Heads,Tails,% Heads", "A,26,24,52", "B,20,30,40"], "", 100, 46, 0, 2
    ),
    "two by two": (
        [",Landed heads,Landed tails", "Started heads,30,20", "Started tails,22,28"],
        "", 100, 52, 58, 1,
    ),
    "counts on their side": ([",Red,Green", "Heads,52,47", "Tails,48,53"], "", 200, 99, 0, 2),
    "counts side by side": (
        ["Coin A,,Coin B,", "Heads,Tails,Heads,Tails", "12,8,9,11", "10,10,7,13"], "", 80, 38, 0, 1
    ),
    "frequencies": (
        ["Outcome,Count,Percent", "Heads,52,52%", "Tails,48,48%", "Total,100,100%"],
        "", 100, 52, 0, 1,
    ),
    "a total and a mean": (
        ["Group,Heads,Tails", "1,12,8", "2,9,11", "3,10,10", "Total,31,29", "Mean,10.3,9.7"],
        "", 60, 31, 0, 3,
    ),
    "a total on top": (
        ["name,heads,tails", "Class,31,29", "A,12,8", "B,9,11", "C,10,10"],
        "--drop totals", 60, 31, 0, 3,
    ),
    "counts asked for on a form": (
        ["Your name,How many heads did you get?,How many tails did you get?", "A,12,8", "B,9,11"],
        "", 40, 21, 0, 2,
    ),
    "sums under single tosses": (["Result", *A, "Heads,18", "Tails,14"], "", 32, 18, 0, 1),
    "a key held before the first toss": (["sequence", "u" * 300 + A, B], "", 64, 31, 0, 1),
    "a key held in a short trial": (["sequence", A, "HT" + "a" * 300 + "HH"], "", 36, 21, 0, 1),
    "verdicts beside landings": (down(["outcome", *A], ["same_side", *bits(B)]), "", 32, 18, 13, 1),
    "tosses numbered in words": (
        ["Name,First toss,Second toss,Third toss", "A,H,T,H", "B,T,T,H"], "", 6, 3, 0, 2
    ),
    "a run in a note": (["note,sequence", f"as {B},{A}", f",{B}", f",{A[::-1]}"], "", 96, 49, 0, 1),
    "a word beside a row of tosses": (
        ["start,h,t", *down([""] * 9 + ["lunch"] + [""] * 22, A, B)], "", 64, 31, SAME_SIDES, 1
    ),
    "an unknown word beside the trial numbers": (
        ["Partie,1,2", "start,h,t", *down([""] * 32, A, B)], "", 64, 31, SAME_SIDES, 1
    ),
    "a call beside the result": (down(["call", *B], ["result", *A]), "", 32, 18, 0, 1),
    "ones beside starts in letters": (
        down(["start", *B], ["outcome", *bits(A)]), "--heads 1 --tails 0", 32, 18, 19, 1
    ),
    "a legend in a note": (
        ["0 = heads", *down(["toss", *range(1, 33)], ["result", *bits(A, "0", "1")])],
        "", 32, 18, 0, 1,
    ),
    "blocks told apart by their headings": (
        down(["Red start", *B], ["Red result", *A], ["Green start", *A], ["Green result", *B]),
        "", 64, 31, 38, 2,
    ),
    "blocks under bare names": (
        ["Red", *down(["start", *B], ["end", *A]), "Green", *down(["start", *A], ["end", *B])],
        "--column tosser=title", 64, 31, 38, 2,
    ),
    "starts in prose": (
        ["Trial 1 (start H)", "HHT" * 4, "Trial 2 (start T)", "HT" * 6], "", 24, 14, 5, 1
    ),
    "made-up flips beside real ones": (
        ["Name,Real flips,Fake flips", f"A,{A},{B}"], "--drop fakes", 32, 18, 0, 1
    ),
    "a row given twice": (["name,sequence", f"A,{A}", f"A,{A}"], "--drop repeats", 32, 18, 0, 1),
    "a name forgotten": (
        ["name,sequence", f"A,{A}", f",{B}", "B,HHTTHHTTHH"], "--blanks above", 74, 37, 0, 2
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", STUDIES)
def test_a_study_is_right_at_once_or_after_its_question(kind):
    lines, flags, *right = STUDIES[kind]
    if flags:
        assert flags in [answer.flags for answer in question_about(lines).answers.values()]
    study = read_study(as_file(lines), ReadOptions.from_flags(flags)).study
    tossers = {item.tosser for item in study.trials + study.tallies}
    assert [*totals_of(study)[:3], len(tossers)] == right


SEQUENCES = {
    "a vector from R": ['"","x"', *down(range(1, 33), bits(A))],
    "a Series of booleans": pd.DataFrame({"heads": [f == "H" for f in A]}).to_csv(),
    "a Series with no index": pd.Series(list(A)).to_csv(index=False),
    "savetxt": [" ".join(f"{int(bit):.18e}" for bit in bits(A))],
    "lists in cells": pd.DataFrame({"flips": [list(map(int, bits(A)))]}).to_csv(),
    "floats padded with nothing": table(["", *range(35)], [0, *bits(A, "1.0", "0.0"), "", "", ""]),
    "padding with -1": table(["id", *numbered("f", 40)], [1, *bits(A), *[-1] * 8]),
    "padding with no header": table([*bits(A), *[99] * 8]),
    "one column in two halves": down(
        ["Toss", *range(1, 17)], ["Result", *A[:16]], ["Toss", *range(17, 33)], ["Result", *A[16:]]
    ),
    "a log with one column of sides": down(
        ["subject", *[7] * 32], ["trial", *range(1, 33)], ["response", *A], ["correct", *bits(B)]
    ),
}


@pytest.mark.parametrize("kind", SEQUENCES)
def test_a_sequence_is_right_at_once(kind):
    assert [to_text(s.flips) for s in read_sequences(as_file(SEQUENCES[kind])).sequences] == [A]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["result", *"0" * 30], "All 30 tosses in a column are the same"),
        (down(["choice", *bits(A)], ["outcome", *bits(B)]), "Which holds the tosses"),
        (down(["age", *range(20, 84, 2)], ["male", *bits(A)]), "Which holds the tosses: “male”"),
        (down(["sid", *[1] * 16, *[2] * 16], ["flip", *A]), "Does “sid” tell the people apart"),
        (table(numbered("r", 30), *[[0, 1, 2, 2, 1] * 6] * 3), "What does each mean"),
        (["".join(map("".join, zip(A, "qwryuzsd" * 4, strict=True))) + A], "32 other symbols"),
        ([A, B, "jkkjjkjjkkkjkj"], "do not fit the rest (line 3)"),
    ],
)
def test_what_may_not_be_flips_is_asked_about(lines, words):
    assert words in str(question_about(lines))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["heads,count", "0,10", "1,30", "2,40", "3,20"], "how often each count came up"),
        (["name,Heads (%),Tails (%)", "A,52,48"], "percentages, but not the number of tosses"),
        (["roll", *"1526341265342615"], "No tosses were found"),
    ],
)
def test_what_cannot_be_read_is_refused(lines, words):
    with pytest.raises(InputError, match=words):
        read(lines)


def test_forms_in_their_own_words_give_names_and_labels():
    header = ["Name", "Flip a coin and type the results", "Now make up flips that look real"]
    found = read_sequences(as_file(table(header, ["Red", A, B]))).sequences
    assert [(s.participant, s.is_fake, to_text(s.flips)) for s in found] == [
        ("Red", False, A),
        ("Red", True, B),
    ]


ROWS = [["person", "start", "sequence"], ["007", "h", "hhthhtthht"], ["Tosser B", "t", "tth"]]
TRIALS = [listed(name, "", start, tosses) for name, start, tosses in ROWS[1:]]


def as_xls(rows):
    book, content = xlwt.Workbook(), io.BytesIO()
    for name, is_hidden in ("Tosses", False), ("Old", True):
        sheet = book.add_sheet(name)
        sheet.visibility = is_hidden
        for (line, column), cell in np.ndenumerate(np.array(rows, object)):
            sheet.write(line, column, cell)
    book.save(content)
    return content.getvalue()


def as_ods(rows):
    content = io.BytesIO()
    pd.DataFrame(rows).to_excel(content, engine="odf", header=False, index=False)
    return content.getvalue()


@pytest.mark.parametrize(
    "source",
    [
        File("tosses.xls", as_xls(ROWS)),
        File("tosses.ods", as_ods(ROWS)),
        "\n".join(map("\t".join, ROWS)),
        pd.DataFrame(ROWS[1:], columns=ROWS[0]),
        pd.DataFrame(ROWS[1:], columns=ROWS[0]).set_index("person"),
    ],
    ids=["xls", "ods", "pasted", "frame", "indexed frame"],
)
def test_every_kind_of_source_gives_the_same_study(source):
    assert described(read_study(source).study) == TRIALS


def test_a_frame_may_hold_long_arrays():
    flips = np.random.default_rng(0).integers(0, 2, 3000)
    (sequence,) = read_sequences(pd.DataFrame({"flips": [flips], "age": [20]})).sequences
    assert (sequence.flips.tolist(), sequence.columns) == (flips.tolist(), {"age": "20"})


@given(st.lists(st.lists(st.text('ab ,;"\n\r', max_size=5), min_size=3, max_size=3), max_size=5))
def test_a_valid_csv_file_is_read_as_the_csv_module_reads_it(cells):
    rows = [["x", "y", "z"], *(["a" + a, "b" + b, "a" + c] for a, b, c in cells)]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    (grid,) = load(as_file(text.getvalue()), ReadOptions(separator=","), Log(Account("")))
    assert [[grid.texts[code] for code in row] for row in grid.codes.T] == rows


def test_names_can_be_merged_and_decoded():
    content = "\n".join(["name,sequence", f"Жёлтый,{A}", f"Red,{B}", "red ,HHT"]).encode("cp1251")
    reading = read(content, encoding="cp1251", merge={"RED": "жёлтый"})
    assert [trial.tosser for trial in reading.study.trials] == ["Жёлтый"] * 3
    assert "“Red” was taken to be “Жёлтый”" in remarks_of(reading)


def test_a_blank_coin_in_a_recording_stays_blank():
    """The Record page's first files had no format version."""
    rows = [
        ["A", n, coin, "h", "hhthhtthht", "2027-01-02"] for n, coin in enumerate(["1 euro", "", ""])
    ]
    content = rows_to_csv(["person", "sequence_id", "coin", "start", "sequence", "date"], rows)
    assert [trial.coin for trial in read(content).study.trials] == ["1 euro", "", ""]


def test_trials_with_no_number_and_a_fixed_start_stay_apart_in_an_export():
    study = read([A, B], start="heads").study
    assert described(read(study_to_csv(study)).study) == described(study)


def test_a_group_and_a_session_stay_with_each_sequence():
    lines = ["participant,group,session,flips", f"1,control,2,{A}", f"2,control,3,{B}"]
    first, _ = read_sequences(as_file(lines)).sequences
    assert (first.participant, first.columns) == ("1", {"group": "control", "session": "2"})
    first, second = read_sequences(as_file(["id,group,flips", f"a,g,{A}", f"b,g,{B}"])).sequences
    assert first.person != second.person


def test_other_columns_survive_an_export():
    sequences = read_sequences(as_file(["name,mood,flips", f"Red,calm,{A}"])).sequences
    (again,) = read_sequences(as_file(sequences_to_csv(sequences))).sequences
    assert again.columns == {"mood": "calm"}


@pytest.mark.parametrize("path", sorted(set(SAMPLES.glob("*")) - {SAMPLES / "expected.json"}))
def test_a_layout_given_as_options_reads_the_same(path):
    reading = read_study(path, ReadOptions(heads="K", tails="M"))
    options = ReadOptions.from_flags(reading.accounts[0].layout.flags)
    assert described(read_study(path, options).study) == described(reading.study)


def test_an_answer_about_one_file_leaves_the_others_alone(run_cli, tmp_path):
    (log := tmp_path / "my log.csv").write_text(
        "\n".join(down(["choice", *bits(A)], ["won", *bits(B)]))
    )
    files = [log, SAMPLES / "trials.csv"]
    status, _, errors = run_cli("score", *files)
    answers = errors.partition("Answer with ")[2].removesuffix(".\n").split(", or ")
    assert (status, "--for 'my log.csv=--column sequence=choice'" in answers) == (1, True)
    assert [run_cli("score", *files, *shlex.split(answer))[0] for answer in answers] == [0] * len(
        answers
    )
