"""Which answer a study's evidence supports, and what it would take if none."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from fakecoin.simulate.source import SAME_SIDE_RATE
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import NATURAL_GROUPING, OUTCOMES, Outcome
from fakecoin.study.evidence import CLAIMS, STRONG
from fakecoin.study.planning import LIMITS, Plan, StudySize
from fakecoin.wording import rounded

Answer: TypeAlias = Literal[
    "same side",
    "other side",
    "heads",
    "tails",
    "same side or face",
    "some tossers",
    "some coins",
    "no bias",
    "too few",
    "no starts",
]

_HEADLINES: dict[Answer, str] = {
    "same side": "The coins tend to land on the side they started.",
    "other side": "The coins tend to land on the other side from where they started.",
    "heads": "The coins land heads more often than tails.",
    "tails": "The coins land tails more often than heads.",
    "same side or face": "These tosses are biased, by the starting side or to one face.",
    "some tossers": "Some tossers are biased, but that is not shown for tossers in general.",
    "some coins": "Some coins favour a face, but that is not shown for coins in general.",
    "no bias": "These tosses speak against a same-side bias.",
    "too few": "Too few {what} to tell",
    "no starts": "Same side cannot be told: no toss has a starting side.",
}
_DIRECTIONS: dict[Outcome, tuple[Answer, Answer]] = {
    "same_side": ("other side", "same side"),
    "heads": ("tails", "heads"),
}
_SMALLER_BIASES = 6
_FEWEST_TOSSERS = 20
"""To plan for, unless one person is studied. Two would need twelve times the tosses."""


@dataclass(frozen=True)
class StudyVerdict:
    answer: Answer
    plan: Plan | None
    """Given while the same-side question is open, and more tosses could settle it."""
    is_short_of_tossers: bool
    """They differ, so that no number of tosses by these would do."""

    @property
    def needed(self) -> StudySize | None:
        return self.plan.size if self.plan else None

    @property
    def headline(self) -> str:
        headline = _HEADLINES[self.answer]
        if self.answer != "too few":
            return headline
        what = "tossers" if self.is_short_of_tossers else "tosses"
        if not self.needed:
            return f"{headline.format(what=what)}."
        needed = rounded(getattr(self.needed, what), 2)
        return f"{headline.format(what=what)}; about {needed:,} would be needed."


def verdict(analysis: Analysis) -> StudyVerdict:
    answer = _answer(analysis)
    log_odds = analysis.evidence.log_bayes_factor("same_side")
    is_open = log_odds is not None and log_odds > -STRONG
    plan = (
        _plan(analysis) if answer in ("too few", "some tossers", "some coins") and is_open else None
    )
    return StudyVerdict(
        answer, plan, plan is not None and plan.tossers > _tossers_to_plan_for(analysis)
    )


def _answer(analysis: Analysis) -> Answer:
    evidence = analysis.evidence
    for outcome, directions in _DIRECTIONS.items():
        if (evidence.log_bayes_factor(outcome) or 0) >= STRONG:
            return directions[analysis.shrunken(outcome).typical.value > 0.5]
    # Claims can share strong evidence that none has alone.
    if evidence.twins and evidence.for_any(*CLAIMS) >= STRONG:
        return "same side or face"
    for outcome, grouping in NATURAL_GROUPING.items():
        if grouping in evidence.testable and evidence.for_any(outcome, grouping) >= STRONG:
            return "some tossers" if grouping == "tossers" else "some coins"
    if not analysis.tells("same_side"):
        return "no starts"
    if analysis.tells("heads") and evidence.for_any(*OUTCOMES) >= STRONG:
        return "same side or face"
    return "no bias" if evidence.for_any("same_side") <= -STRONG else "too few"


def _tossers_to_plan_for(analysis: Analysis) -> int:
    tossers = analysis.groups("same_side")
    return 1 if tossers == 1 else max(tossers, _FEWEST_TOSSERS)


def _plan(analysis: Analysis) -> Plan | None:
    """For the published rate or, if this study was large enough for that, a smaller bias."""
    tosses, spread = analysis.counts.total("same_side")[1], analysis.shrunken("same_side").spread
    differ = (analysis.evidence.log_bayes_factor("tossers") or 0) >= STRONG
    points = min(round(100 * spread.value, 1), LIMITS["spread"][1]) if spread and differ else 0
    for halvings in range(_SMALLER_BIASES):
        rate = 0.5 + (SAME_SIDE_RATE - 0.5) / 2**halvings
        plan = Plan(_tossers_to_plan_for(analysis), rate, points / 100, priors=analysis.priors)
        met = plan.with_enough_tossers()
        if met is None or met is not plan or (met.size and met.size.tosses > tosses):
            return met
    return None
