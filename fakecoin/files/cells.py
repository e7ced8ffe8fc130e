"""Step 2, infer: a grid with the kind of each cell, for judging many rows at once."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fakecoin.files.account import Log
from fakecoin.files.load import Codes, Grid, encoded
from fakecoin.files.words import MISSING_CODES, Kind, clean, kind_of
from fakecoin.flips import Ints

Kinds: TypeAlias = Sequence[Kind]
"""Of the first cells of a row, up to the last that is filled."""
Mask: TypeAlias = NDArray[np.bool_]

_WIDEST = 100
_SAMPLE = np.sort(np.arange(200) * (1 + 5**0.5) / 2 % 1)
"""Shares of the way down a table. Golden-ratio steps fall in with no cycle."""
_ALL_NINES = str.maketrans("012345678", "9" * 9)
_DIGITS_MATTER = re.compile(r"[-+]?9|-?9+\.9|[^a-wyzA-WYZ.:/]{8,}|\[.*|-?9[9.,]*[eE].*")
# On a tie the earlier wins: a heading is text, so it must not decide what its column holds.
_FAMILIES = Kind.NUMERIC, Kind.DATE, Kind.TOSSES | Kind.LETTER, Kind.WORDS


@dataclass(frozen=True)
class Cells:
    """Some rows of a grid, none of them empty."""

    texts: list[str]
    text_kinds: NDArray[np.uint16]
    codes: Codes
    lines: Ints
    log: Log

    @classmethod
    def cleaned(cls, grid: Grid, log: Log) -> Self:
        """Numbers and times differ only in their digits, so few of them need a look."""
        texts = list(grid.texts)
        forms = "\0".join(texts).translate(_ALL_NINES).split("\0")
        places: dict[str, int] = defaultdict(count().__next__)
        form_of = np.fromiter(
            map(places.__getitem__, forms if len(forms) == len(texts) else texts), int
        )
        is_typical = [clean(form) is form and not _DIGITS_MATTER.fullmatch(form) for form in places]
        kinds = np.array(list(map(kind_of, places)), np.uint16)[form_of]
        renamed = np.arange(len(texts), dtype=np.int32)
        for code in np.flatnonzero(~np.array(is_typical)[form_of]).tolist():
            texts[code] = text = clean(texts[code])
            kinds[code], renamed[code] = kind_of(text), code if text else 0
        codes = grid.codes if renamed[1:].all() else renamed[grid.codes]
        return cls(texts, kinds, codes, grid.lines, log).rows(np.asarray(codes.any(axis=0)))

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, which: Mask | Ints) -> Self:
        which = np.flatnonzero(which) if which.dtype == bool else which
        if len(which) == len(self):
            return self
        if len(which) and which[-1] - which[0] + 1 == len(which):  # No need to copy.
            span = slice(which[0], which[-1] + 1)
            return replace(self, codes=self.codes[:, span], lines=self.lines[span])
        return replace(self, codes=self.codes.take(which, axis=1), lines=self.lines[which])

    def row(self, index: int) -> list[str]:
        """Up to its last filled cell."""
        codes = self.codes[:, index]
        return self.texts_of(codes[: codes.nonzero()[0].max(initial=-1) + 1])

    def texts_of(self, codes: Codes | Ints) -> list[str]:
        return list(map(self.texts.__getitem__, codes.tolist()))

    def same_as(self, index: int) -> Mask:
        return np.asarray((self.codes == self.codes[:, [index]]).all(axis=0))

    @cached_property
    def kinds(self) -> NDArray[np.uint16]:
        return self.text_kinds.take(self.codes)

    def holding(self, wanted: Kind) -> Mask:
        return np.asarray(self.kinds & np.uint16(wanted) != 0)

    @cached_property
    def changes(self) -> Mask:
        """Whether each row has other kinds than the one before."""
        kinds = self.kinds[:_WIDEST]
        return np.append(True, (kinds[:, 1:] != kinds[:, :-1]).any(axis=0))[: len(self)]

    @cached_property
    def _patterns(self) -> tuple[list[Kinds], Ints]:
        firsts = np.flatnonzero(self.changes)
        places: dict[tuple[int, ...], int] = defaultdict(count().__next__)
        found = map(places.__getitem__, zip(*self.kinds[:_WIDEST, firsts].tolist(), strict=True))
        of_row = np.repeat(np.fromiter(found, int), np.diff(firsts, append=len(self)))
        ends = [
            max((at + 1 for at, kind in enumerate(row) if kind > 1), default=0) for row in places
        ]
        return [list(map(Kind, row[:end])) for row, end in zip(places, ends, strict=True)], of_row

    def where(self, test: Callable[[Kinds], bool]) -> Mask:
        """The rows that pass. Rows with the same kinds are tested once."""
        patterns, of_row = self._patterns
        return np.array(list(map(test, patterns)), bool)[of_row]

    @cached_property
    def _sample(self) -> Self:
        return self.rows(np.unique((_SAMPLE * len(self)).astype(int))) if len(self) > 200 else self

    def values(self, column: int) -> Counter[str]:
        """Of the filled cells in a sample of the column."""
        sample = self._sample
        return Counter(self.texts_of(sample.codes[column][sample.kinds[column] != Kind.EMPTY]))

    @cached_property
    def is_dense(self) -> list[bool]:
        """For each of the first columns, whether most cells are neither empty nor padding."""
        codes = self._sample.codes[:_WIDEST]
        padding = [c for c in np.unique(codes).tolist() if self.texts[c] in {"", *MISSING_CODES}]
        return list(map(bool, 2 * np.isin(codes, padding).sum(axis=1) < codes.shape[1]))

    @cached_property
    def families(self) -> list[Kind]:
        """What most cells in each of the first columns are: numbers, dates, tosses or words."""
        counts = np.array([self._sample.holding(kind)[:_WIDEST].sum(axis=1) for kind in _FAMILIES])
        return [_FAMILIES[own.argmax()] if own.any() else Kind(0) for own in counts.T]

    @cached_property
    def first_column(self) -> int:
        return int(self._sample.codes.any(axis=1).argmax())

    @cached_property
    def run_column(self) -> int:
        return int(self.holding(Kind.RUN)[:_WIDEST].sum(axis=1).argmax())

    def skip(self, why: str) -> None:
        """List these rows as left out, and tell the check how many tosses may be among them."""
        if len(self):
            self.log.remark(why, self.lines, len(self))
            is_sum = self.where(lambda kinds: Kind.SIDE_WORD in kinds and Kind.NUMBER in kinds)
            runs = self.texts_of(self.codes[self.holding(Kind.RUN)])
            singles = self.holding(Kind.SIDES).any(axis=0) & ~is_sum
            self.log.account.unread += int(singles.sum()) + sum(map(len, runs))

    def _knowing(self, texts: list[str]) -> Self:
        kinds = np.append(self.text_kinds, np.array(list(map(kind_of, texts)), np.uint16))
        return replace(self, texts=self.texts + texts, text_kinds=kinds)

    def with_column(self, texts: list[str], indices: Ints) -> Self:
        codes = np.where(indices, indices + len(self.texts), 0).astype(np.int32)
        return replace(self._knowing(texts), codes=np.vstack([self.codes, codes]))

    def mended(self, which: Mask, mend: Callable[[list[str], int], Iterable[list[str]]]) -> Self:
        """With some rows written anew by ``mend``, which gives one row or several for each."""
        rows, places = [], []
        for index in np.flatnonzero(which).tolist():
            new = list(mend(row := self.row(index), line := int(self.lines[index])))
            rows += new
            places += [index] * len(new)
            if new != [row]:
                self.log.remark("Cells were put back in their columns", [line])
        if not rows:
            return self
        texts, codes = encoded(rows)
        codes = np.where(codes, codes + len(self.texts), 0)[: len(self.codes)]
        codes = np.pad(codes, [(0, len(self.codes) - len(codes)), (0, 0)])
        origins = np.append(np.flatnonzero(~which), places)
        order = np.argsort(origins, kind="stable")
        codes = np.hstack([self.codes[:, ~which], codes]).take(order, axis=1)
        return replace(self._knowing(texts), codes=codes, lines=self.lines[origins][order])
