"""Simple traits, by which faker types and players are described."""

from typing import NamedTuple

import numpy as np

from fakecoin.detect.learned.features import Signs
from fakecoin.flips import Reals

_SPAN = 10
_TYPE_STRENGTH = 12
"""How many of a player's own cases it takes to count as much as their type."""


class Trait(NamedTuple):
    """A rule that names a side when the last flips, so weighted, add up to ``needs`` or more."""

    name: str
    weights: tuple[int, ...]
    """Oldest first."""
    needs: int


TRAITS = (
    Trait("switching", (-1,), 1),
    Trait("after two", (1, -1, -1), 3),
    Trait("after three", (-1, -1, -1), 3),
    Trait("zigzagging", (-1, 1, -1), 3),
    Trait("evening up", (-1,) * _SPAN, 2),
)
_WEIGHTS = np.array(
    [(0,) * (_SPAN - len(trait.weights)) + trait.weights for trait in TRAITS], float
)
_NEEDS = np.array([trait.needs for trait in TRAITS])


def trait_outcomes(signs: Signs, times: int) -> Reals:
    """For the last ``times`` flips: 1 followed a trait, -1 defied it, 0 it named no side.

    Axes: time, sequence, trait.
    """
    before = signs[np.arange(-times, 0)[:, None] + np.arange(-_SPAN, 0)]
    sums = before.transpose(0, 2, 1) @ _WEIGHTS.T
    return np.asarray(np.sign(sums) * (np.abs(sums) >= _NEEDS) * signs[-times:, :, None])


def type_name(traits: Reals) -> str:
    """A name from how a type's people behave, so that it stays true after a refit."""
    switches, after_two, after_three, zigzags, evens_up = traits
    rules = (
        (switches > 0.68 or (zigzags > 0.62 and after_three < 0.45), "zigzagger"),
        (switches > 0.57, "switcher"),
        (switches < 0.46, "streaker"),
        (max(after_two, after_three, evens_up) > 0.56, "run cutter"),
        (zigzags < 0.45, "pair maker"),
    )
    return next((name for applies, name in rules if applies), "quirky")


def trait_rates(history: Signs, expected: Reals) -> dict[str, float]:
    """Each trait's rate in one player's recent flips, drawn towards what their type is like."""
    outcomes = trait_outcomes(history, len(history) - _SPAN)[:, 0]
    followed, cases = (outcomes > 0).sum(axis=0), np.count_nonzero(outcomes, axis=0)
    rates = (followed + _TYPE_STRENGTH * expected) / (cases + _TYPE_STRENGTH)
    return {trait.name: rate for trait, rate in zip(TRAITS, rates.tolist(), strict=True)}
