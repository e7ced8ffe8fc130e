"""Excel workbooks as sheets of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime

import openpyxl

from fakecoin.errors import InputError
from fakecoin.files.cells import StoredNumber, clean
from fakecoin.files.delimited import split_lines
from fakecoin.files.sheet import MAX_CELLS, MAX_ROWS, Row, Sheet, require_at_most, trimmed
from fakecoin.files.source import MAX_FILE_BYTES

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_PACKING = 100
"""How many times larger a part of over 1 MB may unpack. Real sheets unpack about tenfold."""

# Features that openpyxl would drop on saving do not matter to a reader.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_workbook(content: bytes) -> list[Sheet]:
    try:
        _require_workbook(content)
        grids = dict(_grids(content))
    except InputError:
        raise
    except Exception as error:  # A damaged workbook raises whatever its first bad part causes.
        raise InputError("The workbook is damaged. Save it again, as xlsx or CSV.") from error
    return [_sheet(name if len(grids) > 1 else "", rows) for name, rows in grids.items()]


def _require_workbook(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    if not any(part.filename.startswith("xl/") for part in parts):
        raise InputError("It is an archive, but no xlsx workbook. Unpack it, or save it as xlsx.")
    # zipfile stops at the stated size, so a part that lies about its size gains nothing.
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Save it as CSV."
        )
    if any(part.file_size > max(2**20, MAX_PACKING * part.compress_size) for part in parts):
        raise InputError(
            f"A part of the workbook unpacks to over {MAX_PACKING} times its size. Save it as CSV."
        )


def _grids(content: bytes) -> Iterator[tuple[str, list[Row]]]:
    book = openpyxl.load_workbook(
        io.BytesIO(content), read_only=True, data_only=True, keep_links=False
    )
    row_count = cell_count = characters = 0
    for worksheet in book.worksheets:
        worksheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
        rows = []
        for values in worksheet.iter_rows(values_only=True):
            require_at_most(row_count := row_count + 1, MAX_ROWS, "rows")
            require_at_most(cell_count := cell_count + len(values), MAX_CELLS, "cells")
            rows.append(trimmed(map(_text, values)))
            # Any number of cells can point to one long text.
            characters += sum(map(len, rows[-1]))
            require_at_most(characters, MAX_FILE_BYTES, "characters")
        if any(rows):
            yield worksheet.title, rows


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return clean(value)
        case bool():
            return str(value)
        case int() | float():
            return StoredNumber(str(value).removesuffix(".0"))
        case datetime():
            return value.isoformat(" ")
    return str(value)


def _sheet(name: str, rows: list[Row]) -> Sheet:
    # A CSV file opened with the wrong separator has each of its lines in one cell.
    if all(len(row) <= 1 for row in rows) and not any(
        isinstance(row[0], StoredNumber) for row in rows if row
    ):
        return split_lines(name, [row[0] if row else "" for row in rows])
    return Sheet.of(name, rows, range(1, len(rows) + 1))
