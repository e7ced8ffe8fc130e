"""Putting the cells of one row back in their columns."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from fakecoin.files.cells import LONG_RUN, ONE_TOSS, SIDE_WORD, Kind, kind_of
from fakecoin.files.options import Role
from fakecoin.files.sheet import WIDEST, Row, require_at_most, trimmed

Kinds: TypeAlias = tuple[Kind, ...]
Plan: TypeAlias = tuple[range, ...]
"""For each column, the cells of a row that belong in it."""

MAX_SHAPES = 500
"""Ways in which the rows of one table may be out of line."""

_NAMES = {Kind.TEXT, Kind.COIN}
_DECIMAL = re.compile(r"\D{0,4}[012],\d\d(?!\d).*")
_START_AND_RUN = re.compile(rf"({SIDE_WORD}|[ht])[ .:]+([htx]{{{LONG_RUN}}}.*)", re.IGNORECASE)


class Mender:
    """Moves cells so that as many as can be are of their column's usual kind."""

    def __init__(self, usual: Kinds, roles: Sequence[Role | None]) -> None:
        self.usual = usual
        coins = [i for i, role in enumerate(roles) if role is Role.COIN]
        self._coin = next(iter(coins or [i for i, k in enumerate(usual) if k is Kind.COIN]), None)
        self._kind_of = lru_cache(maxsize=4096)(kind_of)
        self._sides = [index for index, kind in enumerate(usual) if kind is Kind.SIDE]
        self._plans_made: dict[tuple[Kinds, int], Plan] = {}

    def has_sides_in_place(self, row: Row) -> bool:
        return all(
            index >= len(row) or self._kind_of(row[index]) in (Kind.SIDE, Kind.LETTER, Kind.EMPTY)
            for index in self._sides
        )

    def shifted(self, row: Row, surplus: int) -> Row:
        """``row`` has ``surplus`` cells too many, or too few if that is negative."""
        if len(row) > WIDEST:
            return row
        if surplus == -1 and self._sides and len(row) > (at := self._sides[-1]):
            if glued := _START_AND_RUN.fullmatch(row[at]):
                row, surplus = (*row[:at], *glued.groups(), *row[at + 1 :]), 0
        elif surplus > 0 and self._coin is not None:
            amount = ",".join(row[self._coin : self._coin + 2])
            if _DECIMAL.fullmatch(amount):
                row, surplus = (*row[: self._coin], amount, *row[self._coin + 2 :]), surplus - 1
        shape = tuple(map(self._kind_of, row)), surplus
        if shape not in self._plans_made:
            require_at_most(len(self._plans_made), MAX_SHAPES, "shapes of row")
            self._plans_made[shape] = self._best_plan(*shape)
        plan = self._plans_made[shape]
        return trimmed(", ".join(row[cells.start : cells.stop]) for cells in plan)

    def _best_plan(self, kinds: Kinds, surplus: int) -> Plan:
        def fit(plan: Plan) -> float:
            return sum(map(_fit, (kinds[part.start : part.stop] for part in plan), self.usual))

        return max(self._plans(kinds, surplus), key=fit)

    def _plans(self, kinds: Kinds, surplus: int) -> Iterator[Plan]:
        cells = tuple(range(index, index + 1) for index in range(len(kinds)))
        yield cells
        for at in reversed(range(len(kinds))):
            if surplus < 0:
                yield cells[:at] + (range(0),) * -surplus + cells[at:]
            elif surplus == 1 and _NAMES.issuperset(kinds[at : at + 2]):
                yield (*cells[:at], range(at, at + 2), *cells[at + 2 :])
        for at in range(len(kinds) if surplus > 0 else 0):
            yield cells[:at] + cells[at + surplus :]
        # The same cells in another order.
        left = {kind: [cell for cell in cells if kinds[cell.start] is kind] for kind in Kind}
        yield tuple(left[kind].pop(0) if left[kind] else range(0) for kind in self.usual)


def _fit(kinds: Kinds, wanted: Kind) -> float:
    if wanted in kinds or (wanted in ONE_TOSS and ONE_TOSS.intersection(kinds)):
        return {Kind.RUN: 10, Kind.SIDE: 2}.get(wanted, 1)
    return 0.5 if wanted in _NAMES and _NAMES.intersection(kinds) else 0
