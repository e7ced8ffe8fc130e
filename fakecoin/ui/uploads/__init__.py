"""Upload widgets. Each shows how every file was read, and lets the visitor correct that.

A widget returns the same object until its files or corrections change, on whichever page it is.
"""

from fakecoin.files import StudyReading, read_recodings, read_sequences, read_study
from fakecoin.flips import NamedSequence
from fakecoin.study.data import Study
from fakecoin.ui import store
from fakecoin.ui.uploads.panel import upload_panel
from fakecoin.ui.uploads.stored import Uploads


def upload_study() -> StudyReading | None:
    label = "Toss files (CSV, text or a spreadsheet)"
    return upload_panel(Uploads("study", read_study), label, has_starts=True)


def upload_sequences() -> list[NamedSequence]:
    label = "One sequence a line, or a table with a flips column (CSV, text or a spreadsheet)"
    reading = upload_panel(Uploads("sequences", read_sequences), label)
    return reading.sequences if reading else []


def upload_recodings(study: Study) -> None:
    upload_panel(_recodings(study), "Re-coded trials (CSV, text or a spreadsheet)")


def uploaded_recodings(study: Study) -> Study | None:
    reading, _ = _recodings(study).read()
    return reading.study if reading else None


def _recodings(study: Study) -> Uploads[StudyReading]:
    """Re-codings belong to the tosses for which they were uploaded, and would flag any others."""
    landings = b"".join(trial.landings.tobytes() for trial in study.trials)
    return Uploads("recodings", read_recodings, owner=store.digest_of(landings))
