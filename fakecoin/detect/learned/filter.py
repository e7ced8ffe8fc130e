"""The learned filter: people's habits, as fitted, mixed with the tricks that players try."""

import hashlib
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from fakecoin.detect.base import Trace, as_rows
from fakecoin.detect.learned import unfitted
from fakecoin.detect.learned.copying import Book
from fakecoin.detect.learned.features import to_signs
from fakecoin.detect.learned.habit_filter import HabitFilter, HabitState
from fakecoin.detect.learned.model import Model, sample_people
from fakecoin.detect.learned.traits import trait_rates, type_name
from fakecoin.detect.learned.tricks import Tricks
from fakecoin.detect.live import Inside, LiveDetector, faker_probability, in_blocks, remembered
from fakecoin.disk import write_whole
from fakecoin.flips import Flips, FlipsLike, Floats, Ints
from fakecoin.simulate.source import Seed

SHIPPED_MODEL = Path(__file__).with_name("people.json")

_BLOCK_FLIPS = 2**17
"""How many flips are searched for tricks at once, which bounds the memory taken."""


@dataclass(frozen=True, eq=False)
class LearnedState:
    habits: HabitState
    tricks: Tricks
    log_evidence: Floats
    p_heads: Floats

    def take(self, rows: Ints) -> Self:
        habits, tricks = self.habits.take(rows), self.tricks.take(rows)
        return type(self)(habits, tricks, self.log_evidence[rows], self.p_heads[rows])


class LearnedFilter(LiveDetector[LearnedState]):
    """Weighs people and their tricks against both the ideal coin and coins tossed by hand.

    Without a model it takes the one in the package.

    >>> LearnedFilter().judge("HTHHTHTTHT" * 5).verdict
    'fake'
    """

    title = "Learned filter"
    summary = "Learns your habits as you type, starting from those of hundreds of real people."
    remembers = True
    batch_rows = 64

    def __init__(self, model: Model | None = None) -> None:
        self.model = model or Model.read(SHIPPED_MODEL)
        self.is_shipped = model is None
        self._runs: list[Flips] = []
        self._habits = HabitFilter(self.model)
        self._book = Book.famous()
        self._names = [*map(type_name, self.model.traits), *unfitted.PATTERN_NAMES]
        self._commonest_first = [self._names[index] for index in np.argsort(-self._habits.prior)]

    def __repr__(self) -> str:
        digest = hashlib.sha256(self.model.to_json().encode()).hexdigest()[:12]
        memory = f", remembering {sum(map(len, self._runs)):,} flips" if self._runs else ""
        return f"LearnedFilter(<{len(self.model.prior)} types, {digest}{memory}>)"

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The filter that `save` or ``fakecoin fit`` wrote."""
        return cls(Model.read(Path(path)))

    def save(self, path: str | Path) -> None:
        """Write the model. What the filter remembers of a player is no part of it."""
        write_whole(Path(path), self.model.to_json().encode())

    def remembering(self, earlier: Iterable[FlipsLike]) -> Self:
        runs = remembered([*self._runs, *as_rows(earlier)])
        if not runs:
            return self
        knowing = copy(self)
        knowing._runs = runs
        knowing._habits = HabitFilter(self.model).fitted_to(np.concatenate(runs))
        knowing._book = Book.famous().with_runs(runs)
        return knowing

    def without_tricks(self) -> HabitFilter:
        return self._habits

    def start(self, count: int = 1) -> LearnedState:
        habits = self._habits.start(count)
        tricks = Tricks.start(self._book, count)
        return LearnedState(habits, tricks, habits.log_evidence, habits.p_heads)

    def advance(self, state: LearnedState, batch: Flips) -> tuple[LearnedState, Trace]:
        return in_blocks(self._update, state, batch, _BLOCK_FLIPS)

    def inside(self, state: LearnedState) -> Inside:
        p_faker = float(faker_probability(state.log_evidence[0]))
        tricked = float(state.tricks.share(state.habits.seen)[0])
        weights = p_faker * (1 - tricked) * state.habits.weights[0]
        classes = dict.fromkeys(self._commonest_first, 0.0)
        for name, weight in zip(self._names, weights.tolist(), strict=True):
            classes[name] += weight
        classes |= {"trick": p_faker * tricked, "coin": 1 - p_faker}
        expected = 0.5 + weights[: len(self.model.prior)] @ (self.model.traits - 0.5)
        return Inside(classes, trait_rates(state.habits.history[:, :1], expected))

    def sample(self, flips: int, count: int = 1, *, rng: Seed = None) -> Flips:
        """Simulated people, one a row, drawn from the fitted types."""
        return sample_people(self.model, flips, count, rng)

    def _update(self, state: LearnedState, batch: Flips) -> tuple[LearnedState, Trace]:
        """``signs`` and the predictions have a column before the block and one after each flip."""
        seen = state.habits.seen
        habits, plain = self._habits.advance(state.habits, batch)
        before = state.habits.history[-1, :, None] * (seen > 0)
        signs = np.concatenate([before, to_signs(batch).T], axis=1)
        habit = (2 * np.concatenate([plain.p_heads, habits.p_heads[:, None]], axis=1) - 1) * signs

        tricks, outcome = state.tricks.advance(signs, habit, seen)
        evidence = plain.log_evidence + outcome.log_gain
        p_heads = 0.5 + 0.5 * outcome.lean * signs
        after = LearnedState(habits, tricks, evidence[:, -1].copy(), p_heads[:, -1].copy())
        return after, Trace(evidence, p_heads[:, :-1], outcome.named(evidence))
