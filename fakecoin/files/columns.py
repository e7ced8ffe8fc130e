"""Step 2, infer: what one column looks like, by its heading and its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from itertools import pairwise

import numpy as np

from fakecoin.files import words
from fakecoin.files.account import quoted
from fakecoin.files.layout import (
    COUNT_ROLES,
    NONE,
    VALID_ROLES,
    Role,
)
from fakecoin.files.tables import Table
from fakecoin.files.words import Kind, most

_NO_NAME = Kind.SIDE_WORD | Kind.RUN | Kind.DATE
_NEVER_HOLDS = {
    **dict.fromkeys([Role.COIN, Role.TRIAL, Role.DATASET], _NO_NAME | Kind.SIDE),
    **dict.fromkeys([Role.TOSS_NUMBER, *COUNT_ROLES], ~(Kind.NUMERIC | Kind.SHORT_RUN)),
    Role.TOSSER: _NO_NAME,
    Role.DATE: ~Kind.DATE,
}


class Clue(IntEnum):
    """Why some columns may hold the tosses, from the weakest reason to the strongest."""

    NONE = auto()
    TWO_VALUES = auto()
    SIDES = auto()
    HEADING = auto()
    SERIES = auto()
    RUNS = auto()
    HEADED_RUNS = auto()


@dataclass(frozen=True, eq=False)
class Column:
    table: Table
    index: int
    heading: str

    @property
    def named(self) -> list[Role]:
        return words.roles_named(self.heading)

    @property
    def hinted(self) -> list[Role]:
        return words.roles_hinted(self.heading)

    @cached_property
    def values(self) -> Counter[str]:
        return self.table.body.values(self.index)

    @cached_property
    def head(self) -> list[str]:
        """Its first cells, for where their order matters."""
        return self.table.body.texts_of(self.table.body.codes[self.index, :400])

    @cached_property
    def kind(self) -> Kind:
        """The commonest among its filled cells; but any run among tosses makes it runs."""
        counts = np.bincount(self.table.body.kinds[self.index, :100_000], minlength=Kind.RUN + 1)
        counts[Kind.EMPTY] = 0
        usual = Kind(int(counts.argmax())) or Kind.EMPTY
        return Kind.RUN if usual & Kind.TOSSES and counts[Kind.RUN] else usual

    @property
    def is_dense(self) -> bool:
        return most(self.head)

    @cached_property
    def numbers(self) -> list[int]:
        """The whole numbers among its first cells."""
        return [int(text) for text in self.head if text.isdecimal() and len(text) < 10]

    @cached_property
    def is_counter(self) -> bool:
        is_rising = most(b - a == 1 for a, b in pairwise(self.numbers))
        return is_rising and len(set(self.numbers)) >= min(3, len(self.head))

    @property
    def is_grouped(self) -> bool:
        """Whether its values stand in long blocks."""
        return 10 * sum(a != b for a, b in pairwise(self.head)) < len(self.head)

    @property
    def is_ticked(self) -> bool:
        return self.values.total() * 0.1 > sum(
            count for text, count in self.values.items() if text.lower() not in words.MARKS
        )

    @property
    def holds_marks(self) -> bool:
        is_in_letters = not self.kind & Kind.NUMERIC and self.can_be(Role.SEQUENCE)
        return (self.is_ticked or is_in_letters) and not words.RUNNING.search(self.heading)

    @property
    def holds_counts(self) -> bool:
        """Whether it holds counts that are no running total."""
        falls = any(0 < later < earlier for earlier, later in pairwise(self.numbers))
        return self.kind is Kind.NUMBER and falls and 1 not in self.numbers

    @property
    def names_trials(self) -> bool:
        return Role.TRIAL in self.named or bool(words.CONDITION.fullmatch(self.heading))

    def holds_streaks_of(self, tosses: "Column") -> bool:
        """Under "run" may stand the streak: it is 1 exactly where the side changes."""
        steps = zip(self.head[1:], pairwise(tosses.head), strict=True)
        signs = [(length == "1", before != side) for length, (before, side) in steps]
        return sum(map(all, signs)) >= max(0.9 * sum(map(any, signs)), 8)

    def is_chained_to(self, landings: "Column") -> bool:
        same = [a == b for a, b in zip(self.head[1:], landings.head, strict=False)]
        return len(same) >= 8 and sum(same) >= 0.9 * len(same) and len(landings.values) > 1

    @property
    def name(self) -> str:
        """For ``--column``: its heading where that is unmistakable, and otherwise its number."""
        is_plain = re.fullmatch(r"[^\W\d][\w.]*", self.heading) and self.heading.lower() != NONE
        is_unique = list(map(str.lower, self.table.headings)).count(self.heading.lower()) == 1
        return self.heading if is_plain and is_unique else str(self.index + 1)

    def __str__(self) -> str:
        is_unique = self.heading and self.table.headings.count(self.heading) == 1
        return quoted(self.heading) if is_unique else f"column {self.index + 1}"

    def can_be(self, role: Role) -> bool:
        """Whether its content allows the role."""
        if role is Role.START:
            is_coded = len(self.values) <= 3 and not self.kind & (Kind.COIN | Kind.DATE | Kind.RUN)
            return bool(self.kind & (Kind.SIDES | Kind.LETTER)) or is_coded
        if role in VALID_ROLES:
            return self.is_ticked and not self.kind & Kind.NUMBER
        if role is Role.SEQUENCE:
            return clue_in([self]) > Clue.NONE
        if role is Role.LABEL and role not in self.named:
            return most(words.is_fake(text, self.heading) is not None for text in self.values)
        return not self.kind & _NEVER_HOLDS.get(role, 0)


def symbols_among(columns: Sequence[Column]) -> Counter[str]:
    values: Counter[str] = sum((column.values for column in columns[:50]), Counter())
    symbols: Counter[str] = Counter()
    for text, count in values.most_common(40):
        symbols.update({s: n * count for s, n in Counter(words.symbols_in(text)).items()})
    return symbols


def clue_in(columns: Sequence[Column]) -> Clue:
    first = columns[0]
    is_meant = Role.SEQUENCE in first.hinted[:1] or Role.SEQUENCE in first.named
    if first.kind is Kind.RUN:
        return Clue.HEADED_RUNS if is_meant or Role.LABEL in first.hinted else Clue.RUNS
    symbols = symbols_among(columns)
    for code in words.MISSING_CODES | {"x"} if len(symbols) > 2 else ():
        del symbols[code]
    # A series may also have a code of its own that pads it.
    commonest = sum(count for _, count in symbols.most_common(2 if len(columns) < 5 else 3))
    is_two_valued = symbols.total() > 2 and commonest >= 0.8 * symbols.total()
    is_in_sides = first.kind & Kind.TOSSES and not first.kind & Kind.NUMBER
    if not is_in_sides and (
        not is_two_valued or first.kind is Kind.DATE or (first.is_counter and len(columns) < 3)
    ):
        return Clue.NONE
    if len(columns) >= 5 or (len(columns) > 1 and is_meant):
        return Clue.SERIES
    if is_meant and not (Role.TOSSES in first.hinted and first.kind & Kind.NUMBER):
        return Clue.HEADING
    return Clue.SIDES if is_in_sides else Clue.TWO_VALUES


def are_unique(columns: list[Column]) -> bool:
    """Whether no two of the first rows are the same in these columns."""
    rows = list(zip(*(column.head for column in columns), strict=True))
    return len(set(rows)) == len(rows)
