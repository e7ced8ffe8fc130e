"""Strings of 0 and 1 that a spreadsheet took for numbers. What they lost cannot be restored."""

import re
from collections.abc import Sequence

from fakecoin.errors import InputError
from fakecoin.files.account import quoted
from fakecoin.files.cells import AS_A_FLOAT, StoredNumber
from fakecoin.files.fields import Fields
from fakecoin.files.options import Role
from fakecoin.files.sheet import most, sample_of

_DIGITS_KEPT = 15
_ROUNDED = re.compile(rf"1(?=0*1)[01]{{{_DIGITS_KEPT - 1}}}0{{10,}}")
_LONGEST_TOTAL = 5


def refuse_mangled_flips(fields: Fields) -> None:
    cells = fields[Role.SEQUENCE]
    mangled = _mangled(cells)
    if mangled:
        row = next(row for row, cell in enumerate(cells) if cell in mangled)
        raise InputError(
            f"A spreadsheet has turned the flips on {fields.log.place(fields.lines[row])} into the "
            f"number {quoted(cells[row], 24)}, which loses leading zeros and all but "
            f"{_DIGITS_KEPT} digits. Enter them again in cells formatted as text, or use H and T."
        )


def _mangled(cells: Sequence[str]) -> set[str]:
    numbers = [cell for cell in set(cells) if cell[:1].isdigit()]
    sample = sample_of(list(filter(None, cells)))
    # Under h and t, or under single flips, a short number is a total.
    shortest = (
        1 if most(cell[0].isdigit() and len(cell) > 1 for cell in sample) else _LONGEST_TOTAL + 1
    )
    mangled = {
        cell
        for cell in numbers
        if AS_A_FLOAT.fullmatch(cell)
        or (
            isinstance(cell, StoredNumber)
            and len(cell) >= shortest
            and (len(cell) > _DIGITS_KEPT or not cell.strip("01"))
        )
    }
    long = {cell for cell in numbers if len(cell) > _DIGITS_KEPT}
    if all(map(_ROUNDED.fullmatch, long)):
        mangled |= long
    lengths = set(map(len, numbers))
    if shortest == 1 and len(numbers) >= 12 and len(lengths) > 1 and not long:
        # By chance, one in two would begin with 0.
        mangled |= set(numbers) if all(cell[0] == "1" for cell in numbers) else set()
    return mangled
