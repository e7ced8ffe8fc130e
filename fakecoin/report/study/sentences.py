"""A study's claims, verdict, plan and methods in words. The text may hold users' names."""

from collections.abc import Container, Iterable

from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import NATURAL_GROUPING, Grouping, Outcome
from fakecoin.study.estimates import HEAVY_TAILED, PUBLISHED
from fakecoin.study.evidence import CLAIMS, STRONG, Claim
from fakecoin.study.planning import Plan
from fakecoin.study.priors import DEFAULT, EXCEPTION_VARIANCE, FOLLOW_UP, Priors, SpreadPrior
from fakecoin.study.verdict import StudyVerdict
from fakecoin.wording import counted, listed, odds, shown_name, strength

CLAIM_WORDS: dict[Claim, str] = {
    "same_side": "Same-side bias",
    "heads": "Heads or tails bias",
    "tossers": "Tossers differ",
    "coins": "Coins differ",
}
UNTESTABLE_WORDS: dict[Claim, str] = {
    "same_side": "needs starting sides",
    "heads": "needs heads and tails",
    "tossers": "needs two tossers with starting sides",
    "coins": "needs two coins with heads and tails",
}
THESIS_MODEL_WORDS = {
    "null": "No bias",
    "simple": "One same-side bias for all",
    "tossers": "It differs between tossers",
    "coins": "It differs between coins",
    "both": "It differs between both",
}
OUTCOME_WORDS: dict[Outcome, str] = {"same_side": "Same side", "heads": "Heads"}
GROUP_WORDS: dict[Grouping, str] = {"tossers": "tosser", "coins": "coin"}
TRY_ANOTHER = "The simulated study shows how it would look."

_TWIN_WORDS: dict[tuple[Claim, ...], str] = {
    ("same_side", "heads"): "Same-side or face bias",
    ("tossers", "coins"): "Tossers or coins differ",
}
_BIAS_WORDS: dict[Outcome, str] = {
    "same_side": "a same-side bias, either way,",
    "heads": "a bias to either face",
}
_PARAMETER_WORDS: dict[Claim, str] = {
    "same_side": "the same-side rate",
    "heads": "the heads rate",
    "tossers": "σ between tossers",
    "coins": "σ between coins",
}
_MISLEADING_GAP = 0.01
"""Between a counted share and its estimate."""


def question_words(claims: tuple[Claim, ...]) -> str:
    return _TWIN_WORDS.get(claims) or CLAIM_WORDS[claims[0]]


def untold(outcome: Outcome) -> str:
    return f"This {UNTESTABLE_WORDS[outcome]}, which these tosses lack. {TRY_ANOTHER}"


def describe_model(affirmed: Iterable[tuple[Claim, ...]]) -> str:
    """
    >>> describe_model([("same_side",), ("tossers", "coins")])
    'Same-side bias, tossers or coins differ'
    """
    return ", ".join(map(question_words, affirmed)).capitalize() or "No bias"


def describe_priors(priors: Priors, claims: Container[Claim] = CLAIMS) -> str:
    return listed(
        [
            f"{prior} for {noun}"
            for claim, noun in _PARAMETER_WORDS.items()
            if claim in claims and (prior := getattr(priors, claim))
        ]
    )


def reasons(analysis: Analysis, judged: StudyVerdict) -> list[str]:
    """The sentences under the headline."""
    if face := analysis.counts.only_start():
        same_side, heads = _one_start(analysis, face), ""
    else:
        same_side, heads = _bias(analysis, "same_side"), _bias(analysis, "heads")
    if not analysis.tells("same_side"):
        same_side = (
            "If each toss started where the last one landed, or always on one side, "
            "choose that when the files are read."
        )
    of_tossers = [same_side, _differences(analysis, "same_side"), _outlook(analysis, judged)]
    of_coins = [heads, _differences(analysis, "heads")]
    is_of_coins = judged.answer in ("heads", "tails", "some coins")
    ordered = of_coins + of_tossers if is_of_coins else of_tossers + of_coins
    return list(filter(None, [*ordered, _departures(analysis)]))


def assumptions(plan: Plan) -> str:
    """
    >>> assumptions(Plan(tossers=30, spread=0.016))
    'the true rate is 51% and tossers differ by 1.6 points'
    """
    rate = f"the true rate is {100 * plan.rate:.4g}%"
    if plan.spread:
        return f"{rate} and tossers differ by {100 * plan.spread:g} points"
    return f"{rate} for every tosser" if plan.tossers > 1 else rate


def methods(analysis: Analysis) -> str:
    """A paragraph for a paper."""
    from importlib.metadata import version  # Slow to import.

    counts, priors, evidence = analysis.counts, analysis.priors, analysis.evidence
    left_out = f", leaving out {_names(analysis.left_out)}" if analysis.left_out else ""
    return (
        f"We analysed {study_size(analysis)}{left_out}, using fakecoin {version('fakecoin')}. "
        "Following Bartoš et al. (arXiv:2310.04153), the log odds of heads were the coin's bias "
        "plus the tosser's same-side bias for a toss that started heads up, and minus it for one "
        "that started tails up. On that scale, the biases of tossers and of coins were normal "
        f"around their means, with standard deviations σ{_exceptions(priors.tossers)}. "
        "Each mean and each σ was either present or absent, and the "
        f"{len(evidence.log_evidence)} resulting models had equal prior weight. The "
        f"priors were {describe_priors(priors, evidence.claims)}. We report inclusion Bayes "
        "factors, and call 10 strong evidence. Estimates are posterior medians with central 95% "
        "credible intervals, from the model with every effect present, under the priors "
        f"{describe_priors(analysis.estimate_priors, evidence.testable)}. Means and effects were "
        "integrated by Laplace's method, and each σ by quadrature."
    ) + (f" All tosses started {face} up." if (face := counts.only_start()) else "")


def study_size(analysis: Analysis) -> str:
    counts = analysis.counts
    size = f"{counted(counts.tosses, 'toss')} by {counted(len(counts.tossers), 'tosser')}"
    coins = sum(map(bool, counts.coins))
    return f"{size} with {counted(coins, 'coin')}" if coins else size


def _bias(analysis: Analysis, outcome: Outcome) -> str:
    """The count, the estimate and the evidence."""
    if not analysis.tells(outcome):
        return ""
    hits, tosses = analysis.counts.total(outcome)
    typical, group = analysis.shrunken(outcome).typical, GROUP_WORDS[NATURAL_GROUPING[outcome]]
    known, landed, other = (
        ("start", "same side up", "a coin that favours one face also repeats it")
        if outcome == "same_side"
        else ("face", "heads", "the starting side also sways the landing")
    )
    told = "" if tosses == analysis.counts.tosses else f" with a known {known}"
    whose = f"A typical {group}'s" if analysis.groups(outcome) > 1 else f"The {group}'s"
    sentences = [f"{hits:,} of {counted(tosses, 'toss')}{told} landed {landed}."]
    is_two_way = analysis.tells("same_side") and analysis.tells("heads")
    if is_two_way and typical.clear_of(hits / tosses) > _MISLEADING_GAP:
        sentences.append(f"That count misleads, since {other}.")
    sentences.append(f"{whose} rate is estimated at {typical}.")
    if (log_odds := analysis.evidence.log_bayes_factor(outcome)) is not None:
        is_cut = getattr(analysis.priors, outcome).above_half
        bias = "a bias to the same side" if is_cut else _BIAS_WORDS[outcome]
        sentences.append(f"The odds on {bias} are {_weighed(log_odds)}.")
    return " ".join(sentences)


def _one_start(analysis: Analysis, face: str) -> str:
    hits, tosses = analysis.counts.total("same_side")
    return (
        f"Every toss started {face} up, and {hits:,} of {tosses:,} landed {face}. A same-side bias "
        "and a bias to one face cannot be told apart, so start on each face equally often. The "
        f"odds that these tosses have some bias are {_weighed(analysis.evidence.for_any(*CLAIMS))}."
    )


def _differences(analysis: Analysis, outcome: Outcome) -> str:
    evidence, grouping = analysis.evidence, NATURAL_GROUPING[outcome]
    question = next((claims for claims in evidence.questions if claims[0] == grouping), None)
    if question is None:
        return ""
    if (log_odds := evidence.for_any(*question)) >= STRONG:
        typical = analysis.shrunken(outcome).typical.value
        # Of those that stand apart, the most biased: with two, both are as far from typical.
        name, *_, rate = max(
            analysis.rates(outcome, grouping),
            key=lambda rate: (rate.shrunken.clear_of(typical) > 0, rate.shrunken.clear_of(0.5)),
        )
        return (
            f"{question_words(question)} ({odds(log_odds)}). "
            f"The clearest case is {shown_name(name)}, at {rate}."
        )
    for_some = evidence.for_any(outcome, grouping)
    if evidence.for_any(outcome) < STRONG <= for_some:
        return (
            f"At least some of these {grouping} are biased ({odds(for_some)}). It would take "
            f"more {grouping} to tell a common bias from differences between them."
        )
    return ""


def _outlook(analysis: Analysis, judged: StudyVerdict) -> str:
    if not (judged.plan and judged.needed):
        return ""
    plan, (tosses, tossers) = judged.plan, judged.needed
    who = f" by {tossers:,} tossers" if tossers > 1 else ""
    words = (
        f"If {assumptions(plan)}, the chance of strong evidence reaches {plan.chance:.0%} at "
        f"{tosses:,} tosses{who}."
    )
    if analysis.shrunken("same_side").typical.clear_of(0.5) > plan.rate - 0.5:
        words += " The bias so far is well above that; if it holds, fewer will do."
    return words


def _departures(analysis: Analysis) -> str:
    sentences = [f"Left out: {_names(analysis.left_out)}."] if analysis.left_out else []
    if analysis.priors == FOLLOW_UP:
        sentences.append(
            "These are the priors that Bartoš et al. published. They allow only a bias of about 1% "
            "to the same side, and can take any other for differences between tossers or coins."
        )
    elif analysis.priors != DEFAULT or analysis.estimate_priors not in (HEAVY_TAILED, PUBLISHED):
        sentences.append("The priors have been changed.")
    return " ".join(sentences)


def _exceptions(prior: SpreadPrior | None) -> str:
    if not (prior and prior.exceptions):
        return ""
    return (
        f"; each had a {prior.exceptions:.0%} chance of being an exception, with variance "
        f"σ² + {EXCEPTION_VARIANCE:g}"
    )


def _weighed(log_odds: float) -> str:
    return f"{odds(log_odds)} ({strength(log_odds)})"


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(shown_name, names))
