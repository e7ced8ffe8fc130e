"""A study room's target and progress, in words and as a table."""

from collections.abc import Sequence
from functools import cache

from markupsafe import Markup

from fakecoin.classroom.study_room import Brief, Contribution
from fakecoin.report.html import table, tag
from fakecoin.report.study.plans import duration
from fakecoin.study.planning import PUBLISHED_SPREAD, Plan, StudySize
from fakecoin.wording import counted

FEW_TOSSERS = 50
"""Below this, tossers who differ would soon need tens of hours each, or never be enough."""

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}


@cache
def planned_target(tossers: int) -> int:
    """The planner's tosses each, for tossers who differ as published or, if few, are alike.

    >>> planned_target(120), planned_target(20)
    (460, 2100)
    """
    size = Plan(tossers, spread=PUBLISHED_SPREAD if tossers >= FEW_TOSSERS else 0).size
    assert size, "Either kind can always toss enough."
    return size.tosses_each


@cache
def target_words(tossers: int, target: int) -> str:
    """What a target costs, and what it can show."""
    alike, differing = Plan(tossers), Plan(tossers, spread=PUBLISHED_SPREAD)
    size = StudySize(tossers * target, tossers)
    words = (
        f"{counted(target, 'toss')} take a tosser about {duration(size.hours_each())}. From "
        f"{counted(tossers, 'tosser')}, the chance of strong evidence for a {alike.rate:.0%} "
        f"same-side rate is {_percent(alike.chance_with(target))}"
    )
    if tossers == 1:
        return f"{words}."
    return (
        f"{words} if tossers are alike, and {_percent(differing.chance_with(target))} if they "
        "differ as in the published study."
    )


def _meter(done: int, target: int) -> Markup:
    style = "collect-meter full" if done >= target else "collect-meter"
    return tag("span", style, done=min(done / target, 1))


def own_progress(tosses: int, target: int) -> Markup:
    words = f"{tosses:,} of {target:,} tosses are in the study"
    if tosses >= target:
        words = f"Target reached, with {counted(tosses, 'toss')}. Thank you!"
    return tag("div", "collect-total", _meter(tosses, target), tag("p", "", words))


def overall_progress(brief: Brief, tossers: Sequence[Contribution]) -> Markup:
    tosses, wanted = sum(one.tosses for one in tossers), brief.tossers * brief.target
    finished = sum(one.tosses >= brief.target for one in tossers)
    detail = (
        f"{counted(len(tossers), 'tosser')}, of {brief.tossers:,} expected · "
        f"{finished:,} at the target of {brief.target:,} each"
    )
    total = tag("h2", "", f"{tosses:,}", tag("small", "", f" of {wanted:,} tosses"))
    return tag("div", "collect-total", total, _meter(tosses, wanted), tag("p", "", detail))


def progress_table(brief: Brief, tossers: Sequence[Contribution], now: float) -> Markup:
    rows = (
        (
            tag("bdi", "", one.name),
            _meter(one.tosses, brief.target),
            f"{one.tosses:,}",
            f"{one.failed:,}",
            f"{one.coins:,}",
            "not yet" if one.saved_at is None else _ago(now - one.saved_at),
        )
        for one in tossers
    )
    headings = "Tosser", "Progress", "Tosses", "Failed", "Coins", "Last toss"
    return table("Progress by tosser", headings, rows, style="collect-table", numbers=range(2, 6))


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _ago(seconds: float) -> str:
    """
    >>> _ago(59), _ago(3_600), _ago(1e6)
    ('just now', '1 hour ago', '11 days ago')
    """
    for unit, length in _UNITS.items():
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
