"""The account of how a file was read: what was used, what was left out, what is unclear."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from fakecoin.errors import InputError
from fakecoin.files.options import ReadOptions, Role

MAX_REMARKS = 100
"""Kinds of remark for one file. Further kinds are counted together."""
FAILED_TOSSES = "Failed tosses were left out"
NO_STARTS = "not given, so heads can be counted but same-side landings cannot"
_PLACES_SHOWN = 8


class QuestionError(InputError):
    """The file can be read in more than one way, and only the user knows which is right."""

    def __init__(self, question: str, answers: Mapping[str, ReadOptions]) -> None:
        super().__init__(question)
        self.answers = answers
        """The likely answers in words, each with the options that give it."""


@dataclass(frozen=True)
class Column:
    number: int
    """Counted from 1."""
    heading: str
    example: str
    role: Role | None = None

    def __str__(self) -> str:
        return quoted(self.heading) if self.heading else f"column {self.number}"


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
        spans: list[list[int]] = []
        lines = sorted(set(self.lines))
        for line in lines:
            if spans and line == spans[-1][1] + 1:
                spans[-1][1] = line
            else:
                spans.append([line, line])
        shown = [f"{a}" if a == b else f"{a}–{b}" for a, b in spans[:_PLACES_SHOWN]]
        hidden = sum(last - first + 1 for first, last in spans[_PLACES_SHOWN:])
        place = f"{self.unit}{'s' * (len(lines) > 1)} {', '.join(shown)}" if lines else ""
        place += f" and {hidden:,} more" if hidden else ""
        return ", ".join(filter(None, [self.sheet and f"sheet {quoted(self.sheet)}", place]))

    def __str__(self) -> str:
        count = f": {self.count:,}" if self.count else ""
        return f"{self.text}{count}" + (f" ({self.place})" if self.place else "")


@dataclass
class Account:
    """One file's account, filled in as it is read."""

    file: str
    layout: str = ""
    columns: list[Column] = field(default_factory=list)
    """Of the first table with tosses."""
    letters: str = ""
    starts: str = ""
    tosses: int = 0
    unit: str = "tosses"
    failed: int = 0
    problem: InputError | None = None
    """Why the file was skipped."""
    _remarks: dict[tuple[str, str], Remark] = field(default_factory=dict, repr=False)

    @property
    def remarks(self) -> list[Remark]:
        return list(self._remarks.values())

    @property
    def summary(self) -> str:
        kept = f"{self.tosses:,} {self.unit}" if self.tosses > 1 else "one"
        return f"{kept} kept, {self.layout}"

    @property
    def cautions(self) -> list[str]:
        """What a user with many files should look into. Failed tosses are routine."""
        no_starts = ["No start sides"] * (self.starts == NO_STARTS)
        return no_starts + [remark.text for remark in self.remarks if remark.text != FAILED_TOSSES]

    @property
    def details(self) -> dict[str, str]:
        """How the file was understood, under a few headings."""
        used = [f"{c.role.replace('_', ' ')} from {c}" for c in self.columns if c.role]
        details = {
            "Columns": ", ".join(used),
            "Not used": ", ".join(str(column) for column in self.columns if not column.role),
            "Letters": self.letters,
            "Start sides": self.starts,
        }
        return {name: text for name, text in details.items() if text}

    @property
    def reason(self) -> str:
        """The problem, with the options that would solve it."""
        if isinstance(self.problem, QuestionError) and self.problem.answers:
            flags = ", or ".join(answer.flags for answer in self.problem.answers.values())
            return f"{self.problem} Answer with {flags}."
        return str(self.problem or "")


@dataclass(frozen=True)
class Log:
    """Writes remarks about one sheet into its file's account."""

    account: Account
    sheet: str = ""
    unit: str = "line"

    def remark(self, text: str, lines: Iterable[int] = (), count: int = 0) -> None:
        remarks = self.account._remarks
        key = text, self.sheet
        if key not in remarks and len(remarks) >= MAX_REMARKS:
            key = "Other things were skipped or mended", ""
        remark = remarks.setdefault(key, Remark(*key, self.unit))
        remark.count += count
        remark.lines.extend(lines)

    def place(self, line: int) -> str:
        return Remark("", self.sheet, self.unit, lines=[line]).place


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
    return f"“{shown}{'…' * (len(text) > limit)}”"
