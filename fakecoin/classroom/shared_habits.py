"""The habits that a class's fakers share, beside the honest students' and a coin's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from fakecoin.detect.habits import HABITS, Habit
from fakecoin.flips import HEADS, Flips, longest_run
from fakecoin.simulate.runs import chance_of_run

MAX_SEARCHED_HABITS = 3
FALSE_HABIT_RATE = 0.05
"""The chance that a class of real coins shows any habit, shared among all that are tried."""

_TRIED = len(HABITS) + 2


@dataclass(frozen=True)
class Count:
    times: int
    out_of: int

    @property
    def share(self) -> float | None:
        return self.times / self.out_of if self.out_of else None


@dataclass(frozen=True)
class SharedHabit:
    deed: str
    """Addressed to the fakers: "You switched sides"."""
    fakers: Count
    honest: Count
    coin: float

    @property
    def p_value(self) -> float:
        """Two-sided, against a coin."""
        times, out_of = self.fakers.times, self.fakers.out_of
        tail = min(bdtr(times, out_of, self.coin), bdtr(out_of - times, out_of, 1 - self.coin))
        return min(1.0, 2 * float(tail))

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
        _per_student(
            "You started with heads", lambda flips: flips[0] == HEADS, fakers, honest, 0.5
        ),
    ]


def _pooled(habit: Habit, fakers: Sequence[Flips], honest: Sequence[Flips]) -> SharedHabit:
    def count(group: Sequence[Flips], outcome: int) -> Count:
        outcomes = np.concatenate([[0], *map(habit.outcomes, group)])
        return Count(int(np.sum(outcomes == outcome)), int(np.count_nonzero(outcomes)))

    follows = count(fakers, 1)
    if 2 * follows.times >= follows.out_of:
        return SharedHabit(habit.follows, follows, count(honest, 1), 0.5)
    return SharedHabit(habit.defies, count(fakers, -1), count(honest, -1), 0.5)


def _long_run(fakers: Sequence[Flips], honest: Sequence[Flips]) -> SharedHabit:
    """The longest run that most real coins reach, among the students who got furthest."""
    length = max(map(len, fakers))
    run = max(run for run in range(1, 10) if chance_of_run(length, run) > 0.7)
    return _per_student(
        f"You had a run of {run} or more",
        lambda flips: longest_run(flips) >= run,
        [flips for flips in fakers if len(flips) == length],
        [flips[:length] for flips in honest if len(flips) >= length],
        chance_of_run(length, run),
    )


def _per_student(
    deed: str,
    shows: Callable[[Flips], object],
    fakers: Sequence[Flips],
    honest: Sequence[Flips],
    coin: float,
) -> SharedHabit:
    def count(group: Sequence[Flips]) -> Count:
        return Count(sum(bool(shows(flips)) for flips in group), len(group))

    return SharedHabit(deed, count(fakers), count(honest), coin)
