"""Flips that are copied from somewhere: a famous number, a counter, a shift register, oneself.

Everything here works on *switches* (1 where a flip differs from the one before), so a copy with
heads and tails swapped is the same copy. A *key* is the last 32 switches, the newest in the highest
bit: the more of their latest switches two keys share, the smaller their XOR.

Each source names the next switch, with its *doubt*: the odds that the match is only chance.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fakecoin.detect.base import TRICK_CODES, Trick
from fakecoin.detect.learned.features import windows
from fakecoin.flips import Flips, Floats, Ints

Bits: TypeAlias = NDArray[np.uint8]

DIGITS = 1000
"""How far each famous number is known."""
MAX_REGISTER_BITS = 20

_KEY_BITS = 32
_SPARE_SWITCHES = 8
"""A register must explain this many more switches than it takes to solve it."""
_TAIL = 2 * MAX_REGISTER_BITS + _SPARE_SWITCHES
"""How many switches are kept at hand: enough to solve the largest register."""
_OPENING = np.unpackbits(np.frombuffer(b"faking", np.uint8))
"""Stands for the switches before any sequence. Zeros would match every long run."""
_SCEPTICISM = 32
"""A match is half believed when it is this much rarer than the best that chance would give."""
_REGISTER_DOUBT = 0.01
_SHORTEST_COPY = 8
"""A shorter motif, over and over, is a habit: it is predicted, but not named as a trick."""

# An entry of `OwnFlips`, from the top: the newer part of a key, a slot, the rest, the next switch.
_REST_BITS = 14
_REST = 2**_REST_BITS - 1
_SLOT_SHIFT = _REST_BITS + 1
_SLOT_BITS = 24
_GROUP_SHIFT = _SLOT_SHIFT + _SLOT_BITS


class Match(NamedTuple):
    """What a source expects next. Axes: sequence, moment."""

    switch: Ints
    doubt: Floats
    trick: Ints
    """As in `TRICK_CODES`."""

    def or_better(self, other: "Match") -> "Match":
        better = other.doubt < self.doubt
        return Match(*(np.where(better, new, old) for new, old in zip(other, self, strict=True)))


class Book:
    """Fixed sequences, indexed to find the longest match with any stretch of any of them."""

    def __init__(self, entries: Ints, sequences: int) -> None:
        self._entries = np.sort(entries)
        self._sequences = sequences

    @classmethod
    @cache
    def famous(cls) -> Self:
        sequences = [*_digit_sequences(), *_counters()]
        return cls(_entries(sequences), len(sequences))

    def with_runs(self, runs: Sequence[Flips]) -> Self:
        """This book and a player's earlier runs, read both ways."""
        forwards = [(Trick.EARLIER_RUN, run) for run in runs]
        backwards = [(Trick.EARLIER_RUN_BACKWARDS, run[::-1]) for run in runs]
        entries = np.append(self._entries, _entries(forwards + backwards))
        return type(self)(entries, self._sequences + 2 * len(runs))

    def match(self, keys: Ints, seen: Ints) -> Match:
        # The longest match is a neighbour in sorted order.
        wanted = keys << 8
        after = self._entries.searchsorted(wanted)
        below, above = (self._entries.take(at, mode="clip") for at in (after - 1, after))
        best = np.where(below ^ wanted < above ^ wanted, below, above)
        apart = best >> 8 ^ keys
        # A whole key matches early on only at the start of a sequence, and starts are few.
        candidates = np.where(apart, len(self._entries), self._sequences)
        return Match(best & 1, _doubt(apart, candidates, seen), best >> 1 & 127)


def _entries(sequences: Sequence[tuple[Trick, Flips]]) -> Ints:
    """For each flip but a sequence's first: the key before it, its trick's code and its switch."""
    parts, codes = [], []
    for trick, flips in sequences:
        parts += [_OPENING, np.zeros(1, np.uint8), np.not_equal(flips[1:], flips[:-1])]
        codes += [np.zeros(_TAIL + 1, int), np.full(len(parts[-1]), TRICK_CODES[trick])]
    switches, code = np.concatenate(parts), np.concatenate(codes)[_KEY_BITS:]
    keys = _keys(windows(switches[:-1], _KEY_BITS))
    return np.asarray((keys << 8 | code << 1 | switches[_KEY_BITS:])[code > 0])


def _digit_sequences() -> Iterator[tuple[Trick, Flips]]:
    one = 10 ** (DIGITS + 10)  # The spare digits take up the rounding.
    for number, odd_even, high_low in (
        (16 * _arccot(5, one) - 4 * _arccot(239, one), Trick.PI_ODD_EVEN, Trick.PI_HIGH_LOW),
        (_e(one), Trick.E_ODD_EVEN, Trick.E_HIGH_LOW),
        (math.isqrt(2 * one**2), Trick.ROOT_TWO_ODD_EVEN, Trick.ROOT_TWO_HIGH_LOW),
        ((one + math.isqrt(5 * one**2)) // 2, Trick.GOLDEN_ODD_EVEN, Trick.GOLDEN_HIGH_LOW),
    ):
        digits = _digits(str(number)[:DIGITS])
        yield odd_even, digits % 2
        yield high_low, digits // 5


def _arccot(x: int, one: int) -> int:
    """Gregory's series, for Machin's formula."""
    total, power, odd = 0, one // x, 1
    while power:
        total += power // odd if odd % 4 == 1 else -(power // odd)
        power, odd = power // x**2, odd + 2
    return total


def _e(one: int) -> int:
    total, term, count = 0, one, 0
    while term:
        count += 1
        total, term = total + term, term // count
    return total


def _counters() -> Iterator[tuple[Trick, Flips]]:
    """1, 10, 11, 100 and so on, and the same padded to 3 to 8 bits, going round again."""
    for width in (0, *range(3, 9)):
        numbers = [*range(2**width), *range(8)] if width else range(128)
        yield Trick.COUNTING, _digits("".join(f"{number:b}".zfill(width) for number in numbers))


def _digits(text: str) -> Flips:
    return np.frombuffer(text.encode(), np.int8) - np.int8(ord("0"))


@dataclass(frozen=True, eq=False)
class OwnFlips:
    """Every stretch of some sequences so far, forwards and backwards.

    A stretch's slot is twice the flips that it took to see it, plus one if it reads forwards. So
    the entry that sorts just below a key's own is its latest earlier match, if it has any.
    """

    older: Ints
    rows: Ints
    """Each sequence's row of ``older``."""
    newer: Ints

    @cached_property
    def entries(self) -> Ints:
        """Merged only when needed: the many branches of a look-ahead never are."""
        return np.sort(np.hstack([self.older[self.rows], self.newer]), kind="stable")

    def latest(self, rows: Ints, wanted: Ints) -> Ints:
        """The entry just below each one wanted, in that row's own sequence."""
        found, first = np.empty_like(wanted), 0
        for row, alike in groupby(rows.tolist()):
            block = slice(first, first := first + len(list(alike)))
            entries = self.entries[row]
            found[block] = entries[entries.searchsorted(wanted[block]) - 1]
        return found


@dataclass(frozen=True, eq=False)
class Sources:
    """Where a batch of sequences could be copied from."""

    book: Book
    tail: Bits
    """Each sequence's last switches."""
    own: OwnFlips
    rows: Ints
    """Each sequence's row in ``own``, which the branches of a look-ahead share."""
    taps: Ints
    """Of the register that explained each sequence at the last look, as a mask for keys, or 0."""

    @classmethod
    def start(cls, book: Book, count: int) -> Self:
        zeros = np.zeros(count, dtype=np.int64)
        # One entry that sorts below every other, and matches none.
        own = OwnFlips(np.full((1, 1), -1), np.zeros(1, dtype=np.int64), np.empty((1, 0), np.int64))
        return cls(book, np.tile(_OPENING, (count, 1)), own, zeros, zeros)

    def take(self, rows: Ints) -> Self:
        return type(self)(self.book, self.tail[rows], self.own, self.rows[rows], self.taps[rows])

    def advance(self, new: NDArray[np.bool_], seen: Ints) -> tuple[Self, Match]:
        """The best match at each moment: before the ``new`` switches, and after each.

        ``seen`` counts the flips at those moments.
        """
        switches = np.concatenate([self.tail, new], axis=1, dtype=np.uint8)
        stretches = windows(switches[:, _TAIL - _KEY_BITS :], _KEY_BITS)
        keys = _keys(stretches)
        match = self.book.match(keys, seen)

        own, again = self._own_match(switches, stretches, keys, seen)
        match = match.or_better(again)

        taps = _follow_registers(self.taps, switches, int(seen[0]))
        if taps.any():
            parity = np.bitwise_count(keys & taps).astype(np.int64) & 1
            doubt = np.where(taps, _REGISTER_DOUBT, np.inf)
            code = np.full_like(keys, TRICK_CODES[Trick.SHIFT_REGISTER])
            match = match.or_better(Match(parity, doubt, code))
        tail = switches[:, -_TAIL:].copy()
        return type(self)(self.book, tail, own, np.arange(len(new)), taps[:, -1].copy()), match

    def _own_match(
        self, switches: Bits, stretches: Bits, keys: Ints, seen: Ints
    ) -> tuple[OwnFlips, Match]:
        count, moments = keys.shape
        both = np.empty((count, 2 * moments - 1), dtype=np.int64)
        both[:, ::2] = keys
        both[:, 1::2] = np.packbits(stretches[:, 1:], axis=-1).view(">u4")[..., 0]
        first_slot = 2 * int(seen[0]) + 1
        slots = np.arange(first_slot, first_slot + both.shape[1])
        entries = both >> _REST_BITS << _GROUP_SHIFT | slots << _SLOT_SHIFT | (both & _REST) << 1
        # Read backwards, what follows a stretch is the switch before it. The last key's is to come.
        entries[:, :-1:2] |= switches[:, _TAIL:]
        entries[:, 1::2] |= switches[:, _TAIL - _KEY_BITS : -_KEY_BITS]

        order = entries.argsort(axis=1) + np.arange(0, both.size, both.shape[1])[:, None]
        below = np.full(both.shape, -1)
        below.put(order[:, 1:], entries.take(order[:, :-1]))
        wanted = entries[:, ::2]
        best = np.maximum(below[:, ::2], self.own.latest(self.rows, wanted & -2))

        apart = best ^ wanted
        doubt = _doubt(apart >> 1 & _REST, 2 * seen + 1, seen)
        doubt[apart >> _GROUP_SHIFT != 0] = np.inf
        slots_back = (wanted >> _SLOT_SHIFT) - (best >> _SLOT_SHIFT)
        trick = np.where(slots_back & 1, TRICK_CODES[Trick.BACKWARDS], TRICK_CODES[Trick.REPEAT])
        trick *= slots_back >= 2 * _SHORTEST_COPY
        return OwnFlips(self.own.entries, self.rows, entries[:, :-1]), Match(best & 1, doubt, trick)


def _keys(stretches: Bits) -> Ints:
    return np.packbits(stretches, axis=-1, bitorder="little").view("<u4")[..., 0].astype(np.int64)


def _doubt(apart: Ints, candidates: Ints, seen: Ints) -> Floats:
    """From the XOR of two keys. A match cannot be longer than the sequence."""
    least = 2 ** np.maximum(_KEY_BITS - seen, 0)
    return np.asarray(np.maximum(apart, least) * (_SCEPTICISM / 2**_KEY_BITS * candidates))


def _follow_registers(taps: Ints, switches: Bits, seen: int) -> Ints:
    """The taps at each moment. They are solved for after 24 switches, and at each 48th."""
    moments = switches.shape[1] - _TAIL + 1
    path = taps[:, None].repeat(moments, axis=1)
    looks = [_TAIL // 2, *range(max(math.ceil(seen / _TAIL), 1) * _TAIL, seen + moments, _TAIL)]
    for look, until in zip(looks, [*looks[1:], seen + moments], strict=True):
        # The first flip is no switch, so the nth switch comes with flip n + 1.
        if 0 < (moment := look + 1 - seen) < moments:
            recent = switches[:, moment : moment + _TAIL][:, -look:]
            path[:, moment : until + 1 - seen] = [[_solve_register(row)] for row in recent.tolist()]
    return path


def _solve_register(switches: list[int]) -> int:
    """The taps of the shortest linear feedback shift register, by Berlekamp and Massey's method.

    >>> f"{_solve_register([0, 1, 1] * 8):032b}"[:4]  # Each is the sum of the two before.
    '1100'
    """
    longest = (len(switches) - _SPARE_SWITCHES) // 2
    # The newest switch is the highest bit, one above a key's.
    taps = fallback = 1 << _KEY_BITS
    length = recent = 0
    for index, switch in enumerate(switches):
        recent = recent >> 1 | switch << _KEY_BITS
        fallback >>= 1
        if (recent & taps).bit_count() & 1:
            before, taps = taps, taps ^ fallback
            if 2 * length <= index:
                length, fallback = index + 1 - length, before
                if length > longest:
                    return 0
    return taps ^ 1 << _KEY_BITS
