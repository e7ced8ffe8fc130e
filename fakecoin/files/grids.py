"""Tables in which a trial is spread over many cells, along a row or down a column."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise, zip_longest

from fakecoin.files.account import Log, QuestionError
from fakecoin.files.cells import ONE_TOSS, TOSS_KINDS, Kind, is_long_run, kind_of, usual_kind
from fakecoin.files.options import Direction, ReadOptions, Role
from fakecoin.files.sheet import (
    MAX_CELLS,
    WIDEST,
    Row,
    Sheet,
    column_of,
    most,
    require_at_most,
    sample_of,
    trimmed,
)
from fakecoin.files.tables import MAX_TABLES, Table
from fakecoin.files.vocabulary import LAST_SIDE, TRIAL_NAME, plain_words, role_named

_FEWEST_CELLS = 3
"""Two columns of sides are more likely a start and a landing."""
_NUMBERED_TOSS = re.compile(r"(coin )?(toss|flip|throw|worp|wurf|t|f|v|x|q|result|outcome) \d+")
_OWN_COLUMN = {Role.START, Role.SAME_SIDE, Role.KEY_HEADS, Role.KEY_TAILS, Role.KEY_FAILED}


def tables_on_their_side(sheet: Sheet, log: Log) -> list[Table]:
    """The tables whose headings run down the first column, with a row of start sides among them."""
    rows = sheet.rows
    start_rows = [index for index, pair in enumerate(pairwise(rows[:20])) if _is_start_row(*pair)]
    if len(start_rows) != 1 or any(map(_is_trial, rows[:20])) or Role.FORMAT_VERSION in rows[0]:
        return []
    below = [cell for row in rows[start_rows[0] + 1 : 30] for cell in row[1:WIDEST]]
    if TOSS_KINDS.isdisjoint(map(kind_of, below)):
        return []  # "start, heads, tails" is the header of counts.
    # Further blocks of trials may stand below the first, each under its own headings.
    depth = start_rows[0]
    label = next(filter(None, rows[depth]))
    cuts = [0] + [i - depth for i, row in enumerate(rows) if i > 2 * depth and label in row]
    require_at_most(len(cuts), MAX_TABLES, "blocks of trials")
    tables = [_on_its_side(rows[first:end], log) for first, end in pairwise([*cuts, len(rows)])]
    return [table for table in tables if table.rows]


def gather(table: Table, options: ReadOptions) -> Table:
    """Bring each trial that has a cell for every toss into one cell of one row."""
    span = _toss_cells(table, options)
    if span is None:
        return table
    if table.log.unit == "line" and _direction(table, span, options) == Direction.COLUMNS:
        table, span = _columns_as_rows(table, span)

    def joined(row: Row, cell: str) -> Row:
        before = row[: span.start] + ("",) * (span.start - len(row))
        return trimmed([*before, cell, *(row[span.stop :] if span.stop else ())])

    table.log.account.layout = f"one {table.log.unit.replace('line', 'row')} a trial"
    rows = [joined(row, " ".join(filter(None, row[span]))) for row in table.rows]
    return replace(table, headings=joined(table.headings, "tosses"), rows=rows)


def _is_start_row(row: Row, below: Row) -> bool:
    """Known by its label, or by having the sides in words where the tosses below are letters."""
    label, *sides = [cell for cell in row[:WIDEST] if cell] or [""]
    if len(sides) < 2 or usual_kind(sides) not in ONE_TOSS:
        return False
    in_words = kind_of(label) is Kind.TEXT and _style(sides, "") == "words"
    return role_named(label) is Role.START or (
        in_words and _style(list(below[1:WIDEST]), "") == "letters"
    )


def _is_trial(row: Row) -> bool:
    return sum(map(is_long_run, row[:WIDEST])) == 1


def _on_its_side(rows: Sequence[Row], log: Log) -> Table:
    columns = _turned(rows)
    top = next((index for index, column in enumerate(columns) if _has_start(column)), 0)
    sheet = Sheet.of("", columns[top + 1 :], range(top + 2, len(columns) + 1))
    return Table(replace(log, unit="column"), columns[top], sheet.rows, sheet.lines)


def _has_start(column: Row) -> bool:
    return any(role_named(cell) is Role.START for cell in column[:20])


def _columns_as_rows(table: Table, span: slice) -> tuple[Table, slice]:
    """Each column's heading is the name of a trial, or of its tosser."""
    names = table.headings[span]
    are_trials = all(name.isdigit() or TRIAL_NAME.fullmatch(name) for name in names)
    rows = _turned([names, *(row[span] for row in table.rows)])
    sheet = Sheet.of("", rows, range(span.start + 1, span.start + len(rows) + 1))
    headings = ("trial" if are_trials else "tosser",)
    return Table(replace(table.log, unit="column"), headings, sheet.rows, sheet.lines), slice(
        1, None
    )


def _turned(rows: Sequence[Row]) -> list[Row]:
    require_at_most(len(rows) * max(map(len, rows)), MAX_CELLS, "cells")
    return [trimmed(column) for column in zip_longest(*rows, fillvalue="")]


def _toss_cells(table: Table, options: ReadOptions) -> slice | None:
    """The neighbouring columns that hold one toss each."""
    rows = sample_of(table.rows)
    width = max(map(len, rows))
    if Role.SEQUENCE in options.columns and width < 2 * _FEWEST_CELLS:
        return None
    mostly_unnamed = most(not _is_name(table.heading(i)) for i in range(min(width, WIDEST)))

    def style(index: int) -> str:
        heading = table.heading(index)
        role = role_named(heading)
        has_own_meaning = role is not Role.SEQUENCE or LAST_SIDE.search(heading.lower())
        if role in _OWN_COLUMN or (mostly_unnamed and _is_name(heading) and has_own_meaning):
            return ""
        return _style(list(filter(None, column_of(rows, index))), heading)

    first = 0
    for name, group in groupby(map(style, range(min(width, WIDEST)))):
        count = len(list(group))
        fewest = 2 if options.trials_in or _are_numbered(table.headings[first:]) else _FEWEST_CELLS
        if name and count >= fewest:
            break
        first += count
    else:
        return None
    beside = [*column_of(rows, first + count), *(column_of(rows, first - 1) if first else ())]
    if any(map(is_long_run, beside)):
        return None  # They are the keys and the start of a sequence, or have spilled out of it.
    stop = width
    while stop > max(first + count, width - WIDEST) and style(stop - 1) not in (name, "groups"):
        stop -= 1
    return slice(first, stop if stop < width else None)


def _style(cells: list[str], heading: str) -> str:
    """How a column writes its tosses, if it has any. "Heads,h,t,h" is a start and three tosses."""
    kind = usual_kind(cells)
    if kind in ONE_TOSS:
        return "letters" if most(len(cell) == 1 for cell in cells) else "words"
    if kind is Kind.RUN and not heading and not any(map(is_long_run, cells)):
        return "groups"
    return "digits" if sum(cell in ("0", "1") for cell in cells) > 0.8 * len(cells) else ""


def _is_name(heading: str) -> bool:
    return bool(heading) and not any(map(str.isdigit, heading))


def _are_numbered(headings: Row) -> bool:
    words = [plain_words(heading) for heading in headings[:2]]
    return len(words) == 2 and all(re.fullmatch(r"(\w+ )?\d+", heading) for heading in words)


def _direction(table: Table, span: slice, options: ReadOptions) -> Direction:
    if options.trials_in:
        return options.trials_in
    rows = sample_of(table.rows)
    heading = plain_words(table.heading(span.start))
    labels = (column_of(rows, index) for index in range(span.start))
    described = any(most(cells) and usual_kind(cells) is not Kind.NUMBER for cells in labels)
    in_groups = usual_kind(column_of(rows, span.start)) is Kind.RUN
    if (
        described
        or in_groups
        or _NUMBERED_TOSS.fullmatch(heading)
        or role_named(heading) is Role.SEQUENCE
    ):
        return Direction.ROWS
    if kind_of(heading) not in (Kind.EMPTY, Kind.NUMBER):
        return Direction.COLUMNS
    if max(len(row[span]) for row in rows) >= len(table.rows):
        return Direction.ROWS
    raise QuestionError(
        "Every toss has a cell of its own. Is each row a trial, or each column?",
        {
            "Each row": ReadOptions(trials_in=Direction.ROWS),
            "Each column": ReadOptions(trials_in=Direction.COLUMNS),
        },
    )
