"""Text files as sheets: separators and quotes as people and spreadsheets leave them."""

import csv
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median_high

from charset_normalizer import from_bytes

from fakecoin.errors import InputError
from fakecoin.files.cells import AS_A_FLOAT, FORMULA_START, LONG_RUN, SIDE_WORD, clean
from fakecoin.files.sheet import (
    MAX_CELLS,
    MAX_ROWS,
    Row,
    Sheet,
    most,
    require_at_most,
    sample_of,
    trimmed,
)
from fakecoin.files.source import MAX_FILE_BYTES

csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# In order of preference: a comma is more often part of a cell than a semicolon or a tab is.
_SEPARATORS = "\t;,|"
_LONGEST_RECORD = 20
"""Lines that one quoted cell may span."""
_SIDE = f"{SIDE_WORD}|[htx]"
_ONLY_FLIPS = re.compile(
    rf"(?:[htx]++(?![a-z])|{_SIDE}|[\s,;])*+|[01\s,;]*+|{AS_A_FLOAT.pattern}", re.IGNORECASE
)
_ONE = f"(?:{_SIDE}|[01])"
_NARROW_GRID = rf"{_ONE}([\s,;]+{_ONE}){{1,4}}[\s,;]*$"
_START_THEN_RUN = rf"{_ONE}(\s*[,;\t]\s*[htx01]{{4}}|\s+[htx01]{{{LONG_RUN}}})(?!\d*e\+)"
_WORD_THEN_LETTERS = rf"({SIDE_WORD})[\s,;]+([htx][\s,;]*){{4}}"
_CELLS_NOT_FLIPS = re.compile(f"{_NARROW_GRID}|{_START_THEN_RUN}|{_WORD_THEN_LETTERS}", re.I)
_FIELD_THEN_RUN = re.compile(rf"[^htx\s,;][htx]?[,;\t][\s\w\",;]*?[htx]{{{LONG_RUN}}}", re.I)


def read_text(content: bytes) -> Sheet:
    # Tosses are gibberish in every language, so how natural a decoding looks must not decide.
    decodings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    decoded = min(decodings, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if decoded is None:
        raise InputError("It is neither text nor an xlsx workbook. Save it as CSV (UTF-8) or xlsx.")
    text = str(decoded).replace("\r\n", "\n").replace("\r", "\n")
    require_at_most(text.count("\n"), MAX_ROWS, "rows")
    require_at_most(max(map(text.count, _SEPARATORS + " ")), MAX_CELLS, "cells")
    return split_lines("", text.split("\n"))


def split_lines(name: str, lines: list[str]) -> Sheet:
    numbers = range(1, len(lines) + 1)
    sample = [line.strip() for line in sample_of(list(filter(str.strip, lines)))]
    if _is_one_sequence_a_line(sample):
        whole = {line: trimmed([clean(line).strip(",; ")]) for line in set(lines)}
        return Sheet.of(name, list(map(whole.__getitem__, lines)), numbers)
    separator, width = _main_separator([line[:2000] for line in sample])
    tidy = lru_cache(maxsize=4096)(_text_of)

    # Files with one row a toss repeat a few lines many times.
    @lru_cache(maxsize=4096)
    def split(record: str) -> Row:
        row = _split(record, separator, tidy)
        return row if len(row) >= width > 1 or not row else _split_further(record, row, width)

    rows = list(map(split, _join_quoted_lines(lines, separator, width)))
    return Sheet.of(name, rows, numbers)


def _is_one_sequence_a_line(lines: Sequence[str]) -> bool:
    """Whether spaces and commas only set flips apart, rather than a start side from its tosses."""
    flips = [line for line in lines if _ONLY_FLIPS.fullmatch(line)]
    others = set(lines).difference(flips)
    if any(re.search("[,;\t]", line) and not line.startswith("#") for line in others):
        return False
    in_cells = most(_CELLS_NOT_FLIPS.match(line[:200]) for line in flips)
    return 5 * len(flips) >= len(lines) and not in_cells


def _main_separator(lines: Sequence[str]) -> tuple[str, int]:
    """The separator, and the number of cells that it usually gives."""
    lines = [re.sub('"[^"]*"', "quoted", line) for line in lines]
    widths = {separator: _widths(lines, separator) for separator in _SEPARATORS}
    best = max(map(len, widths.values()))
    # Colons and spaces are mostly part of a cell, and count only where nothing else makes a table.
    if best < 2 and not most(re.search("[;,\t]", line) for line in lines):
        if most(line.count(":") == 1 and ": " in line for line in lines):
            return ":", 2
        if 2 * len(spaced := _widths(lines, " ")) >= len(lines):
            return " ", median_high(spaced)
    separator = next((mark for mark in widths if len(widths[mark]) > 0.6 * best), ",")
    return separator, median_high(widths[separator] or [1])


def _widths(lines: Sequence[str], separator: str) -> list[int]:
    """Of the lines that it takes apart. Leaving a whole record in one cell does not count."""
    rows = (_split(line, separator) for line in lines if separator in line)
    return [len(row) for row in rows if len(row) > 1 and not any(map(_is_record, row))]


def _is_record(cell: str) -> bool:
    return not cell.isalnum() and bool(_FIELD_THEN_RUN.search(cell[:120]))


def _text_of(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    if cell.isdigit() and cell.isascii():
        return cell  # A column that numbers the rows defeats every cache.
    cell = clean(cell)
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell) else cell


def _split(record: str, separator: str, tidy: Callable[[str], str] = _text_of) -> Row:
    if '"' in record and not record.count('"') % 2:
        line = record.replace("\n", " ").strip(" ")
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = record.replace('"', "").split(None if separator == " " else separator)
    row = tuple(map(tidy, cells))
    return row if row and row[-1] else trimmed(row)


def _split_further(record: str, row: Row, width: int) -> Row:
    """A short row may be wrapped in quotes, or use another separator than the rest of the file."""
    record = record.strip().rstrip(",;\t ")
    if record.startswith('"') and len(row) == 1:
        record = next(csv.reader([record.replace("\n", " ")]))[0]
    others = [_split(record, mark) for mark in _SEPARATORS if mark in record]
    fitting = [other for other in others if len(other) == width > 1]
    if len(others) > 1 and len(mixed := _split(re.sub("[;\t|]", ",", record), ",")) == width:
        fitting.append(mixed)
    if fitting or len(row) > 1:
        return fitting[0] if fitting else row
    return next((other for other in others if len(other) > 1), row)


def _join_quoted_lines(lines: list[str], separator: str, width: int) -> list[str]:
    """Bring each record onto its first line. A stray quote must not swallow the rows after it."""
    records = list(lines)
    open_ended = [index for index, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    for first, last in pairwise(open_ended):
        span = records[first : last + 1] if last - first < _LONGEST_RECORD else [""]
        whole_rows = sum(line.count(separator) >= max(width - 1, 1) for line in span)
        if span[0] and whole_rows < 2:
            records[first : last + 1] = ["\n".join(span)] + [""] * (last - first)
    return records
