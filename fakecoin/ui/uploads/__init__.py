"""Upload widgets. Each shows how every file was read, and lets the visitor correct that.

A widget returns the same object until its files or corrections change, on whichever page it is.
"""

from fakecoin.files import read_recodings, read_sequences, read_study
from fakecoin.flips import NamedSequence
from fakecoin.study.data import Study
from fakecoin.ui.uploads.panel import upload_panel
from fakecoin.ui.uploads.shelf import Shelf


def upload_study() -> Study | None:
    shelf = Shelf("study-files", read_study).kept()
    upload_panel(shelf, "Toss files (CSV, text or a spreadsheet)", has_starts=True)
    return shelf.reading.study if shelf.reading else None


def upload_recodings() -> Study | None:
    shelf = Shelf("recoded-files", read_recodings).kept()
    upload_panel(shelf, "Re-coded trials (CSV, text or a spreadsheet)")
    return shelf.reading.study if shelf.reading else None


def upload_sequences(key: str = "sequences") -> list[NamedSequence]:
    shelf = Shelf(f"{key}-files", read_sequences).kept()
    upload_panel(
        shelf, "One sequence a line, or a table with a flips column (CSV, text or a spreadsheet)"
    )
    return shelf.reading.sequences if shelf.reading else []
