"""Reading whole files. One bad file does not discard the others."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass
from functools import partial
from typing import TypeVar

from fakecoin.errors import InputError
from fakecoin.files.account import Account, Log, NothingReadError, quoted
from fakecoin.files.columns import find_columns
from fakecoin.files.counts import holds_counts, read_tallies
from fakecoin.files.delimited import read_text
from fakecoin.files.fields import Fields, fields_of
from fakecoin.files.grids import gather, tables_on_their_side
from fakecoin.files.options import ReadOptions, Role
from fakecoin.files.ragged import mend
from fakecoin.files.sequences import read_named_sequences
from fakecoin.files.sheet import Sheet
from fakecoin.files.source import Source, content_of, name_sources, stem_of
from fakecoin.files.tables import Table, find_tables
from fakecoin.files.trials import read_trials
from fakecoin.flips import NamedSequence
from fakecoin.study.data import Study, Tally, Trial

_Item = TypeVar("_Item", NamedSequence, Trial | Tally)
_DEFAULTS = ReadOptions()
_UNREADABLE_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass(frozen=True)
class Reading:
    accounts: tuple[Account, ...]
    """One a file, in the order given, whether it was read or skipped."""

    @property
    def skipped_files(self) -> tuple[Account, ...]:
        return tuple(account for account in self.accounts if account.problem)


@dataclass(frozen=True)
class StudyReading(Reading):
    study: Study


@dataclass(frozen=True)
class SequenceReading(Reading):
    sequences: list[NamedSequence]


def read_study(files: Iterable[Source], options: ReadOptions = _DEFAULTS) -> StudyReading:
    """Read toss files. With no column of names, each file is one tosser.

    >>> from fakecoin.files import File
    >>> reading = read_study([File("Tosser B.csv", b"start;sequence\\nHeads;hhxt")])
    >>> trial = reading.study.trials[0]
    >>> trial.tosser, trial.same_side.tolist()
    ('Tosser B', [1, 1, 0])
    """
    return _study(*_read(files, options, partial(_tosses, options)))


def read_recodings(files: Iterable[Source], options: ReadOptions = _DEFAULTS) -> StudyReading:
    """Read trials that an auditor coded again. A ``u``, for unseen, is an UNKNOWN landing."""

    def recoded(fields: Fields, _: int) -> Iterable[Trial | Tally]:
        trials = read_trials(fields, options, "", unseen="u") if Role.SEQUENCE in fields else ()
        fields.log.account.starts = ""
        return trials

    return _study(*_read(files, options, recoded))


def read_sequences(files: Iterable[Source], options: ReadOptions = _DEFAULTS) -> SequenceReading:
    """Read one sequence a line, a table with a column of flips, or the trials of a toss file."""

    def named(fields: Fields, before: int) -> Iterable[NamedSequence]:
        return read_named_sequences(fields, options, before + 1)

    return SequenceReading(*_read(files, options, named))


def _tosses(options: ReadOptions, fields: Fields, _: int) -> Iterator[Trial | Tally]:
    tosser = stem_of(fields.log.account.file)
    counted = holds_counts(fields)
    if Role.SEQUENCE in fields or (Role.SAME_SIDE in fields and (fields.is_export or not counted)):
        yield from read_trials(fields, options, tosser)
        counted &= fields.is_export  # Counts beside tosses are the tosser's own summary of them.
    if counted:
        yield from read_tallies(fields, options, tosser)


def _study(accounts: tuple[Account, ...], items: list[Trial | Tally]) -> StudyReading:
    trials = tuple(item for item in items if isinstance(item, Trial))
    tallies = tuple(item for item in items if isinstance(item, Tally))
    return StudyReading(accounts, Study(trials, tallies))


def _read(
    files: Iterable[Source], options: ReadOptions, convert: Callable[[Fields, int], Iterable[_Item]]
) -> tuple[tuple[Account, ...], list[_Item]]:
    """``convert`` is given each table, and the number of items that came before it."""
    accounts = []
    items: list[_Item] = []
    for name, file in name_sources([files] if isinstance(files, Source) else files).items():
        accounts.append(account := Account(name))
        before = len(items)
        try:
            for fields in _fields(content_of(file), options, account):
                items += convert(fields, len(items))
            account.tosses = sum(map(_size, items[before:]))
            if not account.tosses:
                raise _no_tosses(account)
        except InputError as error:
            del items[before:]
            # A traceback would keep the whole file in memory for as long as its account.
            account.problem = error.with_traceback(None)
    if not items:
        raise NothingReadError(accounts)
    return tuple(accounts), items


def _fields(content: bytes, options: ReadOptions, account: Account) -> Iterator[Fields]:
    tables: list[Table] = []
    for sheet in _sheets(content):
        log = Log(account, sheet.name)
        tables += tables_on_their_side(sheet, log) or find_tables(sheet, log)
    any_lists_tosses = any(table.lists_tosses for table in tables)
    for table in tables:
        if any_lists_tosses and not table.lists_tosses:
            table.log.remark("Notes or totals apart from the tosses were skipped", table.lines)
            continue
        table = mend(gather(table, options))
        fields = fields_of(table, find_columns(table, options))
        if Role.SEQUENCE in fields or Role.SAME_SIDE in fields or holds_counts(fields):
            yield fields
        else:
            table.log.remark("Lines without tosses were skipped", table.lines, len(table.lines))


def _sheets(content: bytes) -> list[Sheet]:
    if not content.strip():
        raise InputError("It is empty.")
    for signature, name in _UNREADABLE_FORMATS.items():
        if content.startswith(signature):
            raise InputError(f"It is {name}. Save the tosses as CSV, plain text or xlsx.")
    if content.startswith(b"PK\x03\x04"):
        from fakecoin.files.workbook import read_workbook  # openpyxl is slow to import.

        return read_workbook(content)
    return [sheet for sheet in [read_text(content)] if sheet.rows]


def _size(item: NamedSequence | Trial | Tally) -> int:
    if isinstance(item, Tally):
        return sum(astuple(item)[2:])
    return len(item.landings if isinstance(item, Trial) else item.flips)


def _no_tosses(account: Account) -> InputError:
    seen = ", ".join(quoted(column.heading or column.example, 20) for column in account.columns[:6])
    return InputError(
        f"No tosses were found{f' in its columns ({seen})' if seen else ''}. It needs a column of "
        "H and T, or counts such as “same_side” and “tosses”."
    )
