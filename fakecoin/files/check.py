"""Step 4, check: does the result look like a misreading? If so, ask."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import add, attrgetter, sub

import numpy as np

from fakecoin.errors import InputError
from fakecoin.files.account import Account, QuestionError, quoted
from fakecoin.files.layout import (
    NONE,
    TALLY_ROLES,
    TICK_ROLES,
    Doubt,
    ReadOptions,
    Role,
    Shape,
    StartRule,
)
from fakecoin.files.load import StoredNumber, stem_of
from fakecoin.files.parse import Parsed, ParsedItem
from fakecoin.files.words import AS_A_FLOAT, LONG_RUN, TOTAL, Kind, name_key
from fakecoin.study.counts import OUTCOMES, count
from fakecoin.study.data import Study, Tally, Trial

_BEYOND_CHANCE = 30
"""Two of a thousand trials of so many tosses are alike in one study of two thousand."""
_TELLING_TRIALS = 12
"""So many first tosses all land as they started in 1 file of 4,000."""
_OF_A_TRIAL = Role.TRIAL, Role.LABEL, Role.START
_DIGITS_KEPT = 15
_ROUNDED = re.compile(rf"1(?=0*1)[01]{{{_DIGITS_KEPT - 1}}}0{{10,}}")
_COPY = re.compile(r"( \(\d+\)| - copy| copy( \d+)?)+$", re.IGNORECASE)

_Listed = dict[tuple[str, str], list[Trial | Tally]]
"""The trials by tosser and coin."""

_counts_of = attrgetter(*TALLY_ROLES)


@dataclass
class ReadFile:
    """A file's tables as they were parsed, with what the user has said about it."""

    account: Account
    options: ReadOptions
    tables: list[Parsed] = field(default_factory=list)

    @property
    def entries(self) -> list[ParsedItem]:
        return [entry for parsed in self.tables for entry in parsed.entries]

    def ask(self, doubt: Doubt, question: str, drop: str = "", keep: str = "") -> None:
        """Put a question, unless the user has answered it."""
        answers = {drop: ReadOptions(drop=(doubt,)), keep: ReadOptions(keep=(doubt,))}
        if doubt not in self.options.drop + self.options.keep:
            raise QuestionError(question, {text: one for text, one in answers.items() if text})

    def leave_out(
        self, parsed: Parsed, entries: list[ParsedItem], doubt: Doubt, question: str = ""
    ) -> None:
        """Take out some entries, unless the user keeps them. With a question, only if told to."""
        if not entries or doubt in self.options.keep:
            return
        log, lines = parsed.table.body.log, [entry.line for entry in entries]
        if question:
            self.ask(
                doubt,
                question.replace("{}", log.place(*lines), 1),
                f"leave out the {doubt}",
                "count everything",
            )
        gone = set(map(id, entries))
        parsed.entries = [entry for entry in parsed.entries if id(entry) not in gone]
        log.remark(f"{doubt.capitalize()} were left out", lines)


def size_of(item: Trial | Tally) -> int:
    return len(item.landings) if isinstance(item, Trial) else int(sum(_counts_of(item)))


def check_file(file: ReadFile, *, for_study: bool) -> None:
    """Raise a question, or take out of the tables what must not count."""
    for parsed in file.tables:
        fakes = [entry for entry in parsed.entries if entry.is_fake and for_study]
        if fakes and parsed.layout.is_export:
            raise InputError("It holds made-up flips, not tosses. Score or compare them instead.")
        file.leave_out(parsed, fakes, Doubt.FAKES, "Leave out the made-up sequences on {}?")
        trials = [entry.item for entry in parsed.entries if isinstance(entry.item, Trial)]
        if trials and not parsed.layout.is_export:
            _refuse_mangled_flips(parsed)
            _list_unused(file, parsed)
            _check_variety(file, parsed, trials)
            if for_study:
                _check_starts(parsed, trials)
                _check_for_one_too_many(file, parsed, trials)
            else:
                _check_for_wrapping(parsed, trials)
        elif parsed.entries and not parsed.layout.is_export:
            _check_totals(file, parsed)
            _check_counts(file, parsed)
    account = file.account
    kept = sum(size_of(e.item) for e in file.entries) if account.strays or account.unread else 0
    if kept and account.strays >= max(3, kept / 4):
        question = f"Beside {kept:,} tosses it has {account.strays:,} other symbols. Skip them?"
        file.ask(Doubt.STRAYS, question, drop="skip them")
    if kept and account.unread >= max(LONG_RUN, kept / 50):
        places = "; ".join([r.place for r in account.remarks if "skipped" in r.text][:3])
        question = f"Some cells look like tosses, but do not fit the rest ({places}). Skip them?"
        file.ask(Doubt.UNREAD, question, drop="skip them")


def _refuse_mangled_flips(parsed: Parsed) -> None:
    """Strings of 0 and 1 that a spreadsheet took for numbers. What they lost cannot be restored."""
    body, columns = parsed.table.body, parsed.layout.outcomes
    codes = np.flatnonzero(np.bincount(body.codes[columns].ravel())).tolist()
    numbers = {c: text for c in codes if len(text := body.texts[c]) > 3 and text[0].isdigit()}
    long = [text for text in numbers.values() if len(text) > _DIGITS_KEPT]
    # By chance, one in two would begin with 0.
    lost_zeros = len(numbers) >= 12 and all(text[0] == "1" for text in numbers.values())
    lost_zeros &= not long and len(set(map(len, numbers.values()))) > 1
    is_rounded = all(map(_ROUNDED.fullmatch, long))
    for code, text in numbers.items():
        is_stored = isinstance(text, StoredNumber) and (text in long or not text.strip("01"))
        if lost_zeros or is_stored or AS_A_FLOAT.fullmatch(text) or (is_rounded and text in long):
            line = body.lines[(body.codes[columns] == code).any(axis=0).argmax()]
            raise InputError(
                f"A spreadsheet has turned the flips on {body.log.place(line)} into the number "
                f"{quoted(text, 24)}, which loses leading zeros and all but {_DIGITS_KEPT} digits. "
                "Enter them again in cells formatted as text, or use H and T."
            )


def _list_unused(file: ReadFile, parsed: Parsed) -> None:
    """Tosses in a column with no role. With no heading either, they were probably meant."""
    body, headings = parsed.table.body, parsed.table.headings
    is_unused = body.holding(Kind.RUN | Kind.SIDES)
    if parsed.layout.heads == "1" and len(parsed.layout.outcomes) > 1:
        beyond = [at for at in range(parsed.layout.outcomes[-1], len(headings)) if not headings[at]]
        is_unused[beyond] |= body.holding(Kind.BIT)[beyond]
    is_unused[[at for columns in parsed.layout.positions.values() for at in columns]] = False
    for at in np.flatnonzero(is_unused.any(axis=1)).tolist():
        name = quoted(headings[at]) if headings[at] else f"column {at + 1}"
        body.log.remark(f"What looks like tosses in {name} was skipped", body.lines[is_unused[at]])
        if not headings[at] and not file.options.columns:
            file.account.unread += int(is_unused[at].sum())


def _check_variety(file: ReadFile, parsed: Parsed, trials: list[Trial]) -> None:
    """Single cells that are all the same are hardly the tosses."""
    by_toss, is_spread = parsed.layout.shape is Shape.TOSSES, len(parsed.layout.outcomes) > 1
    parts = [[trial] for trial in trials] if by_toss and is_spread else [trials]
    field = "same_side" if Role.SAME_SIDE in parsed.layout.columns else "landings"
    for part in parts if by_toss or is_spread else ():
        sides = np.concatenate([getattr(trial, field) for trial in part])
        if len(sides) >= LONG_RUN + len(parts) - 1 and not np.ptp(sides):
            question = f"All {len(sides):,} tosses in a column are the same. Are they tosses?"
            file.ask(Doubt.CONSTANT, question, keep="they are the tosses")


def _check_starts(parsed: Parsed, trials: list[Trial]) -> None:
    """People repeat a trial's start on every row, or type it again as the first toss."""
    layout, log = parsed.layout, parsed.table.body.log
    if layout.start != StartRule.FILE or Role.START not in layout.columns:
        return
    if layout.shape is Shape.TOSSES:
        long = [trial.starts for trial in trials if len(trial.starts) >= 10]
        if long and not any(np.ptp(starts) or starts[0] < 0 for starts in long):
            if len({int(starts[0]) for starts in long}) > 1:
                rules = {"every toss": StartRule.SAME, "only the first": StartRule.CHAINED}
                raise _which_rule(
                    "Did every toss of a trial start as written, or the first?", rules
                )
            log.remark("Every toss of a trial starts on one side, as written")
        return
    opening = [int(t.same_side[0]) for t in trials[:1000] if len(t.starts) > 1 and t.starts[0] >= 0]
    is_telling = len(opening) >= _TELLING_TRIALS / 2 and sum(opening) >= 0.95 * len(opening)
    # A trick tosser lands on the same side all the time.
    if is_telling and np.concatenate([trial.same_side[1:] for trial in trials]).mean() <= 0.7:
        finding = f"{sum(opening):,} of {len(opening):,} sequences begin with their start side"
        if len(opening) >= _TELLING_TRIALS:
            rules = {"it is the start": StartRule.INCLUDED, "it is a toss": StartRule.CHAINED}
            raise _which_rule(f"{finding}. Is the first letter the start, or a toss?", rules)
        log.remark(f"{finding}: check that the first letter is a toss")


def _check_for_one_too_many(file: ReadFile, parsed: Parsed, trials: list[Trial]) -> None:
    """People toss in round numbers. Of 101 letters, or of 2, the first may be the start."""
    layout, length = parsed.layout, len(trials[0].landings)
    is_open = layout.start == StartRule.FILE and Role.SEQUENCE in layout.columns
    is_open &= not {Role.START, Role.SAME_SIDE} & {*layout.columns, *file.options.columns}
    is_odd = length == 2 or (length > 1 and length % 10 == 1)
    if is_open and is_odd and len(trials) > 1 and all(len(t.landings) == length for t in trials):
        answers = {
            "it is the start": ReadOptions(start=StartRule.INCLUDED),
            "it is a toss": ReadOptions(columns={Role.START: NONE}),
        }
        question = f"Every trial has {length:,} letters. Is the first its start, or a toss?"
        raise QuestionError(question, answers)


def _check_for_wrapping(parsed: Parsed, trials: list[Trial]) -> None:
    """Short lines of one length, several to a name, may be the rows of a grid on paper."""
    layout, lengths = parsed.layout, defaultdict(list)
    about = [at for role in _OF_A_TRIAL for at in layout.positions.get(role, [])]
    is_told = layout.lines or any(parsed.table.headings[at] for at in about)
    if is_told or layout.shape is Shape.TOSSES:
        return
    for trial in trials:
        lengths[trial.tosser].append(len(trial.landings))
    width = len(trials[0].landings)
    widest, fewest = (20, 3) if trials[0].tosser else (12, 5)
    if width <= widest and all(
        len(own) >= fewest and set(own[:-1]) == {width} and own[-1] <= width
        for own in lengths.values()
    ):
        answers = {
            "the lines run on": ReadOptions(lines="joined"),
            "each is a sequence": ReadOptions(lines="apart"),
        }
        raise QuestionError(f"Do the lines of {width} flips run on, as one sequence?", answers)


def _which_rule(question: str, rules: dict[str, StartRule]) -> QuestionError:
    return QuestionError(question, {text: ReadOptions(start=rule) for text, rule in rules.items()})


def _check_totals(file: ReadFile, parsed: Parsed) -> None:
    """A row that adds up those just above it, or all the others, would count them twice."""
    entries, body = parsed.entries, parsed.table.body
    counts = np.array([_counts_of(entry.item) for entry in entries])
    is_of_all = (2 * counts == counts.sum(axis=0)).all(axis=1) & (len(entries) > 2)
    words = np.unique(body.codes[body.holding(Kind.TEXT)]).tolist()
    is_total = np.isin(body.codes, [code for code in words if TOTAL.fullmatch(body.texts[code])])
    called = set(body.lines[is_total.any(axis=0)].tolist())
    running, sure, unsure = (0,) * len(TALLY_ROLES), [], []
    rows_before = {running: 0}
    for entry, own, is_half in zip(entries, counts.tolist(), is_of_all, strict=True):
        is_called, is_nameless = (
            entry.line in called,
            entries[0].item.tosser and not entry.item.tosser,
        )
        parts = (
            len(rows_before) - 1 - rows_before.get(tuple(map(sub, running, own)), len(rows_before))
        )
        if (is_called and parts > 0) or ((is_called or is_nameless) and (parts > 1 or is_half)):
            sure.append(entry)
        elif is_called or is_half or parts > 1:
            unsure.append(entry)
        else:
            running = tuple(map(add, running, own))
            rows_before[running] = len(rows_before)
    if len(sure + unsure) < len(entries):
        file.leave_out(parsed, sure, Doubt.TOTALS)
        file.leave_out(parsed, unsure, Doubt.TOTALS, "Leave out {}, as a total of other rows?")


def _check_counts(file: ReadFile, parsed: Parsed) -> None:
    """Running totals and percentages pass for counts, if their headings do not say so."""
    if file.options.shape or parsed.layout.shape is not Shape.COUNTS:
        return
    body, series = parsed.table.body, defaultdict(list)
    for role in parsed.layout.columns.keys() & TICK_ROLES:
        first = body.texts_of(body.codes[parsed.layout.positions[role][0], :4])
        if first == ["0", "1", "2", "3"]:
            raise InputError("It says how often each count came up. Give heads and tosses instead.")
    for item, *_ in parsed.entries:
        series[item.tosser, item.coin].append(_counts_of(item))
    steps = np.array([list(map(sub, b, a)) for rows in series.values() for a, b in pairwise(rows)])
    counts = np.sort([row for rows in series.values() for row in rows])
    rarer, tosses = counts[:, -2], counts.sum(axis=1)
    is_lopsided = ((rarer >= 20) & (rarer <= 80) & (rarer < 0.4 * tosses) & (tosses > 100)).all()
    if len(steps) > 1 and steps.min() >= 0 and steps.any():
        question, shape = "Does each row count all the tosses so far?", Shape.RUNNING_TOTALS
    elif is_lopsided and Role.TOSSES in parsed.layout.columns:
        question, shape = f"Is {rarer[0]} of {tosses[0]:,} a percentage?", Shape.PERCENTAGES
    else:
        return
    answers = {f"yes, {shape.replace('-', ' ')}": shape, "no, plain counts": Shape.COUNTS}
    raise QuestionError(question, {text: ReadOptions(shape=one) for text, one in answers.items()})


def check_together(files: Sequence[ReadFile], *, for_study: bool) -> None:
    """See that no toss counts twice. A file with a question is left out until it is answered."""
    seen: dict[Hashable, str] = {}
    listed: _Listed = defaultdict(list)
    tables = [parsed for file in files for parsed in file.tables]
    has_both = len({parsed.layout.shape.lists_tosses for parsed in tables}) > 1
    for file, item in ((f, entry.item) for f in files if has_both for entry in f.entries):
        for coin in {name_key(item.coin), ""} if isinstance(item, Trial) else ():
            listed[_tosser_of(file, item), coin].append(item)
    for file in files:
        try:
            if len(tables) > 1 or (
                for_study and file.tables and tables[0].layout.shape.lists_tosses
            ):
                seen |= _check_repeats(file, seen, for_study=for_study)
            if has_both and file.entries:
                _check_summaries(file, listed)
        except InputError as error:
            file.account.problem, file.tables = error.with_traceback(None), []


def _tosser_of(file: ReadFile, item: Trial | Tally) -> str:
    return name_key(item.tosser or _COPY.sub("", stem_of(file.account.file)))


def _key(file: ReadFile, item: Trial | Tally) -> Hashable:
    if isinstance(item, Tally):
        return _tosser_of(file, item), name_key(item.coin), _counts_of(item)
    return (
        name_key(item.tosser),
        name_key(item.coin),
        item.number,
        item.landings.tobytes(),
        item.same_side.tobytes(),
    )


def _check_repeats(
    file: ReadFile, seen: dict[Hashable, str], *, for_study: bool
) -> dict[Hashable, str]:
    """The same tosses under the same names and number. Under others, the audit finds them."""
    own: dict[Hashable, str] = {}
    for parsed in file.tables:
        keys, log = [_key(file, entry.item) for entry in parsed.entries], parsed.table.body.log
        is_large = sum(size_of(entry.item) for entry in parsed.entries[:99]) >= _BEYOND_CHANCE
        whole = frozenset(keys) if is_large else object()
        # Two sheets may well have the same counts by chance.
        if own.setdefault(whole, log.sheet) != log.sheet and parsed.layout.shape.lists_tosses:
            log.remark(f"An exact copy of the sheet {quoted(own[whole])} was left out")
            parsed.entries = []
            continue
        # In one file, a sequence may be scored twice and two rows may have the same counts.
        is_strict = for_study and parsed.layout.shape.lists_tosses and not parsed.layout.is_export
        repeats, first = [], seen.get(whole, "")
        for entry, key in zip(parsed.entries, keys, strict=True):
            is_known = key in seen or (is_strict and key in own)
            if is_known and (whole in seen or _is_distinctive(entry)):
                repeats.append(entry)
                first = first or seen.get(key, "this file")
            own[key] = log.sheet
        question = f"Leave out the tosses on {{}}, which are also in {first}?"
        file.leave_out(parsed, repeats, Doubt.REPEATS, question)
    return dict.fromkeys(own.keys() - seen.keys(), file.account.file)


def _is_distinctive(entry: ParsedItem) -> bool:
    item = entry.item
    varies = isinstance(item, Tally) or np.ptp(item.same_side) or np.ptp(item.landings)
    return size_of(item) >= _BEYOND_CHANCE and bool(varies)


def _sums(items: Sequence[Trial | Tally]) -> list[int]:
    """The tosses, and those known to be heads and to be on the same side."""
    counts = count(Study.of(items))
    return [counts.tosses, *(counts.total(outcome)[0] for outcome in OUTCOMES)]


def _check_summaries(file: ReadFile, listed: _Listed) -> None:
    """Counts of tosses that are listed one by one, in the same file or in another."""
    own = {_tosser_of(file, e.item) for e in file.entries if isinstance(e.item, Trial)}
    for parsed in (parsed for parsed in file.tables if not parsed.layout.shape.lists_tosses):
        counted, sure, unsure = defaultdict(list), [], []
        for entry in parsed.entries:
            counted[_tosser_of(file, entry.item), name_key(entry.item.coin)].append(entry)
        for key, entries in counted.items():
            summed, found = _sums([entry.item for entry in entries]), _sums(listed[key])
            agrees = all(a in (0, b) for a, b in zip(summed, found, strict=True))
            if agrees or key[0] in own or (own and not entries[0].item.tosser):
                sure += entries
            elif own or summed[0] == found[0]:
                unsure += entries
        file.leave_out(parsed, sure, Doubt.TOTALS)
        file.leave_out(parsed, unsure, Doubt.TOTALS, "Leave out {}, as a summary of listed tosses?")
    if not file.entries:
        raise InputError("It sums up tosses that the other files list one by one.")
