import csv
import io
import tempfile
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.errors import InputError
from fakecoin.files import File, read_sequences, read_study
from fakecoin.files.export import (
    rows_to_csv,
    sequences_to_csv,
    study_to_csv,
    tables_to_xlsx,
    template_csv,
)
from fakecoin.flips import NamedSequence, parse_flips, to_text
from fakecoin.report.study.exports import tosses_to_csv
from fakecoin.study.data import UNKNOWN, Study, Tally, Trial, same_side_of
from tests.files.made_up import read, totals_of

FORMULAS = ["=1+1", "+A1", "-2", "@SUM(A1)", "'=A1", '=HYPERLINK("x";"y")']
AWKWARD = [
    *FORMULAS,
    "NA",
    "007",
    "h",
    "Heads",
    "Total",
    "person",
    "hhtthhtthhtt",
    "a;b",
    "0,50",
    "Start: h",
]
names = st.sampled_from(AWKWARD) | st.text("ahté01 \",;:|'=", max_size=8).map("a{}z".format)
flips = st.text("HT", min_size=2, max_size=30).map(parse_flips)


@st.composite
def trials(draw, number):
    landings, unknown = draw(flips), np.int8(UNKNOWN)
    starts = draw(
        st.sampled_from(
            [np.insert(landings, 0, first)[:-1] for first in (0, 1, UNKNOWN)]
            + [np.full_like(landings, side) for side in (1, UNKNOWN)]
        )
    )
    same_side = same_side_of(starts, landings)
    if draw(st.integers(0, 4)) == 0:
        starts, landings, same_side = (
            np.full_like(starts, unknown),
            np.full_like(starts, unknown),
            landings,
        )
    date = draw(st.none() | st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1)))
    coin, dataset = draw(names | st.just("")), draw(names | st.just(""))
    return Trial(draw(names), coin, str(number), starts, landings, same_side, dataset, date)


tallies = st.builds(
    Tally, names, names | st.just(""), st.integers(1, 10**6), *[st.integers(0, 99)] * 7
)
studies = st.builds(
    Study,
    st.integers(0, 4).flatmap(lambda count: st.tuples(*map(trials, range(count)))),
    st.lists(tallies, max_size=3).map(tuple),
).filter(lambda study: study.trials or study.tallies)


def described(trial):
    sides = [array.tolist() for array in (trial.starts, trial.landings, trial.same_side)]
    return trial.tosser, trial.coin, trial.number, trial.dataset, trial.date, sides


@given(studies)
def test_a_study_is_read_back_unchanged(study):
    again = read(study_to_csv(study)).study
    assert list(map(described, again.trials)) == list(map(described, study.trials))
    assert again.tallies == study.tallies


@given(studies.filter(lambda study: study.trials))
def test_the_export_for_r_gives_back_the_same_trials(study):
    again = read(tosses_to_csv(Study(study.trials))).study
    assert list(map(described, again.trials)) == list(map(described, study.trials))


@given(
    st.lists(
        st.builds(
            NamedSequence,
            names,
            flips,
            st.none() | st.booleans(),
            names | st.just(""),
            names | st.just(""),
        ),
        min_size=1,
        max_size=5,
    )
)
def test_sequences_are_read_back_unchanged(sequences):
    def fields(s):
        return s.id, to_text(s.flips), s.is_fake, s.source, s.participant

    again = read_sequences([File("export.csv", sequences_to_csv(sequences))]).sequences
    assert list(map(fields, again)) == list(map(fields, sequences))


TABLE = pd.DataFrame({"person": [*FORMULAS, "007"], "same_side": 6, "tosses": 10, "bias": -0.5})


def table_to_csv(table):
    return rows_to_csv(list(table.columns), table.itertuples(index=False))


def test_no_cell_of_a_csv_file_is_a_formula():
    rows = list(csv.reader(io.StringIO(table_to_csv(TABLE).decode("utf-8-sig"))))[1:]
    assert [row[0] for row in rows] == [f"'{name}" for name in FORMULAS] + ["007"]
    assert {row[3] for row in rows} == {"-0.5"}


def test_no_cell_of_a_workbook_is_a_formula_and_none_touches_the_disk(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    table = TABLE.assign(odd=[np.nan, np.inf, "\x07", None, 1, 2, 3])
    sheet = openpyxl.load_workbook(io.BytesIO(tables_to_xlsx({"By [tosser]": table}))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [
        (name, "s") for name in TABLE.person
    ]
    assert [cell.value for cell in sheet["E"][1:4]] == [None, "inf", " "]
    assert sheet["D2"].value == -0.5


@pytest.mark.parametrize("write", [table_to_csv, lambda table: tables_to_xlsx({"Tossers": table})])
def test_names_in_a_table_are_read_back_unchanged(write):
    assert [tally.tosser for tally in read(write(TABLE)).study.tallies] == list(TABLE.person)


def test_the_template_is_read():
    assert totals_of(read(template_csv()).study).tosses == 57


def test_exports_of_format_1_still_open():
    fixtures = Path(__file__).with_name("format-1")
    assert totals_of(read_study([fixtures / "study.csv"]).study) == (25, 9, 13, 25)
    (sequence,) = read_sequences([fixtures / "sequences.csv"]).sequences
    assert (sequence.id, sequence.is_fake, to_text(sequence.flips)) == ("=A1", True, "HTHHT")


def test_exported_fakes_do_not_pass_for_a_toss_study():
    with pytest.raises(InputError, match="made-up flips"):
        read_study([Path(__file__).with_name("format-1") / "sequences.csv"])


def test_a_later_format_is_refused():
    with pytest.raises(InputError, match="newer fakecoin"):
        read(["person,sequence,format_version", "A,hhthhtthht,2"])
