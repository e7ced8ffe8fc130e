"""Reading and writing files of flips and tosses.

A file passes through four steps, which ``read`` runs. Each lists what it skips in an ``account``.

    1. load    bytes, text or a DataFrame -> grids of text     load, workbook
    2. infer   a grid -> tables, each with one ``Layout``      words, cells, tables, roles, infer
    3. parse   a table and its layout -> trials and tallies    alphabet, parse
    4. check   does the result look like a misreading?         check

Only step 2 guesses. A correction, or the answer to a question, is an edit of the layout.
"""

from fakecoin.files.account import Account, NothingReadError, QuestionError
from fakecoin.files.layout import Direction, Doubt, Layout, ReadOptions, Role, Shape, StartRule
from fakecoin.files.load import File
from fakecoin.files.read import (
    Reading,
    SequenceReading,
    StudyReading,
    read_recodings,
    read_sequences,
    read_study,
)

__all__ = [
    "Account",
    "Direction",
    "Doubt",
    "File",
    "Layout",
    "NothingReadError",
    "QuestionError",
    "ReadOptions",
    "Reading",
    "Role",
    "SequenceReading",
    "Shape",
    "StartRule",
    "StudyReading",
    "read_recodings",
    "read_sequences",
    "read_study",
]
