"""Habits that give fakers away, counted on one sequence.

A habit is a rule that, at some flips, names a side from the flips before. A real coin follows any
such rule half the time.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import bdtr

from fakecoin.flips import Flips, Ints, current_runs, longest_run, parse_flips
from fakecoin.simulate.runs import chance_of_no_run, chance_of_run, usual_longest_run

MAX_TELLS = 3
FALSE_TELL_RATE = 0.02
"""The chance that a real coin shows any tell unprompted, shared among all the habits."""

_SUPPORTING_P_VALUE = 0.08
_RECENT_FLIPS = 10
_MIRROR = str.maketrans("HT", "TH")


@dataclass(frozen=True, eq=False)
class Tell:
    """A habit as one sequence shows it."""

    family: str
    """Tells of one family say much the same thing."""
    sentence: str
    coin: str
    """What a real coin does."""
    p_value: float
    positions: Ints
    """The flips that show it, counted from 0."""


@dataclass(frozen=True)
class Habit:
    family: str
    rule: Callable[[Ints], Ints]
    """From flips as ±1, the side named after each of them; 0 names none."""
    follows: str
    """The sentence's start for a player who follows the rule."""
    defies: str

    def outcomes(self, flips: Flips) -> Ints:
        """For each flip: 1 followed the rule, -1 defied it, 0 the rule named no side."""
        signs = 2 * flips.astype(np.int64) - 1
        return np.concatenate([[0], self.rule(signs)[:-1] * signs[1:]])

    def tell(self, flips: Flips) -> Tell:
        outcomes = self.outcomes(flips)
        deed, leaning = (self.follows, 1) if outcomes.sum() >= 0 else (self.defies, -1)
        positions = np.flatnonzero(outcomes == leaning)
        return _count_tell(self.family, deed, positions, int(np.count_nonzero(outcomes)))


def _runs(signs: Ints) -> Ints:
    return current_runs((signs > 0).astype(np.int8))


def _switch_after_run(signs: Ints, length: int) -> Ints:
    return -signs * (_runs(signs) >= length)


def _switch_after_zigzag(signs: Ints, length: int) -> Ints:
    straightened = signs * (-1) ** np.arange(len(signs))
    return -signs * (_runs(straightened) >= length)


def _copy(signs: Ints, lag: int) -> Ints:
    return np.pad(signs, (lag - 1, 0))[: len(signs)]


def _even_up(signs: Ints) -> Ints:
    surplus = np.convolve(signs, np.ones(_RECENT_FLIPS, dtype=np.int64))[: len(signs)]
    return np.where(np.abs(surplus) >= 2, -np.sign(surplus), 0)


def _heads_after(signs: Ints, pattern: str) -> Ints:
    match = np.convolve(signs, 2 * parse_flips(pattern)[::-1] - 1)[: len(signs)]
    return np.where(np.abs(match) == len(pattern), np.sign(match), 0)


def _habits() -> list[Habit]:
    habits = [Habit("switching", np.negative, "You switched sides", "You repeated your last flip")]
    for length, word in ((2, "two"), (3, "three"), (4, "four")):
        rule, after = partial(_switch_after_run, length=length), f"After {word} alike you"
        habits.append(Habit("runs", rule, f"{after} switched", f"{after} carried on"))
    for zigzag in ("HTH", "HTHT", "HTHTH"):
        rule = partial(_switch_after_zigzag, length=len(zigzag))
        after = f"After a zigzag like {zigzag} you"
        habits.append(Habit("zigzags", rule, f"{after} kept it going", f"{after} broke it"))
    for lag in range(2, 9):
        back = f"the flip {lag} back"
        rule = partial(_copy, lag=lag)
        habits.append(Habit("echoes", rule, f"You copied {back}", f"You reversed {back}"))
    for pattern in ("HHT", "HTT", "HHHT", "THHT", "HHTT", "THTT", "HHTH"):
        rule = partial(_heads_after, pattern=pattern)
        mirror = pattern.translate(_MIRROR)
        follows, defies = (
            f"You went on from {pattern} to {side} (or {mirror} to {side.translate(_MIRROR)})"
            for side in "HT"
        )
        habits.append(Habit("patterns", rule, follows, defies))
    leading = f"When one side led the last {_RECENT_FLIPS} flips you"
    habits.append(Habit("balance", _even_up, f"{leading} chose the other", f"{leading} chose it"))
    return habits


HABITS = _habits()


def find_tells(flips: Flips, *, caught: bool = False) -> list[Tell]:
    """The strongest tells, at most one of a family.

    Among so many habits a coin always shows some, so there are none unless the strongest is beyond
    chance for the whole search, or a detector has ``caught`` the sequence already.

    >>> find_tells(parse_flips("HHHT" * 10))[0].sentence
    'You copied the flip 4 back 36 times of 36'
    """
    if len(flips) < 2:
        return []
    tells = [_favourite_side(flips), _longest_run(flips), *(habit.tell(flips) for habit in HABITS)]
    sizes = Counter(tell.family for tell in tells)

    def p_value_in_family(tell: Tell) -> float:
        return tell.p_value * sizes[tell.family]

    tells.sort(key=p_value_in_family)
    if not caught and p_value_in_family(tells[0]) * len(sizes) > FALSE_TELL_RATE:
        return []
    strongest: dict[str, Tell] = {}
    for tell in tells:
        if p_value_in_family(tell) <= _SUPPORTING_P_VALUE:
            strongest.setdefault(tell.family, tell)
    return list(strongest.values())[:MAX_TELLS]


def _favourite_side(flips: Flips) -> Tell:
    side = int(flips.mean() >= 0.5)
    positions = np.flatnonzero(flips == side)
    chosen = f"You chose {('tails', 'heads')[side]}"
    return _count_tell("side", chosen, positions, len(flips))


def _count_tell(family: str, deed: str, positions: Ints, occasions: int) -> Tell:
    p_value = min(1.0, 2 * float(bdtr(occasions - len(positions), occasions, 0.5)))
    sentence = f"{deed} {len(positions)} times of {occasions}"
    return Tell(family, sentence, f"about {occasions / 2:.0f}", p_value, positions)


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
