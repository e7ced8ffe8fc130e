"""Step 1, load, for xlsx, xls and ods: a program that turns a workbook into pickled rows.

It runs as a process of its own, under a cap on memory. Calamine keeps every cell between the
first and the last, and aborts if it cannot: one stray cell far away would take the app with it.
"""

import io
import pickle
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

MAX_MEMORY = 2**30


def _sheets(content: bytes, max_cells: int, max_characters: int) -> list[tuple[str, Any]] | str:
    """Each sheet's name and its filled rows by number (None if hidden), or what is wrong."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets: list[tuple[str, Any]] = []
    cells = characters = 0
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            sheets.append((about.name, None))
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
        top, left = sheet.start or (0, 0)
        if (cells := cells + sheet.height * (left + sheet.width)) > max_cells:
            return f"It has more than {max_cells:,} cells. Split it into parts."
        rows: dict[int, list[Any]] = {
            # True would pass for the number 1.
            line: [c if type(c) in (str, int, float) else str(c) for c in [""] * left + row]
            for line, row in enumerate(sheet.to_python(), top + 1)
            if row.count("") < len(row)
        }
        # Any number of cells can point to one long text.
        characters += sum(len(c) for row in rows.values() for c in row if isinstance(c, str))
        if characters > max_characters:
            return f"It has more than {max_characters:,} characters. Split it into parts."
        sheets.append((about.name, rows))
    return sheets


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # A lower cap is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        result = _sheets(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))
    except PasswordError:
        result = "The workbook has a password. Save a copy without one."
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main()
