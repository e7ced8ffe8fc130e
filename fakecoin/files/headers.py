"""Telling a header from a title, a note and a row of tosses."""

from itertools import pairwise

from fakecoin.files.captions import captions_in
from fakecoin.files.cells import TOSS_KINDS, Kind, is_long_run, kind_of
from fakecoin.files.options import Role
from fakecoin.files.sheet import WIDEST, Row, usual_width
from fakecoin.files.vocabulary import VERDICT_WORDS, role_named

TOP = 50
"""The first header is looked for in so many rows."""

_OUTCOME_ROLES = {Role.SEQUENCE, Role.SAME_SIDE}


def first_header(rows: list[Row]) -> int | None:
    """Of the rows above the first tosses, the one that names the most columns."""
    best, best_score, width = None, (0, 0, 0), usual_width(rows)
    for index, (row, below) in enumerate(pairwise([*rows[: TOP + 1], ()])):
        if not _could_be_header(row, below):
            if any(kind_of(cell) in TOSS_KINDS for cell in row[:WIDEST]) and not captions_in(row):
                break
            continue
        roles = _roles(row)
        filled = sum(map(bool, row))
        fits = filled > 1 and len(row) >= width - 1
        # A title is one cell above a wider table. A header of one cell stands above bare tosses.
        names_all = not roles.isdisjoint(_OUTCOME_ROLES) and (
            width == 1
            or all(kind_of(cell) in TOSS_KINDS or cell.isdigit() for cell in below[:WIDEST])
        )
        # Of two alike, the lower is nearer the tosses; but "success" may be a toss itself.
        score = len(roles), filled, index * VERDICT_WORDS.isdisjoint(map(str.lower, row))
        if (len(roles) > 1 or fits or names_all) and score > best_score and not captions_in(row):
            best, best_score = index, score
    return best


def is_later_header(rows: list[Row], index: int, first: int | None) -> bool:
    row = rows[index]
    if first is not None and (index <= first or same_headings(row, rows[first])):
        return index > first
    if len(row) < 2 or not _could_be_header(row, ()):
        return False
    roles = _roles(row)
    return len(roles) > 1 and not roles.isdisjoint(_OUTCOME_ROLES)


def _could_be_header(row: Row, below: Row) -> bool:
    numbers = []
    for index, cell in enumerate(row[:WIDEST]):
        kind = kind_of(cell)
        if kind is Kind.NUMBER:
            numbers.append(cell)
        elif kind is Kind.DATE:
            return False
        elif kind in TOSS_KINDS:
            # "Heads" and "HT" can be the headings of counts.
            counted = index < len(below) and kind_of(below[index]) is Kind.NUMBER
            if not counted or (is_long_run(cell) and not role_named(cell)):
                return False
    # Tosses in cells of their own may be headed 1, 2, 3, and a total may stand beside the headings.
    counts_up = len(numbers) > 2 and numbers == [str(count + 1) for count in range(len(numbers))]
    return not numbers or counts_up or {Role.START, Role.SEQUENCE} <= _roles(row)


def _roles(row: Row) -> set[Role]:
    return {role for cell in row[:WIDEST] if (role := role_named(cell))}


def same_headings(row: Row, other: Row) -> bool:
    return len(row) == len(other) and all(
        a.lower() == b.lower() for a, b in zip(row, other, strict=True)
    )
