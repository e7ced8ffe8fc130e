"""Reading and writing files of flips and tosses.

A file passes through these steps, and each writes what it skips or mends into the file's account:

    names and bytes            source
    sheets of text             delimited, workbook
    tables                     tables (headers, captions), grids, ragged (mender)
    the cells of each role     columns (candidates), fields
    the tosses on each row     outcomes (letters, alphabet, mangled)
    results                    trials (starts, dates), counts, sequences

``read`` runs the steps. ``cells`` and ``vocabulary`` say what a cell or a heading looks like.
"""

from fakecoin.files.account import Account, NothingReadError, QuestionError
from fakecoin.files.options import Direction, ReadOptions, Role, StartRule
from fakecoin.files.read import read_recodings, read_sequences, read_study
from fakecoin.files.readings import Reading, SequenceReading, StudyReading
from fakecoin.files.source import File

__all__ = [
    "Account",
    "Direction",
    "File",
    "NothingReadError",
    "QuestionError",
    "ReadOptions",
    "Reading",
    "Role",
    "SequenceReading",
    "StartRule",
    "StudyReading",
    "read_recodings",
    "read_sequences",
    "read_study",
]
