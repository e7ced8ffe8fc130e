"""Step 3, parse: a table becomes trials and tallies, by its layout and with no guessing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise, repeat
from operator import sub
from typing import NamedTuple

import numpy as np

from fakecoin.errors import InputError
from fakecoin.files import words
from fakecoin.files.account import FAILED_TOSSES, NO_STARTS, QuestionError, quoted
from fakecoin.files.alphabet import Alphabet, Decoded, decode
from fakecoin.files.cells import Mask
from fakecoin.files.layout import (
    FORMAT_VERSION,
    KEY_ROLES,
    NONE,
    TALLY_ROLES,
    TICK_ROLES,
    Direction,
    Layout,
    ReadOptions,
    Role,
    Shape,
    Split,
    StartRule,
    splits_among,
)
from fakecoin.files.load import require_at_most
from fakecoin.files.tables import Table
from fakecoin.files.words import Kind
from fakecoin.flips import HEADS, MAX_FLIPS, TAILS, Flips, Ints
from fakecoin.study.data import UNKNOWN, Tally, Trial, same_side_of

MAX_TRIALS = 200_000
MAX_TOSSES = 20_000_000
MAX_COUNT = 10**9

_BLANK = -2
_WHOLES = {Shape.PERCENTAGES: 100, Shape.SHARES: 1}
_ALWAYS = {StartRule.HEADS: HEADS, StartRule.TAILS: TAILS}
_NAMES = Role.TOSSER, Role.COIN, Role.DATASET
_ABOUT = Role.TOSSER, Role.COIN, Role.TRIAL, Role.DATASET, Role.LABEL
_LINE_MARKS = Role.TRIAL, Role.DATASET
"""What "3" or "21-30" at the head of a line is taken for."""
_VERDICTS = Role.SAME_SIDE, Role.OTHER_SIDE
_LANDINGS = Role.HEADS, Role.TAILS
# Where a pair of counts goes in a tally, by the side on which those tosses started.
_HOMES = {
    (Role.SAME_SIDE, HEADS): (Role.HEADS_FROM_HEADS, Role.TAILS_FROM_HEADS),
    (Role.SAME_SIDE, TAILS): (Role.TAILS_FROM_TAILS, Role.HEADS_FROM_TAILS),
    (Role.SAME_SIDE, UNKNOWN): (Role.SAME_SIDE_ONLY, Role.OTHER_SIDE_ONLY),
    (Role.HEADS, HEADS): (Role.HEADS_FROM_HEADS, Role.TAILS_FROM_HEADS),
    (Role.HEADS, TAILS): (Role.HEADS_FROM_TAILS, Role.TAILS_FROM_TAILS),
    (Role.HEADS, UNKNOWN): (Role.HEADS_FROM_UNKNOWN, Role.TAILS_FROM_UNKNOWN),
}


class ParsedItem(NamedTuple):
    """A trial or tally, with no tosser if the file names none, and what else its row says."""

    item: Trial | Tally
    line: int
    is_fake: bool | None = None
    columns: Mapping[str, str] = {}


@dataclass
class Parsed:
    table: Table
    layout: Layout
    entries: list[ParsedItem]


class _Sides(NamedTuple):
    """The outcomes of all records end to end, and how many are each record's."""

    flat: Flips
    sizes: Ints


def parse(table: Table, layout: Layout, *, for_study: bool, unseen: str = "") -> Parsed:
    """``unseen`` is a letter for a toss that was made, but whose side is not known."""
    records = _Records(table, layout, unseen)
    for version in set(records.texts(Role.FORMAT_VERSION) if layout.is_export else ()):
        if version.strip() not in ("", *map(str, range(1, FORMAT_VERSION + 1))):
            raise InputError(f"It is in format {quoted(version)}, which needs a newer fakecoin.")
    has_flips = layout.columns.keys() & {Role.SEQUENCE, Role.HEADS, Role.TAILS}
    entries = []
    if layout.shape.lists_tosses and (for_study or has_flips):
        entries += _trials(records, for_study=for_study)
    if for_study and (not layout.shape.lists_tosses or TALLY_ROLES[0] in layout.columns):
        entries += _tallies(records)
    return Parsed(table, layout, entries)


class _Records:
    """A table by role. A record is a row, or where blocks stand side by side, a block's row."""

    def __init__(self, table: Table, layout: Layout, unseen: str) -> None:
        self.table, self.layout, self.unseen = table, layout, unseen
        body, self.log = table.body, table.body.log
        self.blocks = len(layout.outcomes) if layout.trials_in is Direction.COLUMNS else 1
        self.row = self._flat(np.arange(len(body)))
        self.block = self._flat(np.arange(self.blocks)[:, None])
        self.blank = np.zeros_like(self.row)[None]
        self.lines = body.lines[self.row]
        self.words = [*body.texts, body.log.sheet]
        self.cells = {role: self._cells(role) for role in layout.columns}
        """For each role, indices into ``words``: by part, then by record."""
        if layout.sheets:
            self.cells.setdefault(layout.sheets, self.blank + len(body.texts))
        if layout.titles and self.blocks > 1 and layout.titles not in layout.columns:
            self.cells[layout.titles] = self.block[None] + len(self.words)
            self.words += table.titles(layout.outcomes)
        if layout.shape.lists_tosses:
            self._blank_invalid_rows()

    def _blank_invalid_rows(self) -> None:
        for role, marks in (Role.VALID, words.NO_WORDS), (Role.INVALID, words.TICKS):
            if role in self.cells:
                is_out = np.array([text.lower() in marks for text in self.texts(role)])
                for outcome in self.cells.keys() & {Role.SEQUENCE, *TICK_ROLES}:
                    self.cells[outcome] = np.where(is_out, 0, self.cells[outcome])
                if len(lines := self.lines[is_out]):
                    self.log.remark("Rows marked as not valid were left out", lines, len(lines))

    def _flat(self, by_block: Ints) -> Ints:
        """Single tosses run down each block; whole trials stay in the order of their rows."""
        whole = np.broadcast_to(by_block, (self.blocks, len(self.table.body)))
        return whole.ravel("C" if self.layout.shape is Shape.TOSSES else "F")

    def _cells(self, role: Role) -> Ints:
        codes = self.table.body.codes[self.layout.positions[role]].astype(np.int64)
        if role in _NAMES or (role is Role.TRIAL and self.layout.shape is Shape.TOSSES):
            codes = self._filled_from_above(role, codes)
        if self.blocks == 1:
            return codes
        return self._flat(codes)[None] if len(codes) == self.blocks else codes[:, self.row]

    def _filled_from_above(self, role: Role, codes: Ints) -> Ints:
        body, layout = self.table.body, self.layout
        is_blank = (codes == 0) & (layout.blanks == "above")
        # A name in two columns is blank only if both are.
        is_copied = is_blank if len(codes) == self.blocks else is_blank.all(axis=0, keepdims=True)
        if not layout.is_export and words.DITTO in body.values(layout.positions[role][0]):
            is_copied = is_copied | np.array([text == words.DITTO for text in body.texts])[codes]
        if not is_copied.any():
            return codes
        above = np.maximum.accumulate(~is_copied * np.arange(len(body)), axis=1)
        filled = np.take_along_axis(codes, above, axis=1)
        if len(lines := body.lines[(filled != codes).any(axis=0)]):
            self.log.remark(f"A blank {role} was taken to be the one above", lines)
        return filled

    def heading(self, role: Role) -> str:
        return " ".join(self.table.headings[at] for at in self.layout.positions.get(role, []))

    def has_runs(self, role: Role) -> bool:
        kinds = self.table.body.kinds[self.layout.positions.get(role, []), :200]
        return words.most(kinds.ravel() == Kind.RUN)

    def texts(self, role: Role, records: Ints | slice = slice(None)) -> list[str]:
        parts = self.cells.get(role, self.blank)[:, records].tolist()
        texts = [list(map(self.words.__getitem__, part)) for part in parts]
        if len(texts) == 1:
            return texts[0]
        return [" ".join(row).strip() for row in zip(*texts, strict=True)]

    def _alphabets(self, role: Role, keys: Sequence[str]) -> list[Alphabet]:
        layout = self.layout
        heads, tails, failed = keys if any(keys) else (layout.heads, layout.tails, layout.failed)
        if role not in (Role.SEQUENCE, Role.START):
            marks = {cell.lower() for cell in self.table.body.values(layout.positions[role][0])}
            ticks = words.TICKS if marks <= words.TICKS else words.TICKS - {"x"}
            heads, tails = ("", "") if Role.SEQUENCE in self.cells else (heads, tails)
            ones, zeros = {*ticks, *words.SAME_WORDS, heads}, {*words.NO_WORDS, *words.OTHER_WORDS}
            return [Alphabet(ones - {tails.lower()}, {*zeros, tails}, failed)]
        pairs = [(heads, tails)] if Role.SEQUENCE in self.cells else []
        pairs += [("h", "t"), ("1", "0")] if role is Role.SEQUENCE else [("h", "t")]
        if role is Role.START and layout.start_sides:
            pairs = [layout.start_sides.partition(",")[::2]]
        return [
            Alphabet([*words.HEADS_WORDS, one], [*words.TAILS_WORDS, zero], failed, self.unseen)
            for one, zero in dict.fromkeys(pairs)
            if one or zero
        ]

    def _decoded(self, role: Role) -> tuple[list[Decoded], Ints, list[str]]:
        """Each distinct cell decoded once, its index by record and part, and its text."""
        cells = self.cells[role].T
        parts = cells.shape[1]
        keys = [self.cells[key][0].repeat(parts) for key in KEY_ROLES if key in self.cells]
        firsts, indices = _distinct([cells.ravel(), *keys])
        texts = list(map(self.words.__getitem__, cells.ravel()[firsts].tolist()))
        own = list(zip(*(self.texts(key, firsts // parts) for key in KEY_ROLES), strict=True))
        alphabets = {key: self._alphabets(role, key) for key in set(own)}
        decoded = map(decode, texts, map(alphabets.__getitem__, own), repeat(self.layout.missing))
        return list(decoded), indices.reshape(cells.shape), texts

    def sides(self, role: Role) -> _Sides:
        decoded, indices, _ = self._decoded(role)
        pieces, failed, strays, notes = zip(*decoded, strict=True)
        sizes = np.array(list(map(len, pieces)))[indices]
        require_at_most(int(sizes.sum()), MAX_TOSSES, "tosses")
        if any(failed):
            counts = np.array(failed)[indices].sum(axis=1)
            self.log.account.failed += int(counts.sum())
            self.log.remark(FAILED_TOSSES, self.lines[counts > 0], int(counts.sum()))
        if any(strays) or any(notes):
            self._list_what_is_left(decoded, indices)
        if sizes.max() <= 1:
            each = np.frombuffer(b"".join(piece or b"\0" for piece in pieces), np.int8)
            return _Sides(each[indices[sizes > 0]], sizes.sum(axis=1))
        joined = b"".join(map(pieces.__getitem__, indices.ravel().tolist()))
        return _Sides(np.frombuffer(joined, np.int8), sizes.sum(axis=1))

    def _list_what_is_left(self, decoded: list[Decoded], indices: Ints) -> None:
        lines = defaultdict(list)
        is_odd = np.array([bool(one.strays or one.note) for one in decoded])
        for record, part in np.argwhere(is_odd[indices]):
            lines[indices[record, part]].append(self.lines[record])
        for index, where in lines.items():
            sides, _, strays, note = decoded[index]
            for stray, count in Counter(strays).items():
                text = f"The stray character {quoted(stray)} was skipped"
                self.log.remark(text, where, count * len(where))
            if note:
                self.log.remark(f"The text {quoted(note)} was skipped", where)
            if words.kind_of(note) is Kind.RUN:
                self.log.account.unread += len(note) * len(where)
            elif strays or not sides:
                self.log.account.strays += max(len(strays), 1) * len(where)

    def ticked(self, one: Role, zero: Role) -> _Sides | None:
        """From a column that marks the ones, a column that marks the zeros, or both."""
        one = Role.SEQUENCE if one is Role.HEADS and Role.SEQUENCE in self.cells else one
        found = {role: self.sides(role) for role in (one, zero) if role in self.cells}
        if zero not in found:
            return found.get(one)
        if one not in found:
            return _Sides(1 - found[zero].flat, found[zero].sizes)
        ones, zeros = (_aligned(sides, np.ones_like(self.row)) == 1 for sides in found.values())
        if len(lines := self.lines[ones & zeros]):
            self.log.remark("Rows with both sides ticked were skipped", lines, len(lines))
            self.log.account.strays += len(lines)
        return _Sides(ones[ones != zeros].astype(np.int8), (ones != zeros).astype(np.int64))

    def starts(self) -> Flips:
        """For each record 1, 0, UNKNOWN or _BLANK."""
        if Role.START not in self.cells:
            return np.full(len(self.row), _BLANK, np.int8)
        decoded, indices, texts = self._decoded(Role.START)
        starts = []
        for index, (one, text) in enumerate(zip(decoded, texts, strict=True)):
            side = one.sides[0] if one.sides in (b"\0", b"\1") else words.side_named(text)
            unsaid = UNKNOWN if text or self.layout.is_export else _BLANK
            starts.append(unsaid if side is None else side)
            if side is None and words.kind_of(text) is not Kind.EMPTY and index < 100:
                lines = self.lines[indices[:, 0] == index]
                self.log.remark(f"The start {quoted(text)} is neither heads nor tails", lines)
        return np.array(starts, np.int8)[indices[:, 0]]


def _distinct(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """Where each distinct row of the columns first stands, and which of them each row is."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = key * (column.max() + 1) + column
        if key.max() > 8 * len(key) + 2**16:
            key = np.unique(key, return_inverse=True)[1]
    places = np.full(key.max() + 1, -1)  # Quicker than sorting.
    places[key[::-1]] = np.arange(len(key))[::-1]
    return places[places >= 0], (np.cumsum(places >= 0) - 1)[key]


def _aligned(sides: _Sides | None, sizes: Ints) -> Flips:
    """One value for every toss: UNKNOWN on the records where this column has another number."""
    values = np.full(sizes.sum(), UNKNOWN, np.int8)
    if sides and np.array_equal(sides.sizes, sizes):
        values[:] = sides.flat
    elif sides:
        is_whole = sides.sizes == sizes
        values[np.repeat(is_whole, sizes)] = sides.flat[np.repeat(is_whole, sides.sizes)]
    return values


def _trials(records: _Records, *, for_study: bool) -> list[ParsedItem]:
    layout = records.layout
    landed, judged = records.ticked(*_LANDINGS), records.ticked(*_VERDICTS) if for_study else None
    sizes = np.max(
        [records.blank[0], *(sides.sizes for sides in (landed, judged) if sides)], axis=0
    )
    if not sizes.any():
        return []
    if not layout.is_export and len(layout.outcomes) == 1 and not sizes.all():
        is_blank = records.table.body.kinds[layout.outcomes[0]] == Kind.EMPTY
        if len(blank := records.lines[is_blank & (sizes == 0)]):
            records.log.remark("Lines without tosses were skipped", blank, len(blank))
    used, is_opening = _grouped(records, sizes)
    firsts, counts = used[is_opening], sizes[used]
    require_at_most(len(firsts), MAX_TRIALS, "trials")
    offsets = np.cumsum(counts) - counts
    edges = np.append(offsets[is_opening], counts.sum())
    require_at_most(0 if for_study else np.diff(edges).max(), MAX_FLIPS, "flips in one sequence")
    order: Ints | slice = slice(None)
    if (np.diff(used) < 0).any():  # Tossers took turns.
        order = np.repeat((np.cumsum(sizes) - sizes)[used] - offsets, counts) + np.arange(edges[-1])
    landings, verdicts = _aligned(landed, sizes)[order], _aligned(judged, sizes)[order]

    starts = np.full_like(landings, _BLANK if for_study else UNKNOWN)
    if for_study:
        if records.has_runs(Role.START):
            starts = _aligned(records.sides(Role.START), sizes)[order]
        else:
            starts[offsets] = _given_starts(records, sizes)[used]
        starts = _starts(records, starts, landings, edges)
    same_side = same_side_of(starts, landings)
    if judged:
        # With 1 for heads and for "same", each of the three is 1 exactly when the others are equal.
        landings = np.where(landings == UNKNOWN, same_side_of(starts, verdicts), landings)
        starts = np.where(starts == UNKNOWN, same_side_of(landings, verdicts), starts)
        same_side = np.where(same_side == UNKNOWN, verdicts, same_side)
        records.log.account.starts = "not needed: it says whether each toss landed as it started"
    elif for_study and Role.START in records.cells and (starts == UNKNOWN).any():
        lines = np.repeat(records.lines[used], counts)[starts == UNKNOWN]
        text = "Tosses whose start is missing or unreadable count for heads, not for same side"
        records.log.remark(text, np.unique(lines), len(lines))

    skipped = 1 if layout.start == StartRule.INCLUDED else 0
    spans = list(map(slice, (edges[:-1] + skipped).tolist(), edges[1:].tolist()))
    tossers, coins, numbers, datasets, labels = (records.texts(role, firsts) for role in _ABOUT)
    arrays = (map(array.__getitem__, spans) for array in (starts, landings, same_side))
    dates = _dates(records, records.texts(Role.DATE, firsts)) if for_study else repeat(None)
    lines, file = records.lines[firsts].tolist(), repeat(records.log.account.file)
    trials = map(Trial, tossers, coins, numbers, *arrays, datasets, dates, file, lines)
    others = repeat({}) if for_study else _other_columns(records, used, is_opening)
    entries = map(ParsedItem, trials, lines, _labels(records, labels, lines), others)
    return [entry for entry, span in zip(entries, spans, strict=True) if span.start < span.stop]


def _grouped(records: _Records, sizes: Ints) -> tuple[Ints, Mask]:
    """The records with tosses, trial by trial, and whether each opens a trial.

    Rows of one toss that say the same about it are one trial, until the toss number starts again.
    """
    layout, cells = records.layout, records.cells
    is_part = (sizes == 1) & (Role.START in cells and len(layout.outcomes) == 1)
    is_part = sizes < words.LONG_RUN if layout.shape is Shape.TOSSES else is_part
    about = [role for role in _ABOUT if role in cells]
    if layout.lines == "joined":
        is_part = np.ones_like(is_part)
        about = [role for role in about if role not in _LINE_MARKS or records.heading(role)]
    keys = [part for role in about for part in cells[role]]
    block = records.blank[0] if Role.TOSS_NUMBER in cells else records.block
    firsts, groups = _distinct([block, *keys])
    leaders = np.where(is_part, firsts[groups], np.arange(len(sizes)))
    order = np.argsort(leaders, kind="stable")
    opens = (np.diff(leaders[order], prepend=-1) != 0) | np.append(True, ~is_part[order[:-1]])
    if Role.TOSS_NUMBER in cells:
        order = order[_by_toss_number(records, order, opens)]
        numbers = cells[Role.TOSS_NUMBER][0][order]
        opens |= numbers == numbers[(numbers != 0).argmax()]
    elif layout.shape is Shape.TOSSES and _is_newest_first(records):
        order = order[_backwards(opens)]
        records.log.remark("The tosses were put in the order of their times")
    used, trials = order[sizes[order] > 0], np.cumsum(opens)[sizes[order] > 0]
    is_opening = np.diff(trials, prepend=0) != 0
    by_line = np.argsort(used[is_opening][np.cumsum(is_opening) - 1], kind="stable")
    return used[by_line], is_opening[by_line]


def _by_toss_number(records: _Records, order: Ints, opens: Mask) -> Ints:
    """The places that undo a sorting of the sheet, within each group that ``opens`` begins."""
    cells, places = records.cells[Role.TOSS_NUMBER][0][order], np.arange(len(order))
    firsts, indices = _distinct([cells])
    texts = [text.split(" ")[-1] for text in records.texts(Role.TOSS_NUMBER, order[firsts])]
    numbers = np.array([float(text) if text.isdecimal() else np.nan for text in texts])[indices]
    is_inside, groups = ~opens[1:], np.cumsum(opens)
    steps = np.diff(numbers)[is_inside]
    if not (steps < 0).any():
        return places
    ranked = np.lexsort((numbers, groups))
    gaps = np.diff(numbers[ranked])[is_inside]
    is_in_order = (steps == 1) | (numbers[1:] == numbers.min())[is_inside]
    # Numbers that are far apart, or missing, do not count the tosses.
    if not gaps.mean() < 2 or (not gaps.all() and is_in_order.mean() > 0.9):
        return places
    if not gaps.all() and (steps == -1).mean() < 0.5:
        answers = {"yes": ReadOptions(columns={Role.TOSS_NUMBER: NONE})}
        question = "The toss numbers repeat and are out of order. Are the rows in the right order?"
        raise QuestionError(question, answers)
    records.log.remark("The tosses were put in the order of their numbers")
    return ranked if gaps.all() else _backwards(opens)


def _backwards(opens: Mask) -> Ints:
    """The places that turn each group round."""
    return np.lexsort((-np.arange(len(opens)), np.cumsum(opens)))


def _is_newest_first(records: _Records) -> bool:
    """Neighbouring times differ in their last digits, so they compare as text in any format."""
    times = records.texts(Role.DATE, slice(200))
    return len(times) > 3 and words.most(later < earlier for earlier, later in pairwise(times))


def _given_starts(records: _Records, sizes: Ints) -> Flips:
    starts = records.starts()
    if records.layout.shape is Shape.TOSSES:  # A trial's start may stand beside a failed toss.
        for record in np.flatnonzero((sizes[:-1] == 0) & (starts[1:] == _BLANK)).tolist():
            starts[record + 1] = starts[record]
    return starts


def _starts(records: _Records, given: Flips, landings: Flips, edges: Ints) -> Flips:
    """The side on which each toss started. ``edges`` are where the trials begin, and the end."""
    rule, account = records.layout.start, records.log.account
    firsts, lengths = edges[:-1], np.diff(edges)
    has_starts = (given >= 0).any() or (records.layout.is_export and Role.START in records.cells)
    account.starts = StartRule(rule).description
    if rule in _ALWAYS:
        return np.full_like(given, _ALWAYS[rule])
    if rule == StartRule.SAME and not has_starts:
        answers = {f"{side} up": ReadOptions(start=side) for side in _ALWAYS}
        raise QuestionError("It gives no start. Did all tosses start heads or tails up?", answers)
    if rule == StartRule.SAME:
        return np.where(given == _BLANK, np.maximum(given[firsts], UNKNOWN).repeat(lengths), given)
    if rule == StartRule.FILE and not has_starts:
        account.starts = NO_STARTS
        return np.full_like(given, UNKNOWN)
    before = np.roll(landings, 1)
    before[firsts] = UNKNOWN
    if rule == StartRule.INCLUDED:
        return before
    is_chained = given == _BLANK
    if rule == StartRule.CHAINED:
        is_repeated = np.minimum.reduceat(given, firsts) == np.maximum.reduceat(given, firsts)
        is_chained |= is_repeated.repeat(lengths) & (before != UNKNOWN)
    return np.where(is_chained, before, given)


def _labels(records: _Records, labels: list[str], lines: list[int]) -> list[bool | None]:
    meanings = {label: words.is_fake(label, records.heading(Role.LABEL)) for label in set(labels)}
    for label, line in zip(labels, lines, strict=True) if any(meanings) else ():
        if label and meanings[label] is None:
            records.log.remark(f"The label {quoted(label)} is neither real nor fake", [line])
    return list(map(meanings.get, labels))


def _other_columns(records: _Records, used: Ints, is_opening: Mask) -> list[dict[str, str]]:
    """What the other columns say about each sequence, where all its rows agree."""
    body, firsts = records.table.body, np.flatnonzero(is_opening)
    headings, positions = records.table.headings, records.layout.positions
    kept = {Role.START, Role.COIN, Role.DATE}
    taken = {at for role in positions.keys() - kept for at in positions[role]}
    taken -= {at for at in positions.get(Role.TRIAL, []) if headings[at].lower() not in ("", "id")}
    found: list[dict[str, str]] = [{} for _ in firsts]
    for at in sorted(set(range(len(body.codes))) - taken):
        codes, name = body.codes[at, records.row[used]], headings[at]
        highest = np.maximum.reduceat(codes, firsts)
        lowest = np.minimum.reduceat(np.where(codes, codes, highest.max()), firsts)
        for index in np.flatnonzero(highest * (highest == lowest)).tolist():
            found[index].setdefault(name or f"column {at + 1}", body.texts[highest[index]])
    return found


def _dates(records: _Records, cells: list[str]) -> list[datetime | None]:
    texts = list(set(cells) - {""})
    try:  # ISO dates are the usual ones, and need not wait for pandas to load.
        dates = list(map(datetime.fromisoformat, texts if records.layout.dates else []))
    except ValueError:
        import pandas as pd

        day_first = records.layout.dates == "day-first"
        year_first = r"\3-\2-\1" if day_first else r"\3-\1-\2"  # Which pandas reads far faster.
        turned = [re.sub(r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})", year_first, text) for text in texts]
        found = pd.to_datetime(
            turned, "coerce", day_first and turned == texts, format="mixed", utc=True
        )
        dates = [] if found.hasnans else list(found.to_pydatetime())
    if texts and not dates:
        text = "The dates are mixed, or could be day or month first, so trials stay in file order"
        records.log.remark(text)
    dates = [date.astimezone(UTC).replace(tzinfo=None) if date.tzinfo else date for date in dates]
    return list(map(dict(zip(texts, dates, strict=False)).get, cells))


def _tallies(records: _Records) -> Iterator[ParsedItem]:
    layout, log = records.layout, records.log
    require_at_most(len(records.row), MAX_TRIALS, "rows of counts")
    splits = [] if layout.is_export else splits_among(layout.columns)
    roles = [role for split in splits for role in split] or [Role.FREQUENCY, *TALLY_ROLES]
    cells = {role: records.texts(role) for role in roles if role in layout.columns}
    starts = [_ALWAYS.get(layout.start, max(side, UNKNOWN)) for side in records.starts().tolist()]
    pair = _VERDICTS if layout.columns.keys() & _VERDICTS else _LANDINGS
    sides = records.ticked(*pair) if Role.FREQUENCY in cells else None
    landings = _aligned(sides, np.ones_like(records.row))
    so_far: dict[tuple[str, str, int], list[int]] = {}
    for at, key in enumerate(zip(*map(records.texts, _ABOUT[:2]), starts, strict=True)):
        row, line = {role: texts[at] for role, texts in cells.items()}, int(records.lines[at])
        if not any(map(str.isdigit, "".join(row.values()))) or (sides and landings[at] == UNKNOWN):
            if not layout.is_export:
                log.remark("Lines without counts were skipped", [line], 1)
            continue
        counts = _counts(records, row, line)
        if sides:
            ones = int(landings[at]) * (tosses := counts[Role.FREQUENCY])
            counts = dict(zip(pair, (ones, tosses - ones), strict=True))
        if not _complete(counts, splits):
            raise InputError(f"On {log.place(line)}, the counts come to more than the tosses.")
        for one, other in _VERDICTS, _LANDINGS:
            if one in counts:
                counts = dict(zip(_HOMES[one, key[2]], (counts[one], counts[other]), strict=True))
        own = [counts.get(role, 0) for role in TALLY_ROLES]
        if layout.shape is Shape.RUNNING_TOTALS:
            own, so_far[key] = list(map(sub, own, so_far.get(key, repeat(0)))), own
            if min(own) < 0:
                raise InputError(f"On {log.place(line)}, a running total falls.")
        yield ParsedItem(Tally(key[0], key[1], *own), line)


def _complete(counts: dict[Role, int], splits: list[Split]) -> bool:
    """Work out the part that the table leaves out. False if the parts exceed their total."""
    for total, first, second in (split for split in splits if split[0] in counts):
        counts.setdefault(first, counts[total] - counts.get(second, 0))
        counts.setdefault(second, counts[total] - counts[first])
        if min(counts.values()) < 0 or counts[first] + counts[second] > counts[total]:
            return False
    return True


def _counts(records: _Records, cells: dict[Role, str], line: int) -> dict[Role, int]:
    """Percentages and shares are worked back to the nearest toss."""
    layout, counts = records.layout, dict[Role, int]()
    for role, cell in cells.items():
        whole = 0 if role is Role.TOSSES else _WHOLES.get(layout.shape, 0)
        is_grouped = layout.marks != "decimals" and not whole and words.THOUSANDS.fullmatch(cell)
        text = re.sub(r"\D", "", cell) if is_grouped else cell.replace(",", ".").strip("% ")
        number = float(text) if re.fullmatch(r"\d*\.?\d+([eE]\+?\d+)?", text) else -1.0
        if whole and Role.TOSSES not in counts:
            raise InputError(f"It gives {layout.shape}, but not the number of tosses.")
        if not 0 <= number <= (whole or MAX_COUNT) or (number % 1 and not whole):
            heading = records.table.headings[layout.positions[role][0]] or role
            raise InputError(
                f"On {records.log.place(line)}, {quoted(heading)} is {quoted(cell)}. It must be "
                f"a {'' if whole else 'whole '}number from 0 to {whole or MAX_COUNT:,}."
            )
        counts[role] = round(number / whole * counts[Role.TOSSES] if whole else number)
    return counts
