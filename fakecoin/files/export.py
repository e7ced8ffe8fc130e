"""Files that we write. Names stay text in a spreadsheet, and the readers get back what went in."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple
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
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_CELL = 32_767


def rows_to_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark by which Excel knows it. None and NaN are empty cells.

    >>> rows_to_csv(["person", "bias"], [["=1+1", -0.5]]).decode("utf-8-sig")
    "person,bias\\r\\n'=1+1,-0.5\\r\\n"
    """
    text = io.StringIO()
    for row in [headings], rows:
        text.writelines(",".join(map(_csv_cell, cells)) + "\r\n" for cells in row)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def table_to_csv(table: "pd.DataFrame") -> bytes:
    """The index is not written."""
    return rows_to_csv([str(heading) for heading in table.columns], _rows_of(table))


def tables_to_xlsx(tables: Mapping[str, "pd.DataFrame"]) -> bytes:
    """A workbook with one sheet a table. The index is not written."""
    from openpyxl import Workbook  # It is slow to import.

    # Not write_only, which keeps the rows in a temporary file until the workbook is saved.
    book = Workbook()
    book.remove(book.worksheets[0])
    for title, table in tables.items():
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", title)[:31])
        sheet.freeze_panes = "A2"
        rows: list[Sequence[object]] = [list(map(str, table.columns)), *_rows_of(table)]
        for line, row in enumerate(rows, 1):
            for column, value in enumerate(map(_xlsx_value, row), 1):
                cell = sheet.cell(line, column, value)
                if isinstance(value, str):
                    cell.data_type, cell.number_format = "s", "@"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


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
    if not isinstance(value, str):
        return "" if value is None or value != value else _csv_cell_of(str(value))
    return _csv_cell_of("'" + value if FORMULA_START.match(value.lstrip()) else value)


def _csv_cell_of(text: str) -> str:
    # Semicolons and tabs are quoted too: in some countries Excel would start a new cell there.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text


def _xlsx_value(value: object) -> str | float | None:
    if value is None or (isinstance(value, int | float) and math.isfinite(value)):
        return value
    return _NOT_IN_XML.sub(" ", str(value))[:_LONGEST_CELL]
