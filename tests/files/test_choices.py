"""Questions for what is ambiguous, and the options that answer them."""

from datetime import datetime

import pytest

from fakecoin.errors import InputError
from fakecoin.files import NothingReadError, QuestionError, ReadOptions, Role, read_study
from tests.files.made_up import (
    as_file,
    described,
    listed,
    make_trials,
    read,
    remarks_of,
    totals_of,
    true_totals,
    workbook,
)

TRIALS = make_trials(20)


def question_about(content, **options):
    with pytest.raises(NothingReadError) as caught:
        read(content, **options)
    problem = caught.value.accounts[0].problem
    assert isinstance(problem, QuestionError)
    return problem


def answered(content, answer):
    options = question_about(content).answers[answer]
    return read_study([as_file(content)], options).study


@pytest.mark.parametrize("letters", ["KMF", "KZx", "hjx", "abx", "12x"])
def test_other_letters_are_asked_about(letters):
    swap = str.maketrans("htx", letters)
    content = ["start,sequence", *(f"{t.start},{t.keys}".translate(swap) for t in TRIALS)]
    answer = "{} is heads, {} is tails".format(*letters[:2].upper())
    assert totals_of(answered(content, answer)) == true_totals(TRIALS)


def test_a_word_above_a_column_of_letters_is_the_start():
    (trial,) = read(["Tails", *"tthhh" * 4]).study.trials
    assert (len(trial.landings), trial.starts[0], trial.same_side.sum()) == (20, 0, 13)


def test_a_backup_sheet_counts_once():
    rows = [("start", "sequence"), *((trial.start, trial.keys) for trial in TRIALS)]
    reading = read_study([as_file(workbook(Tosses=rows, Backup=rows), "tosses.xlsx")])
    assert totals_of(reading.study) == true_totals(TRIALS)
    assert "exact copy" in " ".join(map(str, reading.accounts[0].remarks))


def test_other_words_one_a_row_are_asked_about():
    content = ["result", *["pile", "face", "face"] * 5]
    assert totals_of(answered(content, "FACE is heads, PILE is tails"))[:2] == (15, 10)


def test_chosen_letters_leave_h_and_t_alone():
    files = [as_file("kkmkkmmkmkkm", "a.txt"), as_file("hhthhtthhhht", "b.txt")]
    study = read_study(files, ReadOptions(heads="K", tails="M")).study
    assert [trial.landings.sum() for trial in study.trials] == [7, 8]


def test_one_trial_in_other_letters_is_named():
    content = [*(t.keys for t in TRIALS), "jkkjjkjjkkkjkj"]
    assert "“jkkjjkjjkkkjkj” was skipped (line 21)" in " ".join(remarks_of(read(content)))
    with_it = totals_of(read(content, heads="j", tails="k").study)
    assert with_it.tosses == true_totals(TRIALS).tosses + 14


def test_two_columns_of_tosses_are_asked_about():
    content = ["mine,yours", "hhhhhhhhht,tttttttttt"]
    assert totals_of(answered(content, "“mine”")).heads == 9


def test_two_unexplained_columns_of_sides_are_asked_about():
    content = [f"{t.start},{t.valid[0]}" for t in TRIALS]
    assert "Which holds the tosses" in str(question_about(content))


def test_a_bare_grid_is_asked_about():
    content = ["1,2,3", *["h,t,t", "t,h,h"] * 6]
    assert [
        len(trial.landings) for trial in answered(content, "each column is a trial").trials
    ] == [12] * 3
    assert [len(trial.landings) for trial in answered(content, "each row is a trial").trials] == [
        3
    ] * 12


def test_a_start_typed_into_every_sequence_is_asked_about():
    content = [f"{t.start},{t.start}{t.keys}" for t in TRIALS]
    assert totals_of(answered(content, "it is the start")) == true_totals(TRIALS)
    assert totals_of(answered(content, "it is a toss")).tosses == true_totals(TRIALS).tosses + 20


def test_a_start_repeated_down_each_trial_is_asked_about():
    content = ["trial,start,result", *(f"{t.number},{t.start},{k}" for t in TRIALS for k in t.keys)]
    assert totals_of(answered(content, "only the first")) == true_totals(TRIALS)
    same_side = sum(t.keys.count(t.start) for t in TRIALS)
    assert totals_of(answered(content, "every toss")).same_side == same_side


def test_a_trick_tosser_is_not_asked_about():
    assert totals_of(read(["h," + "h" * 20] * 20).study) == (400, 400, 400, 400)


@pytest.mark.parametrize(
    ("content", "rule", "totals"),
    [
        ("hhhtxthhth", "file", (9, 6, 0, 0)),
        ("hhhtxthhth", "chained", (9, 6, 4, 8)),
        ("hhhtxthhth", "included", (8, 5, 4, 8)),
        ("hhhtxthhth", "heads", (9, 6, 6, 9)),
        ("hhhtxthhth", "tails", (9, 6, 3, 9)),
        ("t,hhhtxthhth", "file", (9, 6, 4, 9)),
        ("t,hhhtxthhth", "same", (9, 6, 3, 9)),
        (["start,result", *(f"t,{side}" for side in "hhhtthhthh")], "file", (10, 7, 3, 10)),
        (["start,result", *(f"t,{side}" for side in "hhhtthhthh")], "chained", (10, 7, 5, 10)),
    ],
)
def test_start_rules(content, rule, totals):
    assert totals_of(read(content, start=rule).study) == totals


def test_the_same_start_needs_a_side():
    assert "heads or tails up" in str(question_about("hhhtxthhth", start="same"))


def test_an_unreadable_start_is_named():
    reading = read(["start,sequence", "king,hhthhtthht", "h,t"])
    assert "The start “king” is neither heads nor tails (line 2)" in remarks_of(reading)
    assert totals_of(reading.study).same_side_of == 10


def test_a_call_is_not_taken_for_a_start():
    assert totals_of(read(["call,sequence", "h,hhthhtthht"]).study).same_side_of == 0


def test_columns_can_be_chosen_by_heading_or_number_or_switched_off():
    content = ["team,name,start,sequence", "Red,Student 7,h,hhthhtthht"]
    columns = {Role.TOSSER: "TEAM", Role.COIN: "2", Role.START: "none"}
    (trial,) = read(content, columns=columns).study.trials
    assert (trial.tosser, trial.coin, set(trial.starts)) == ("Red", "Student 7", {-1})
    with pytest.raises(InputError, match=r"no column “squad”.*“team”, “name”"):
        read(content, columns={Role.TOSSER: "squad"})


@pytest.mark.parametrize("letters", [{"heads": "k"}, {"heads": "k", "tails": "K"}])
def test_impossible_letters_are_refused(letters):
    with pytest.raises(InputError, match="letter"):
        ReadOptions(**letters)


def test_files_of_one_name_are_different_tossers(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "tosses.txt").write_text("h,hhthhtthht")
    paths = [tmp_path / "a", tmp_path / "b/tosses.txt", tmp_path / "a/tosses.txt"]
    assert [trial.tosser for trial in read_study(paths).study.trials] == ["a/tosses", "b/tosses"]


def test_tossers_who_take_turns_keep_their_own_trials():
    content = ["toss,name,outcome", *(f"{n},{'AB'[n % 2]},{'ht'[n % 2]}" for n in range(40))]
    trials = read(content).study.trials
    assert [(t.tosser, len(t.landings), t.landings.sum()) for t in trials] == [
        ("A", 20, 20),
        ("B", 20, 0),
    ]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["2024-03-05 10:11:12", "2024-03-06"], datetime(2024, 3, 5, 10, 11, 12)),
        (["05.03.2024", "13.03.2024"], datetime(2024, 3, 5)),
        (["3/5/24 1:30 PM", "3/13/24 9:00 AM"], datetime(2024, 3, 5, 13, 30)),
        (["5 Mar 2024 10:11", "March 6 2024"], datetime(2024, 3, 5, 10, 11)),
        (["05/03/2024", "06/03/2024"], None),
    ],
)
def test_dates_are_used_only_when_they_can_mean_one_thing(cells, first):
    assert read([f"{cell},h,hhthhtthht" for cell in cells]).study.trials[0].date == first


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_the_usual_encodings(encoding):
    content = "person,coin,sequence\nTössér Š,€1,hhthhtthht\n".encode(encoding)
    (trial,) = read(content).study.trials
    assert (trial.tosser, trial.coin) == ("Tössér Š", "€1")


@pytest.mark.parametrize(
    "title", [[], ["A title", ""], ["A title", "over,far,too,many,cells,at,once"]]
)
def test_a_long_file_is_read_as_a_short_one_is(title):
    """Past 1 MB, a file with as many cells on each line is split by another library."""
    trials = make_trials(1500)
    rows = (f'"Tosser, A",{t.number},,{a},{b}' for t in trials for a, b in t.pairs)
    study = read([*title, "person,trial,coin,start,outcome", *rows]).study
    assert described(study) == [listed("Tosser, A", "", t.start, t.valid) for t in trials]
    assert study.trials[1].line == len(title) + 2 + len(trials[0].valid)
