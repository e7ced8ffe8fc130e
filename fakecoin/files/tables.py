"""Finding the tables in a sheet: their headers, their rows, and the notes around them."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise

from fakecoin.files.account import Log
from fakecoin.files.captions import (
    Caption,
    captions_in,
    is_start_above_letters,
    is_start_above_tosses,
)
from fakecoin.files.cells import ONE_TOSS, is_long_run, kind_of
from fakecoin.files.headers import TOP, first_header, is_later_header, same_headings
from fakecoin.files.options import Role
from fakecoin.files.sheet import (
    MAX_TRIALS,
    WIDEST,
    Row,
    Sheet,
    require_at_most,
    sample_of,
    usual_width,
)
from fakecoin.files.vocabulary import VERDICT_WORDS

MAX_TABLES = 1_000

_BINARY = VERDICT_WORDS | {"0", "1", "0.0", "1.0"}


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
        table = Table(log, rows[0], list(compress(rows, kept)), list(compress(lines, kept)))
        return [table] if table.rows else []
    first, unusual = first_header(rows), _unusual_rows(rows)
    headers = [] if first is None else [first]
    headers += [index for index in unusual if is_later_header(rows, index, first)]
    captions = _captions(sheet, [index for index in unusual if index != first])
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
        if tables and same_headings(headings, tables[-1].headings):
            log.remark("Repeated headers were skipped", [lines[header]], 1)
        else:
            tables.append(Table(log, headings))
            require_at_most(len(tables), MAX_TABLES, "different headers")
        tables[-1].rows += compress(rows[body], kept)
        tables[-1].lines += body_lines
    tables = [table for table in tables if table.rows]
    _share_out(captions, tables)
    return tables


def _captions(sheet: Sheet, candidates: list[int]) -> list[Caption]:
    rows, lines = sheet.rows, sheet.lines
    captions = []
    if is_start_above_letters(rows):
        captions.append(Caption(lines[0], Role.START, rows[0][0]))
    for index in candidates:
        if index and is_start_above_tosses(rows[index - 1], rows[index]):
            captions.append(Caption(lines[index - 1], Role.START, rows[index - 1][0]))
        captions += captions_in(rows[index], lines[index])
    return captions


def _share_out(captions: list[Caption], tables: list[Table]) -> None:
    """A start holds for the next row only. A tosser or coin holds for later tables too."""
    lines = [caption.line for caption in captions]
    lasting: dict[Role, Caption] = {}
    first = 0
    for table in tables:
        end = bisect(lines, table.lines[-1])
        table.captions = [*lasting.values(), *captions[first:end]]
        lasting |= {c.role: c for c in captions[first:end] if c.role is not Role.START}
        first = end


def _unusual_rows(rows: list[Row]) -> list[int]:
    """The rows that may be headers or captions. Most rows of a large file need no closer look."""
    cells = {cell for row in sample_of(rows) for cell in row[:WIDEST]}
    tosses = set(filter(_is_one_toss, cells))
    labels = {row[0] for row in rows[:TOP] if captions_in(row)}
    numbers = range(len(rows))
    unusual = {*numbers[:TOP], *compress(numbers, map(tosses.isdisjoint, rows))}
    if labels:
        unusual.update(index for index, row in enumerate(rows) if row[0] in labels)
    require_at_most(len(unusual), MAX_TRIALS, "rows that are not single tosses")
    return sorted(unusual)


def _is_one_toss(cell: str) -> bool:
    return cell.lower() in _BINARY or kind_of(cell) in ONE_TOSS


def _borrowed_headings(rows: list[Row], header: int) -> Row:
    """Rows above the first header go by it, if they fit: an earlier run may have written none."""
    fits = header < len(rows) and usual_width(rows[:header]) == len(rows[header])
    return rows[header] if fits else ()
