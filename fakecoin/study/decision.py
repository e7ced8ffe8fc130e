"""Which answer a study's evidence supports."""

import math
from typing import Literal, NamedTuple, TypeAlias

from fakecoin.study.analysis import NATURAL_GROUPING, Analysis
from fakecoin.study.counts import FROM_HEADS, FROM_TAILS, NO_FACE, Outcome
from fakecoin.study.estimates import HEAVY_TAILED, Estimate
from fakecoin.study.evidence import weigh_evidence
from fakecoin.study.priors import Priors, RatePrior
from fakecoin.study.wording import STRONG

Answer: TypeAlias = Literal[
    "same side",
    "other side",
    "heads",
    "tails",
    "same side or face",
    "some tossers",
    "no bias",
    "too few",
    "no starts",
]

# The tests' priors expect about 1%, and 50 heads running hardly moves them. A bias that is far
# larger is judged under flat priors, at a higher bar.
_ANY_SIZE = Priors(same_side=RatePrior(1, 1), heads=RatePrior(1, 1), tossers=None, coins=None)
_LARGE_BIAS = 0.02
_VERY_STRONG = math.log(100)
_FEWEST_TOSSES = 20
"""Ten heads running happens to someone in every few classes."""
_ONE_START = 0.95
"""With this share of tosses starting on one face, that face and the same side are entangled."""
_DIRECTIONS: dict[Outcome, tuple[Answer, Answer]] = {
    "same_side": ("other side", "same side"),
    "heads": ("tails", "heads"),
}


class Decision(NamedTuple):
    answer: Answer
    any_size_log_odds: float | None = None
    """The evidence under flat priors, where a large bias decided the answer."""


def decide(analysis: Analysis) -> Decision:
    return _large_bias(analysis) or Decision(_by_the_models(analysis))


def groups(analysis: Analysis, outcome: Outcome) -> int:
    """The tossers who tell of the same side, or the coins that tell of heads."""
    return analysis.counts.groups_that_tell(outcome, NATURAL_GROUPING[outcome])


def log_odds(analysis: Analysis, outcome: Outcome) -> float:
    """For a bias. With a lone tosser or coin its own bias counts, as no other is spoken of."""
    claims = {outcome} if groups(analysis, outcome) > 1 else {outcome, NATURAL_GROUPING[outcome]}
    return analysis.evidence.compare(lambda model: bool(model & claims))


def only_start(analysis: Analysis) -> str:
    """The face on which nearly every toss started, if there is one."""
    sizes = analysis.counts.table.sum(axis=(0, 2))
    told = sizes[[FROM_HEADS, FROM_TAILS, NO_FACE]].sum()
    faces = {"heads": sizes[FROM_HEADS], "tails": sizes[FROM_TAILS]}
    return next((face for face, size in faces.items() if size > _ONE_START * told), "")


def _typical(analysis: Analysis, outcome: Outcome) -> Estimate:
    """The answer does not depend on which priors the estimates are shown with."""
    return analysis.shrunken(outcome, priors=HEAVY_TAILED).typical


def _direction(analysis: Analysis, outcome: Outcome) -> Answer:
    return _DIRECTIONS[outcome][_typical(analysis, outcome).value > 0.5]


def _large_bias(analysis: Analysis) -> Decision | None:
    far = [
        outcome
        for outcome in _DIRECTIONS
        if analysis.counts.total(outcome)[1] >= _FEWEST_TOSSES
        and _typical(analysis, outcome).clear_of_half() > _LARGE_BIAS
    ]
    if not far:
        return None
    evidence = weigh_evidence(analysis.counts, _ANY_SIZE)
    for outcome in far:
        if (for_it := evidence.log_bayes_factor(outcome) or 0) >= _VERY_STRONG:
            return Decision(_direction(analysis, outcome), for_it)
    if len(far) == 2 and (for_either := evidence.compare(bool)) >= _VERY_STRONG:
        return Decision("same side or face", for_either)
    return None


def _by_the_models(analysis: Analysis) -> Answer:
    if not analysis.tells("same_side"):
        return "no starts"
    for_bias, evidence = log_odds(analysis, "same_side"), analysis.evidence
    if only_start(analysis) and evidence.compare(bool) >= STRONG:
        return "same side or face"
    if for_bias >= STRONG:
        return (
            _direction(analysis, "same_side") if groups(analysis, "same_side") == 1 else "same side"
        )
    if (evidence.log_bayes_factor("tossers") or 0) >= STRONG:
        # No model has a common bias below 50%, so one shows up as tossers who differ.
        return "other side" if _typical(analysis, "same_side").high < 0.5 else "some tossers"
    return "no bias" if for_bias <= -STRONG else "too few"
