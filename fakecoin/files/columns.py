"""Which column holds what: by the user's word, then by heading and content together."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from fakecoin.errors import InputError
from fakecoin.files.account import Column, QuestionError, quoted
from fakecoin.files.candidates import Candidate, candidates_of
from fakecoin.files.cells import (
    ONE_TOSS,
    TOSS_KINDS,
    Kind,
    is_long_run,
    kind_of,
)
from fakecoin.files.options import NO_COLUMN, ReadOptions, Role
from fakecoin.files.sheet import column_of, most
from fakecoin.files.tables import Table
from fakecoin.files.vocabulary import (
    FAKE_WORDS,
    LAST_SIDE,
    REAL_WORDS,
    TRIAL_NAME,
    VERDICT_WORDS,
    plain_words,
)

_NOT_A_START = re.compile(f"call|guess|bet|predict|choice|most|major|mark|win|{LAST_SIDE.pattern}")


def find_columns(table: Table, options: ReadOptions) -> dict[Role, int]:
    """The index of the column for each role that the table has."""
    columns = candidates_of(table)
    roles: dict[Role, int | None] = {}
    try:
        roles |= {Role(role): _index_of(name, table) for role, name in options.columns.items()}
        if table.is_export:
            roles = {column.named: column.index for column in columns if column.named} | roles
        else:
            _assign_roles(roles, columns, table, options)
    finally:
        # The user needs the list of columns most when there is a question about them.
        account, held = table.log.account, {index: role for role, index in roles.items()}
        account.columns = account.columns or [
            Column(c.index + 1, c.heading, c.cells[0][:40], held.get(c.index)) for c in columns
        ]
    return {role: index for role, index in roles.items() if index is not None}


def _assign_roles(
    roles: dict[Role, int | None], columns: list[Candidate], table: Table, options: ReadOptions
) -> None:
    """Fill in the roles that the user has left open, the surest first."""

    def free() -> list[Candidate]:
        return [column for column in columns if column.index not in roles.values()]

    def assign(role: Role | None, column: Candidate | None) -> None:
        if role and column:
            roles.setdefault(role, column.index)

    if Role.SEQUENCE not in roles:
        assign(Role.SEQUENCE, _sequence(free(), table, options))
    sequence = next((c for c in columns if c.index == roles.get(Role.SEQUENCE)), None)
    for column in sorted(free(), key=_preference):
        assign(_by_name(column, sequence), column)
    if sequence is None:
        return
    assign(Role.FREQUENCY, _frequency(columns, sequence, table))
    if Role.START not in roles:
        assign(Role.START, _start_by_content(free(), sequence, table))
    assign(Role.LABEL, next((c for c in free() if c.mostly(FAKE_WORDS | REAL_WORDS)), None))
    for column in sorted(free(), key=lambda column: column.kind is Kind.TEXT):
        assign(_by_content(column, sequence, roles, table), column)


def _index_of(name: str, table: Table) -> int | None:
    wanted = name.strip().casefold()
    if wanted == NO_COLUMN:
        return None
    if re.fullmatch(r"[1-9]\d?", wanted) and int(wanted) <= max(map(len, table.rows)):
        return int(wanted) - 1
    headings = [heading.casefold() for heading in table.headings]
    if wanted not in headings:
        known = ", ".join(quoted(heading) for heading in table.headings[:12] if heading)
        raise InputError(
            f"It has no column {quoted(name)}. "
            + (f"Its headings are {known}." if known else "Its columns go by number, from 1.")
        )
    return headings.index(wanted)


def _sequence(columns: list[Candidate], table: Table, options: ReadOptions) -> Candidate | None:
    """The column of landings. A column of whole trials comes before one of single tosses."""
    marks = frozenset(mark.lower() for mark in (options.heads, options.tails) if mark)
    runs = [c for c in columns if c.kind is Kind.RUN and any(map(is_long_run, c.cells))]
    named = [column for column in columns if column.named is Role.SEQUENCE]
    unnamed = [column for column in columns if column.named is None]
    counted = any(c.named in (Role.TOSSES, Role.TAILS, Role.SAME_SIDE) for c in columns)
    for fitting in (
        [column for column in runs if column.named is Role.SEQUENCE],
        [column for column in runs if column.named is not Role.SAME_SIDE],
        [column for column in named if any(map(is_long_run, column.cells))],
        [column for column in named if column.kind in TOSS_KINDS or column.mostly(marks)],
        [column for column in named if column.is_binary and not _holds_counts(columns)],
        [c for c in unnamed if c.kind in (Kind.RUN, Kind.SIDE) or c.mostly(marks)],
        [c for c in columns if c.named is Role.HEADS and c.is_binary and not counted],
        [c for c in unnamed if not counted and _could_be_tosses(c, alone=len(columns) == 1)],
        [column for column in named if _is_two_valued(column) and not counted],
    ):
        # A legend or a summary beside the table fills few rows.
        fullest = max((column.share for column in fitting), default=0)
        fitting = [column for column in fitting if column.share >= fullest / 2]
        if len(fitting) == 2 and _follows_on(table, *fitting):
            return fitting[1]
        if len(fitting) > 1:
            raise _which(Role.SEQUENCE, "the tosses", fitting)
        if fitting:
            return fitting[0]
    return None


def _holds_counts(columns: list[Candidate]) -> bool:
    return any(c.named in (Role.SAME_SIDE, Role.HEADS) and not c.is_binary for c in columns)


def _could_be_tosses(column: Candidate, *, alone: bool) -> bool:
    """A few ones and zeros under no heading are more likely counts."""
    if column.is_binary:
        return alone or len(column.cells) >= 10 or most(len(cell) > 5 for cell in column.cells)
    return _is_two_valued(column) and (alone or column.kind is Kind.LETTER)


def _frequency(columns: list[Candidate], sequence: Candidate, table: Table) -> Candidate | None:
    """In "Heads, 52" and "Tails, 48", the number says how often. No such row comes twice."""
    numbers = [c for c in columns if c.kind is Kind.NUMBER and c.named is not Role.TOSSER]
    if sequence.kind not in ONE_TOSS or len(numbers) != 1:
        return None
    (column,) = numbers
    if column.named not in (None, Role.TOSSES) or column.cells[:2] in (
        ["1"],
        ["1", "2"],
        ["0", "1"],
    ):
        return None
    keys = [c.index for c in columns if c is not column and c.kind is not Kind.DATE]
    distinct = set(zip(*(column_of(table.rows, index) for index in keys), strict=True))
    return column if len(distinct) == len(table.rows) else None


def _is_two_valued(column: Candidate) -> bool:
    return len(set(column.cells)) <= 3 < len(column.cells) and not column.mostly(VERDICT_WORDS)


def _follows_on(table: Table, start: Candidate, landing: Candidate) -> bool:
    """Whether one column repeats the other's last row, as the starts of chained tosses do."""
    rows = table.rows[:500]
    sides = zip(column_of(rows, start.index), column_of(rows, landing.index), strict=True)
    agree = [landed[:1].lower() == began[:1].lower() for (_, landed), (began, _) in pairwise(sides)]
    return len(agree) >= 10 and sum(agree) >= 0.85 * len(agree)


def _preference(column: Candidate) -> tuple[bool, bool]:
    """Among columns of one role: "sequence_id" before a bare "id", and a date before a time."""
    words = plain_words(column.heading)
    return words in ("id", "time", "total") or column.named is Role.SEQUENCE, column.share < 0.5


def _by_name(column: Candidate, sequence: Candidate | None) -> Role | None:
    match column.named:
        case Role.SEQUENCE if column.kind is Kind.NUMBER:
            if sequence is None:
                return Role.TOSSES
            return Role.TRIAL if "seq" in plain_words(column.heading) else None
        case Role.SEQUENCE:
            is_verdict = column.mostly(VERDICT_WORDS) and sequence is None
            return Role.SAME_SIDE if is_verdict else None
        case Role.TOSSES | Role.HEADS | Role.TAILS | Role.OTHER_SIDE if sequence:
            return None  # The tosser's own counts.
        case Role.SAME_SIDE if sequence and sequence.kind is Kind.RUN:
            return None
        case Role.COIN if sequence is None and column.heading.lower() == "munt":
            return Role.TAILS if column.kind is Kind.NUMBER else Role.COIN
    return column.named


def _start_by_content(
    columns: list[Candidate], sequence: Candidate, table: Table
) -> Candidate | None:
    kinds = {Kind.SIDE} if _is_in_h_and_t(sequence) else ONE_TOSS
    sides = [
        column
        for column in columns
        if 3 * sum(kind_of(cell) in kinds for cell in column.cells) >= len(column.cells)
        and column.share >= 0.5
        and column.named in (None, Role.SEQUENCE)
        and not _NOT_A_START.search(column.heading.lower())
    ]
    if sequence.kind is not Kind.RUN:
        return next((column for column in sides if _follows_on(table, column, sequence)), None)
    if len(sides) > 1:  # The others may be the keys for heads and tails, or the last landing.
        sides = [c for c in sides if len(set(c.cells)) > 1 and c.index < sequence.index] or sides
    if len(sides) > 1:
        raise _which(Role.START, "the start side", sides)
    return sides[0] if sides else None


def _is_in_h_and_t(sequence: Candidate) -> bool:
    return any(kind_of(letter) is Kind.SIDE for letter in sequence.cells[0][:5])


def _by_content(
    column: Candidate, sequence: Candidate, roles: Mapping[Role, int | None], table: Table
) -> Role | None:
    if column.named is not None or column.share < 0.5:
        return None
    if column.kind in (Kind.DATE, Kind.COIN):
        return Role.DATE if column.kind is Kind.DATE else Role.COIN
    # A heading that we do not know says that the numbers or names are something else.
    if column.heading:
        return None
    if column.kind is Kind.NUMBER or all(map(TRIAL_NAME.fullmatch, column.cells)):
        varies = len(column.cells) == 1 or len(set(column.cells)) > 1
        return Role.TRIAL if varies and column.index < sequence.index else None
    if column.kind is not Kind.TEXT or column.index > sequence.index:
        return None  # Names come before the tosses, and comments after.
    # The entry scripts write a coin after the date or the start; a list of people begins with them.
    leads = all(
        (index := roles.get(role)) is None or column.index < index
        for role in (Role.DATE, Role.START)
    )
    role = Role.TOSSER if leads or Role.COIN in roles else Role.COIN
    if role not in roles:
        table.log.remark(f"Column {column.index + 1} has no heading, and was read as the {role}")
    return role


def _which(role: Role, what: str, columns: Sequence[Candidate]) -> QuestionError:
    return QuestionError(
        f"Which column holds {what}: {' or '.join(map(str, columns[:6]))}?",
        {
            f"{c.heading or 'Column'} ({c.index + 1})": ReadOptions(
                columns={role: str(c.index + 1)}
            )
            for c in columns[:6]
        },
    )
