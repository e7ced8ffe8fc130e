"""Upload widgets. Each shows how every file was read, and lets the visitor correct that.

A widget returns the same object until its files or corrections change, on whichever page it is.
"""

from collections.abc import Sequence

from fakecoin.files import (
    SequenceReading,
    StudyReading,
    read_recodings,
    read_sequences,
    read_study,
)
from fakecoin.flips import NamedSequence
from fakecoin.study.data import Study
from fakecoin.ui.uploads.panel import upload_panel
from fakecoin.ui.uploads.shelf import Shelf


def upload_study() -> Study | None:
    return upload_panel(_study_shelf(), "Toss files (CSV, text or Excel)", has_starts=True)


def uploaded_study() -> Study | None:
    """What ``upload_study`` last returned, without drawing anything."""
    return _study_shelf().result


def upload_recodings() -> Study | None:
    shelf = Shelf("recoded-files", read_recodings, _one_study).kept()
    return upload_panel(shelf, "Re-coded trials (CSV, text or Excel)")


def upload_sequences(key: str = "sequences") -> list[NamedSequence]:
    shelf = Shelf(f"{key}-files", read_sequences, _one_list).kept()
    label = "Sequences: one a line, or a table with a column called flips (CSV, text or Excel)"
    return upload_panel(shelf, label) or []


def _study_shelf() -> Shelf[StudyReading, Study]:
    return Shelf("study-files", read_study, _one_study).kept()


def _one_study(readings: Sequence[StudyReading]) -> Study:
    return sum((reading.study for reading in readings), Study())


def _one_list(readings: Sequence[SequenceReading]) -> list[NamedSequence]:
    return [sequence for reading in readings for sequence in reading.sequences]
