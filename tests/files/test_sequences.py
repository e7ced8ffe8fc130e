import pytest

from fakecoin.errors import InputError
from fakecoin.files import read_sequences
from fakecoin.flips import to_text
from tests.files.made_up import as_file, workbook

FIRST, SECOND = "TTHTHHTHHHTT", "HTHHTTTHTH"


def sequences_in(content):
    return read_sequences([as_file(content)]).sequences


def bits(flips):
    return flips.replace("H", "1").replace("T", "0")


def words(flips):
    return ", ".join({"H": "heads", "T": "Tails"}[flip] for flip in flips)


@pytest.mark.parametrize(
    "content",
    [
        [FIRST, SECOND],
        [FIRST.lower(), "", "  " + SECOND + ","],
        [bits(FIRST), bits(SECOND)],
        [" ".join(FIRST), " ".join(SECOND)],
        [",".join(bits(FIRST)), ",".join(bits(SECOND))],
        [words(FIRST), words(SECOND)],
        [words(FIRST), " ".join(bits(SECOND))],
        [FIRST, bits(SECOND)],
        ["# from the class, in order", " ".join(FIRST), " ".join(SECOND)],
        ["flips", ",".join(FIRST), ",".join(SECOND)],
        ["flips", bits(FIRST), bits(SECOND)],
        ["id,flips", f"1,{bits(FIRST)}", f"2,{bits(SECOND)}"],
        ["id,flips", f'a,"{words(FIRST)}"', f"b,{words(SECOND)}"],
        ["id;flips", f"a;{','.join(FIRST)}", f"b;{','.join(SECOND)}"],
        [f"Student 1: {FIRST}", f"Student 2: {SECOND}"],
        [f"1. {FIRST}", f"2. {SECOND}"],
        [
            "Student 1,Student 2,",
            *(f"{a},{b.strip()}," for a, b in zip(FIRST, SECOND + "  ", strict=True)),
        ],
        ["start,sequence", f"h,{FIRST}x", f"t,x{SECOND}"],
        workbook(Sheet=[["id", "flips"], [1, bits(FIRST)], [2, bits(SECOND)]]),
        workbook(Sheet=[list(map(int, bits(FIRST))), list(map(int, bits(SECOND)))]),
    ],
    ids=range(20),
)
def test_every_way_of_writing_gives_the_same_flips(content):
    assert [to_text(sequence.flips) for sequence in sequences_in(content)] == [FIRST, SECOND]


def test_one_flip_a_line_is_one_sequence():
    assert [to_text(s.flips) for s in sequences_in(list(FIRST))] == [FIRST]


def test_short_lines_stay_apart_and_in_order():
    lines = ["H", FIRST, "T", "HT", SECOND]
    assert [(s.id, to_text(s.flips)) for s in sequences_in(lines)] == list(
        zip("12345", lines, strict=True)
    )


def test_sequences_are_numbered_across_files():
    files = [as_file([FIRST, SECOND], "a.txt"), as_file([FIRST], "b.txt")]
    named = [(s.id, s.source) for s in read_sequences(files).sequences]
    assert named == [("1", "a.txt"), ("2", "a.txt"), ("3", "b.txt")]


def test_a_table_gives_ids_people_and_labels():
    content = [
        "id,source,participant,label,flips",
        f"007,lab,NA,Fake,{FIRST}",
        f"b,lab,2,real,{SECOND}",
    ]
    described = [(s.id, s.person, s.is_fake) for s in sequences_in(content)]
    assert described == [("007", ("lab", "NA"), True), ("b", ("lab", "2"), False)]


@pytest.mark.parametrize(
    ("heading", "cells", "labels"),
    [
        ("is_fake", ["1", "0"], [True, False]),
        ("real", ["TRUE", "FALSE"], [False, True]),
        ("kind", ["real", "fake"], [False, True]),
        ("label", ["1", "0"], [None, None]),
    ],
)
def test_labels(heading, cells, labels):
    content = [f"{heading},flips", *(f"{cell},{FIRST}" for cell in cells)]
    assert [sequence.is_fake for sequence in sequences_in(content)] == labels


def test_a_toss_file_gives_one_sequence_a_trial():
    content = [
        "person,trial,start,sequence",
        f"A,4,h,{FIRST}",
        f"A,5,t,{SECOND}",
        f"B,1,t,{SECOND}",
    ]
    assert [(s.id, s.participant) for s in sequences_in(content)] == [
        ("A 4", "A"),
        ("A 5", "A"),
        ("B", "B"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        ["id,flips", "a,1.10101E+19", "b,0101010101"],
        ["flips", "1,10101E+19"],
        ["1.1010100110101e+99"],
        ["id,flips", "a,110100101101001" + "0" * 35],
        ["id,flips", "a,1011001.0"],
        [f"{n:b}" for n in range(100, 3000, 150)],
        workbook(Sheet=[["id", "flips"], ["a", 1011]]),
        workbook(Sheet=[["id", "flips"], ["a", 1.1010011e49], ["b", FIRST], ["c", SECOND]]),
        workbook(Sheet=[[101101001101], [11010011]]),
    ],
    ids=range(9),
)
def test_flips_that_became_a_number_are_refused(content):
    with pytest.raises(InputError, match=r"spreadsheet has turned the flips on line \d into"):
        sequences_in(content)


def test_counts_are_no_sequences():
    with pytest.raises(InputError, match="not the flips themselves"):
        sequences_in(["person,same_side,tosses", "A,523,1000"])
