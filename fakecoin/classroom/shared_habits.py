"""The habits that a class's fakers share, beside the honest students' and a coin's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from fakecoin.detect.habits import HABITS, Habit
from fakecoin.flips import HEADS, Flips, Ints, longest_run
from fakecoin.simulate.runs import chance_of_run

MAX_SEARCHED_HABITS = 3
FALSE_HABIT_RATE = 0.05
"""The chance that a class of real coins shows any habit, shared among all that are tried."""
MAX_SAY = 2.5
"""In a coin's standard deviations: one held key must not pass for the habit of a class."""

_TRIED = len(HABITS) + 2


@dataclass(frozen=True)
class Count:
    times: int
    out_of: int

    @property
    def share(self) -> float | None:
        return self.times / self.out_of if self.out_of else None

    def p_value(self, chance: float) -> float:
        """Two-sided, against a binomial."""
        fewer = bdtr(self.times, self.out_of, chance)
        more = bdtr(self.out_of - self.times, self.out_of, 1 - chance)
        return min(1.0, 2 * float(min(fewer, more)))


@dataclass(frozen=True)
class SharedHabit:
    deed: str
    """Addressed to the fakers: "You switched sides"."""
    fakers: Count
    honest: Count
    coin: float
    shared_by: Count
    """The fakers who did it, or who did it on most of their occasions."""
    p_value: float

    @property
    def beyond_chance(self) -> bool:
        return self.p_value * _TRIED < FALSE_HABIT_RATE


def shared_habits(fakers: Sequence[Flips], honest: Sequence[Flips]) -> list[SharedHabit]:
    """The strongest habits, one of a family, then two classics: long runs and the first flip."""
    if not fakers:
        return []
    pooled = [(habit.family, _pooled(habit, fakers, honest)) for habit in HABITS]
    strongest: dict[str, SharedHabit] = {}
    for family, habit in sorted(pooled, key=lambda pair: pair[1].p_value):
        if habit.fakers.out_of:
            strongest.setdefault(family, habit)
    return [
        *list(strongest.values())[:MAX_SEARCHED_HABITS],
        _long_run(fakers, honest),
        _once_each("You started with heads", lambda flips: flips[0] == HEADS, fakers, honest, 0.5),
    ]


def _pooled(habit: Habit, fakers: Sequence[Flips], honest: Sequence[Flips]) -> SharedHabit:
    surplus, occasions = _tally(habit, fakers)
    honest_surplus, honest_occasions = _tally(habit, honest)
    leaning = 1 if surplus.sum() >= 0 else -1
    limit = int(MAX_SAY * np.sqrt(np.median(occasions)))

    def count(surplus: Ints, occasions: Ints) -> Count:
        return Count(int(occasions.sum() + leaning * surplus.sum()) // 2, int(occasions.sum()))

    return SharedHabit(
        deed=habit.follows if leaning == 1 else habit.defies,
        fakers=count(surplus, occasions),
        honest=count(honest_surplus, honest_occasions),
        coin=0.5,
        shared_by=Count(int(np.sum(leaning * surplus > 0)), len(fakers)),
        p_value=_one_way(count(surplus.clip(-limit, limit), occasions)),
    )


def _one_way(count: Count) -> float:
    """A leaning that only the extreme students make, against the rest, is no evidence."""
    return count.p_value(0.5) if 2 * count.times > count.out_of else 1.0


def _tally(habit: Habit, group: Sequence[Flips]) -> tuple[Ints, Ints]:
    """For each student: times followed less times defied, and the two together."""
    outcomes = [habit.outcomes(flips) for flips in group]
    surplus = np.array([own.sum() for own in outcomes], dtype=np.int64)
    return surplus, np.array([np.count_nonzero(own) for own in outcomes], dtype=np.int64)


def _long_run(fakers: Sequence[Flips], honest: Sequence[Flips]) -> SharedHabit:
    """The longest run that most real coins reach, among the students who got furthest."""
    length = max(map(len, fakers))
    run = max(run for run in range(1, 10) if chance_of_run(length, run) > 0.7)
    return _once_each(
        f"You had a run of {run} or more",
        lambda flips: longest_run(flips) >= run,
        [flips for flips in fakers if len(flips) == length],
        [flips[:length] for flips in honest if len(flips) >= length],
        chance_of_run(length, run),
    )


def _once_each(
    deed: str,
    shows: Callable[[Flips], object],
    fakers: Sequence[Flips],
    honest: Sequence[Flips],
    coin: float,
) -> SharedHabit:
    faked, tossed = (
        Count(sum(bool(shows(flips)) for flips in group), len(group)) for group in (fakers, honest)
    )
    return SharedHabit(deed, faked, tossed, coin, faked, faked.p_value(coin))
