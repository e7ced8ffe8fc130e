"""Files that we write. Names stay text in a spreadsheet, and the readers get back what went in."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from fakecoin.files.cells import FORMULA_START
from fakecoin.files.counts import TALLY_ROLES
from fakecoin.files.fields import FORMAT_VERSION
from fakecoin.files.options import Role
from fakecoin.flips import Flips, NamedSequence, to_text
from fakecoin.study.data import UNKNOWN, Study, Trial

if TYPE_CHECKING:
    import pandas as pd

_TRIAL_HEADINGS = ["person", "sequence_id", "coin", "dataset", "date", "start", "sequence"]
_LETTER = {1: "h", 0: "t", UNKNOWN: ""}


def rows_to_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark by which Excel knows it. None and NaN are empty cells.

    >>> rows_to_csv(["person", "bias"], [["=1+1", -0.5]]).decode("utf-8-sig")
    "person,bias\\r\\n'=1+1,-0.5\\r\\n"
    """
    lines = (",".join(map(_csv_cell, row)) + "\r\n" for row in chain([headings], rows))
    return "".join(lines).encode("utf-8-sig", errors="replace")


def tables_to_xlsx(tables: Mapping[str, "pd.DataFrame"]) -> bytes:
    """A workbook with one sheet a table. The index is not written."""
    from fakecoin.files.workbook_export import write_workbook  # openpyxl is slow to import.

    return write_workbook(
        {
            title: [list(map(str, table.columns)), *_rows_of(table)]
            for title, table in tables.items()
        }
    )


def sequences_to_csv(sequences: Iterable[NamedSequence]) -> bytes:
    """The flips are H and T, which no spreadsheet takes for a number."""
    labels = {True: "fake", False: "real", None: ""}
    return rows_to_csv(
        ["id", "source", "participant", "label", "flips", Role.FORMAT_VERSION],
        (
            [s.id, s.source, s.participant, labels[s.is_fake], to_text(s.flips), FORMAT_VERSION]
            for s in sequences
        ),
    )


def study_to_csv(study: Study) -> bytes:
    """One row for each chained trial and each tally. Other trials take one row a toss."""
    rows = [row for trial in study.trials for row in _trial_rows(trial)]
    rows += [
        {"person": tally.tosser, "coin": tally.coin}
        | dict(zip(TALLY_ROLES, astuple(tally)[2:], strict=True))
        for tally in study.tallies
    ]
    headings = list(_TRIAL_HEADINGS) if study.trials else ["person", "coin"]
    headings += [Role.SAME_SIDE] * any(Role.SAME_SIDE in row for row in rows)
    headings += TALLY_ROLES * bool(study.tallies)
    return rows_to_csv(
        [*headings, Role.FORMAT_VERSION],
        ([*map(row.get, headings), FORMAT_VERSION] for row in rows),
    )


def template_csv() -> bytes:
    """A file to fill in, with made-up rows to show how."""
    return rows_to_csv(
        ["person", "sequence_id", "coin", "start", "sequence"],
        [
            ["Tosser A", 1, "1 euro", "h", "hthhtxtthhthttthhtht"],
            ["Tosser A", 2, "1 euro", "t", "tthhhthxhtthhhtthxth"],
            ["Tosser B", 1, "50 cents", "h", "hhtthtttthhthhthhtht"],
        ],
    )


def _trial_rows(trial: Trial) -> Iterator[dict[str, object]]:
    about: dict[str, object] = {
        "person": trial.tosser,
        "sequence_id": trial.number,
        "coin": trial.coin,
        "dataset": trial.dataset,
        "date": trial.date,
    }
    if _is_chained(trial.starts, trial.landings):
        start = _LETTER[trial.starts[0]] or "NA"
        yield about | {"start": start, "sequence": to_text(trial.landings).lower()}
        return
    sides = trial.starts.tolist(), trial.landings.tolist(), trial.same_side.tolist()
    for start, landing, same_side in zip(*sides, strict=True):
        row = about | {"start": _LETTER[start] or "NA", "sequence": _LETTER[landing]}
        if landing == UNKNOWN and same_side != UNKNOWN:
            row[Role.SAME_SIDE] = same_side
        yield row


def _is_chained(starts: Flips, landings: Flips) -> bool:
    return len(starts) > 1 and UNKNOWN not in landings and np.array_equal(starts[1:], landings[:-1])


def _rows_of(table: "pd.DataFrame") -> list[list[object]]:
    rows: list[list[object]] = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return rows


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        text = "'" + value if FORMULA_START.match(value.lstrip()) else value
    else:
        text = (
            "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)
        )
    # Unlike the csv module we quote semicolons and tabs: Excel may start a new cell there.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text
