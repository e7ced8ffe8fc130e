"""A study's answer, in plain words."""

from dataclasses import dataclass

from fakecoin.study.analysis import NATURAL_GROUPING, Analysis
from fakecoin.study.counts import Outcome
from fakecoin.study.decision import Answer, Decision, decide, groups, log_odds, only_start
from fakecoin.study.planning import StudySize, size_needed
from fakecoin.study.priors import FOLLOW_UP
from fakecoin.study.wording import CLAIM_WORDS, STRONG
from fakecoin.wording import counted, odds, rounded, shown_name, strength

_HEADLINES: dict[Answer, str] = {
    "same side": "The coins tend to land on the side they started.",
    "other side": "The coins tend to land on the other side from where they started.",
    "heads": "The coins land heads clearly more often than tails.",
    "tails": "The coins land tails clearly more often than heads.",
    "same side or face": "These tosses are biased, to the starting side or to one face.",
    "some tossers": "Some tossers are biased, but that is not shown for tossers in general.",
    "no bias": "These tosses speak against a same-side bias of the expected size.",
    "too few": "Too few {what} to tell; about {needed:,} would be needed.",
    "no starts": "Same side cannot be told: no toss has a starting side.",
}
_ALREADY_ENOUGH = 0.8
"""A study of this share of the size needed is not called too small."""


@dataclass(frozen=True)
class Verdict:
    answer: Answer
    headline: str
    reasons: tuple[str, ...]
    """Sentences, which may hold the names of tossers and coins."""
    needed: StudySize | None
    """Given while the same-side question is open."""


def verdict(analysis: Analysis) -> Verdict:
    """Judge by the follow-up's 16 models, which allow for differences between tossers."""
    decision = decide(analysis)
    headline, needed, outlook = _HEADLINES[decision.answer], None, ""
    if decision.answer in ("too few", "some tossers") and log_odds(analysis, "same_side") > -STRONG:
        what, needed, outlook = _shortfall(analysis)
        headline = headline.format(what=what, needed=getattr(needed, what))
    reasons = [
        _same_side_rate(analysis),
        _evidence(analysis, decision),
        _differences(analysis, "same_side"),
        outlook,
        _heads_rate(analysis, decision),
        _differences(analysis, "heads"),
        _caution(analysis, decision.answer),
        _departures(analysis),
    ]
    return Verdict(decision.answer, headline, tuple(filter(None, reasons)), needed)


def _shortfall(analysis: Analysis) -> tuple[str, StudySize, str]:
    """Whether it is tosses or tossers that are short, how many would do, and that in words."""
    tossers, tosses = groups(analysis, "same_side"), analysis.counts.total("same_side")[1]
    prior, spread = analysis.priors.same_side, analysis.evidence.spread("tossers")
    size = size_needed(prior, tossers=tossers, spread=spread if tossers > 1 else 0)
    has_tosses = tosses >= _ALREADY_ENOUGH * size.tosses
    if has_tosses and size.tossers == tossers:
        words = "This many tosses often settle it. Try as many again, from new tossers if you can."
        return "tosses", StudySize(rounded(2 * tosses, 2), tossers), words
    shared = f", shared by {size.tossers:,} tossers," if size.tossers > tossers else ""
    words = (
        f"If the true rate is {prior.mean:.1%}, as the prior expects, about {size.tosses:,} "
        f"tosses{shared} give an even chance of strong evidence."
    )
    if analysis.shrunken("same_side").typical.low > prior.mean:
        words += " The rate so far is well above that; if it holds, far fewer will do."
    return "tossers" if has_tosses else "tosses", size, words


def _same_side_rate(analysis: Analysis) -> str:
    if not analysis.tells("same_side"):
        return (
            "If each toss started where the last one landed, or always on one side, "
            "choose that when the files are read."
        )
    hits, tosses = analysis.counts.total("same_side")
    known = "" if tosses == analysis.counts.tosses else " with a known start"
    whose = "A typical tosser's" if groups(analysis, "same_side") > 1 else "This tosser's"
    return (
        f"{hits:,} of {counted(tosses, 'toss')}{known} landed same side up. "
        f"{whose} rate is estimated at {analysis.shrunken('same_side').typical}."
    )


def _evidence(analysis: Analysis, decision: Decision) -> str:
    if decision.any_size_log_odds is not None:
        return (
            f"Allowing any size of bias, the odds on one are {odds(decision.any_size_log_odds)}. "
            "The tables of evidence look for a far smaller bias, so go by the rates."
        )
    if not analysis.tells("same_side"):
        return ""
    for_bias = log_odds(analysis, "same_side")
    weighed = f"{odds(for_bias)} ({strength(for_bias)})"
    if groups(analysis, "same_side") > 1:
        return (
            f"Allowing for differences between tossers, the odds on a same-side bias are {weighed}."
        )
    return (
        f"The odds that this tosser has a bias are {weighed}. "
        "The tables weigh a bias in tossers in general, on which one person says less."
    )


def _differences(analysis: Analysis, outcome: Outcome) -> str:
    grouping = NATURAL_GROUPING[outcome]
    for_differences = analysis.evidence.log_bayes_factor(grouping) or 0
    if for_differences < STRONG:
        return ""
    rates, pooled = analysis.rates(outcome, grouping), analysis.pooled(outcome).value
    # Under tight priors, groups that share a large bias look like groups that differ.
    if all(rate.observed.low <= pooled <= rate.observed.high for rate in rates):
        return ""
    clearest = max(rates, key=lambda rate: rate.shrunken.clear_of_half())
    return (
        f"{CLAIM_WORDS[grouping]} ({odds(for_differences)}). "
        f"The clearest case is {shown_name(clearest.name)}, at {clearest.shrunken}."
    )


def _heads_rate(analysis: Analysis, decision: Decision) -> str:
    if not analysis.tells("heads"):
        return ""
    hits, tosses = analysis.counts.total("heads")
    known = "" if tosses == analysis.counts.tosses else " with a known face"
    rate = f"{hits:,} of {counted(tosses, 'toss')}{known} landed heads."
    if decision.any_size_log_odds is not None or not analysis.priors.heads:
        return rate
    return f"{rate} The odds on a bias to either face are {odds(log_odds(analysis, 'heads'))}."


def _caution(analysis: Analysis, answer: Answer) -> str:
    if face := only_start(analysis):
        return (
            f"All or nearly all tosses started {face} up, so same side and {face} are hard to tell "
            "apart. Start on each face equally often."
        )
    if answer in ("heads", "tails") and analysis.tells("same_side"):
        return "A coin that favours one face also repeats it, which can raise the same-side rate."
    return ""


def _departures(analysis: Analysis) -> str:
    sentences = []
    if analysis.left_out:
        sentences.append(f"Left out: {', '.join(map(shown_name, analysis.left_out))}.")
    if analysis.priors != FOLLOW_UP:
        sentences.append("The priors have been changed from the follow-up's.")
    return " ".join(sentences)
