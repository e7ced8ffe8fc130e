"""Files of the kinds that teachers and researchers publish, trial by trial and name by name.

What each holds is worked out here with the csv module and openpyxl, without the reader.
"""

import csv
import json
import re
import shlex
from itertools import groupby
from pathlib import Path

import openpyxl
import pytest

from fakecoin.files import ReadOptions, read_sequences, read_study
from fakecoin.flips import to_text
from tests.files.made_up import counted, described, listed, totals_of

CASES = Path(__file__).parents[1] / "cases"
EXPECTED = {case["files"][0]: case for case in json.loads((CASES / "expected.json").read_text())}
OTHER = {"h": "t", "t": "h"}


def rows(name, separator=","):
    with (CASES / name).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=separator))


def sheet(name, title):
    return [list(row) for row in openpyxl.load_workbook(CASES / name)[title].values]


def sides(cells, heads="1"):
    return "".join("h" if cell == heads else "t" for cell in cells)


def chained(name, arrange=lambda *cells: cells, separator=","):
    """From rows that `arrange` turns into tosser, coin, start and landings."""
    return [listed(*arrange(*row)) for row in rows(name, separator)[1:]]


def by_toss(tosser, pairs):
    starts, landings = ("".join(side).lower() for side in zip(*pairs, strict=True))
    return listed(tosser, "", starts, landings)


def by_verdict(name, same):
    pairs = [(s.lower(), v == same) for _, s, v in rows(name)[1:]]
    return [by_toss("Tosser A", [(s, s if is_same else OTHER[s]) for s, is_same in pairs])]


def by_player(name, column):
    header, *body = rows(name)
    players = dict.fromkeys(row[0] for row in body)
    return [(p, sides(r[header.index(column)] for r in body if r[0] == p)) for p in players]


def wide(name):
    return [(row[0], sides(c for c in row[6:] if c != "NA")) for row in rows(name, ";")[1:]]


def same_sides(*tallies):
    return [
        counted(n, c, same_side_only=same, other_side_only=of - same) for n, c, same, of in tallies
    ]


def heads_and_tails(name, *tallies):
    return [counted(name, c, heads_from_unknown=h, tails_from_unknown=t) for c, h, t in tallies]


def by_start(name, hh, ht, th, tt):
    return counted(
        name, "", heads_from_heads=hh, tails_from_heads=ht, heads_from_tails=th, tails_from_tails=tt
    )


def one_column(name, cells, heads="1"):
    return [listed(name, "", "", sides(cells, heads))]


def ticks(first):
    log = sheet("tick-columns-side-by-side.xlsx", "Log")[1:]
    return by_toss(log[0][first], [(r[first + 2], "h" if r[first + 3] else "t") for r in log])


RIGHT = {
    # File: (the options that answer its question, what it holds)
    "running-totals.csv": ("--shape running-totals", lambda: heads_and_tails(
        "running-totals", ("", 11, 14), ("", 16, 9), ("", 13, 12), ("", 31, 44), ("", 57, 43),
        ("", 91, 109), ("", 162, 138),
    )),
    "game-log-glued.csv": (
        "--column sequence=Choice", lambda: by_player("game-log-glued.csv", "Choice")
    ),
    "game-log-refused.csv": (
        "--column sequence=decision", lambda: by_player("game-log-refused.csv", "decision")
    ),
    "constant-column.tsv": (
        "--column sequence=side_picked --heads LEFT --tails RIGHT",
        lambda: one_column(
            "constant-column", [r[3] for r in rows("constant-column.tsv", "\t")[1:]], "left"
        ),
    ),
    "tails-indicator.csv": (
        "", lambda: one_column("Team 4", [r[1] for r in rows("tails-indicator.csv")[2:]], "0")
    ),
    "form-other-answer-as-coin.csv": ("", lambda: [
        listed("form-other-answer-as-coin", "", "", sides(filter(None, row[1:9]), "HEAD"))
        for row in rows("form-other-answer-as-coin.csv")[1:]
    ]),
    # Eleven flips, as expected.json counts them, takes both keys of the row that has two.
    "keys-in-brackets.csv": (
        "--column sequence=press.keys --heads LEFT --tails RIGHT",
        lambda: [("p01", sides(
            re.findall("left|right", (CASES / "keys-in-brackets.csv").read_text()), "left"
        ))],
    ),
    "sequences-on-one-line.csv": ("--column sequence=1-4 --trials-in columns", lambda: [
        (str(n), sides(cell)) for n, cell in enumerate(rows("sequences-on-one-line.csv")[0], 1)
    ]),
    "counts-n-prefix.csv": (
        "", lambda: [by_start(r[0], *map(int, r[1:])) for r in rows("counts-n-prefix.csv")[1:]]
    ),
    "counts-qualified-headings.csv": ("", lambda: heads_and_tails(
        "counts-qualified-headings",
        ("brass", 29, 31), ("steel", 34, 26), ("brass", 32, 28), ("steel", 27, 33),
    )),
    "counts-no-header.txt": ("--column heads=2 --column tails=3", lambda: heads_and_tails(
        "counts-no-header", ("", 83, 67), ("", 71, 79), ("", 95, 55)
    )),
    "one-column-a-coin.csv": ("", lambda: [
        listed("one-column-a-coin", coin, "", sides(cells))
        for coin, *cells in zip(*rows("one-column-a-coin.csv"), strict=True)
    ]),
    "tick-columns-side-by-side.xlsx": ("--start same", lambda: [ticks(0), ticks(6)]),
    "short-headings-name-lost.csv": ("", lambda: [
        listed(name, "", "", sides(row[0] for row in own))
        for name, own in groupby(rows("short-headings-name-lost.csv")[1:], lambda row: row[1])
    ]),
    "counts-same-diff-by-face.txt": ("", lambda: [
        by_start("Tosser_A", 131, 118, 120, 129), by_start("Tosser_B", 254, 249, 247, 250)
    ]),
    "toss-number-as-count.csv": ("", lambda: one_column(
        "toss-number-as-count", [r[1] for r in rows("toss-number-as-count.csv")[1:]], "0"
    )),
    "wide-sex-as-start.csv": ("", lambda: wide("wide-sex-as-start.csv")),
    "wide-full-row-loses-100.csv": ("", lambda: wide("wide-full-row-loses-100.csv")),
    "wide-na-padding-cuts-rows.csv": ("", lambda: wide("wide-na-padding-cuts-rows.csv")),
    "capitals-1.csv": ("", lambda: [
        trial
        for name in ("capitals-1.csv", "capitals-2.csv")
        for trial in chained(name, lambda _, __, *rest: ("Tosser A", "1 Euro", *rest))
    ]),
    "sheet-a-tosser.xlsx": ("", lambda: [
        listed(name, "", *row)
        for name in ("Tosser A", "Tosser B", "Tosser C")
        for row in sheet("sheet-a-tosser.xlsx", name)[1:]
    ]),
    "hidden-sheet.xlsx": (
        "", lambda: [listed(*row) for row in sheet("hidden-sheet.xlsx", "Data")[1:]]
    ),
    "first-and-last-name.csv": ("", lambda: chained(
        "first-and-last-name.csv", lambda first, last, *rest: (f"{first} {last}", "", *rest)
    )),
    "side-by-side.xlsx": ("", lambda: [
        by_toss(name, [row[at : at + 2] for row in sheet("side-by-side.xlsx", "Sheet1")[2:]])
        for name, at in (("Tosser A", 0), ("Tosser B", 2))
    ]),
    "same-or-different.csv": (
        "--column same_side=Result --heads S --tails D",
        lambda: by_verdict("same-or-different.csv", "S"),
    ),
    "legend-in-heading.csv": ("", lambda: by_verdict("legend-in-heading.csv", "1")),
    "start-repeated.csv": ("--start chained", lambda: [
        listed("Tosser A", "", start, "".join(row[3] for row in own))
        for (_, start), own in groupby(rows("start-repeated.csv")[1:], lambda row: row[1:3])
    ]),
    "subtotals.csv": ("--drop totals", lambda: same_sides(
        ("Tosser A", "1 euro", 52, 100), ("Tosser A", "2 euro", 47, 100),
        ("Tosser B", "1 euro", 55, 100), ("Tosser B", "2 euro", 51, 110),
    )),
    "listed.csv": ("", lambda: chained("listed.csv") + same_sides(("Tosser A", "2 euro", 37, 60))),
    "listed-2.csv": (
        "", lambda: chained("listed-2.csv") + same_sides(("Tosser C", "1 euro", 33, 60))
    ),
    "export.csv": ("--drop repeats", lambda: chained("export.csv")),
    "percentages.csv": ("", lambda: same_sides(
        ("Tosser A", "", 520, 1000), ("Tosser B", "", 510, 1000), ("Tosser C", "", 500, 1000)
    )),
    "decimal-counts.csv": (
        "--marks decimals", lambda: same_sides(("Tosser A", "", 52, 100), ("Tosser B", "", 49, 100))
    ),
    "dutch-header.csv": ("", lambda: chained(
        "dutch-header.csv", lambda start, tosses, coin, name: (name, coin, start, tosses), ";"
    )),
    "quoted-note.csv": (
        "", lambda: chained("quoted-note.csv", lambda name, _, *rest: (name, "", *rest))
    ),
    "held-key.csv": ("", lambda: chained(
        "held-key.csv", lambda *cells: (*cells[:3], cells[3].replace("u", ""))
    )),
    "favourite-side.csv": ("--column start=none", lambda: chained(
        "favourite-side.csv", lambda name, _, tosses: (name, "", "", tosses)
    )),
    "name-like-a-total.csv": ("--keep totals", lambda: same_sides(
        ("Tosser A", "", 52, 100), ("Tosser B", "", 47, 100), ("Som", "", 55, 100)
    )),
    "start-saved-as-true.csv": ("--start-sides other,TRUE", lambda: chained(
        "start-saved-as-true.csv", lambda name, _, tosses: (name, "", "t", tosses)
    )),
    "plus-minus.csv": (
        "", lambda: [listed("plus-minus", "", "", sides(row)) for row in rows("plus-minus.csv")]
    ),
    "pandas-grid.csv": ("", lambda: [(r[0], sides(r[1:])) for r in rows("pandas-grid.csv")[1:]]),
    "pandas-series.csv": ("", lambda: [("1", sides(r[1] for r in rows("pandas-series.csv")[1:]))]),
    "form-pairs.csv": ("", lambda: [
        (f"{row[1]} {label}", flips.lower())
        for row in rows("form-pairs.csv")[1:]
        for label, flips in zip(("real", "fake"), row[2:], strict=True)
    ]),
    "form-one-each.csv": (
        "", lambda: [(row[1], row[3].lower()) for row in rows("form-one-each.csv")[1:]]
    ),
}  # fmt: skip


def paths_of(name):
    return [CASES / file for file in EXPECTED[name]["files"]]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_trial_and_name_is_right(name):
    flags, held = RIGHT[name]
    options, right = ReadOptions.from_flags(flags), EXPECTED[name]["right"]
    if EXPECTED[name]["command"] == "score":
        sequences = read_sequences(paths_of(name), options).sequences
        assert [(s.id, to_text(s.flips).lower()) for s in sequences] == held()
        found = {"sequences": len(sequences), "first_id": sequences[0].id}
        found["flips"] = sum(len(sequence.flips) for sequence in sequences)
    else:
        study = read_study(paths_of(name), options).study
        assert described(study) == held()
        totals, items = totals_of(study), study.trials + study.tallies
        found = totals._asdict() | {"same_side": totals.same_side if totals.same_side_of else None}
        found["tossers"] = len({item.tosser for item in items})
        found["coins"] = len({item.coin for item in items} - {""})
    assert right.items() <= found.items()


@pytest.mark.parametrize("name", [name for name in EXPECTED if RIGHT[name][0]])
def test_the_right_answer_is_offered_and_every_answer_works(name, run_cli):
    command = "score", "--method", "runs-test"
    if EXPECTED[name]["command"] == "tosses":
        command = ("tosses",)
    status, _, errors = run_cli(*command, *paths_of(name), "--json")
    assert EXPECTED[name]["may_ask"]
    assert (status, errors.count("\n")) == (2 if len(paths_of(name)) == 1 else 1, 1)
    answers = re.fullmatch(r".*\? Answer with (.*)\.\n", errors)[1].split(", or ")
    assert RIGHT[name][0] in answers
    for answer in answers:
        assert run_cli(*command, *paths_of(name), "--json", *shlex.split(answer))[0] == 0


def test_a_hidden_sheet_is_named():
    (account,) = read_study(CASES / "hidden-sheet.xlsx").accounts
    assert list(map(str, account.remarks)) == ["The hidden sheet “Old” was left out"]


@pytest.mark.parametrize(
    ("name", "labels"),
    [("form-pairs.csv", [False, True] * 4), ("form-one-each.csv", [False, True] * 2)],
)
def test_forms_keep_who_faked(name, labels):
    assert [sequence.is_fake for sequence in read_sequences(CASES / name).sequences] == labels


def test_columns_that_are_not_used_stay_with_each_sequence():
    first = read_sequences(CASES / "wide-sex-as-start.csv").sequences[0]
    assert first.columns == {
        "Years": "20", "Sex": "f", "Hand": "r", "Task": "plain", "School": "music"
    }  # fmt: skip
    log = read_sequences(CASES / "game-log-glued.csv", ReadOptions(columns={"sequence": "Choice"}))
    assert log.sequences[1].columns == {
        "Level": "-2",
        "Seat": "1",
        "RivalSeat": "0",
        "Rival": "copycat",
    }
