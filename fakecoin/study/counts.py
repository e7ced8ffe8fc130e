"""A study boiled down to counts, which is all that the models need."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from operator import attrgetter
from typing import Literal, Self, TypeAlias, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from fakecoin.flips import HEADS, TAILS, Ints
from fakecoin.study.data import UNKNOWN, Study, Tally, Trial

Outcome: TypeAlias = Literal["same_side", "heads"]
Grouping: TypeAlias = Literal["tossers", "coins"]

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)
NATURAL_GROUPING: dict[Outcome, Grouping] = {"same_side": "tossers", "heads": "coins"}
"""A same-side bias belongs to the tosser, and a heads bias to the coin."""

FROM_HEADS, FROM_TAILS, NO_START, NO_FACE = range(4)
"""What is known of a toss. The first three count heads and tails, the last same and other side."""

_Key = TypeVar("_Key", bound=Hashable)
_TALLY_COUNTS = attrgetter(*(field.name for field in fields(Tally)[2:]))


@dataclass(frozen=True, eq=False)
class Counts:
    """Batches of tosses, each by one tosser with one coin. Every name listed has a batch."""

    tossers: tuple[str, ...]
    coins: tuple[str, ...]
    tosser: Ints
    """Each batch's place in ``tossers``."""
    coin: Ints
    table: Ints
    """Batch x what is known (FROM_HEADS to NO_FACE) x (hits, misses)."""

    @property
    def sizes(self) -> Ints:
        """The tosses in each batch."""
        return np.asarray(self.table.sum(axis=(1, 2)))

    @property
    def tosses(self) -> int:
        return int(self.table.sum())

    def names(self, grouping: Grouping) -> tuple[str, ...]:
        return self.tossers if grouping == "tossers" else self.coins

    def by(self, grouping: Grouping) -> Self:
        """One batch for each tosser, or for each coin."""
        return self._by_group[grouping]

    def only_start(self) -> str:
        """The face on which every toss started, if there is one."""
        sizes = self.table.sum(axis=(0, 2))
        faces = {"heads": sizes[FROM_HEADS], "tails": sizes[FROM_TAILS]}
        return next((face for face, size in faces.items() if size == sizes.sum()), "")

    def outcomes(self, outcome: Outcome) -> Ints:
        """Each batch's hits and misses, among the tosses that tell."""
        table = self.table
        if outcome == "heads":
            return table[:, FROM_HEADS] + table[:, FROM_TAILS] + table[:, NO_START]
        return table[:, FROM_HEADS] + table[:, FROM_TAILS, ::-1] + table[:, NO_FACE]

    def total(self, outcome: Outcome) -> tuple[int, int]:
        """The hits, and the tosses that tell."""
        hits, misses = self._by_group["coins"].outcomes(outcome).sum(axis=0).tolist()
        return hits, hits + misses

    def totals(self, outcome: Outcome, grouping: Grouping) -> tuple[Ints, Ints]:
        """The hits, and the tosses that tell, for each tosser or each coin."""
        sums = self._by_group[grouping].outcomes(outcome)
        return sums[:, 0], sums.sum(axis=1)

    def tosses_by(self, grouping: Grouping) -> dict[str, int]:
        sums = self._by_group[grouping].sizes.tolist()
        return dict(zip(self.names(grouping), sums, strict=True))

    def groups_that_tell(self, outcome: Outcome, grouping: Grouping) -> int:
        return int(np.count_nonzero(self.totals(outcome, grouping)[1]))

    def select(self, batches: slice | NDArray[np.bool_]) -> Self:
        """Some of the batches, without the tossers and coins that they leave idle."""
        tossers, tosser = _in_use(self.tossers, self.tosser[batches])
        coins, coin = _in_use(self.coins, self.coin[batches])
        return type(self)(tossers, coins, tosser, coin, self.table[batches])

    def merged(self, *, tossers: bool = True, coins: bool = True) -> Self:
        """One batch for each tosser and coin. With ``coins=False`` all coins count as one."""
        counts = self
        if not tossers:
            counts = replace(counts, tossers=("",), tosser=np.zeros_like(self.tosser))
        if not coins:
            counts = replace(counts, coins=("",), coin=np.zeros_like(self.coin))
        width = len(counts.coins)
        pairs, pair = np.unique(counts.tosser * width + counts.coin, return_inverse=True)
        table = sum_by(pair, self.table, len(pairs))
        return replace(counts, tosser=pairs // width, coin=pairs % width, table=table)

    @cached_property
    def _by_group(self) -> dict[Grouping, Self]:
        return {"tossers": self.merged(coins=False), "coins": self.merged(tossers=False)}


def count(study: Study, *, batch: int | None = None) -> Counts:
    """Count a study. A batch is a trial, or at most ``batch`` of its tosses, or a tally.

    Trials come first, in the order they were tossed.
    """
    trials = _by_date(study.trials)
    pieces, table = _count_trials(trials, batch)
    tallied = np.array(list(map(_TALLY_COUNTS, study.tallies)), dtype=np.int64).reshape(-1, 4, 2)
    records: list[Trial | Tally] = [*trials, *study.tallies]
    repeats = np.concatenate([pieces, np.ones(len(tallied), dtype=np.int64)])
    tossers, tosser = numbered([record.tosser for record in records])
    coins, coin = numbered([record.coin for record in records])
    table = np.concatenate([table, tallied])
    counts = Counts(tossers, coins, tosser.repeat(repeats), coin.repeat(repeats), table)
    return counts.select(counts.sizes > 0)


def numbered(keys: Sequence[_Key]) -> tuple[tuple[_Key, ...], Ints]:
    """The distinct keys, and each key's place among them."""
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    return tuple(places), np.array([places[key] for key in keys], dtype=np.int64)


def sum_by(group: Ints, values: Ints, groups: int) -> Ints:
    """Add up the rows of ``values`` that are in the same group."""
    width = int(np.prod(values.shape[1:]))
    places = (group[:, None] * width + np.arange(width)).ravel()
    sums = np.bincount(places, values.ravel(), groups * width)
    return sums.astype(np.int64).reshape(groups, *values.shape[1:])


def _by_date(trials: Sequence[Trial]) -> list[Trial]:
    """Dated trials change places among themselves; the others stay where the file has them."""
    dates = {trial: trial.date.replace(tzinfo=None) for trial in trials if trial.date}
    dated = iter(sorted((trial for trial in trials if trial.date), key=dates.__getitem__))
    return [next(dated) if trial.date else trial for trial in trials]


def _count_trials(trials: Sequence[Trial], batch: int | None) -> tuple[Ints, Ints]:
    """The number of batches in each trial, and the batches' table."""
    starts, landings, same_side = (
        np.concatenate([np.empty(0, np.int8), *map(attrgetter(name), trials)])
        for name in ("starts", "landings", "same_side")
    )
    has_face = landings != UNKNOWN
    known = np.select(
        [~has_face, starts == HEADS, starts == TAILS], [NO_FACE, FROM_HEADS, FROM_TAILS], NO_START
    )
    hit = np.where(has_face, landings, same_side)

    lengths = np.array([len(trial.landings) for trial in trials], dtype=np.int64)
    batch = batch or int(lengths.max(initial=1))
    pieces = np.ceil(lengths / batch).astype(np.int64)
    padding = (pieces * batch - lengths).cumsum() - (pieces * batch - lengths)
    piece = (np.arange(len(hit)) + padding.repeat(lengths)) // batch
    places = (piece * 8 + known * 2 + (hit == 0))[hit != UNKNOWN]
    return pieces, np.bincount(places, minlength=pieces.sum() * 8).reshape(-1, 4, 2)


def _in_use(names: Sequence[str], places: Ints) -> tuple[tuple[str, ...], Ints]:
    used, renumbered = np.unique(places, return_inverse=True)
    return tuple(names[place] for place in used), renumbered
