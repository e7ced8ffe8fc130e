from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.errors import InputError
from fakecoin.files import File, read_study
from fakecoin.study.recording import Notebook, Sitting
from fakecoin.ui.record.notebook import notebook_csv

BEGAN = "2024-03-05 10:10:00"


def sitting(entry, tosser="A", coin="1 euro", start="H"):
    return Sitting("id", tosser, coin, start, BEGAN, entry)


def test_a_trial_closes_at_100_valid_tosses_and_the_next_starts_where_it_landed():
    first = "XH" * 99 + "T"
    assert list(sitting(first + "XHHXX").trials()) == [("H", first), ("T", "XHHXX")]
    assert list(sitting(first + "X").trials()) == [("H", first + "X")]


def test_each_tosser_has_their_own_trial_numbers():
    notebook = Notebook(
        (sitting("H" * 101), sitting("T", "B"), sitting(""), sitting("T", coin="2p"))
    )
    assert [row[:3] for row in notebook.rows()] == [
        ("A", 1, "1 euro"),
        ("A", 2, "1 euro"),
        ("B", 1, "1 euro"),
        ("A", 3, "2p"),
    ]


def test_a_failed_toss_does_not_change_the_starting_side():
    (trial,) = Notebook((sitting("TXTHX", start="H"),)).study().trials
    assert trial.same_side.tolist() == [0, 1, 0]


@given(
    entry=st.builds(
        lambda keys, n: "HT" + keys * n, st.text("HTX", max_size=12), st.integers(1, 40)
    ),
    tosser=st.sampled_from(["A", "NA", "007", "=1+1", 'Zoë "Z", jr', "H"]),
    coin=st.sampled_from(["", "0.50", "1 euro"]),
    start=st.sampled_from("HT"),
)
def test_the_file_reads_back_as_what_was_recorded(entry, tosser, coin, start):
    def content(study):
        return [
            (t.tosser, t.coin, t.number, t.date, t.starts.tolist(), t.landings.tolist())
            for t in study.trials
        ]

    notebook = Notebook((sitting(entry, tosser, coin, start),))
    file = File("tosses.csv", notebook_csv(notebook))
    assert content(read_study([file]).study) == content(notebook.study())
    assert Notebook.from_json(notebook.to_json()) == notebook


def test_a_sitting_of_failed_tosses_alone_is_in_the_file_and_spoils_no_other():
    notebook = Notebook((sitting("XX"), sitting("HT", coin="2p")))
    assert b",xx," in notebook_csv(notebook)
    for study in notebook.study(), read_study([File("a.csv", notebook_csv(notebook))]).study:
        assert [trial.landings.tolist() for trial in study.trials] == [[1, 0]]


def test_a_notebook_of_the_first_format_opens():
    notebook = Notebook.from_json(Path(__file__).with_name("notebook-v1.json").read_text())
    assert notebook.rows() == [("Tosser A", 1, "1 euro", "t", "hxht", BEGAN)]
    assert notebook.keys == {"H": "j", "T": "k", "X": " "}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "sittings": [{}], "keys": {}}', "damaged"),
        ('{"version": 2}', "newer"),
    ],
)
def test_an_unreadable_notebook_gets_a_clear_error(text, cause):
    with pytest.raises(InputError, match=cause):
        Notebook.from_json(text)


def test_a_nameless_tosser_and_clashing_keys_are_refused():
    with pytest.raises(InputError, match="name"):
        sitting("", tosser=" ")
    with pytest.raises(InputError, match="different keys"):
        Notebook(keys={"H": "a", "T": "A", "X": "x"})
