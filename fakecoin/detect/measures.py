"""The measures that studies of human randomness report, and the range of each for a fair coin.

docs/library.md defines them. NaN stands for a measure that a sequence is too short or too uniform
to have.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, entr, ndtr, ndtri

from fakecoin.detect.base import equal_batches
from fakecoin.detect.baselines.counting import pattern_counts
from fakecoin.detect.habits import CHOOSING_HEADS, SWITCHING
from fakecoin.flips import Flips, Floats, Ints, longest_run
from fakecoin.simulate.runs import usual_longest_run

LAGS = range(1, 6)
BLOCKS = range(1, 5)
COIN_SHARE = 0.95
"""The share of fair sequences inside a coin's range."""
RANGES_FILE = Path(__file__).with_name("coin_ranges.json")

_HABIT_RATES = {"heads_share": CHOOSING_HEADS, "switch_rate": SWITCHING}
_SERIAL = (*(f"lag_{lag}" for lag in LAGS), *(f"entropy_{block}" for block in BLOCKS))
_SIMULATED = (*_SERIAL, "lempel_ziv_normalised")
MEASURES = (
    *_HABIT_RATES,
    "longest_run",
    "runs_z",
    "runs_p",
    *_SERIAL,
    "lempel_ziv",
    "lempel_ziv_normalised",
)

_TAILS = np.array([1 - COIN_SHARE, 1 + COIN_SHARE]) / 2
_RANGE_LENGTHS = (*range(1, 128), *(round(128 * 2 ** (step / 4)) for step in range(29)))
_BATCH_FLIPS = 100_000
"""How many flips are measured at once; more would fall out of the processor's cache."""
_KEY_FLIPS = 64
_Keys = NDArray[np.integer]
"""The next _KEY_FLIPS flips from each place, as the bits of a number."""


def measure_all(sequences: Sequence[Flips]) -> dict[str, Floats]:
    """Each of MEASURES, for sequences of any lengths."""
    measured = {name: np.full(len(sequences), np.nan) for name in MEASURES}
    for rows, batch in equal_batches(sequences, _BATCH_FLIPS):
        for name, values in _measure(batch).items():
            measured[name][rows] = values
    return measured


def coin_ranges(lengths: Ints) -> dict[str, Floats]:
    """For each of MEASURES, the low and the high end at each length, as two rows."""
    distinct, places = np.unique(np.maximum(lengths, 1), return_inverse=True)
    ranges = {name: _simulated_range(name, distinct) for name in _SIMULATED}
    for name, habit in _HABIT_RATES.items():
        occasions = distinct - len(habit.pattern)
        ranges[name] = _ratio(_binomial_range(occasions), occasions)
    runs = [usual_longest_run(flips, COIN_SHARE) for flips in distinct.tolist()]
    ranges["longest_run"] = np.reshape(runs, (-1, 2)).T
    ranges["runs_z"] = np.outer(ndtri(_TAILS), np.ones(len(distinct)))
    ranges["runs_p"] = np.outer([1 - COIN_SHARE, 1], np.ones(len(distinct)))
    # Whole phrases, rounded outwards, so that both forms of the complexity tell the same.
    usual = _usual_phrases(distinct)
    low, high = (ranges["lempel_ziv_normalised"] * usual).round(2)
    ranges["lempel_ziv"] = np.array([np.floor(low), np.ceil(high)])
    ranges["lempel_ziv_normalised"] = ranges["lempel_ziv"] / usual
    return {name: np.where(lengths > 0, ranges[name][:, places], np.nan) for name in MEASURES}


def runs_z(batch: Flips) -> Floats:
    """Wald and Wolfowitz's test, given the number of heads. Above 0 is too many runs."""
    flips, heads = batch.shape[1], batch.sum(axis=1, dtype=float)
    expected = 2 * heads * (flips - heads) / flips
    variance = _ratio(expected * (expected - 1), flips - 1)
    return _ratio(SWITCHING.count(batch)[0] - expected, np.sqrt(variance))


def lag_correlations(batch: Flips) -> Iterator[Floats]:
    """The sample autocorrelation at each of LAGS."""
    centred = batch - batch.mean(axis=1, keepdims=True)
    squares = np.vecdot(centred, centred)
    for lag in LAGS:
        products = np.vecdot(centred[:, lag:], centred[:, :-lag])
        yield _ratio(products, squares * (lag < batch.shape[1]))


def block_entropy(batch: Flips, block: int) -> Floats:
    """The Shannon entropy, in bits, of the overlapping blocks of so many flips."""
    blocks = batch.shape[1] - block + 1
    if blocks < 1:
        return np.full(len(batch), np.nan)
    return np.asarray(entr(pattern_counts(batch, block) / blocks).sum(axis=1) / math.log(2))


def lempel_ziv(batch: Flips) -> Ints:
    """The number of phrases (Lempel and Ziv, 1976). Each is the shortest stretch not seen before.

    >>> lempel_ziv(np.array([list("0001101001000101")], dtype=np.int8)).tolist()
    [6]
    """
    # With a 1 and endless zeros after the flips, no two suffixes are equal.
    keys: _Keys = np.pad(batch, [(0, 0), (0, 1)], constant_values=1).astype(np.uint64)
    for width in (1, 2, 4, 8, 16, 32):
        keys = keys << width | _ahead(keys, width)
    order, ranks = _sort_suffixes(keys)
    rows = zip(keys, order, ranks, strict=True)
    return np.array([_count_phrases(*(one.data for one in row)) for row in rows])


def simulate_coin_ranges(seed: int = 1976) -> dict[str, list[list[float | None]]]:
    """The contents of RANGES_FILE: at some lengths, the ranges that have no formula."""
    rng, ranges = np.random.default_rng(seed), defaultdict(list)
    for flips in _RANGE_LENGTHS:
        coins = rng.integers(2, size=(10_000 if flips <= 256 else 2_000, flips), dtype=np.int8)
        measured = measure_all(list(coins))
        for name in _SIMULATED:
            values = measured[name][~np.isnan(measured[name])]
            ranges[name].append(_steadied_range(name, values, flips))
    return ranges


def _measure(batch: Flips) -> dict[str, Floats | Ints]:
    z, phrases = runs_z(batch), lempel_ziv(batch)
    return {
        **{name: _ratio(*habit.count(batch)) for name, habit in _HABIT_RATES.items()},
        "longest_run": longest_run(batch),
        "runs_z": z,
        "runs_p": 2 * ndtr(-np.abs(z)),
        **{f"lag_{lag}": one for lag, one in zip(LAGS, lag_correlations(batch), strict=True)},
        **{f"entropy_{block}": block_entropy(batch, block) for block in BLOCKS},
        "lempel_ziv": phrases,
        "lempel_ziv_normalised": phrases / _usual_phrases(batch.shape[1]),
    }


def _ratio(part: Floats | Ints, whole: Floats | Ints | int) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def _usual_phrases(flips: Ints | int) -> Floats:
    """What the number of phrases of a fair coin tends to."""
    return _ratio(np.asarray(flips), np.log2(flips))


def _ahead(values: _Keys, steps: int) -> _Keys:
    later = np.zeros_like(values)
    later[:, :-steps] = values[:, steps:]
    return later


def _sort_suffixes(keys: _Keys) -> tuple[Ints, _Keys]:
    """Each row's suffix array and its inverse, by doubling the number of flips compared."""
    ranks, width = np.empty_like(keys), _KEY_FLIPS
    while True:
        order = keys.argsort(axis=1)
        in_order = np.take_along_axis(keys, order, axis=1)
        is_new = np.ones(keys.shape, dtype=bool)
        is_new[:, 1:] = in_order[:, 1:] != in_order[:, :-1]
        np.put_along_axis(ranks, order, is_new.cumsum(axis=1), axis=1)
        if is_new.all():
            return order, ranks - 1
        keys, width = ranks << 32 | _ahead(ranks, width), 2 * width


def _count_phrases(keys: memoryview, order: memoryview, ranks: memoryview) -> int:
    """Of the earlier suffixes, the two nearest in sorted order share most with a phrase's."""
    flips, is_earlier = len(keys) - 1, bytearray(len(keys))
    phrases = start = 0
    while start < flips:
        rank, end = ranks[start], start
        for neighbour in is_earlier.rfind(1, 0, rank), is_earlier.find(1, rank):
            if neighbour >= 0:
                at, back = start, start - order[neighbour]
                while at < flips and not (differing := keys[at] ^ keys[at - back]):
                    at += _KEY_FLIPS
                end = max(end, at + _KEY_FLIPS - differing.bit_length())
        for passed in ranks[start : end + 1]:
            is_earlier[passed] = 1
        phrases, start = phrases + 1, end + 1
    return phrases


def _binomial_range(trials: Ints) -> Ints:
    """The central range of the successes among fair trials, exactly."""
    low = np.maximum(trials / 2 - np.sqrt(trials) - 2, 0).astype(int)  # Safely too low.
    while (is_too_low := bdtr(low, trials, 0.5) <= _TAILS[0]).any():
        low += is_too_low
    return np.array([low, trials - low])


def _steadied(name: str, values: Floats, flips: Ints | int, power: int = 1) -> Floats:
    """On a scale where a coin's range hardly moves with length. A power of -1 undoes it."""
    kind, _, size = name.partition("_")
    if kind == "entropy":
        return (values - int(size)) * np.float_power(flips, power) + int(size)
    return values * np.float_power(flips, power / 2) if kind == "lag" else values


def _steadied_range(name: str, values: Floats, flips: int) -> list[float | None]:
    if not len(values):
        return [None, None]
    ends = np.quantile(values, _TAILS, method="inverted_cdf")
    if name.startswith("entropy"):  # Many coins reach the most there is, so only less is unusual.
        ends = np.array([np.quantile(values, 1 - COIN_SHARE, method="lower"), int(name[-1])])
    low, high = _steadied(name, ends, flips)
    # Rounded outwards, so that a value which many coins share stays inside.
    return [math.floor(low * 1e5 - 0.1) / 1e5, math.ceil(high * 1e5 + 0.1) / 1e5]


def _simulated_range(name: str, lengths: Ints) -> Floats:
    """By the longest that was simulated the steadied ranges have settled, but Lempel-Ziv's."""
    beyond = np.nan if name.startswith("lempel_ziv") else None
    ends = [
        np.interp(np.log(lengths), np.log(_RANGE_LENGTHS), end, right=beyond)
        for end in _shipped_ranges()[name]
    ]
    return _steadied(name, np.array(ends), lengths, power=-1)


@cache
def _shipped_ranges() -> dict[str, Floats]:
    shipped = json.loads(RANGES_FILE.read_bytes())
    return {name: np.array(ends, dtype=float).T for name, ends in shipped.items()}
