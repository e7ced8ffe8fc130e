"""Reading whole files. One bad file does not discard the others."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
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
from fakecoin.files.readings import (
    SequenceReading,
    StudyReading,
    join_sequences,
    join_studies,
    size_of,
)
from fakecoin.files.sequences import read_named_sequences
from fakecoin.files.sheet import Sheet
from fakecoin.files.source import Source, content_of, name_sources, stem_of
from fakecoin.files.tables import Table, find_tables
from fakecoin.files.trials import read_trials
from fakecoin.flips import NamedSequence
from fakecoin.study.data import Study, Tally, Trial

_Item = TypeVar("_Item", NamedSequence, Trial | Tally)
_Part = TypeVar("_Part", Table, Fields)
_DEFAULTS = ReadOptions()
_TOSSES_BEYOND_CHANCE = 40
_UNREADABLE_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def read_study(files: Iterable[Source], options: ReadOptions = _DEFAULTS) -> StudyReading:
    """Read toss files. With no column of names, each file is one tosser.

    >>> from fakecoin.files import File
    >>> reading = read_study([File("Tosser B.csv", b"start;sequence\\nHeads;hhxt")])
    >>> trial = reading.study.trials[0]
    >>> trial.tosser, trial.same_side.tolist()
    ('Tosser B', [1, 1, 0])
    """
    return _study(_read(files, options, _tosses))


def read_recodings(files: Iterable[Source], options: ReadOptions = _DEFAULTS) -> StudyReading:
    """Read trials that an auditor coded again. A ``u``, for unseen, is an UNKNOWN landing."""
    return _study(_read(files, options, _recoded))


def read_sequences(files: Iterable[Source], options: ReadOptions = _DEFAULTS) -> SequenceReading:
    """Read one sequence a line, a table with a column of flips, or the trials of a toss file."""
    results = _read(files, options, read_named_sequences)
    return join_sequences([SequenceReading((account,), items) for account, items in results])


def _tosses(fields: Fields, options: ReadOptions) -> Iterator[Trial | Tally]:
    tosser = stem_of(fields.log.account.file)
    if fields.is_export and "fake" in fields[Role.LABEL]:
        raise InputError("It holds made-up flips, not tosses. Score them, or compare them instead.")
    if _lists_tosses(fields):
        yield from read_trials(fields, options, tosser)
    if holds_counts(fields) and (fields.is_export or not _lists_tosses(fields)):
        yield from read_tallies(fields, options, tosser)


def _recoded(fields: Fields, options: ReadOptions) -> tuple[Trial | Tally, ...]:
    trials = read_trials(fields, options, "", unseen="u") if Role.SEQUENCE in fields else ()
    fields.log.account.starts = ""
    return trials


def _study(results: Iterable[tuple[Account, list[Trial | Tally]]]) -> StudyReading:
    readings = []
    for account, items in results:
        trials = tuple(item for item in items if isinstance(item, Trial))
        tallies = tuple(item for item in items if isinstance(item, Tally))
        readings.append(StudyReading((account,), Study(trials, tallies)))
    return join_studies(readings)


def _read(
    files: Iterable[Source],
    options: ReadOptions,
    convert: Callable[[Fields, ReadOptions], Iterable[_Item]],
) -> list[tuple[Account, list[_Item]]]:
    results = []
    for name, file in name_sources([files] if isinstance(files, Source) else files).items():
        account = Account(name)
        items: list[_Item] = []
        try:
            first_sheets: dict[bytes, str] = {}
            for fields in _fields(content_of(file), options, account):
                found = list(convert(fields, options))
                if _is_backup(fields.log, found, first_sheets):
                    continue
                items += found
                account.tosses += (size := sum(map(size_of, found)))
                if fields.log.sheet:
                    fields.log.remark("Tosses read", count=size)
            if not account.tosses:
                raise _no_tosses(account)
        except InputError as error:
            # A traceback would keep the whole file in memory for as long as its account.
            account.problem, items = error.with_traceback(None), []
        results.append((account, items))
    if not any(items for _, items in results):
        raise NothingReadError([account for account, _ in results])
    return results


def _is_backup(log: Log, items: Sequence[_Item], first_sheets: dict[bytes, str]) -> bool:
    """Whether a sheet repeats an earlier one, toss for toss and name for name."""
    trials = [item for item in items if isinstance(item, Trial)]
    if not log.sheet or sum(map(size_of, trials)) < _TOSSES_BEYOND_CHANCE:
        return False
    content = b"|".join(
        repr((trial.tosser, trial.coin, trial.number)).encode()
        + trial.landings.tobytes()
        + trial.same_side.tobytes()
        for trial in trials
    )
    original = first_sheets.setdefault(content, log.sheet)
    if original != log.sheet:
        log.remark(f"An exact copy of the sheet {quoted(original)} was skipped")
    return original != log.sheet


def _fields(content: bytes, options: ReadOptions, account: Account) -> list[Fields]:
    """The tables to read. Beside a record of tosses, a legend or a summary must not count too."""
    tables: list[Table] = []
    for sheet in _sheets(content):
        log = Log(account, sheet.name)
        tables += tables_on_their_side(sheet, log) or find_tables(sheet, log)
    found = []
    for table in _preferring(lambda table: table.lists_tosses, tables):
        table = table if table.is_export else mend(gather(table, options))
        found.append(fields_of(table, find_columns(table, options)))
    useful = _preferring(_lists_tosses, found)
    return [fields for fields in useful if _lists_tosses(fields) or holds_counts(fields)]


def _preferring(is_better: Callable[[_Part], bool], parts: list[_Part]) -> list[_Part]:
    """The better parts of a file if it has any, and otherwise all."""
    verdicts = list(map(is_better, parts)) if len(parts) > 1 else []
    if not any(verdicts):
        return parts
    for part, verdict in zip(parts, verdicts, strict=True):
        if not verdict:
            part.log.remark("Notes or totals apart from the tosses were skipped", part.lines)
    return list(compress(parts, verdicts))


def _lists_tosses(fields: Fields) -> bool:
    if Role.SEQUENCE in fields:
        return Role.FREQUENCY not in fields
    return Role.SAME_SIDE in fields and (fields.is_export or not holds_counts(fields))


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


def _no_tosses(account: Account) -> InputError:
    seen = ", ".join(quoted(column.heading or column.example, 20) for column in account.columns[:6])
    return InputError(
        f"No tosses were found{f' in its columns ({seen})' if seen else ''}. It needs a column of "
        "H and T, or counts such as “same_side” and “tosses”."
    )
