"""A table by role: the cells of each, with what people leave unwritten filled in."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass

from fakecoin.errors import InputError
from fakecoin.files.account import Log, quoted
from fakecoin.files.cells import LONG_RUN, SIDE_WORD
from fakecoin.files.options import Role
from fakecoin.files.sheet import column_of, most, sample_of
from fakecoin.files.tables import Table

FORMAT_VERSION = 1
"""Of our exports. Every earlier version stays readable."""

_WORD_THEN_LETTERS = re.compile(rf"({SIDE_WORD})\W++((?:[htx]\W*+){{{LONG_RUN}}}.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Fields:
    log: Log
    lines: list[int]
    cells: dict[Role, list[str]]
    headings: dict[Role, str]
    is_export: bool

    def __contains__(self, role: Role) -> bool:
        return role in self.cells

    def __getitem__(self, role: Role) -> list[str]:
        """One cell a row, all empty if the table has no such column."""
        return self.cells.get(role) or [""] * len(self.lines)

    def cells_on(self, role: Role, rows: list[int]) -> list[str]:
        """``rows`` are in order, and are usually all there are."""
        return (
            self[role] if len(rows) == len(self.lines) else list(map(self[role].__getitem__, rows))
        )

    def filled_down(self, role: Role) -> list[str]:
        """People write a name once, and leave the cells below it blank."""
        return self[role] if self.is_export else _filled_down(self[role])

    def names(self, role: Role, rows: list[int]) -> list[str]:
        """The names that hold on the given rows, each in its commonest capitals."""
        written = self.cells_on(role, rows)
        if role not in self or self.is_export:
            return written
        names, distinct = written, set(written)
        if "" in distinct:
            names = list(map(self.filled_down(role).__getitem__, rows))
            self._remark_on_changes(
                f"A blank {role} was taken to be the one above", rows, written, names
            )
        if len(set(map(str.lower, distinct))) == len(distinct):
            return names
        usual: dict[str, str] = {}
        for name, _ in Counter(names).most_common():
            usual.setdefault(name.lower(), name)
        alike = [usual[name.lower()] for name in names]
        self._remark_on_changes(
            f"A {role} in other capitals was taken to be the same", rows, names, alike
        )
        return alike

    def _remark_on_changes(
        self, text: str, rows: list[int], old: list[str], new: list[str]
    ) -> None:
        if old != new:
            self.log.remark(
                text, (self.lines[r] for r, a, b in zip(rows, old, new, strict=True) if a != b)
            )


def fields_of(table: Table, roles: dict[Role, int]) -> Fields:
    cells = {role: column_of(table.rows, index) for role, index in roles.items()}
    for caption in table.captions:
        row = bisect(table.lines, caption.line)
        if caption.role in roles:
            table.log.remark(f"A note on the {caption.role} gave way to its column", [caption.line])
        else:
            if caption.role not in cells:
                cells[caption.role] = [""] * len(table.lines)
            cells[caption.role][row] = caption.value
            table.log.remark(f"The {caption.role} was taken from a note", [caption.line])
    if Role.SEQUENCE in cells and Role.START not in cells:
        cells |= _starts_in_words(cells[Role.SEQUENCE], table.log)
    for role in {Role.TOSSER, Role.COIN} & cells.keys() - roles.keys():
        cells[role] = _filled_down(cells[role])
    for version in set(cells.get(Role.FORMAT_VERSION, ())):
        if version not in ("", *map(str, range(1, FORMAT_VERSION + 1))):
            raise InputError(f"It is in format {quoted(version)}, which needs a newer fakecoin.")
    headings = {role: table.heading(index) for role, index in roles.items()}
    return Fields(table.log, table.lines, cells, headings, table.is_export)


def _starts_in_words(cells: list[str], log: Log) -> dict[Role, list[str]]:
    """In "Heads h t t h", the word is the start and the letters are the tosses."""
    if not most(map(_WORD_THEN_LETTERS.fullmatch, sample_of(cells))):
        return {}
    log.remark("The word before each sequence was read as its start")
    found = [(cell, _WORD_THEN_LETTERS.fullmatch(cell)) for cell in cells]
    return {
        Role.START: [parts[1] if parts else "" for _, parts in found],
        Role.SEQUENCE: [parts[2] if parts else cell for cell, parts in found],
    }


def _filled_down(cells: list[str]) -> list[str]:
    above = ""
    return [above := cell or above for cell in cells]
