"""Fakers who use a trick: they copy their flips from somewhere, or react to the shown guess.

Each kind is a small share of the fakers, who follow their habits until they take the trick up. A
mixture of predictions is itself a prediction, so the evidence keeps its 5% promise.

The shown guess allows for copying but not for reacting, or else it would depend on itself.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fakecoin.detect.base import TRICK_CODES, Trick
from fakecoin.detect.learned.copying import Book, Sources
from fakecoin.detect.learned.features import Signs
from fakecoin.detect.live import CAUGHT_ODDS, TIE
from fakecoin.flips import Floats, Ints

SHARE = 0.005
"""The share of fakers who use each kind of trick from the first flip. As many more start later."""

_MEDIAN_START = 100
_COPY_LEAN = 0.98
"""A copier slips once in a hundred flips."""
_REACTION_LEAN = 0.9
"""Less sure than the habits can be, which therefore keep the credit for a plain zigzag."""
_LOG_NAMED = math.log(CAUGHT_ODDS / 2)
"""No trick is named on less evidence than this."""
_NO_DOUBT = 1e-5
"""A repeat this sure is named even though the pattern models foresee it too."""

# A situation is whether the last two guesses were right, the last switch and the last side.
_SITUATIONS = 16
_CELLS = np.hstack([np.eye(2 * _SITUATIONS), np.tile(np.eye(4), (_SITUATIONS // 2, 1))])
_CELLS = np.vstack([_CELLS, np.zeros(_CELLS.shape[1])]).astype(np.int32)
"""The tallies that a flip adds to, by situation and switch: its own, then the last guess's.

The last row is for a first flip, which adds to none.
"""


class TrickTrace(NamedTuple):
    """What tricks add along a block. Axes: sequence, time."""

    lean: Floats
    """The shown prediction, before the block and after each flip."""
    log_gain: Floats
    """The likelihood of all fakers over that of those who only follow their habits."""
    log_share: Floats
    """The share of fakers who use the likelier kind of trick; all of them, if a repeat is sure."""
    trick: Ints
    """Which trick that is; 0 if a copy has no source at the moment."""

    def named(self, log_evidence: Floats) -> NDArray[np.int8]:
        """After each flip, the code of the trick that gives most of the evidence, or 0."""
        clear = self.log_share > np.maximum(-math.log(2), _LOG_NAMED - log_evidence)
        return (self.trick * clear).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Tricks:
    """The belief about tricks, for a batch of sequences."""

    sources: Sources
    copiers: Floats
    """Their log likelihood over the habits', with their prior."""
    reactors: Floats
    """The same, over the shown predictions'."""
    situation: Ints
    tallies: NDArray[np.int32]

    @classmethod
    def start(cls, book: Book, count: int) -> Self:
        prior = np.full(count, math.log(SHARE))
        tallies = np.zeros((count, _CELLS.shape[1]), dtype=np.int32)
        return cls(Sources.start(book, count), prior, prior, np.zeros(count, np.int64), tallies)

    def take(self, rows: Ints) -> Self:
        return type(self)(
            self.sources.take(rows),
            self.copiers[rows],
            self.reactors[rows],
            self.situation[rows],
            self.tallies[rows],
        )

    def share(self, seen: int) -> Floats:
        """The share of fakers who use a trick, after so many flips."""
        plain = np.log(_plain_share(seen))
        both = np.logaddexp(plain, self.copiers) + np.logaddexp(plain, self.reactors)
        return np.asarray(-np.expm1(2 * plain - both))

    def advance(self, signs: Signs, habit: Floats, flips_seen: int) -> tuple[Self, TrickTrace]:
        """Take in a block. ``signs`` and ``habit``, the habits' lean, start a moment before it."""
        seen = np.arange(flips_seen, flips_seen + signs.shape[1])
        steps = signs[:, 1:] * signs[:, :-1]
        switches = steps < 0
        plain = _plain_share(seen)
        log_plain, log_starting = np.log(plain), np.log(plain[:-1] - plain[1:])

        sources, match = self.sources.advance(switches, seen)
        pull = (_COPY_LEAN - 2 * _COPY_LEAN * match.switch - habit) / (1 + match.doubt)
        ratios = 1 + pull[:, :-1] * steps / (1 + habit[:, :-1] * steps)
        copiers = _compound(self.copiers, ratios, log_starting)
        shown = np.logaddexp(log_plain, copiers)
        lean = habit + pull * np.exp(copiers - shown)

        foreseen = lean[:, :-1] * steps
        situation, tallies, reaction = self._react(foreseen > 2 * TIE, switches, signs)
        reactors = _compound(self.reactors, (1 + reaction * steps) / (1 + foreseen), log_starting)
        everyone = np.logaddexp(log_plain[1:], reactors[:, 1:])

        reacting = reactors[:, 1:] - everyone
        copying = copiers[:, 1:] - shown[:, 1:] + log_plain[1:] - everyone
        copied = match.trick[:, 1:] * (match.doubt[:, 1:] < 1)
        copying[(match.doubt[:, 1:] < _NO_DOUBT) & (copied == TRICK_CODES[Trick.REPEAT])] = 0
        trick = np.where(reacting > copying, TRICK_CODES[Trick.REACTING], copied)
        after = type(self)(
            sources, copiers[:, -1].copy(), reactors[:, -1].copy(), situation, tallies
        )
        return after, TrickTrace(
            lean, shown[:, 1:] + everyone, np.maximum(reacting, copying), trick
        )

    def _react(
        self, hits: NDArray[np.bool_], switches: NDArray[np.bool_], signs: Signs
    ) -> tuple[Ints, NDArray[np.int32], Floats]:
        """Shannon's mind-reading machine: expect what the player did in this situation before.

        While a situation is new, expect what they did after such a guess, right or wrong.
        """
        count, times = hits.shape
        situations = np.empty((count, times + 1), dtype=np.int64)
        situations[:, 0] = self.situation
        situations[:, 1:] = hits + 4 * switches + 8 * (signs[:, 1:] > 0)
        situations[:, 1:] += 2 * (situations[:, :-1] & 1)
        cells = 2 * situations[:, :-1]

        tallies = np.empty((times + 1, *self.tallies.shape), dtype=np.int32)
        tallies[0] = self.tallies
        tallies[1:] = _CELLS.take(np.where(signs[:, :-1], cells + switches, -1).T, axis=0)
        tallies.cumsum(axis=0, dtype=np.int32, out=tallies)
        rows = np.arange(0, tallies[1:].size, _CELLS.shape[1]).reshape(times, count).T

        lean: Floats = np.zeros(1)
        for cell, doubt in ((2 * _SITUATIONS + (cells & 2), 2), (cells, 1)):
            repeated, switched = tallies.take(rows + cell), tallies.take(rows + cell + 1)
            lean = (repeated - switched + doubt * lean) / (repeated + switched + doubt)
        return situations[:, -1].copy(), tallies[-1].copy(), _REACTION_LEAN * lean


def _plain_share(seen: Ints | int) -> Floats:
    """The prior share of fakers who have not taken up one kind of trick after so many flips."""
    return np.asarray(1 - SHARE - SHARE * seen / (seen + _MEDIAN_START))


def _compound(first: Floats, ratios: Floats, log_starting: Floats) -> Floats:
    """The log of a stake that each flip multiplies by its ratio, and that newcomers then add to."""
    growth = np.zeros((len(ratios), ratios.shape[1] + 1))
    np.log(ratios).cumsum(axis=1, out=growth[:, 1:])
    stakes = np.concatenate([first[:, None], log_starting - growth[:, 1:]], axis=1)
    return np.asarray(growth + np.logaddexp.accumulate(stakes, axis=1))
