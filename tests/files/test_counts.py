import pytest

from fakecoin.errors import InputError
from fakecoin.study.data import Tally
from tests.files.made_up import read, totals_of, workbook

SAME_SIDE = (1500, 0, 774, 1500)


@pytest.mark.parametrize(
    ("content", "totals"),
    [
        (["name;successes;flips", "A;523;1.000", "B;251;500", "Total;774;1.500"], SAME_SIDE),
        (["name,same,different", "A,523.0,477", "B,251,249", ",774,726"], SAME_SIDE),
        (["Results", "", "person,N,same side", 'A,"1,000",523', "B,500,251", "the end"], SAME_SIDE),
        (["person,coin,same_side,tosses", "A,0,50,523,1000", "B,1EUR,251,500"], SAME_SIDE),
        (workbook(Sheet=[["person", "same_side", "tosses"], ["A", 774, 1500]]), SAME_SIDE),
        (["Heads,Tails", "52,48"], (100, 52, 0, 0)),
        (["naam;kop;munt", "A;52;48"], (100, 52, 0, 0)),
        (["student,tosses,heads", "1,100,52", "2,10,1"], (110, 53, 0, 0)),
        (["start,heads,tails", "heads,30,20", "tails,22,28"], (100, 52, 58, 100)),
        (["Heads,52", "Tails,48"], (100, 52, 0, 0)),
        (["start,end,n", "h,h,30", "h,t,20", "t,h,22", "t,t,28", "total,,100"], (100, 52, 58, 100)),
        (["HH,HT,TH,TT", "30,20,22,28"], (100, 52, 58, 100)),
    ],
)
def test_counts(content, totals):
    assert totals_of(read(content).study) == totals


def test_same_side_results_in_words_are_not_taken_for_the_header():
    assert totals_of(read(["result", *["success", "failure", "success"] * 4]).study) == (
        12,
        0,
        8,
        12,
    )


def test_two_sheets_with_the_same_counts_both_count():
    rows = [["heads", "tails"], [52, 48]]
    assert totals_of(read(workbook(Monday=rows, Tuesday=rows)).study) == (200, 104, 0, 0)


def test_names_stay_text():
    study = read(["person,coin,same_side,tosses", "007,NA,6,10"]).study
    assert study.tallies == (Tally("007", "NA", same_side_only=6, other_side_only=4),)


def test_unknown_headings_can_be_explained():
    content = ["who,k,m", "A,6,10"]
    with pytest.raises(InputError, match="What do “k” and “m” count"):
        read(content)
    assert totals_of(read(content, columns={"same_side": "k", "tosses": "m"}).study) == (
        10,
        0,
        6,
        10,
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("B,600,500", "line 3, the counts come to more than the tosses"),
        ("B,0.504,500", "line 3, “same_side” is “0.504”"),
        ("B,-3,500", "line 3, “same_side” is “-3”"),
        ("B,,500", "line 3, “same_side” is “”"),
        ("B,5,99999999999", "from 0 to 1,000,000,000"),
    ],
)
def test_impossible_counts_are_refused_with_their_line(row, message):
    with pytest.raises(InputError, match=message):
        read(["person,same_side,tosses", "A,523,1000", row])
