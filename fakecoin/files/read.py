"""Running the four steps over some files. One bad file does not discard the others."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path

from fakecoin.errors import InputError
from fakecoin.files.account import Account, Log, NothingReadError, QuestionError, quoted
from fakecoin.files.check import ReadFile, check_file, check_together, size_of
from fakecoin.files.infer import infer_layout
from fakecoin.files.layout import ReadOptions, Role
from fakecoin.files.load import File, Grid, Readables, load, name_sources, stem_of
from fakecoin.files.parse import parse
from fakecoin.files.roles import Roles
from fakecoin.files.tables import Table, find_tables
from fakecoin.files.words import name_key
from fakecoin.flips import NamedSequence
from fakecoin.study.data import Study, Tally, Trial

_DEFAULTS = ReadOptions()
_MOST_ANSWERS = 16
_MOST_FOLLOW_UPS = 3


@dataclass(frozen=True)
class Reading:
    accounts: tuple[Account, ...]
    """One a file, in the order given, whether it was read or left out."""

    @property
    def skipped_files(self) -> tuple[Account, ...]:
        return tuple(account for account in self.accounts if account.problem)


@dataclass(frozen=True)
class StudyReading(Reading):
    study: Study


@dataclass(frozen=True)
class SequenceReading(Reading):
    sequences: list[NamedSequence]


def read_study(files: Readables, options: ReadOptions = _DEFAULTS) -> StudyReading:
    """Read toss files, pasted text or DataFrames. With no names, each file is one tosser.

    >>> trial = read_study([File("Tosser B.csv", b"start;sequence\\nHeads;hhxt")]).study.trials[0]
    >>> trial.tosser, trial.same_side.tolist()
    ('Tosser B', [1, 1, 0])
    """
    return _study(_Reader(for_study=True).read(files, options), by_file=True)


def read_recodings(files: Readables, options: ReadOptions = _DEFAULTS) -> StudyReading:
    """Read trials that an auditor coded again. A ``u``, for unseen, is an UNKNOWN landing."""
    return _study(_Reader(for_study=False, unseen="u").read(files, options), by_file=False)


def read_sequences(files: Readables, options: ReadOptions = _DEFAULTS) -> SequenceReading:
    """Read one sequence a line, a table of flips, or the trials of a toss file."""
    read = _Reader(for_study=False).read(files, options)
    names = _spellings(read, "tosser")
    sequences: list[NamedSequence] = []
    for file in read:
        file.account.items = own = list(_sequences(file, names, count(len(sequences) + 1)))
        sequences += own
    return SequenceReading(tuple(file.account for file in read), sequences)


@dataclass(frozen=True)
class _Reader:
    for_study: bool
    unseen: str = ""

    def read(self, sources: Readables, options: ReadOptions) -> list[ReadFile]:
        named, unit = name_sources(sources), "tosses" if self.for_study or self.unseen else "flips"
        if unknown := options.for_file.keys() - named.keys():
            raise InputError(f"Options are given for {quoted(min(unknown))}, which is not here.")
        accounts = [Account(name, unit, has_company=len(named) > 1) for name in named]
        files = [self._file(named[account.file], options, account) for account in accounts]
        check_together(files, for_study=self.for_study)
        for file in files:
            file.account.tosses = sum(size_of(entry.item) for entry in file.entries)
        if not any(account.tosses for account in accounts):
            raise NothingReadError(accounts)
        return files

    def _file(self, source: File | Path, options: ReadOptions, account: Account) -> ReadFile:
        options = options.updated(source.options) if isinstance(source, File) else options
        options = options.updated(ReadOptions.from_flags(options.for_file.get(account.file, "")))
        try:
            grids = load(source, options, Log(account))
            try:
                return self._interpret(grids, options, account)
            except QuestionError as question:
                failures = [_no_tosses(account)]
                working = self._working(question, grids, options, failures)
                if answers := dict(islice(working, _MOST_ANSWERS)):
                    raise QuestionError(str(question), answers) from None
                raise failures[-1] from None
        except InputError as error:
            # A traceback would keep the whole file in memory for as long as its account.
            account.problem, error.__context__ = error.with_traceback(None), None
            return ReadFile(account, options)

    def _interpret(self, grids: Sequence[Grid], options: ReadOptions, account: Account) -> ReadFile:
        """Infer, parse and check. A table of notes is no reason to ask, if another has tosses."""
        file, problem, passed_over = ReadFile(account, options), None, list[Table]()
        tables = [t for g in grids for t in find_tables(g, options.header, Log(account, g.sheet))]
        for table in tables:
            roles, layout = Roles(table, options, for_study=self.for_study), None
            try:
                layout = infer_layout(roles)
            except InputError as error:
                is_weak = error.is_weak if isinstance(error, QuestionError) else not roles.outcomes
                if not is_weak:
                    account.show(roles.shown(), None)
                    raise
                problem = problem or error
            if not file.entries and (layout or not passed_over):
                account.show(roles.shown(), layout)
            parsed = layout and parse(table, layout, for_study=self.for_study, unseen=self.unseen)
            if parsed and parsed.entries:
                file.tables.append(parsed)
            else:
                passed_over.append(table)
        if not file.entries:
            raise problem or _no_tosses(account)
        for table in passed_over:
            table.body.skip("Notes or totals apart from the tosses were skipped")
        check_file(file, for_study=self.for_study)
        return file

    def _working(
        self,
        asked: QuestionError,
        grids: list[Grid],
        said: ReadOptions,
        failures: list[InputError],
        depth: int = 0,
    ) -> Iterator[tuple[str, ReadOptions]]:
        """The answers that give a result. One that raises a new question is taken further."""
        for text, answer in asked.answers.items():
            try:
                if (options := said.updated(answer)) != said and depth <= _MOST_FOLLOW_UPS:
                    self._interpret(grids, options, Account(""))
                    yield text, answer
            except QuestionError as further:
                for more, rest in islice(
                    self._working(further, grids, options, failures, depth + 1), 4
                ):
                    yield f"{text}; {more}", answer.updated(rest)
            except InputError as error:
                failures.append(error)


def _no_tosses(account: Account) -> InputError:
    if account.layout and account.unit == "flips" and Role.SEQUENCE not in account.layout.columns:
        return InputError("It has counts or same-side results, but not the flips themselves.")
    seen = ", ".join(quoted(c.heading or c.first_cells[0], 20) for c in account.columns[:6])
    return InputError(
        f"No tosses were found{f' in its columns ({seen})' if seen else ''}. It needs a column of "
        "H and T, or counts such as “same_side” and “tosses”."
    )


def _spellings(files: Sequence[ReadFile], field: str, *, by_file: bool = False) -> dict[str, str]:
    """Each name's commonest spelling in all the files, or the name that it is merged into."""
    names, exact = Counter[str](), set[str]()
    for file in files:
        for parsed in file.tables:
            default = stem_of(file.account.file) if by_file else ""
            names.update(own := [getattr(e.item, field) or default for e in parsed.entries])
            exact.update(own if parsed.layout.is_export else ())
    ranked = sorted(names, key=lambda name: (name not in exact, -names[name]))
    usual = {name_key(name): name for name in reversed(ranked)}
    spellings = {name: name if name in exact else usual[name_key(name)] for name in names}
    for old, new in {old: new for file in files for old, new in file.options.merge.items()}.items():
        merged = [
            name for name, now in spellings.items() if name and name_key(now) == name_key(old)
        ]
        spellings |= dict.fromkeys(merged, usual.get(name_key(new), new))
    for file in files:
        for name in dict.fromkeys(getattr(entry.item, field) for entry in file.entries):
            if spellings.get(name, name) != name:
                Log(file.account).remark(
                    f"{quoted(name)} was taken to be {quoted(spellings[name])}"
                )
    return spellings


def _study(files: Sequence[ReadFile], *, by_file: bool) -> StudyReading:
    """With ``by_file``, the rows that name no tosser are their file's."""
    tossers, coins = _spellings(files, "tosser", by_file=by_file), _spellings(files, "coin")
    items: list[Trial | Tally] = []
    for file in files:
        default, first = stem_of(file.account.file) if by_file else "", len(items)
        for item, *_ in file.entries:
            tosser, coin = tossers[item.tosser or default], coins[item.coin]
            is_right = tosser == item.tosser and coin == item.coin
            items.append(item if is_right else replace(item, tosser=tosser, coin=coin))
        file.account.items = items[first:]
    return StudyReading(tuple(file.account for file in files), Study.of(items))


def _sequences(
    file: ReadFile, names: Mapping[str, str], places: Iterator[int]
) -> Iterator[NamedSequence]:
    """One a trial. Where the file gives no id, it is the sequence's place among all."""
    trials_of, seen = Counter(names[entry.item.tosser] for entry in file.entries), Counter[str]()
    for parsed in file.tables:
        layout, sheet = parsed.layout, parsed.table.body.log.sheet
        numbered = [
            parsed.table.headings[at].lower() for at in layout.positions.get(Role.TRIAL, [])
        ]
        labels = {True: "fake", False: "real"} if layout.titles is Role.LABEL else {}
        for trial, _, is_fake, columns in parsed.entries:
            assert isinstance(trial, Trial)
            seen[name := names[trial.tosser]] += 1
            own = trial.number if "id" in numbered or not name else ""
            if not own and name and trials_of[name] > 1:
                own = f"{name} {labels.get(bool(is_fake)) or trial.number or seen[name]}"
            source = trial.dataset or ("" if layout.is_export else sheet or file.account.file)
            place = str(next(places))
            yield NamedSequence(
                own or name or place, trial.landings, is_fake, source, name, columns
            )
