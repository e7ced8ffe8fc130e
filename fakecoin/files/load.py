"""Step 1, load: files, pasted text and DataFrames become grids of text. Nothing is interpreted."""

import csv
import io
import os
import pickle
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, count, pairwise, repeat
from pathlib import Path, PurePath
from statistics import median_high
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from fakecoin.errors import InputError
from fakecoin.files.account import Log, quoted
from fakecoin.files.layout import NONE, Direction, ReadOptions
from fakecoin.files.words import AS_A_FLOAT, LONG_RUN, SIDE_WORD, most, role_of_titles, roles_named
from fakecoin.flips import Ints

if TYPE_CHECKING:
    import pandas as pd

MAX_FILES = 2_000
MAX_FILE_BYTES = 50 * 2**20
"""The same as ``server.maxUploadSize`` in the app's configuration."""
MAX_ROWS = 2_000_000
MAX_CELLS = 12_000_000
PASTED = "Pasted text"
FORMULA_START = r"\s*'*[=+\-@]"
"""A spreadsheet would run such text, so our CSV files put an apostrophe before it."""

csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# In order of preference: a comma is more often part of a cell than a semicolon or a tab is.
_SEPARATORS = "\t;,|"
_WHOLE_LINES = "\x1f"
_WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_SECONDS = 120
_NOT_TEXT = b"%PDF", b"{\\rtf", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff"
_MARKUP = b"<!DOCTYPE", b"<!doctype", b"<html", b"<table", b"<?xml"
_LINE_BREAK = re.compile(r"\r\n?|\n")
_WRAPPED = re.compile(r'"((?:[^"]|"")*)"[,;]*')
_ONE = f"(?:{SIDE_WORD}|[htx01])"
_ONLY_FLIPS = re.compile(rf"(?:{SIDE_WORD}|[htx\s,;])++|(?:-1|[01\s,;])++", re.IGNORECASE)
_RUN_IN_A_CELL = re.compile(rf"[htx01]{{{LONG_RUN}}}", re.IGNORECASE)
_VECTOR = re.compile(rf"""\s*(\[1\] +|(array\()?\[+)(["']?{_ONE}[.,"']* +){{4}}""", re.IGNORECASE)
_RECORD = re.compile(rf"[^htx\s,;][htx]?[,;\t][\s\w\",;]*?[htx]{{{LONG_RUN}}}", re.IGNORECASE)
# "Student 1: HTTH", "2. HTTH" and "h htthhtth" have two cells, whatever sets the flips apart.
_LABEL = re.compile(
    rf"^(?:([^:,;\t\r\n]{{1,60}})(?:(?<!\d):|:(?!\d)|(?<=\d)[.)] )(?= *(?:{_ONE}[ ,;]*){{4}})"
    rf"|((?:flip|toss) \d+):(?= *{_ONE}\s*$)"
    rf"|({SIDE_WORD}|[ht]|\w{{1,3}}(?= +\w{{20}})) +(?=[htx]{{{LONG_RUN}}}|[01]{{20}}))",
    re.IGNORECASE | re.MULTILINE,
)
_NAME = re.compile(
    r"^((?:(?![htx01]{4})[^\s:,;]{1,30} +){1,6})(?=[htx]{20}|[01]{20})",
    re.IGNORECASE | re.MULTILINE,
)

Codes: TypeAlias = NDArray[np.int32]


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions, hash=False)
    """Corrections for this file alone."""


Readable: TypeAlias = "File | os.PathLike[str] | str | pd.DataFrame"
"""A file in memory, the path of a file or folder, text with a line break, or a DataFrame."""
Readables: TypeAlias = "Readable | Iterable[Readable]"


class StoredNumber(str):
    """The text of a workbook cell that holds a number, and so has lost any leading zeros."""


@dataclass(frozen=True)
class Grid:
    """Cells as indices into their texts, so that each text is looked at only once."""

    texts: list[str]
    """The first is the empty text."""
    codes: Codes
    """By column, then by row."""
    lines: Ints
    """Where each row begins in the file, counted from 1."""
    sheet: str = ""
    """Empty unless the file has several sheets."""


def name_sources(sources: Readables) -> dict[str, File | Path]:
    """Each file once, under a name that no other has: it may become a tosser's name."""
    is_one = isinstance(sources, File | os.PathLike | str) or hasattr(sources, "to_csv")
    given: Any = [sources] if is_one else sources
    files = list(dict.fromkeys(file for source in given for file in _files_in(source)))
    if len(files) > MAX_FILES:
        raise InputError(f"At most {MAX_FILES:,} files can be read at once, not {len(files):,}.")
    names = Counter(file.name for file in files)
    named: dict[str, File | Path] = {}
    for file in files:
        wanted = file.name
        if isinstance(file, Path) and names[wanted] > 1:
            wanted = f"{file.parent.name}/{wanted}"
        named[unused_name(wanted, named)] = file
    return named


def unused_name(wanted: str, taken: Container[str]) -> str:
    """
    >>> unused_name("tosses.csv", ["tosses.csv"])
    'tosses (2).csv'
    """
    name, copy = wanted, 1
    while name in taken:
        copy += 1
        name = f"{stem_of(wanted)} ({copy}){PurePath(wanted).suffix}"
    return name


def stem_of(name: str) -> str:
    return name.removesuffix(PurePath(name).suffix)


def _files_in(source: Readable) -> Sequence[File | Path]:
    if isinstance(source, File):
        return [source]
    if isinstance(source, str) and "\n" in source:
        return [File(PASTED, source.encode(errors="replace"))]
    if not isinstance(source, str | os.PathLike):
        return [_file_of_frame(source)]
    path = Path(os.path.normpath(source))
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        return [path]
    # Names that start so belong to the system, or to a spreadsheet that has the file open.
    return sorted(
        file for file in path.glob("*") if file.is_file() and not file.name.startswith((".", "~$"))
    )


def _file_of_frame(frame: "pd.DataFrame") -> File:
    if not hasattr(frame, "to_csv"):
        raise InputError(f"Give paths, text or DataFrames to read, not {type(frame).__name__}.")
    # NumPy would print a long array with dots in the middle.
    with np.printoptions(threshold=sys.maxsize, linewidth=sys.maxsize):
        has_names = frame.index.name is not None or frame.index.dtype.kind not in "iu"
        text = frame.to_csv(index=has_names)
    return File("DataFrame", text.encode(errors="replace"), ReadOptions(header="1", separator=","))


def load(file: File | Path, options: ReadOptions, log: Log) -> list[Grid]:
    content = file.content if isinstance(file, File) else _bytes_of(file)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"It is larger than {MAX_FILE_BYTES // 2**20} MB. Split it into parts.")
    if not content or content.isspace():
        raise InputError("It is empty.")
    if content.startswith(_NOT_TEXT + _MARKUP):
        raise InputError("It is a document, picture or archive. Save the tosses as CSV or xlsx.")
    if content.startswith(_WORKBOOKS):
        return list(_workbook(content, options, log))
    grid = _split(text := _unwrapped(_decoded(content, options.encoding)), options)
    if "'" in text:
        grid.texts[:] = [re.sub(f"^'(?={FORMULA_START})", "", cell) for cell in grid.texts]
    return [grid]


def require_at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"It has more than {limit:,} {things}. Split it into parts.")


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from error


def _decoded(content: bytes, encoding: str) -> str:
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, ValueError):
            raise InputError(f"It is not text in an encoding called {encoding!r}.") from None
    # Tosses are gibberish in every language, so how natural a decoding looks must not decide.
    decodings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    if not decodings:
        raise InputError("It is neither text nor a workbook. Save it as CSV (UTF-8) or xlsx.")
    return str(min(decodings, key=lambda match: _ENCODINGS.index(match.encoding)))


def _unwrapped(text: str) -> str:
    """Flips as R or NumPy prints a vector, in brackets and over several lines, on one line."""
    if not _VECTOR.match(text):
        return text
    is_r = text.lstrip().startswith("[1]")
    text = re.sub(r"\r?\n *(?=\[(?!1\])\d)" if is_r else r"\r?\n ++(?!\[)", " ", text)
    return re.sub(r"""\[\d+\]|array\(|dtype=.*|[][)"']|\.(?!\d)""", "", text)


def _workbook(content: bytes, options: ReadOptions, log: Log) -> Iterator[Grid]:
    program = Path(__file__).with_name("workbook.py")
    command = [sys.executable, "-P", str(program), str(MAX_CELLS), str(MAX_FILE_BYTES)]
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, check=True, timeout=_WORKBOOK_SECONDS
        )
    except subprocess.SubprocessError:
        raise InputError(
            "It is a damaged or very large workbook, or another kind of archive. "
            "Save the tosses as CSV, or as a new workbook."
        ) from None
    sheets = pickle.loads(done.stdout)
    if isinstance(sheets, str):
        raise InputError(sheets)
    for name, rows in sheets:
        if rows is None:
            log.remark(f"The hidden sheet {quoted(name)} was left out")
        elif rows:
            values, codes = encoded(rows.values())
            texts = [
                v if type(v) is str else StoredNumber(str(v).removesuffix(".0")) for v in values
            ]
            grid = Grid(texts, codes, np.arange(1, len(rows) + 1))
            if len(codes) == 1 and texts == values:  # A CSV file, opened with the wrong separator.
                grid = _split(
                    "\n".join(" ".join(row[0].splitlines()) for row in rows.values()), options
                )
            sheet = name if sum(bool(rows) for _, rows in sheets) > 1 else ""
            yield replace(grid, lines=np.array(list(rows))[grid.lines - 1], sheet=sheet)


def encoded(rows: Iterable[Sequence[Any]]) -> tuple[list[Any], Codes]:
    """The distinct values of rows of any lengths, and the grid of their indices."""
    indices: dict[Any, int] = defaultdict(count(1).__next__, {"": 0, None: -1})
    cells = chain.from_iterable(chain.from_iterable(zip(rows, repeat([None]))))
    flat = np.fromiter(map(indices.__getitem__, cells), np.int32)
    widths = np.diff(np.flatnonzero(flat < 0), prepend=-1) - 1
    width = int(widths.max(initial=1))
    require_at_most(len(widths) * width // 4, MAX_CELLS, "cells")
    codes = np.zeros((width, len(widths)), np.int32)
    codes.T[np.arange(width) < widths[:, None]] = flat[flat >= 0]
    del indices[None]
    return list(indices), codes


def _split(text: str, options: ReadOptions) -> Grid:
    require_at_most(max(text.count("\n"), text.count("\r")), MAX_ROWS, "rows")
    lines = [line.strip()[:2000] for line in _LINE_BREAK.split(text[:100_000], 200)[:200]]
    lines = [line for line in lines if line and not line.startswith("#")]
    # Excel wraps a whole line in quotes, if it opened the file with the wrong separator.
    wrapped = [_WRAPPED.fullmatch(line) for line in lines]
    lines = [w[1].replace('""', '"') if w else line for w, line in zip(wrapped, lines, strict=True)]
    separator = {"tab": "\t", NONE: _WHOLE_LINES}.get(options.separator, options.separator)
    if len(separator) > 1 or separator in ('"', "\r", "\n"):
        raise InputError("The separator is one character, 'tab' or 'none'.")
    labelled = sum(bool(_LABEL.match(line)) for line in lines)
    if not separator and _begin_with_names(lines):
        text, separator = _NAME.sub(rf"\1{_WHOLE_LINES}", text), _WHOLE_LINES
    elif not separator and 2 * labelled > _with_separators(lines):
        text, separator = _LABEL.sub(rf"\1\2\3{_WHOLE_LINES}", text), _WHOLE_LINES
    separator = separator or _separator(lines, options)
    require_at_most(text.count(separator), MAX_CELLS, "cells")
    if separator == " ":
        text = "\n".join(map(str.strip, _LINE_BREAK.split(text)))
    width = median_high([len(_cells_of(line, separator)) for line in lines] or [1])
    return (width > 1 and _regular(text, separator, width)) or _ragged(text, separator, width)


def _begin_with_names(lines: Sequence[str]) -> bool:
    """Whether the words before the flips are a name, and do not end in a start, coin or number."""
    is_titled = len(lines) > 2 and not any(map(roles_named, lines[0].split()[:1]))
    lines = lines[1:] if is_titled and not _RUN_IN_A_CELL.search(lines[0]) else lines
    names = [found[1] for line in lines if (found := _NAME.match(line))]
    if (
        len(names) < len(lines)
        or _with_separators(lines)
        or most(map(_ONLY_FLIPS.fullmatch, names))
    ):
        return False
    return bool(names) and not role_of_titles(name.split()[-1] for name in names)


def _with_separators(lines: Sequence[str]) -> int:
    return sum(bool(re.search("[,;\t]", line)) for line in lines)


def _separator(lines: Sequence[str], options: ReadOptions) -> str:
    lines = [re.sub('"[^"]*"', "quoted", line) for line in lines]
    if _are_numbered(lines):
        return " "
    flips = [line for line in lines if _ONLY_FLIPS.fullmatch(line)]
    others = [line for line in lines if line not in flips]
    if options.trials_in != Direction.COLUMNS and flips and not _with_separators(others):
        pieces = median_high(len(re.split(r"[\s,;]+", line)) for line in flips)
        if pieces > 5 and not any(map(_RUN_IN_A_CELL.search, flips)):
            return _WHOLE_LINES
    if any(map(AS_A_FLOAT.fullmatch, lines)):
        return _WHOLE_LINES
    # Leaving a whole record in one cell does not count as splitting it.
    splits = {
        mark: sum(mark in line and not _leaves_a_record(line, mark) for line in lines)
        for mark in _SEPARATORS
    }
    best = max(splits.values())
    # Answers may hold another separator than the header above them has.
    for mark in (mark for mark in splits if lines and splits[mark] == len(lines)):
        if sum(bool(roles_named(cell)) for cell in lines[0].split(mark) if cell.isalpha()) > 1:
            return mark
    narrow_grid = most(re.fullmatch(rf"{_ONE}( +{_ONE})+", line, re.I) for line in lines)
    spaced = most(
        " " in line and line in others and not _RUN_IN_A_CELL.match(line)
        for line in lines
        if ": " not in line
    )
    if 2 * best < len(lines) and (narrow_grid or spaced):
        return " "
    return next((mark for mark in splits if splits[mark] > 0.6 * best), ",")


def _are_numbered(lines: Sequence[str]) -> bool:
    """Whether lines begin with a count and a space. Its 0, 1 and 10 would pass for flips."""
    numbers = [int(found[0]) for line in lines if (found := re.match(r"\d{1,6}(?= )", line))]
    is_rising = all(b - a == 1 for a, b in pairwise(numbers))
    return len(numbers) == len(lines) > 2 and is_rising and not _with_separators(lines)


def _leaves_a_record(line: str, mark: str) -> bool:
    return any(_RECORD.search(cell[:120]) for cell in line.split(mark) if not cell.isalnum())


def _regular(text: str, separator: str, width: int) -> Grid | None:
    """What ``_ragged`` gives, but faster, if a long file has as many cells on each line."""
    if len(text) < 2**20 or width > 1000 or separator + " " in text or not separator.isascii():
        return None
    import pyarrow as pa
    import pyarrow.csv

    *top, rest = _LINE_BREAK.split(text.rstrip("\r\n"), 20)
    top = [line + separator * (width - max(len(_cells_of(line, separator)), 1)) for line in top]
    content = "\n".join([*top, rest, ""]).encode()  # Titles are padded to the same width.
    types = dict.fromkeys(map(str, range(width)), pa.dictionary(pa.int32(), pa.string()))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(content), column_names=list(types)
            ),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=types),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != content.count(b"\n"):
        return None
    texts, codes = [""], np.empty((width, table.num_rows), np.int32)
    for own, column in zip(codes, table.columns, strict=True):
        cells = column.combine_chunks()
        own[:] = np.from_dlpack(cells.indices) + len(texts)
        distinct = cells.dictionary.to_pylist()
        if "" in distinct:
            own[own == len(texts) + distinct.index("")] = 0
        texts += distinct
    return Grid(texts, codes, np.arange(1, table.num_rows + 1))


def _ragged(text: str, separator: str, width: int) -> Grid:
    def opened(row: list[str]) -> list[str]:
        """A whole line may sit in one cell: in quotes, or with another separator."""
        if width > 1 and row and (len(row) < 2 or not row[1]) and not any(row[1:]):
            splits = (_cells_of(row[0].rstrip(",;"), mark) for mark in _SEPARATORS)
            return next((cells for cells in splits if len(cells) >= width), row)
        return row

    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    with suppress(csv.Error):
        rows = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
        texts, codes = encoded(map(opened, rows))
        breaks = np.array([0 if c.isprintable() else len(_LINE_BREAK.findall(c)) for c in texts])
        # Two ditto marks would pass for quotes around the lines between them.
        if not any(texts[code].startswith(separator) for code in np.flatnonzero(breaks)):
            heights = 1 + breaks[codes].sum(axis=0)
            return Grid(texts, codes, np.cumsum(heights) - heights + 1)
    # It is no valid CSV, and a stray quote must not swallow the lines after it.
    texts, codes = encoded(opened(_cells_of(line, separator)) for line in _LINE_BREAK.split(text))
    return Grid(texts, codes, np.arange(1, codes.shape[1] + 1))


def _cells_of(line: str, separator: str) -> list[str]:
    line = _LINE_BREAK.sub(" ", line.replace('"', "") if line.count('"') % 2 else line)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
