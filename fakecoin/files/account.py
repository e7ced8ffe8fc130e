"""The account of how a file was read: what was used, what was left out, what is unclear."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from fakecoin.errors import InputError
from fakecoin.files.layout import Layout, ReadOptions, Role
from fakecoin.flips import Ints, NamedSequence
from fakecoin.study.data import Tally, Trial

MAX_REMARKS = 100
"""Kinds of remark for one file. Further kinds are counted together."""
FAILED_TOSSES = "Failed tosses were left out"
NO_STARTS = "not given, so heads can be counted but same-side landings cannot"
_PLACES_SHOWN = 8
_SAFE_FOR_EVERY_FILE = {"heads", "tails", "keep", "drop"}


class QuestionError(InputError):
    """The file can be read in more than one way, and only the user knows which is right."""

    def __init__(
        self, question: str, answers: Mapping[str, ReadOptions], is_weak: bool = False
    ) -> None:
        super().__init__(question)
        self.answers = answers
        """The likely answers in words, each with the options that give it."""
        self.is_weak = is_weak
        """About a table that may well hold no tosses. It is not put if another table does."""


@dataclass(frozen=True)
class ShownColumn:
    """A column, or neighbours that hold one sequence between them, as the user is shown it."""

    numbers: Sequence[int]
    """Counted from 1."""
    heading: str
    first_cells: Sequence[str]
    role: Role | None

    def __str__(self) -> str:
        if len(self.numbers) > 1:
            return f"columns {self.numbers[0]}–{self.numbers[-1]}"
        return quoted(self.heading) if self.heading else f"column {self.numbers[0]}"


@dataclass
class Remark:
    """Something that was skipped, mended or assumed."""

    text: str
    sheet: str = ""
    unit: str = "line"
    count: int = 0
    lines: list[int] = field(default_factory=list)

    @property
    def place(self) -> str:
        """
        >>> Remark("", lines=[2, 3, 4, 9]).place
        'lines 2–4, 9'
        """
        lines = sorted(set(self.lines))
        neighbours = groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
        spans = [[line for _, line in span] for _, span in neighbours]
        shown = [f"{s[0]}" if len(s) == 1 else f"{s[0]}–{s[-1]}" for s in spans[:_PLACES_SHOWN]]
        hidden = sum(map(len, spans[_PLACES_SHOWN:]))
        place = f"{self.unit}{'s' if len(lines) > 1 else ''} {', '.join(shown)}" if lines else ""
        place += f" and {hidden:,} more" if hidden else ""
        return ", ".join(filter(None, [self.sheet and f"sheet {quoted(self.sheet)}", place]))

    def __str__(self) -> str:
        count = f": {self.count:,}" if self.count else ""
        return f"{self.text}{count}" + (f" ({self.place})" if self.place else "")


@dataclass
class Account:
    """One file's account, filled in as it is read."""

    file: str
    unit: str = "tosses"
    has_company: bool = False
    """Whether other files were given with it, which an answer must not disturb."""
    layout: Layout | None = None
    """This and ``columns`` are of the first table with tosses, or the one that is asked about."""
    columns: list[ShownColumn] = field(default_factory=list)
    starts: str = ""
    tosses: int = 0
    items: Sequence[Trial | Tally | NamedSequence] = field(default=(), repr=False)
    """What it adds to the result."""
    failed: int = 0
    strays: int = 0
    unread: int = 0
    """About how many tosses stand in what was skipped."""
    problem: InputError | None = None
    """Why the file was left out."""
    _remarks: dict[tuple[str, str], Remark] = field(default_factory=dict, repr=False)

    @property
    def remarks(self) -> list[Remark]:
        return list(self._remarks.values())

    def show(self, columns: Iterable[ShownColumn], layout: Layout | None) -> None:
        self.columns, self.layout = list(columns), layout

    @property
    def shape(self) -> str:
        return self.layout.describe(self.unit) if self.layout else ""

    @property
    def summary(self) -> str:
        return f"{self.tosses:,} {self.unit} kept, {self.shape}"

    @property
    def reason(self) -> str:
        """The problem, with the options that would solve it."""
        if isinstance(self.problem, QuestionError):
            flags = ", or ".join(map(self._flags, self.problem.answers.values()))
            return f"{self.problem} Answer with {flags}."
        return str(self.problem or "")

    def _flags(self, answer: ReadOptions) -> str:
        if self.has_company and answer.said.keys() - _SAFE_FOR_EVERY_FILE:
            return ReadOptions(for_file={self.file: answer.flags}).flags
        return answer.flags


@dataclass(frozen=True)
class Log:
    """Writes remarks about one sheet into its file's account."""

    account: Account
    sheet: str = ""
    unit: str = "line"

    def remark(self, text: str, lines: Sequence[int] | Ints = (), count: int = 0) -> None:
        remarks = self.account._remarks
        key = text, self.sheet
        if key not in remarks and len(remarks) >= MAX_REMARKS:
            key = "Other things were skipped or mended", ""
        remark = remarks.setdefault(key, Remark(*key, self.unit))
        remark.count += count
        remark.lines.extend(np.asarray(lines).tolist())

    def place(self, *lines: int) -> str:
        return Remark("", self.sheet, self.unit, lines=list(map(int, lines))).place


class NothingReadError(InputError):
    """Not one of the files could be read."""

    def __init__(self, accounts: Sequence[Account]) -> None:
        reasons = [f"{account.file}: {account.reason}" for account in accounts[:3]]
        more = [f"And {len(accounts) - 3:,} more."] if len(accounts) > 3 else []
        super().__init__(" ".join(reasons + more) or "There are no files to read.")
        self.accounts = tuple(accounts)


def quoted(text: str, limit: int = 40) -> str:
    """A cell as it is cited in a message."""
    shown = "".join(mark if mark.isprintable() else "·" for mark in text[:limit])
    return f"“{shown}{'…' if len(text) > limit else ''}”"
