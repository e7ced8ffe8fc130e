"""What a faker type sees before it predicts a flip.

Flips are signs here: 1 for heads, -1 for tails and 0 before the sequence starts. Time runs along
the first axis and sequences along the second. Every feature is relative to the last flip, so
swapping heads and tails changes none of them.

The remembered flips are packed into 64-bit words, the newest in the lowest bit. One AND then
compares the present with 64 moments of the past, and a bit count tallies what followed them.

Fitted models depend on the exact features: a change here needs a new `model.VERSION`.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from fakecoin.flips import Flips

Signs: TypeAlias = NDArray[np.int8]
Singles: TypeAlias = NDArray[np.float32]
_Words: TypeAlias = NDArray[np.uint64]

MEMORY = 192
"""How many flips back a pattern is recalled."""
DEPTH = 12
"""The longest pattern that is recalled."""
HISTORY = MEMORY + DEPTH - 1
"""How many flips before the newest one the features depend on."""

# Binary fractions keep the sums exact, so that the size of a batch cannot change a result.
_WORD_WEIGHTS = np.array([0.5, 0.75, 1], dtype=np.float32)
_SPANS = np.array([4, 8, 16, 32], dtype=np.uint64)[:, None, None]
_SPAN_MASKS = (1 << _SPANS) - 1
_SPAN_SCALES = 0.4 / np.sqrt(_SPANS.astype(np.float32))
# Short patterns recur often and say little each time, so they need more cases to be believed.
_DOUBT = np.array([6, 5, 4, 3, 2, 1.5, 1, 1, 1, 1, 1, 1], dtype=np.float32)[:, None, None, None]
_LENGTHS = np.arange(1, 7, dtype=np.uint8)[:, None, None]
_LOGS = (0.5 * np.log(np.arange(1, 66))).astype(np.float32)
_SHAPES = np.arange(16, dtype=np.uint64)[:, None, None]
_EARLY = np.array([4, 32], dtype=np.float32)[:, None, None]


class Recall(NamedTuple):
    """What followed earlier cases of the present pattern, recent cases counting for more.

    Axes: the pattern's length less one; as it stands, or mirrored too; time; sequence.
    """

    surplus: Singles
    """Repeats less switches."""
    cases: Singles


class View(NamedTuple):
    features: Singles
    """Axes: feature, time, sequence."""
    recall: Recall


def to_signs(batch: Flips) -> Signs:
    """A batch with one sequence a row, as signs with one sequence a column."""
    return np.ascontiguousarray(2 * batch.T - 1, dtype=np.int8)


def blank_history(count: int) -> Signs:
    """The history of sequences that have not started."""
    return np.zeros((HISTORY, count), dtype=np.int8)


def look(signs: Signs) -> View:
    """The view after each flip of ``signs`` but the first `HISTORY`, which are only remembered."""
    times = len(signs) - HISTORY
    words = _pack(signs)
    heads, tails, repeats, switches = now = words[:, :, DEPTH - 1 :]
    recent = signs[-times - DEPTH + 1 :]
    lags = recent[np.arange(DEPTH - 1, -1, -1)[:, None] + np.arange(times)]
    last = lags[0]
    recall = _recall(words[:2], recent, now[2:])
    extents = _extents(repeats[-1], switches[-1])
    groups = [
        lags[1:] * last * np.float32(0.5),
        lags[1:6] * lags[2:7] * np.float32(0.5),
        repeats[-1] & 15 == _SHAPES,
        *_runs(extents),
        *_balance(now, last),
        *_own_habits(recall, extents),
        _EARLY / (_EARLY + _tally(heads | tails)),
        np.ones((1, *last.shape), dtype=np.float32),
    ]
    return View(np.concatenate(groups, dtype=np.float32), recall)


def windows(bits: NDArray[Any], width: int) -> NDArray[Any]:
    """Each stretch along the last axis. `sliding_window_view` spends a tenth of a step checking."""
    *outer, length = bits.shape
    shape, strides = (*outer, length - width + 1, width), (*bits.strides, bits.strides[-1])
    return as_strided(bits, shape, strides)


def _pack(signs: Signs) -> _Words:
    """The memory after each flip. Axes: heads, tails, repeats, switches; word; time; sequence."""
    sides, steps = signs[1:].T, (signs[1:] * signs[:-1]).T
    bits = np.empty((4, *sides.shape), dtype=bool)
    bits[:] = sides > 0, sides < 0, steps > 0, steps < 0
    packed = np.packbits(windows(bits, MEMORY), axis=-1)
    return packed.view(">u8").transpose(0, 3, 2, 1).astype(np.uint64, order="C")


def _recall(sides: _Words, recent: Signs, steps: _Words) -> Recall:
    # Which earlier flips each flip equals, and which it mirrors.
    alike = np.where(recent > 0, sides, sides[::-1])
    times = steps.shape[2]
    matches = np.empty((DEPTH, 2, *steps.shape[1:]), dtype=np.uint64)
    matches[0] = alike[:, :, DEPTH - 1 :]
    for back in range(1, DEPTH):
        first = DEPTH - 1 - back
        np.bitwise_and(matches[back - 1], alike[:, :, first : first + times], out=matches[back])
    # What followed a match lies one bit below it.
    next_steps = steps << 1
    next_steps[:, :-1] |= steps[:, 1:] >> 63
    matches[:, 1] |= matches[:, 0]
    repeated, switched = _tally(matches & next_steps[0]), _tally(matches & next_steps[1])
    return Recall(repeated - switched, repeated + switched)


def _extents(repeats: _Words, switches: _Words) -> NDArray[np.uint8]:
    """The steps within the run in progress, the three runs before it, and the present zigzag."""
    extents = np.empty((5, *repeats.shape), dtype=np.uint8)
    for index in range(4):
        extents[index] = _trailing_ones(repeats)
        repeats = repeats >> (extents[index] + 1)
    extents[4] = _trailing_ones(switches)
    return extents


def _runs(extents: NDArray[np.uint8]) -> list[NDArray[np.generic]]:
    run, earlier, zigzag = extents[0], extents[1:4], extents[4]
    return [run + 1 == _LENGTHS, zigzag == _LENGTHS, _LOGS[extents], run == earlier, run > earlier]


def _own_habits(recall: Recall, extents: NDArray[np.uint8]) -> list[NDArray[np.generic]]:
    """What this person did after the same pattern, and how often it has come up.

    People think in runs, so beside every fixed length come the patterns that just cover this run,
    the last two runs, and this zigzag; and then the longest that have come up before.
    """
    _, times, count = extents.shape
    leanings = recall.surplus / (recall.cases / 2 + _DOUBT)
    depths = np.empty(extents.shape, dtype=np.intp)
    depths[:3] = extents[0] + 1, extents[0] + extents[1] + 2, extents[4] + 1
    depths[3:] = (recall.cases[1:] > 0).sum(axis=0)
    places = np.arange(leanings[0].size).reshape(2, times, count)
    chosen = leanings.take(np.minimum(depths, DEPTH - 1)[:, None] * places.size + places)
    cases = recall.cases[1:, 1]
    return [
        leanings.reshape(-1, times, count),
        chosen.reshape(-1, times, count),
        cases / (cases + 4),
    ]


def _balance(memory: _Words, last: Signs) -> list[NDArray[np.generic]]:
    """How far the last flip's side leads, and repeats lead switches, over several spans."""
    counts = np.bitwise_count(memory[:, -1, None] & _SPAN_MASKS) * _SPAN_SCALES
    heads, tails = _tally(memory[:2])
    overall = 0.4 * (heads - tails) / np.sqrt(heads + tails + 4)
    return [(counts[0] - counts[1]) * last, counts[2] - counts[3], (overall * last)[None]]


def _tally(memory: _Words) -> Singles:
    """Count the set bits, older words for less. The last three axes are word, time and sequence."""
    *outer, words, times, count = memory.shape
    bits = np.bitwise_count(memory).astype(np.float32).reshape(*outer, words, -1)
    return np.asarray(_WORD_WEIGHTS @ bits).reshape(*outer, times, count)


def _trailing_ones(words: _Words) -> NDArray[np.uint8]:
    return np.asarray(np.bitwise_count(words & ~(words + 1)))


FEATURES = len(look(np.zeros((HISTORY + 1, 1), dtype=np.int8)).features)
