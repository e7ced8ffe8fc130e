"""Files that we write. Names stay text in a spreadsheet, and the readers get back what went in."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from fakecoin.files.layout import FORMAT_VERSION, TALLY_ROLES, Role
from fakecoin.files.load import FORMULA_START
from fakecoin.flips import Flips, NamedSequence, to_text
from fakecoin.study.data import UNKNOWN, Study, Trial

if TYPE_CHECKING:
    import pandas as pd

_TRIAL_HEADINGS = ["person", "sequence_id", "coin", "dataset", "date", "start", "sequence"]
_RARER_HEADINGS = [Role.TOSS_NUMBER, Role.SAME_SIDE, *TALLY_ROLES]
_LONGEST_TITLE = 31
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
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
    from xlsxwriter import Workbook

    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(content, options) as book:
        as_text = book.add_format({"num_format": "@"})
        for title, table in tables.items():
            sheet = book.add_worksheet(re.sub(r"[\\/*?:\[\]']", " ", title)[:_LONGEST_TITLE])
            sheet.freeze_panes(1, 0)
            values = table.astype(object).where(table.notna(), None).to_numpy().tolist()
            for line, row in enumerate([list(map(str, table.columns)), *values]):
                for column, value in enumerate(row):
                    if isinstance(value, int | float) and math.isfinite(value):
                        sheet.write(line, column, value)
                    elif value is not None:
                        sheet.write_string(line, column, _CONTROL.sub(" ", str(value)), as_text)
    return content.getvalue()


def sequences_to_csv(sequences: Iterable[NamedSequence]) -> bytes:
    """The flips are H and T, which no spreadsheet takes for a number."""
    sequences = list(sequences)
    labels = {True: "fake", False: "real", None: ""}
    own = ["id", "source", "participant", "label", "flips", Role.FORMAT_VERSION]
    others = list(dict.fromkeys(name for s in sequences for name in s.columns))
    return rows_to_csv(
        own + others,
        (
            [s.id, s.source, s.participant, labels[s.is_fake], to_text(s.flips), FORMAT_VERSION]
            + [s.columns.get(name) for name in others]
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
    headings += [role for role in _RARER_HEADINGS if any(role in row for row in rows)]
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
    for number, (start, landing, same_side) in enumerate(zip(*sides, strict=True), 1):
        row = about | {"start": _LETTER[start] or "NA", "sequence": _LETTER[landing]}
        row[Role.TOSS_NUMBER] = number
        if landing == UNKNOWN and same_side != UNKNOWN:
            row[Role.SAME_SIDE] = same_side
        yield row


def _is_chained(starts: Flips, landings: Flips) -> bool:
    return len(starts) > 1 and UNKNOWN not in landings and np.array_equal(starts[1:], landings[:-1])


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        text = "'" + value if re.match(FORMULA_START, value) else value
    else:
        text = (
            "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)
        )
    # Unlike the csv module we quote semicolons and tabs: Excel may start a new cell there.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]|^ ', text) else text
