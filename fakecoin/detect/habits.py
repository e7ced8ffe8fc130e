"""Habits that give fakers away: in one sequence as tells, and in a class as shared habits.

A habit is a rule that, at some flips, names a side from the flips before. A real coin follows any
such rule half the time, so every habit is a binomial count.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from fakecoin.flips import HEADS, Flips, FlipsLike, Ints, as_sequence, current_runs, longest_run
from fakecoin.simulate.runs import chance_of_no_run, chance_of_run, usual_longest_run

MOST_SHOWN = 3
FALSE_TELL_RATE = 0.02
"""The chance that a real coin shows any tell unprompted, shared among all the habits."""
FALSE_HABIT_RATE = 0.05
"""The chance that a class of real coins shares any habit, likewise."""
MAX_SAY = 2.5
"""In a coin's standard deviations: one held key must not pass for the habit of a class."""

_SUPPORTING_P_VALUE = 0.08
_RECENT_FLIPS = 10
_MIRROR = str.maketrans("HT", "TH")
_NUMBERS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight"], start=2))


class Count(NamedTuple):
    times: int
    out_of: int

    @classmethod
    def of(cls, happened: Iterable[object]) -> Self:
        truths = list(map(bool, happened))
        return cls(sum(truths), len(truths))

    @property
    def share(self) -> float | None:
        return self.times / self.out_of if self.out_of else None

    def p_value(self, chance: float = 0.5) -> float:
        """Two-sided, against a binomial."""
        fewer = bdtr(self.times, self.out_of, chance)
        more = bdtr(self.out_of - self.times, self.out_of, 1 - chance)
        return min(1.0, 2 * float(min(fewer, more)))


@dataclass(frozen=True, eq=False)
class Tell:
    """A habit as one sequence shows it."""

    family: str
    """Habits of one family say much the same thing."""
    sentence: str
    coin: str
    """What a real coin does."""
    p_value: float
    positions: Ints = field(repr=False)
    """The flips that show it, counted from 0."""


@dataclass(frozen=True)
class SharedHabit:
    """A habit as a class's fakers show it, beside the honest students and a coin."""

    family: str
    deed: str
    fakers: Count
    honest: Count
    coin: float
    shared_by: Count
    """The fakers who did it, or who did it on most of their occasions."""
    p_value: float

    @property
    def beyond_chance(self) -> bool:
        return self.p_value * (len(HABITS) + 2) < FALSE_HABIT_RATE


@dataclass(frozen=True)
class Habit:
    """It names heads after its pattern, and tails after the mirror image. A dot is any flip."""

    family: str
    pattern: str
    follows: str
    """The sentence's start for a player who follows the rule."""
    defies: str
    margin: int | None = None
    """If given, it is enough that so many more flips agree with the pattern than disagree."""
    tally: str = "{} times of {}"

    def outcomes(self, flips: Flips) -> NDArray[np.int8]:
        """For each flip: 1 followed the rule, -1 defied it, 0 the rule named no side."""
        signs = 2 * flips - 1
        agreement = np.zeros_like(signs)
        for lag, letter in enumerate(reversed(self.pattern), start=1):
            agreement[..., lag:] += {"H": 1, "T": -1, ".": 0}[letter] * signs[..., :-lag]
        needed = self.margin or len(self.pattern.replace(".", ""))
        return np.where(agreement >= needed, signs, -signs * (agreement <= -needed))

    def count(self, flips: Flips) -> tuple[Ints, Ints]:
        """How often each sequence followed the rule, and on how many occasions."""
        outcomes = self.outcomes(flips)
        return (outcomes == 1).sum(axis=-1), (outcomes != 0).sum(axis=-1)

    def tell(self, flips: Flips) -> Tell:
        outcomes = self.outcomes(flips)
        deed, leaning = (self.follows, 1) if outcomes.sum() >= 0 else (self.defies, -1)
        positions = np.flatnonzero(outcomes == leaning)
        count = Count(len(positions), int(np.count_nonzero(outcomes)))
        sentence, coin = f"{deed} {self.tally.format(*count)}", f"about {count.out_of / 2:.0f}"
        return Tell(self.family, sentence, coin, count.p_value(), positions)

    def shared(self, fakers: Sequence[Flips], honest: Sequence[Flips]) -> SharedHabit:
        (times, occasions), (honest_times, honest_occasions) = (
            np.array([self.count(flips) for flips in group], dtype=int).reshape(-1, 2).T
            for group in (fakers, honest)
        )
        deed = self.follows
        if 2 * times.sum() < occasions.sum():
            deed, times = self.defies, occasions - times
            honest_times = honest_occasions - honest_times
        pooled = Count(int(times.sum()), int(occasions.sum()))
        tossed = Count(int(honest_times.sum()), int(honest_occasions.sum()))
        surplus, limit = 2 * times - occasions, int(MAX_SAY * np.sqrt(np.median(occasions)))
        capped = Count((pooled.out_of + int(surplus.clip(-limit, limit).sum())) // 2, pooled.out_of)
        # A leaning that only the extreme students make, against the rest, is no evidence.
        p_value = capped.p_value() if 2 * capped.times > capped.out_of else 1.0
        return SharedHabit(self.family, deed, pooled, tossed, 0.5, Count.of(surplus > 0), p_value)


CHOOSING_HEADS = Habit("side", "", "You chose heads", "You chose tails")
SWITCHING = Habit("switching", "T", "You switched sides", "You repeated your last flip")


def _habits() -> Iterable[Habit]:
    yield from (CHOOSING_HEADS, SWITCHING)
    for length in (2, 3, 4):
        after = f"After {_NUMBERS[length]} alike you"
        yield Habit("runs", "T" * length, f"{after} switched", f"{after} carried on")
    for zigzag in ("HTH", "HTHT", "HTHTH"):
        after, pattern = f"After a zigzag like {zigzag} you", "THTHT"[-len(zigzag) :]
        yield Habit("zigzags", pattern, f"{after} kept it going", f"{after} broke it")
    for lag, number in _NUMBERS.items():
        copy, oppose = (
            f"You tend to {verb} what you did {number} flips ago"
            for verb in ("repeat", "do the opposite of")
        )
        yield Habit("echoes", "H".ljust(lag, "."), copy, oppose, tally="({} of {} times)")
    for pattern in ("HHT", "HTT", "HHHT", "THHT", "HHTT", "THTT", "HHTH"):
        mirrored = pattern.translate(_MIRROR)
        follows, defies = (
            f"You like to type {side} after {pattern}, and {other} after {mirrored}"
            for side, other in ("HT", "TH")
        )
        yield Habit("patterns", pattern, follows, defies, tally="({} of {} times)")
    led = f"When one side led the last {_RECENT_FLIPS} flips you"
    yield Habit("balance", "T" * _RECENT_FLIPS, f"{led} chose the other", f"{led} chose it", 2)


HABITS = tuple(_habits())
_Found = TypeVar("_Found", Tell, SharedHabit)


def find_tells(flips: FlipsLike, *, caught: bool = False) -> list[Tell]:
    """The strongest tells, at most one of a family.

    Among so many habits a coin always shows some, so there are none unless the strongest is beyond
    chance for the whole search, or a detector has ``caught`` the sequence already.

    >>> find_tells("HHHT" * 10)[0].sentence
    'You tend to repeat what you did four flips ago (36 of 36 times)'
    """
    flips = as_sequence(flips)
    if len(flips) < 2:
        return []
    tells = [_longest_run(flips), *(habit.tell(flips) for habit in HABITS)]
    sizes = Counter(tell.family for tell in tells)

    def p_value_in_family(tell: Tell) -> float:
        return tell.p_value * sizes[tell.family]

    tells.sort(key=p_value_in_family)
    if not caught and p_value_in_family(tells[0]) * len(sizes) > FALSE_TELL_RATE:
        return []
    return _one_of_a_family(one for one in tells if p_value_in_family(one) <= _SUPPORTING_P_VALUE)


def shared_habits(fakers: Sequence[Flips], honest: Sequence[Flips]) -> list[SharedHabit]:
    """The strongest habits, one of a family, then two classics: long runs and the first flip."""
    if not fakers:
        return []
    pooled = sorted((habit.shared(fakers, honest) for habit in HABITS), key=lambda h: h.p_value)
    # The longest run that most real coins reach, among the students who got furthest.
    length = max(map(len, fakers))
    run = max(run for run in range(1, 10) if chance_of_run(length, run) > 0.7)
    had_run = (
        Count.of(longest_run(flips[:length]) >= run for flips in group if len(flips) >= length)
        for group in (fakers, honest)
    )
    began = (Count.of(flips[0] == HEADS for flips in group) for group in (fakers, honest))
    return [
        *_one_of_a_family(habit for habit in pooled if habit.fakers.out_of),
        _once_each(f"You had a run of {run} or more", chance_of_run(length, run), *had_run),
        _once_each("You started with heads", 0.5, *began),
    ]


def _one_of_a_family(ranked: Iterable[_Found]) -> list[_Found]:
    strongest: dict[str, _Found] = {}
    for found in ranked:
        strongest.setdefault(found.family, found)
    return list(strongest.values())[:MOST_SHOWN]


def _once_each(deed: str, coin: float, fakers: Count, honest: Count) -> SharedHabit:
    return SharedHabit("classics", deed, fakers, honest, coin, fakers, fakers.p_value(coin))


def _longest_run(flips: Flips) -> Tell:
    longest = int(longest_run(flips))
    tail = min(chance_of_run(len(flips), longest), chance_of_no_run(len(flips), longest + 1))
    ends = np.flatnonzero(current_runs(flips) == longest)
    return Tell(
        "runs",
        f"Your longest run was {longest}",
        "usually {} to {}".format(*usual_longest_run(len(flips))),
        min(1.0, 2 * tail),
        (ends[:, None] - np.arange(longest)).ravel(),
    )
