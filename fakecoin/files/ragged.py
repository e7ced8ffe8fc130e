"""Mending rows whose cells have slipped out of their columns."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

from fakecoin.files.cells import (
    ONE_TOSS,
    SIDE_WORDS,
    TOSS_KINDS,
    Kind,
    is_long_run,
    kind_of,
    usual_kind,
)
from fakecoin.files.mender import Kinds, Mender
from fakecoin.files.options import Role
from fakecoin.files.sheet import (
    WIDEST,
    Row,
    column_of,
    sample_of,
    trimmed,
    usual_width,
)
from fakecoin.files.tables import Table
from fakecoin.files.vocabulary import plain_words, role_named

_KIND_OF_ROLE = {
    Role.SEQUENCE: Kind.RUN,
    Role.START: Kind.SIDE,
    Role.TOSSER: Kind.TEXT,
    Role.COIN: Kind.COIN,
    Role.TRIAL: Kind.NUMBER,
    Role.DATE: Kind.DATE,
    Role.SAME_SIDE: Kind.NUMBER,
}
_PART = re.compile(r"|(part|deel|teil|cont\w*)( \d+)?|(\w+ )?\d+ \d+")
_MOVED = "Cells that had slipped were put back in their columns"


def mend(table: Table) -> Table:
    sample = sample_of(table.rows)
    places = Counter(place for row in sample if (place := _first_run(row)) is not None)
    if places:
        return _mend_trials(table, places.most_common(1)[0][0])
    return _mend_short_rows(_without_sums(table))


def _mend_trials(table: Table, place: int) -> Table:
    """Line the rows up on their run of tosses, which is usually in column ``place``."""
    place, mender = _trial_shape(table, place)
    free = {index for index in range(place + 1, WIDEST) if _is_free(table, index, mender.usual)}
    mended = replace(table, rows=[], lines=[])
    for whole, line in zip(table.rows, table.lines, strict=True):
        records = list(_records(whole)) if len(whole) > place + 2 else [whole]
        if len(records) > 1:
            table.log.remark("Trials that shared a line were set apart", [line])
        for record in records:
            row = _in_line(record, place, mender)
            if row != record:
                table.log.remark(_MOVED, [line])
            mended.rows.append(_with_overflow(row, place, free))
            mended.lines.append(line)
            if mended.rows[-1] is not row:
                table.log.remark("Tosses in the cells after the sequence were added to it", [line])
    return mended


def _in_line(row: Row, place: int, mender: Mender) -> Row:
    found = place if place < len(row) and is_long_run(row[place]) else _first_run(row)
    if found is None:
        return row
    # A comma typed early in a sequence puts the rest of it one cell further.
    is_split = (
        found == place + 1
        and place > 0
        and TOSS_KINDS.issuperset(map(kind_of, row[place - 1 : found]))
    )
    if (found == place or is_split) and mender.has_sides_in_place(row):
        return row
    return mender.shifted(row, found - place)


def _trial_shape(table: Table, place: int) -> tuple[int, Mender]:
    """Where the tosses belong, and what belongs around them."""
    typical = [row for row in sample_of(table.rows) if _first_run(row) == place]
    usual = _usual_kinds(typical, max(map(len, typical)))
    roles = [role_named(heading) for heading in table.headings[:WIDEST]]
    if _header_disagrees(roles, usual, place):
        place, usual = len(roles) - 1 - roles[::-1].index(Role.SEQUENCE), _named_kinds(roles)
    elif not roles and Kind.COIN in usual[1:place]:
        coin = usual.index(Kind.COIN, 1)
        if len(typical) > 1 and set(column_of(typical, coin - 1)) == {"0"}:  # 0,50 EUR
            place, usual = place - 1, usual[: coin - 1] + usual[coin:]
    return place, Mender(usual, roles)


def _without_sums(table: Table) -> Table:
    """Under a column of single tosses, "Heads, 52" is no toss."""
    usual = dict(enumerate(_usual_kinds(sample_of(table.rows), WIDEST)))
    sums = [
        row
        for row in range(max(len(table.rows) - 10, 1), len(table.rows))
        for index, (cell, beside) in enumerate(pairwise(table.rows[row][:WIDEST]))
        if usual[index] in ONE_TOSS
        and usual[index + 1] is not Kind.NUMBER
        and cell.lower().rstrip(":") in SIDE_WORDS
        and kind_of(beside) is Kind.NUMBER
    ]
    if not sums:
        return table
    table.log.remark("Totals were skipped", [table.lines[row] for row in sums])
    kept = [row not in sums for row in range(len(table.rows))]
    return replace(
        table, rows=list(compress(table.rows, kept)), lines=list(compress(table.lines, kept))
    )


def _mend_short_rows(table: Table) -> Table:
    """Rows of one toss, or of counts, have nothing to line up on but their length."""
    sample = sample_of(table.rows)
    width = len(table.headings) or usual_width(table.rows)
    if max(map(len, table.rows)) <= width:
        return table
    roles = [role_named(heading) for heading in table.headings[:WIDEST]]
    typical = [row for row in sample if len(row) <= width]
    if 2 * len(typical) > len(sample):
        usual = _usual_kinds(typical, width)
    else:
        usual = tuple(Kind.SIDE if kind is Kind.RUN else kind for kind in _named_kinds(roles))
    mender = Mender(usual, roles)
    rows = [
        row if len(row) <= width else mender.shifted(row, len(row) - width) for row in table.rows
    ]
    moved = [line for line, a, b in zip(table.lines, rows, table.rows, strict=True) if a != b]
    if moved:
        table.log.remark(_MOVED, moved)
    return replace(table, rows=rows)


def _first_run(row: Row) -> int | None:
    return next((index for index, cell in enumerate(row[:WIDEST]) if is_long_run(cell)), None)


def _usual_kinds(rows: Sequence[Row], width: int) -> Kinds:
    """A column that is mostly blank counts as empty."""
    columns = (column_of(rows, index) for index in range(min(width, WIDEST)))
    return tuple(
        usual_kind(cells) if 2 * cells.count("") < len(cells) else Kind.EMPTY for cells in columns
    )


def _named_kinds(roles: Sequence[Role | None]) -> Kinds:
    return tuple(_KIND_OF_ROLE.get(role, Kind.EMPTY) if role else Kind.EMPTY for role in roles)


def _header_disagrees(roles: Sequence[Role | None], usual: Kinds, place: int) -> bool:
    """Whether most rows have their tosses elsewhere than under the heading for them."""
    if Role.SEQUENCE not in roles:
        return False
    named = dict(zip(roles, usual, strict=False))
    if place < len(roles) and roles[place] in (Role.SEQUENCE, None):
        return roles[place] is None and named.get(Role.START, Kind.SIDE) not in ONE_TOSS
    return named.get(Role.SEQUENCE) not in (Kind.RUN, Kind.NUMBER) or (
        Role.START in named and (named[Role.START] not in ONE_TOSS)
    )


def _is_free(table: Table, index: int, usual: Kinds) -> bool:
    """Whether tosses in this column can only be the rest of the sequence before it."""
    if index < len(usual) and usual[index] not in (Kind.EMPTY, Kind.RUN):
        return False
    words = plain_words(table.heading(index))
    return bool(
        _PART.fullmatch(words) or (role_named(words) is Role.SEQUENCE and words[-1].isdigit())
    )


def _with_overflow(row: Row, place: int, free: Container[int]) -> Row:
    """With the tosses in the next cells added. A gap or a number sets a summary apart from them."""
    stop = place + 1
    while stop < len(row) and (stop >= WIDEST or stop in free):
        kind, following = kind_of(row[stop]), kind_of("".join(row[stop + 1 : stop + 2]))
        if not (
            kind is Kind.RUN
            or (kind in ONE_TOSS and following is not Kind.NUMBER)
            or (kind is Kind.EMPTY and following is Kind.RUN)
        ):
            break
        stop += 1
    if stop == place + 1 or kind_of(row[place]) not in TOSS_KINDS:
        return row
    blanks = ("",) * (stop - place - 1)
    return trimmed([*row[:place], " ".join(row[place:stop]), *blanks, *row[stop:]])


def _records(row: Row) -> Iterator[Row]:
    """The trials on one line: a script may leave out the line break between them."""
    runs = [index for index, cell in enumerate(row) if is_long_run(cell)]
    first = 0
    for end, later in pairwise(runs):
        between = row[end + 1 : later]
        if any(kind_of(cell) in ONE_TOSS for cell in between) and runs[0] > 0:
            yield row[first : end + 1]
            first = end + 1
    yield row[first:]
