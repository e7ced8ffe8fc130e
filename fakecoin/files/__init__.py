"""Reading and writing files of flips and tosses.

A file passes through these steps, and each writes what it skips or mends into the file's account:

    bytes        source
    -> sheets    delimited, workbook
    -> tables    tables, grids, ragged
    -> fields    columns, fields
    -> outcomes  outcomes, letters, alphabet, mangled
    -> results   trials (with starts and dates), counts, sequences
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
