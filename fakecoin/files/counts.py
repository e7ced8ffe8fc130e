"""Tables of counts as tallies."""

import re
from dataclasses import fields as fields_of_class
from dataclasses import replace

from fakecoin.errors import InputError
from fakecoin.files.account import quoted
from fakecoin.files.alphabet import Alphabet
from fakecoin.files.fields import Fields
from fakecoin.files.letters import alphabets_to_try, choose_alphabet
from fakecoin.files.options import ReadOptions, Role, StartRule
from fakecoin.files.vocabulary import TOTAL
from fakecoin.flips import HEADS, TAILS
from fakecoin.study.data import Tally

MAX_COUNT = 10**9
TALLY_ROLES = [Role(field.name) for field in fields_of_class(Tally)[2:]]

_BY_START = {
    Role.STARTED_HEADS: (Role.HEADS_FROM_HEADS, Role.TAILS_FROM_HEADS),
    Role.STARTED_TAILS: (Role.HEADS_FROM_TAILS, Role.TAILS_FROM_TAILS),
}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. ']\d{3}){1,3}")

# A total and two parts that make it up. A table needs two of the three.
Split = tuple[Role, Role, Role]
_SAME_SIDE: Split = Role.TOSSES, Role.SAME_SIDE, Role.OTHER_SIDE
_HEADS: Split = Role.TOSSES, Role.HEADS, Role.TAILS


def holds_counts(fields: Fields) -> bool:
    return bool(_splits(fields)) or any(
        role in fields for role in [Role.FREQUENCY, *TALLY_ROLES[4:]]
    )


def read_tallies(fields: Fields, options: ReadOptions, tosser: str) -> tuple[Tally, ...]:
    """``tosser`` is the name for rows that give none."""
    if Role.FREQUENCY in fields:
        fields = _as_heads_and_tails(fields, options)
    splits = _splits(fields)
    roles = [role for split in splits for role in split if role in fields]
    roles += [role for role in TALLY_ROLES if role in fields and role not in roles]
    counts = _without_totals(fields, _counts(fields, roles))
    account = fields.log.account
    account.layout = account.layout or "counts"
    if splits == [_SAME_SIDE] and Role.HEADS in fields and Role.START not in fields:
        fields.log.remark(
            "The counts of heads are not used: they do not say how those tosses began"
        )

    rows = list(counts)
    starts, sides = fields[Role.START], Alphabet(options.heads or "h", options.tails or "t")
    tallies = []
    for row, name, coin in zip(
        rows, fields.names(Role.TOSSER, rows), fields.names(Role.COIN, rows), strict=True
    ):
        for split in splits:
            _complete(counts[row], split, fields.log.place(fields.lines[row]))
        start = {StartRule.HEADS: 1, StartRule.TAILS: 0}.get(options.start, sides.side(starts[row]))
        tallies.append(Tally(name or tosser, coin, **_tally_counts(counts[row], start)))
    return tuple(tallies)


def _as_heads_and_tails(fields: Fields, options: ReadOptions) -> Fields:
    """A row "Heads, 52" says the same as 52 heads and no tails."""
    sides = list(
        map(
            choose_alphabet(fields[Role.SEQUENCE], alphabets_to_try(options)).side,
            fields[Role.SEQUENCE],
        )
    )
    cells = {role: fields[role] for role in (Role.TOSSER, Role.COIN, Role.START) if role in fields}
    for role, wanted in (Role.HEADS, HEADS), (Role.TAILS, TAILS):
        cells[role] = [
            "" if side is None else count if side == wanted else "0"
            for side, count in zip(sides, fields[Role.FREQUENCY], strict=True)
        ]
    return replace(fields, cells=cells)


def _splits(fields: Fields) -> list[Split]:
    """The most telling counts that the table has."""
    by_start = [(total, *parts) for total, parts in _BY_START.items()]
    for splits in by_start, [_SAME_SIDE], [_HEADS]:
        if all(sum(role in fields for role in split) >= 2 for split in splits):
            return splits
    return []


def _counts(fields: Fields, roles: list[Role]) -> dict[int, dict[Role, int]]:
    """The counts of each row that has any."""
    counts = {}
    columns = [fields[role] for role in roles]
    for row, cells in enumerate(zip(*columns, strict=True)):
        numbers = list(map(_whole_number, cells))
        place = fields.log.place(fields.lines[row])
        if not any(any(map(str.isdigit, cell)) for cell in cells):
            if not fields.is_export:
                fields.log.remark("Lines without counts were skipped", [fields.lines[row]], 1)
        elif None not in numbers:
            counts[row] = {role: number or 0 for role, number in zip(roles, numbers, strict=True)}
        elif _is_called_total(fields, row):
            fields.log.remark("Totals were skipped", [fields.lines[row]])
        else:
            bad = numbers.index(None)
            raise InputError(
                f"On {place}, {quoted(fields.headings.get(roles[bad]) or roles[bad])} is "
                f"{quoted(cells[bad])}. It must be a whole number from 0 to {MAX_COUNT:,}."
            )
    return counts


def _whole_number(cell: str) -> int | None:
    """
    >>> [_whole_number(cell) for cell in ("523", "523.0", "1,000", "1.000", "0.504", "-3")]
    [523, 523, 1000, 1000, None, None]
    """
    try:
        number = float(
            re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else cell.replace(",", ".")
        )
    except ValueError:
        return None
    return int(number) if number.is_integer() and 0 <= number <= MAX_COUNT else None


def _is_called_total(fields: Fields, row: int) -> bool:
    names = (fields.cells[role][row] for role in (Role.TOSSER, Role.COIN) if role in fields)
    return not fields.is_export and any(map(TOTAL.fullmatch, names))


def _without_totals(
    fields: Fields, counts: dict[int, dict[Role, int]]
) -> dict[int, dict[Role, int]]:
    """Leave out rows called "total", and a last row without a name that sums up the others."""
    totals = {row for row in counts if _is_called_total(fields, row)}
    *parts, last = [row for row in counts if row not in totals] or [0]
    if len(parts) > 1 and not fields[Role.TOSSER][last] and not fields.is_export:
        sums = {role: sum(counts[row][role] for row in parts) for role in counts[last]}
        totals |= {last} if sums == counts[last] else set()
    if totals == counts.keys():
        return counts
    if totals:
        fields.log.remark("Totals were skipped", [fields.lines[row] for row in totals])
    return {row: numbers for row, numbers in counts.items() if row not in totals}


def _complete(counts: dict[Role, int], split: Split, place: str) -> None:
    """Work out the part that the table leaves out."""
    total, first, second = split
    if total not in counts:
        return
    counts.setdefault(first, counts[total] - counts.get(second, 0))
    counts.setdefault(second, counts[total] - counts[first])
    if min(counts[first], counts[second]) < 0 or counts[first] + counts[second] > counts[total]:
        raise InputError(f"On {place}, the counts come to more than its {counts[total]:,} tosses.")


def _tally_counts(counts: dict[Role, int], start: int | None) -> dict[str, int]:
    if Role.SAME_SIDE in counts:
        parts = counts[Role.SAME_SIDE], counts[Role.OTHER_SIDE]
        homes = {
            1: (Role.HEADS_FROM_HEADS, Role.TAILS_FROM_HEADS),
            0: (Role.TAILS_FROM_TAILS, Role.HEADS_FROM_TAILS),
            None: (Role.SAME_SIDE_ONLY, Role.OTHER_SIDE_ONLY),
        }
    elif Role.HEADS in counts:
        parts = counts[Role.HEADS], counts[Role.TAILS]
        homes = {
            1: _BY_START[Role.STARTED_HEADS],
            0: _BY_START[Role.STARTED_TAILS],
            None: (Role.HEADS_FROM_UNKNOWN, Role.TAILS_FROM_UNKNOWN),
        }
    else:
        return {role: counts.get(role, 0) for role in TALLY_ROLES}
    return dict(zip(homes[start], parts, strict=True))
