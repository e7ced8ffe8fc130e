"""Text files as sheets: separators and quotes as people and spreadsheets leave them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from statistics import median_high

from charset_normalizer import from_bytes

from fakecoin.errors import InputError
from fakecoin.files.cells import LONG_RUN, SIDE_WORDS, clean
from fakecoin.files.sheet import Row, Sheet, require_size, sample_of, trimmed
from fakecoin.files.source import MAX_FILE_BYTES

csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))

# In order of preference: a comma is more often part of a cell than a semicolon or a tab is.
_SEPARATORS = "\t;,|"
_LONGEST_RECORD = 20
"""Lines that one quoted cell may span."""
_SIDE = "|".join([*sorted(SIDE_WORDS, key=len, reverse=True), "[htx]"])
_ONLY_FLIPS = re.compile(rf"(?:{_SIDE}|[\s,;])*+|[01\s,;]*+", re.IGNORECASE)
_FEW_CELLS = re.compile(
    rf"\s*(?:{_SIDE}|[01])(?:(?:[\s,;]+(?:{_SIDE}|[01])){{1,4}}|[\s,;]+\w{{{LONG_RUN},}}+.*)[\s,;]*",
    re.IGNORECASE,
)
_FIELD_THEN_RUN = re.compile(rf"[^htx\s,;][htx]?[,;\t][\s\w\",;]*?[htx]{{{LONG_RUN}}}", re.I)


def read_text(content: bytes) -> Sheet:
    # Tosses read as gibberish in any language, so no encoding is rejected for looking messy.
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if decoded is None:
        raise InputError("It is neither text nor an xlsx workbook. Save it as CSV (UTF-8) or xlsx.")
    text = str(decoded).replace("\r\n", "\n").replace("\r", "\n")
    require_size(text.count("\n"), max(map(text.count, _SEPARATORS + " ")))
    return split_lines("", text.split("\n"))


def split_lines(name: str, lines: list[str]) -> Sheet:
    numbers = range(1, len(lines) + 1)
    sample = sample_of([line for line in lines if line and not line.isspace()])
    if _is_one_sequence_a_line(sample):
        return Sheet.of(name, [trimmed([clean(line).strip(",; ")]) for line in lines], numbers)
    separator, width = _main_separator(sample)
    tidy = lru_cache(maxsize=4096)(clean)

    # Files with one row a toss repeat a few lines many times.
    @lru_cache(maxsize=4096)
    def split(record: str) -> Row:
        row = _split(record, separator, tidy)
        return row if len(row) >= width > 1 else _split_further(record, row, width)

    rows = list(map(split, _join_quoted_lines(lines, separator, width)))
    return Sheet.of(name, rows, numbers)


def _is_one_sequence_a_line(lines: Sequence[str]) -> bool:
    """Whether spaces and commas only set flips apart, rather than a start side from its tosses."""
    flips = [line for line in lines if _ONLY_FLIPS.fullmatch(line)]
    in_cells = sum(bool(_FEW_CELLS.fullmatch(line)) for line in flips)
    return len(flips) == len(lines) and 2 * in_cells <= len(lines)


def _main_separator(lines: Sequence[str]) -> tuple[str, int]:
    """The separator, and the number of cells that it usually gives."""
    beginnings = [line[:2000] for line in lines]
    widths = {}
    for separator in _SEPARATORS + " ":
        rows = [_split(line, separator) for line in beginnings]
        widths[separator] = [
            len(row) for row in rows if len(row) > 1 and not _hides_fields(row, separator)
        ]
        if 2 * len(widths[separator]) >= len(lines) and separator != " ":
            break
    else:
        # Few lines have any. Spaces only count if no other separator makes a table.
        separator = max(_SEPARATORS, key=lambda mark: len(widths[mark]))
        if len(widths[separator]) < 2 and not _wrapped_in_quotes(beginnings):
            separator = " " if 2 * len(widths[" "]) >= len(lines) else separator
    return separator, median_high(widths[separator] or [1])


def _hides_fields(row: Row, separator: str) -> bool:
    """Whether a cell is a record of its own, as in a comma file that gained a column in Excel."""
    return separator != " " and any(_FIELD_THEN_RUN.search(cell[:200]) for cell in row[:1])


def _wrapped_in_quotes(lines: Sequence[str]) -> bool:
    return 2 * sum(len(_split(line, " ")) == 1 for line in lines) > len(lines)


def _split(record: str, separator: str, tidy: Callable[[str], str] = clean) -> Row:
    if separator == " ":
        record = record.strip()
    if '"' in record and not record.count('"') % 2:
        cells = next(csv.reader([record.replace("\n", " ")], _dialect(separator)))
    else:
        cells = record.replace('"', "").split(None if separator == " " else separator)
    return trimmed(map(tidy, cells))


@lru_cache
def _dialect(separator: str) -> "csv._reader.Dialect":
    return csv.reader([], delimiter=separator, skipinitialspace=True).dialect


def _split_further(record: str, row: Row, width: int) -> Row:
    """A short row may be wrapped in quotes, or use another separator than the rest of the file."""
    record = record.strip().rstrip(",;\t ")
    if record.startswith('"') and len(row) == 1:
        record = next(csv.reader([record.replace("\n", " ")]))[0]
    counts = Counter({mark: record.count(mark) for mark in _SEPARATORS})
    others = [_split(record, mark) for mark in +counts]
    if len(+counts) > 1:
        others.append(_split(re.sub("[;\t|]", ",", record), ","))
    if width == 1 or (len(row) == 1 and not any(len(other) == width for other in others)):
        return max([row, *others[:1], *others[1:2]], key=len)
    return next((other for other in others if len(other) == width), row)


def _join_quoted_lines(lines: list[str], separator: str, width: int) -> list[str]:
    """Bring each record onto its first line. A stray quote must not swallow the rows after it."""
    records = list(lines)
    open_ended = [index for index, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    for first, last in zip(open_ended, open_ended[1:], strict=False):
        span = records[first : last + 1] if last - first < _LONGEST_RECORD else [""]
        whole_rows = sum(line.count(separator) >= max(width - 1, 1) for line in span)
        if span[0] and whole_rows < 2:
            records[first : last + 1] = ["\n".join(span)] + [""] * (last - first)
    return records
