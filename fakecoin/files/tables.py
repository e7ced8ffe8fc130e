"""Finding the tables in a sheet: their headers, their rows, and the notes around them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from fakecoin.errors import InputError
from fakecoin.files.account import Log
from fakecoin.files.cells import ONE_TOSS, TOSS_KINDS, Kind, is_long_run, kind_of
from fakecoin.files.options import Role
from fakecoin.files.sheet import Row, Sheet, sample_of
from fakecoin.files.vocabulary import role_named

MAX_TABLES = 1_000
WIDEST = 100
"""Only so many cells of a row are looked at to tell what it is."""

_TOP = 50
"""A header that is unlike any other is looked for in so many rows."""
_OUTCOME_ROLES = {Role.SEQUENCE, Role.SAME_SIDE}
_CAPTION_ROLES = {Role.TOSSER, Role.COIN, Role.START}
_CAPTION = re.compile(r"([^:=]{1,30})[:=]\s*(\S.{0,60})")
_SIDES = {"h", "t", "x", "H", "T", "X", "heads", "tails", "Heads", "Tails", "0", "1"}


@dataclass(frozen=True)
class Caption:
    """A line such as "Coin: 1 euro", which holds for the rows below it."""

    line: int
    role: Role
    value: str


@dataclass
class Table:
    log: Log
    headings: Row = ()
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    captions: Sequence[Caption] = ()

    def heading(self, index: int) -> str:
        return self.headings[index] if index < len(self.headings) else ""

    @property
    def lists_tosses(self) -> bool:
        """Whether it is plainly a record of tosses, rather than counts, a legend or notes."""
        cells = [row[:WIDEST] for row in sample_of(self.rows)]
        if any(is_long_run(cell) for row in cells for cell in row):
            return True
        return sum(cell in _SIDES or kind_of(cell) in ONE_TOSS for row in cells for cell in row) > 9


def find_tables(sheet: Sheet, log: Log) -> list[Table]:
    """Cut a sheet at its headers. A script that is run again may write its header again."""
    rows, lines = sheet.rows, sheet.lines
    first = _first_header(rows)
    # Nearly every row of a large file has a side in it, and needs no closer look.
    unusual = [index for index, row in enumerate(rows) if index < _TOP or _SIDES.isdisjoint(row)]
    headers = [
        index
        for index in unusual
        if index == first
        or ((first is None or index > first) and _is_later_header(rows, index, first))
    ]
    captions = {index: _captions(rows[index], lines[index]) for index in unusual}
    aside = set(headers) | {index for index, found in captions.items() if found}
    shared = [caption for index in sorted(aside - set(headers)) for caption in captions[index]]

    tables: list[Table] = []
    for header, end in pairwise([-1, *headers, len(rows)]):
        body = [index for index in range(header + 1, end) if index not in aside]
        headings = rows[header] if header >= 0 else ()
        if header < 0 and headers:
            if first is not None or not body:
                _skip_notes(log, [lines[index] for index in body])
                continue
            headings = rows[end] if _usual_width(rows[:end]) == len(rows[end]) else ()
        if tables and _same_headings(headings, tables[-1].headings):
            log.remark("Repeated headers were skipped", [lines[header]], 1)
        else:
            tables.append(Table(log, headings, captions=shared))
            if len(tables) > MAX_TABLES:
                raise InputError(f"It has more than {MAX_TABLES:,} headers. Split it into parts.")
        tables[-1].rows += map(rows.__getitem__, body)
        tables[-1].lines += map(lines.__getitem__, body)
    return [table for table in tables if table.rows]


def _skip_notes(log: Log, lines: list[int]) -> None:
    if lines:
        log.remark("Lines above the header were skipped", lines, len(lines))


def _first_header(rows: list[Row]) -> int | None:
    """Of the rows above the first tosses, the one that names the most columns."""
    best, best_score = None, (0, 0)
    for index, (row, below) in enumerate(pairwise([*rows[: _TOP + 1], ()])):
        if not _could_be_header(row, below):
            if any(kind_of(cell) in TOSS_KINDS for cell in row[:WIDEST]) and not _captions(row, 0):
                break
            continue
        roles = _roles(row)
        filled = sum(map(bool, row))
        fits = filled > 1 and len(row) >= _usual_width(rows) - 1
        # A title is one cell above a wider table. A header of one cell stands above bare tosses.
        names_all = Role.SEQUENCE in roles and all(
            kind_of(cell) in TOSS_KINDS or cell.isdigit() for cell in below[:WIDEST]
        )
        score = len(roles), filled
        if (len(roles) > 1 or fits or names_all) and score >= best_score and not _captions(row, 0):
            best, best_score = index, score
    return best


def _is_later_header(rows: list[Row], index: int, first: int | None) -> bool:
    row = rows[index]
    if first is not None and _same_headings(row, rows[first]):
        return True
    if len(row) < 2 or not _could_be_header(row, ()):
        return False
    roles = _roles(row)
    return len(roles) > 1 and not roles.isdisjoint(_OUTCOME_ROLES)


def _could_be_header(row: Row, below: Row) -> bool:
    numbers = []
    for index, cell in enumerate(row[:WIDEST]):
        kind = kind_of(cell)
        if kind is Kind.NUMBER:
            numbers.append(cell)
        elif kind is Kind.DATE:
            return False
        elif kind in TOSS_KINDS:
            # "Heads" and "HT" can be the headings of counts.
            counted = index < len(below) and kind_of(below[index]) is Kind.NUMBER
            if is_long_run(cell) or not counted:
                return False
    # Tosses in cells of their own may be headed 1, 2, 3.
    return not numbers or (
        len(numbers) > 2 and numbers == [str(count + 1) for count in range(len(numbers))]
    )


def _roles(row: Row) -> set[Role]:
    return {role for cell in row[:WIDEST] if (role := role_named(cell))}


def _same_headings(row: Row, other: Row) -> bool:
    return len(row) == len(other) and all(
        a.lower() == b.lower() for a, b in zip(row, other, strict=True)
    )


def _usual_width(rows: list[Row]) -> int:
    return Counter(map(len, sample_of(rows))).most_common(1)[0][0]


def _captions(row: Row, line: int) -> list[Caption]:
    """What a row of "name: value" cells, or of a name and a value, says."""
    cells = [cell for cell in row[:WIDEST] if cell]
    if len(cells) > 4 or any(map(is_long_run, cells)):
        return []
    matches = [_CAPTION.fullmatch(cell) for cell in cells]
    if all(matches):
        pairs = [(match[1], match[2]) for match in matches if match]
    elif len(cells) > 1 and cells[0].endswith(":"):
        pairs = [(cells[0], " ".join(cells[1:]))]
    elif len(cells) == 2 and role_named(cells[0]) is Role.START and kind_of(cells[1]) in ONE_TOSS:
        pairs = [(cells[0], cells[1])]
    else:
        return []
    named = [(role_named(name), value) for name, value in pairs]
    return [Caption(line, role, value) for role, value in named if role in _CAPTION_ROLES]
