"""Writing a workbook in memory, with text kept as text."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_TITLE = re.compile(r"[\\/*?:\[\]]")
_LONGEST_TITLE = 31


class _MemoryWriter(ExcelWriter):
    """openpyxl's own passes each sheet, and so the names from an upload, through a file on disk."""

    _archive: ZipFile

    def write_worksheet(self, ws: Any) -> None:
        xml = io.BytesIO()
        writer = WorksheetWriter(ws, xml)
        writer.write()
        self._archive.writestr(ws.path.lstrip("/"), xml.getvalue())
        self.manifest.append(ws)


def write_workbook(sheets: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    """The first row of each sheet is its header."""
    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(_NOT_IN_A_TITLE.sub(" ", title)[:_LONGEST_TITLE])
        sheet.freeze_panes = "A2"
        for line, row in enumerate(rows, 1):
            for column, value in enumerate(map(_storable, row), 1):
                cell = sheet.cell(line, column, value)
                if isinstance(value, str):
                    cell.data_type, cell.number_format = "s", "@"
    content = io.BytesIO()
    _MemoryWriter(book, ZipFile(content, "w", ZIP_DEFLATED)).save()
    return content.getvalue()


def _storable(value: object) -> str | float | None:
    if value is None or (isinstance(value, int | float) and math.isfinite(value)):
        return value
    return _NOT_IN_XML.sub(" ", str(value))
