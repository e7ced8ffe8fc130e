"""What the heading and a sample of the cells say about each column of a table."""

import re
from dataclasses import dataclass

from fakecoin.files.account import quoted
from fakecoin.files.cells import Kind, is_long_run, usual_kind
from fakecoin.files.options import Role
from fakecoin.files.sheet import WIDEST, column_of, most, sample_of
from fakecoin.files.tables import Table
from fakecoin.files.vocabulary import role_named

_CANNOT_HOLD: dict[Role | None, set[Kind]] = {
    Role.START: {Kind.DATE, Kind.COIN},
    Role.COIN: {Kind.SIDE, Kind.DATE},
    Role.DATE: {Kind.SIDE, Kind.COIN},
    Role.TRIAL: {Kind.SIDE},
}
_BITS = re.compile(r"[01][01\s,;]*(\.0)?|\d[.,]?\d*e\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    index: int
    heading: str
    named: Role | None
    cells: list[str]
    """The filled cells of a sample of rows."""
    kind: Kind
    share: float
    """Of the rows in which it is filled."""

    def __str__(self) -> str:
        return quoted(self.heading) if self.heading else f"column {self.index + 1}"

    def mostly(self, words: frozenset[str]) -> bool:
        return most(cell.lower() in words for cell in self.cells)

    @property
    def is_binary(self) -> bool:
        bits = sum(bool(_BITS.fullmatch(cell)) or cell.lower() == "x" for cell in self.cells)
        return bits > 0.8 * len(self.cells)


def candidates_of(table: Table) -> list[Candidate]:
    rows = sample_of(table.rows)
    candidates = []
    for index in range(min(max(map(len, rows)), WIDEST)):
        heading = table.heading(index)
        named = role_named(heading)
        cells = [cell for cell in column_of(rows, index) if cell]
        share = len(cells) / len(rows)
        if named and not cells:  # A name or a start may be given only where it changes.
            cells = [cell for cell in column_of(table.rows, index) if cell][:100]
        # Notes may outnumber the trials that they stand between.
        kind = Kind.RUN if 10 * sum(map(is_long_run, cells)) > len(cells) else usual_kind(cells)
        if kind in _CANNOT_HOLD.get(named, ()) and not table.is_export:
            named = None  # The header was edited, and the rows were not.
        if cells:
            candidates.append(Candidate(index, heading, named, cells, kind, share))
    return candidates
