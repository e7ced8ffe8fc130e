"""Finding the tables in a sheet: their headers, their rows, and the notes around them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise

from fakecoin.files.account import Log
from fakecoin.files.cells import ONE_TOSS, TOSS_KINDS, Kind, is_long_run, kind_of
from fakecoin.files.options import Role
from fakecoin.files.sheet import MAX_TRIALS, Row, Sheet, require_at_most, sample_of
from fakecoin.files.vocabulary import NO_WORDS, YES_WORDS, role_named

MAX_TABLES = 1_000
WIDEST = 100
"""Only so many cells of a row are looked at to tell what it is."""

_TOP = 50
"""A header that is unlike any other is looked for in so many rows."""
_OUTCOME_ROLES = {Role.SEQUENCE, Role.SAME_SIDE}
_CAPTION_ROLES = {Role.TOSSER, Role.COIN, Role.START}
_CAPTION = re.compile(r"([^:=]{1,30})[:=]\s*(\S.{0,60})")
_BINARY = YES_WORDS | NO_WORDS | {"0", "1", "0.0", "1.0"}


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
    def is_export(self) -> bool:
        """Our own files mean exactly what they say, however odd the names in them are."""
        return Role.FORMAT_VERSION in self.headings

    @property
    def lists_tosses(self) -> bool:
        """Whether it is plainly a record of tosses, rather than counts, a legend or notes."""
        cells = [row[:WIDEST] for row in sample_of(self.rows)]
        if any(is_long_run(cell) for row in cells for cell in row):
            return True
        return sum(_is_one_toss(cell) for row in cells for cell in row) >= 10


def find_tables(sheet: Sheet, log: Log) -> list[Table]:
    """Cut a sheet at its headers. A script that is run again may write its header again."""
    rows, lines = sheet.rows, sheet.lines
    if Role.FORMAT_VERSION in rows[0]:
        kept = [row != rows[0] for row in rows]
        return [Table(log, rows[0], [*compress(rows, kept)], [*compress(lines, kept)])] * any(kept)
    first = _first_header(rows)
    unusual = _unusual_rows(rows)
    after_first = [index for index in unusual if first is None or index > first]
    headers = [first] if first is not None else []
    headers += [index for index in after_first if _is_later_header(rows, index, first)]
    captions = [
        c
        for index in unusual
        if index not in headers[:1]
        for c in _captions(rows[index], lines[index])
    ]
    caption_lines = {caption.line for caption in captions}

    tables: list[Table] = []
    for header, end in pairwise([-1, *headers, len(rows)]):
        body = slice(header + 1, end)
        kept = [line not in caption_lines for line in lines[body]]
        body_lines = list(compress(lines[body], kept))
        if header < 0 and (first is not None or not body_lines):
            if body_lines:
                log.remark("Lines above the header were skipped", body_lines, len(body_lines))
            continue
        headings = rows[header] if header >= 0 else _borrowed_headings(rows, end)
        if tables and _same_headings(headings, tables[-1].headings):
            log.remark("Repeated headers were skipped", [lines[header]], 1)
        else:
            tables.append(Table(log, headings, captions=captions))
            require_at_most(len(tables), MAX_TABLES, "different headers")
        tables[-1].rows += compress(rows[body], kept)
        tables[-1].lines += body_lines
    return [table for table in tables if table.rows]


def _unusual_rows(rows: list[Row]) -> list[int]:
    """The rows that may be headers or captions. Most rows of a large file need no closer look."""
    cells = {cell for row in sample_of(rows) for cell in row[:WIDEST]}
    tosses = set(filter(_is_one_toss, cells))
    labels = {row[0] for row in rows[:_TOP] if _captions(row, 0)}
    numbers = range(len(rows))
    unusual = {*numbers[:_TOP], *compress(numbers, map(tosses.isdisjoint, rows))}
    if labels:
        unusual.update(index for index, row in enumerate(rows) if row[0] in labels)
    require_at_most(len(unusual), MAX_TRIALS, "rows that are not single tosses")
    return sorted(unusual)


def _is_one_toss(cell: str) -> bool:
    return cell.lower() in _BINARY or kind_of(cell) in ONE_TOSS


def _borrowed_headings(rows: list[Row], header: int) -> Row:
    """Rows above the first header go by it, if they fit: an earlier run may have written none."""
    fits = header < len(rows) and _usual_width(rows[:header]) == len(rows[header])
    return rows[header] if fits else ()


def _first_header(rows: list[Row]) -> int | None:
    """Of the rows above the first tosses, the one that names the most columns."""
    best, best_score, width = None, (0, 0), _usual_width(rows)
    for index, (row, below) in enumerate(pairwise([*rows[: _TOP + 1], ()])):
        if not _could_be_header(row, below):
            if any(kind_of(cell) in TOSS_KINDS for cell in row[:WIDEST]) and not _captions(row, 0):
                break
            continue
        roles = _roles(row)
        filled = sum(map(bool, row))
        fits = filled > 1 and len(row) >= width - 1
        # A title is one cell above a wider table. A header of one cell stands above bare tosses.
        names_all = not roles.isdisjoint(_OUTCOME_ROLES) and (
            width == 1
            or all(kind_of(cell) in TOSS_KINDS or cell.isdigit() for cell in below[:WIDEST])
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
            if not counted or (is_long_run(cell) and not role_named(cell)):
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
    elif len(cells) == 2 and _is_name_and_value(*cells):
        pairs = [(cells[0], cells[1])]
    else:
        return []
    named = [(role_named(name), value) for name, value in pairs]
    return [Caption(line, role, value) for role, value in named if role in _CAPTION_ROLES]


def _is_name_and_value(name: str, value: str) -> bool:
    if role_named(name) is Role.START:
        return kind_of(value) in ONE_TOSS
    is_word = name.isalpha() and kind_of(name) is not Kind.SIDE
    return is_word and kind_of(value) in (Kind.TEXT, Kind.COIN) and not role_named(value)
