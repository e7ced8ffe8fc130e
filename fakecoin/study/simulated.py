"""A simulated toss study with planted faults, and simulated re-codings of it."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from fakecoin.flips import Flips
from fakecoin.study.data import UNKNOWN, Study, Trial

TRIALS_EACH = 24
TOSSES_EACH = 100

PLANTED_FAULTS = (
    "Tosser C made up every trial.",
    "Tosser H made up trials 22 to 24.",
    "Tosser E copied 80 tosses of Tosser B's trial 5 into trial 12, with heads and tails swapped.",
    "Tosser J kept only trials with 49 to 51 same-side tosses.",
    "Tosser F often keyed in the same side when the coin had turned over.",
    "The re-coding of Tosser A's trial 8 is filed as trial 7.",
    "Tosser D is honest, though landing same side 60% of the time.",
)

_SAME_SIDE_RATES = dict(
    zip(
        "ABCDEFGHIJKL",
        (0.51, 0.5, 0.5, 0.6, 0.52, 0.51, 0.53, 0.51, 0.5, 0.5, 0.52, 0.51),
        strict=True,
    )
)
_COINS = ("1 euro", "50 cents", "10 pence", "Quarter")
_FIRST_DAY = datetime(2024, 3, 4, 10)
_RECODED_TRIALS = (3, 8, 15, 19)
_TYPIST_REPEATS = (0.45, 0.15, 0.02, 0.01)
"""The chance that a simulated faker extends a run of 1, 2, 3 or more."""


@dataclass(frozen=True, eq=False)
class SimulatedStudy:
    study: Study = field(repr=False)
    recodings: tuple[Trial, ...] = field(repr=False)
    """What an auditor would see on the videos of some honest trials."""


def simulated_study(seed: int = 0) -> SimulatedStudy:
    """Twelve tossers with 24 trials of 100 each, and the faults in PLANTED_FAULTS."""
    rng = np.random.default_rng(seed)
    reported: dict[tuple[str, int], Trial] = {}
    recodings = []
    for index, letter in enumerate(_SAME_SIDE_RATES):
        for number in range(1, TRIALS_EACH + 1):
            start = int(rng.integers(2))
            true = landings_from(start, _same_sides(letter, number, rng))
            if (letter, number) == ("E", 12):
                true[15:95] = 1 - reported["B", 5].landings[:80]
            keyed = _miskeyed(start, true, rng, leaning=letter == "F")
            if letter == "J" or (letter, number) == ("E", 12):
                keyed = true
            coin = _COINS[(index + number // 9) % len(_COINS)]
            trial = Trial.chained(f"Tosser {letter}", coin, str(number), start, keyed)
            date = _FIRST_DAY + timedelta(days=number // 6, minutes=10 * number)
            reported[letter, number] = replace(trial, date=date)
            if number in _RECODED_TRIALS and letter != "C":
                filed_as = 7 if (letter, number) == ("A", 8) else number
                recodings.append(_recoded(trial.tosser, filed_as, true, rng))
    return SimulatedStudy(Study(tuple(reported.values())), tuple(recodings))


def landings_from(start: int, same_side: NDArray[np.bool_]) -> Flips:
    """The landings of tosses that each start where the last one landed.

    >>> landings_from(1, np.array([True, False, True])).tolist()
    [1, 0, 0]
    """
    return np.asarray((start + np.cumsum(~same_side)) % 2, dtype=np.int8)


def _same_sides(letter: str, number: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    if letter == "C" or (letter == "H" and number >= 22):
        return _typed(rng)
    if letter == "J":
        return rng.permutation(TOSSES_EACH) < rng.integers(49, 52)
    return rng.random(TOSSES_EACH) < _SAME_SIDE_RATES[letter]


def _typed(rng: np.random.Generator) -> NDArray[np.bool_]:
    repeats, run = [], 0
    for draw in rng.random(TOSSES_EACH):
        repeats.append(draw < _TYPIST_REPEATS[min(run, len(_TYPIST_REPEATS) - 1)])
        run = run + 1 if repeats[-1] else 0
    return np.array(repeats)


def _miskeyed(start: int, landings: Flips, rng: np.random.Generator, *, leaning: bool) -> Flips:
    turned_over = np.diff(landings, prepend=start) != 0
    error_rate = 0.1 * turned_over if leaning else 0.005
    return landings ^ (rng.random(len(landings)) < error_rate)


def _recoded(tosser: str, number: int, landings: Flips, rng: np.random.Generator) -> Trial:
    """The auditor misses the odd toss, and cannot tell which side the tosser calls heads."""
    seen = (landings[rng.random(len(landings)) > 0.01] ^ rng.integers(2)).astype(np.int8)
    unknown = np.full_like(seen, UNKNOWN)
    return Trial(tosser, "", str(number), unknown, seen, unknown)
