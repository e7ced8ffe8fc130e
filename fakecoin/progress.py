"""How long work tells a page or a terminal the share that it has done, from 0 to 1."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TypeAlias, TypeVar

Progress: TypeAlias = Callable[[float], None]
_Step = TypeVar("_Step")


def tracked(items: Collection[_Step], progress: Progress) -> Iterator[_Step]:
    """Each item, as an equal part of the work."""
    for done, item in enumerate(items, start=1):
        yield item
        progress(done / len(items))


def ignore(share: float) -> None:
    """For callers that show no progress."""


def steps(progress: Progress, costs: Mapping[_Step, float]) -> Iterator[tuple[_Step, Progress]]:
    """Each step, with a Progress that fills its part of the whole.

    >>> for step, report in steps(print, {"cheap": 1, "costly": 3}):
    ...     report(1 / 3 if step == "costly" else 0.0)
    0.0
    0.25
    0.5
    1.0
    """
    total, done = sum(costs.values()), 0.0
    for step, cost in costs.items():
        yield step, _part(progress, done / total, cost / total)
        done += cost
        progress(done / total)


def _part(progress: Progress, start: float, size: float) -> Progress:
    return lambda share: progress(start + size * share)
