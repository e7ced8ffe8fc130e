"""A table by role: the cells of each, with what people leave unwritten filled in."""

from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate

from fakecoin.errors import InputError
from fakecoin.files.account import Log, quoted
from fakecoin.files.options import Role
from fakecoin.files.sheet import column_of
from fakecoin.files.tables import Table

FORMAT_VERSION = 1
"""Of our exports. Every earlier version stays readable."""


@dataclass(frozen=True)
class Fields:
    log: Log
    lines: list[int]
    cells: dict[Role, list[str]]
    headings: dict[Role, str]

    def __contains__(self, role: Role) -> bool:
        return role in self.cells

    def __getitem__(self, role: Role) -> list[str]:
        """One cell a row, all empty if the table has no such column."""
        return self.cells.get(role) or [""] * len(self.lines)

    @property
    def is_export(self) -> bool:
        """Our own files mean exactly what they say: a blank in them is no ditto mark."""
        return Role.FORMAT_VERSION in self.cells

    def names(self, role: Role, rows: list[int]) -> list[str]:
        """The names on the given rows. People write a name once and leave the cells below blank."""
        cells = self[role]
        if self.is_export or role not in self or all(map(cells.__getitem__, rows)):
            return [cells[row] for row in rows]
        filled = list(accumulate(cells, lambda above, cell: cell or above))
        lines = [self.lines[row] for row in rows if filled[row] and not cells[row]]
        if lines:
            self.log.remark(f"A blank {role} was taken to be the one above", lines)
        return [filled[row] for row in rows]


def fields_of(table: Table, roles: dict[Role, int]) -> Fields:
    cells = {role: column_of(table.rows, index) for role, index in roles.items()}
    for caption in table.captions:
        row = bisect(table.lines, caption.line)
        if caption.role not in roles and row < len(table.lines):
            cells.setdefault(caption.role, [""] * len(table.lines))[row] = caption.value
            table.log.remark(f"The {caption.role} was taken from a note", [caption.line])
    for role in {Role.TOSSER, Role.COIN} & cells.keys() - roles.keys():
        cells[role] = list(accumulate(cells[role], lambda above, cell: cell or above))
    for version in set(cells.get(Role.FORMAT_VERSION, ())):
        if version not in ("", *map(str, range(1, FORMAT_VERSION + 1))):
            raise InputError(f"It is in format {quoted(version)}, which needs a newer fakecoin.")
    headings = {role: table.heading(index) for role, index in roles.items()}
    return Fields(table.log, table.lines, cells, headings)
