"""A grid of text, which is what both text files and workbooks become."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter
from statistics import mode
from typing import Self, TypeAlias, TypeVar

from fakecoin.errors import InputError

MAX_ROWS = 2_000_000
MAX_CELLS = 12_000_000
MAX_TRIALS = 200_000
"""Also the most rows that hold anything but a single toss."""
WIDEST = 100
"""Only so many cells of a row are looked at to tell what it is."""

_SAMPLE_SIZE = 200
_GOLDEN_RATIO = (1 + 5**0.5) / 2

Row: TypeAlias = tuple[str, ...]
"""Clean cells, without empty ones at the end."""
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Sheet:
    name: str
    """Empty unless the file has several sheets."""
    rows: list[Row]
    """None of them is empty."""
    lines: list[int]
    """Where each row is in the file, counted from 1."""

    @classmethod
    def of(cls, name: str, rows: Sequence[Row], lines: Iterable[int]) -> Self:
        return cls(name, list(filter(None, rows)), list(compress(lines, rows)))


def trimmed(cells: Iterable[str]) -> Row:
    row = tuple(cells)
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]


def column_of(rows: Sequence[Row], index: int) -> list[str]:
    try:
        return list(map(itemgetter(index), rows))
    except IndexError:
        return [row[index] if index < len(row) else "" for row in rows]


def sample_of(items: Sequence[_Item]) -> Sequence[_Item]:
    """Enough items to judge the whole by, in order. Golden-ratio steps fall in with no cycle."""
    if len(items) <= _SAMPLE_SIZE:
        return items
    places = {int(step * _GOLDEN_RATIO % 1 * len(items)) for step in range(_SAMPLE_SIZE)}
    return [items[place] for place in sorted(places)]


def usual_width(rows: Sequence[Row]) -> int:
    return mode(map(len, sample_of(rows)))


def most(conditions: Iterable[object]) -> bool:
    """Whether more than half of them hold."""
    return sum(1 if condition else -1 for condition in conditions) > 0


def require_at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"It has more than {limit:,} {things}. Split it into parts.")
