"""A study's answer, in plain words."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import FROM_HEADS, FROM_TAILS, NO_FACE, Outcome
from fakecoin.study.estimates import HEAVY_TAILED
from fakecoin.study.evidence import weigh_evidence
from fakecoin.study.planning import StudySize, size_needed
from fakecoin.study.priors import FOLLOW_UP, Priors, RatePrior
from fakecoin.study.wording import STRONG, counted, odds, rounded, shown_name, strength

Answer: TypeAlias = Literal[
    "same side",
    "other side",
    "heads",
    "tails",
    "same side or face",
    "tossers differ",
    "no bias",
    "too few",
    "no starts",
]

_HEADLINES: dict[Answer, str] = {
    "same side": "The coins tend to land on the side they started.",
    "other side": "The coins tend to land on the other side from where they started.",
    "heads": "The coins land heads far more often than tails.",
    "tails": "The coins land tails far more often than heads.",
    "same side or face": "These tosses are biased, to the starting side or to one face.",
    "tossers differ": "Some tossers are biased, but no bias common to all has been shown.",
    "no bias": "These tosses speak against a same-side bias of the expected size.",
    "too few": "Too few tosses to tell; about {needed} would be needed.",
    "no starts": "Same side cannot be told: no toss has a starting side.",
}

# The tests' priors expect about 1%, and 50 heads running hardly moves them. A bias that is far
# larger is judged under flat priors, at a higher bar.
_ANY_SIZE = Priors(same_side=RatePrior(1, 1), heads=RatePrior(1, 1), tossers=None, coins=None)
_LARGE_BIAS = 0.02
_VERY_STRONG = math.log(100)
_ONE_START = 0.95
"""With this share of tosses starting on one face, that face and the same side are entangled."""


@dataclass(frozen=True)
class Verdict:
    answer: Answer
    headline: str
    reasons: tuple[str, ...]
    """Sentences, which may hold tossers' names."""
    needed: StudySize | None
    """Given while the same-side question is open."""


def verdict(analysis: Analysis) -> Verdict:
    """Judge by the follow-up's 16 models, which allow for differences between tossers."""
    large = _large_bias(analysis)
    answer = large or _answer(analysis)
    is_open = answer == "too few" or (answer == "tossers differ" and _log_odds(analysis) > -STRONG)
    needed = _needed(analysis) if is_open else None
    reasons = [
        _same_side_rate(analysis),
        _evidence(analysis, is_large=large is not None),
        _outlook(analysis, needed) if needed else "",
        _differences(analysis),
        _heads_rate(analysis, is_large=large is not None),
        _caution(analysis, answer),
        _departures(analysis),
    ]
    headline = _HEADLINES[answer].format(needed=f"{needed.tosses:,}" if needed else "")
    return Verdict(answer, headline, tuple(filter(None, reasons)), needed)


def _large_bias(analysis: Analysis) -> Answer | None:
    outcomes: tuple[Outcome, ...] = ("same_side", "heads")
    typical = {
        outcome: analysis.shrunken(outcome, priors=HEAVY_TAILED).typical
        for outcome in outcomes
        if analysis.tells(outcome)
    }
    far = [outcome for outcome, rate in typical.items() if rate.clear_of_half() > _LARGE_BIAS]
    if not far:
        return None
    evidence = weigh_evidence(analysis.counts, _ANY_SIZE)
    for outcome in far:
        if (evidence.log_bayes_factor(outcome) or 0) >= _VERY_STRONG:
            is_high = typical[outcome].value > 0.5
            if outcome == "heads":
                return "heads" if is_high else "tails"
            return "same side" if is_high else "other side"
    is_biased = len(far) == 2 and evidence.compare(bool) >= _VERY_STRONG
    return "same side or face" if is_biased else None


def _answer(analysis: Analysis) -> Answer:
    if not analysis.tells("same_side"):
        return "no starts"
    log_odds, evidence = _log_odds(analysis), analysis.evidence
    if _only_start(analysis) and evidence.compare(bool) >= STRONG:
        return "same side or face"
    if log_odds >= STRONG:
        return "same side" if analysis.shrunken("same_side").typical.value > 0.5 else "other side"
    if (evidence.log_bayes_factor("tossers") or 0) >= STRONG:
        return "tossers differ"
    return "no bias" if log_odds <= -STRONG else "too few"


def _tossers(analysis: Analysis) -> int:
    return analysis.counts.groups_that_tell("same_side", "tossers")


def _log_odds(analysis: Analysis) -> float:
    """For a same-side bias. A lone tosser's own bias counts, since nobody else is spoken of."""
    claims = {"same_side"} if _tossers(analysis) > 1 else {"same_side", "tossers"}
    return analysis.evidence.compare(lambda model: bool(model & claims))


def _needed(analysis: Analysis) -> StudySize:
    tossers, tosses = _tossers(analysis), analysis.counts.total("same_side")[1]
    spread = analysis.evidence.spread("tossers") if tossers > 1 else 0
    size = size_needed(analysis.priors.same_side, tossers=tossers, spread=spread)
    if size.tosses >= 1.25 * tosses:
        return size
    # The study is about that large already, and still undecided.
    return StudySize(rounded(2 * tosses, 2), size.tossers)


def _only_start(analysis: Analysis) -> str:
    """The face on which nearly every toss started, if there is one."""
    sizes = analysis.counts.table.sum(axis=(0, 2))
    told = sizes[[FROM_HEADS, FROM_TAILS, NO_FACE]].sum()
    faces = {"heads": sizes[FROM_HEADS], "tails": sizes[FROM_TAILS]}
    return next((face for face, size in faces.items() if size > _ONE_START * told), "")


def _same_side_rate(analysis: Analysis) -> str:
    if not analysis.tells("same_side"):
        return (
            "If each toss started where the last one landed, or always on one side, "
            "choose that when the files are read."
        )
    hits, tosses = analysis.counts.total("same_side")
    known = "" if tosses == analysis.counts.tosses else " with a known start"
    whose = "A typical tosser's" if _tossers(analysis) > 1 else "This tosser's"
    return (
        f"{hits:,} of {counted(tosses, 'toss')}{known} landed as they started. "
        f"{whose} rate is estimated at {analysis.shrunken('same_side').typical}."
    )


def _evidence(analysis: Analysis, *, is_large: bool) -> str:
    if not analysis.tells("same_side"):
        return ""
    if is_large:
        return (
            "A bias this large is not what the Bayes factors below were set up for: they look for "
            f"a rate near {analysis.priors.same_side.mean:.0%}. Go by the rates."
        )
    log_odds = _log_odds(analysis)
    weighed = f"{odds(log_odds)} ({strength(log_odds)})"
    if _tossers(analysis) > 1:
        return f"Allowing for differences between tossers, the evidence on that bias is {weighed}."
    return (
        f"The evidence that this tosser has a bias is {weighed}. "
        "One person says less about people in general, which is what the figures below weigh."
    )


def _outlook(analysis: Analysis, needed: StudySize) -> str:
    more = needed.tossers > _tossers(analysis)
    shared = f", shared by {rounded(needed.tossers, 2):,} or more tossers," if more else ""
    return (
        f"If the true rate is {analysis.priors.same_side.mean:.1%}, as the prior expects, about "
        f"{needed.tosses:,} tosses{shared} give at least an even chance of strong evidence."
    )


def _differences(analysis: Analysis) -> str:
    log_odds = analysis.evidence.log_bayes_factor("tossers") or 0
    if log_odds < STRONG:
        return ""
    rates = analysis.rates("same_side", "tossers")
    furthest = max(rates, key=lambda rate: rate.shrunken.clear_of_half())
    typical = analysis.shrunken("same_side").typical
    # Under tight priors, tossers who share a large bias look like tossers who differ.
    if all(rate.observed.low <= typical.value <= rate.observed.high for rate in rates):
        return ""
    return (
        f"Tossers differ ({odds(log_odds)}). The clearest case is {shown_name(furthest.name)}, "
        f"at {furthest.shrunken}."
    )


def _heads_rate(analysis: Analysis, *, is_large: bool) -> str:
    log_odds = analysis.evidence.log_bayes_factor("heads")
    if log_odds is None:
        return ""
    rate = f"Heads came up in {analysis.pooled('heads')} of tosses"
    if is_large:
        return f"{rate}."
    return f"{rate}; the evidence on a bias to either face is {odds(log_odds)}."


def _caution(analysis: Analysis, answer: Answer) -> str:
    if face := _only_start(analysis):
        return (
            f"All or nearly all tosses started {face} up, so landing as started and landing {face} "
            "are the same thing here. Start on each face equally often to tell them apart."
        )
    if answer in ("heads", "tails") and analysis.tells("same_side"):
        return "A coin that favours one face also repeats it, which raises the same-side rate."
    return ""


def _departures(analysis: Analysis) -> str:
    sentences = []
    if analysis.left_out:
        sentences.append(f"Left out: {', '.join(map(shown_name, analysis.left_out))}.")
    if analysis.priors != FOLLOW_UP:
        sentences.append("The priors have been changed from the follow-up's.")
    return " ".join(sentences)
