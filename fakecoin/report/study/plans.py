"""A planned study's size, in words and as JSON."""

from fakecoin.report.study.sentences import assumptions
from fakecoin.study.planning import MOST_TOSSES_EACH, Plan, StudySize
from fakecoin.wording import counted


def plan_words(plan: Plan, seconds_a_toss: float) -> list[str]:
    """A headline, and the sentences under it."""
    goal = f"the chance of strong evidence (10 to 1) to {plan.chance:.0%}"
    if size := plan.size:
        each = " each" if size.tossers > 1 else ""
        time = duration(size.hours_each(seconds_a_toss))
        in_all = f" That is {size.tosses:,} tosses in all." if size.tossers > 1 else ""
        return [
            f"{counted(size.tosses_each, 'toss')}{each}, or about {time}{each}.",
            f"With {counted(size.tossers, 'tosser')}, this brings {goal}, if "
            f"{assumptions(plan)}.{in_all}",
            f"The time allows {seconds_a_toss:g} seconds a toss, and no breaks.",
        ]
    unmet = f"If {assumptions(plan)}, even {MOST_TOSSES_EACH:,} tosses each do not bring {goal}."
    if not (larger := _larger(plan)):
        return ["No study would find this bias, under these priors.", unmet]
    time = duration(larger.hours_each(seconds_a_toss))
    return [
        f"Too few tossers: about {larger.tossers:,} would be needed.",
        unmet,
        "A few people say little about everyone, however long they toss.",
        f"{larger.tossers:,} tossers would need {larger.tosses_each:,} tosses each, or {time}.",
    ]


def plan_json(plan: Plan, seconds_a_toss: float) -> dict[str, object]:
    """The size's own keys are null when no number of tosses will do."""
    larger = None if plan.size else _larger(plan)
    return {
        "rate": plan.rate,
        "spread": plan.spread,
        "chance": plan.chance,
        "seconds_a_toss": seconds_a_toss,
        **_size_json(plan.size, seconds_a_toss),
        "tossers": plan.tossers,
        "with_more_tossers": larger and _size_json(larger, seconds_a_toss),
        "curve": [{"tosses_each": each, "chance": chance} for each, chance in plan.curve().items()],
    }


def _larger(plan: Plan) -> StudySize | None:
    larger = plan.with_enough_tossers()
    return larger.size if larger else None


def _size_json(size: StudySize | None, seconds_a_toss: float) -> dict[str, object]:
    return {
        "tossers": size and size.tossers,
        "tosses_each": size and size.tosses_each,
        "tosses": size and size.tosses,
        "hours_each": size and size.hours_each(seconds_a_toss),
    }


def duration(hours: float) -> str:
    """
    >>> duration(0.001), duration(0.86), duration(2.25), duration(1234.5)
    ('1 minute', '52 minutes', '2.2 hours', '1,234 hours')
    """
    if hours < 1.5:
        return counted(max(round(60 * hours), 1), "minute")
    return f"{hours:.1f} hours" if hours < 10 else f"{hours:,.0f} hours"
