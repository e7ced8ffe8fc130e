"""Each result with its title and explanation, as both the page and the report show it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import plotly.graph_objects as go

from fakecoin.report.study import figures, tables
from fakecoin.report.study.sentences import (
    GROUP_WORDS,
    OUTCOME_WORDS,
    UNTESTABLE_WORDS,
    describe_priors,
)
from fakecoin.study import sensitivity, trends
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import NATURAL_GROUPING, Grouping, Outcome
from fakecoin.study.estimates import PUBLISHED
from fakecoin.study.priors import POINTS_PER_LOGIT

Progress: TypeAlias = Callable[[float], None]
_Item = TypeVar("_Item")

_TRY_ANOTHER = "The simulated study shows how it would look."
_BAND = "In the grey band the evidence is weaker than 10 to 1 either way."


@dataclass(frozen=True)
class StudyPanel:
    title: str
    note: str
    """Plain text."""
    figure: go.Figure | None = None
    table: tables.ResultTable | None = None


def overall(analysis: Analysis) -> StudyPanel:
    note = (
        "Observed is the share of all tosses. The estimate is for a typical tosser or coin, and "
        "allows for the other bias."
    )
    return StudyPanel("Overall", note, table=tables.overall_table(analysis))


def rates(analysis: Analysis, outcome: Outcome, grouping: Grouping) -> StudyPanel:
    table, group = tables.rates_table(analysis, outcome, grouping), GROUP_WORDS[grouping]
    if not analysis.tells(outcome):
        return _untold(table.title, outcome)
    if not table.rows:
        return StudyPanel(table.title, f"These tosses name no {group}. {_TRY_ANOTHER}")
    note = (
        f"Grey is what each {group}'s own tosses show. The estimate allows for the other bias, and "
        f"is pulled towards the other {grouping}, since part of any lead is luck. Bars are 95% "
        "intervals."
    )
    if face := analysis.counts.only_start():
        note += f" The estimates are wide because every toss started {face} up."
    if grouping != NATURAL_GROUPING[outcome]:
        other = GROUP_WORDS[NATURAL_GROUPING[outcome]]
        note += f" A {group} that stands out may owe it to a {other}."
    figure = figures.forest(analysis.rates(outcome, grouping), OUTCOME_WORDS[outcome])
    return StudyPanel(table.title, note, figure, table)


def prior_and_posterior(analysis: Analysis, outcome: Outcome) -> StudyPanel:
    title = f"{OUTCOME_WORDS[outcome]}: before and after the tosses"
    if not analysis.tells(outcome):
        return _untold(title, outcome)
    shrunken, group = analysis.shrunken(outcome), GROUP_WORDS[NATURAL_GROUPING[outcome]]
    if shrunken.spread:
        value, low, high = (100 * share for share in shrunken.spread)
        note = (
            f"A typical {group}'s rate is {shrunken.typical}. One {group} typically differs from "
            f"that by {value:.1f} percentage points ({low:.1f} to {high:.1f})."
        )
    else:
        note = f"The rate is {shrunken.typical}."
    if analysis.estimate_priors == PUBLISHED:
        note += " These are the follow-up's priors, which pull a large bias far towards 50%."
    else:
        note += " Estimates use the prior for a bias of any size, which hardly pulls on them."
    prior = getattr(analysis.estimate_priors, outcome)
    return StudyPanel(
        title, note, figures.prior_and_posterior(prior, shrunken, OUTCOME_WORDS[outcome])
    )


def claims(analysis: Analysis) -> StudyPanel:
    table = tables.claims_table(analysis)
    note = (
        "The odds are inclusion Bayes factors: how much better the models that make a claim "
        "predicted these tosses than the models that do not."
    )
    return StudyPanel(table.title, note, table=table)


def models(analysis: Analysis) -> StudyPanel:
    table = tables.models_table(analysis)
    note = (
        "Each claim is in or out, and models that these tosses cannot tell apart share a row. "
        f"The priors are {describe_priors(analysis.priors, analysis.evidence.claims)}."
    )
    return StudyPanel(table.title, note, table=table)


def thesis_models(analysis: Analysis) -> StudyPanel:
    table = tables.thesis_table(analysis)
    if not table.rows:
        return _untold(table.title, "same_side")
    note = (
        "None of these has tossers who differ around 50%, so a few biased tossers count as "
        "evidence for a bias in all. That is why the verdict does not use them. "
        f"The priors are {describe_priors(analysis.thesis_priors)}."
    )
    if not any(analysis.counts.coins):
        note += " The two models with coins need a coin column."
    return StudyPanel(table.title, note, table=table)


def binomial_tests(analysis: Analysis) -> StudyPanel:
    table = tables.binomial_table(analysis)
    note = (
        "For checking against binom.test in R, or JASP's binomial test. They take all tosses as "
        "alike and independent and allow for nothing else, so the verdict does not use them."
    )
    return StudyPanel(table.title, note, table=table)


def accumulating(analysis: Analysis, progress: Progress) -> StudyPanel:
    title = "The evidence for a same-side bias, as tosses accumulate"
    if not analysis.tells("same_side"):
        return _untold(title, "same_side")
    points = _gathered(trends.accumulating_evidence(analysis), trends.CHECKPOINTS, progress)
    tosses, evidence = zip((0, sensitivity.SameSideEvidence(0, 0)), *points, strict=True)
    order = "Trials come by date where there is one, and otherwise in the files' order."
    if not analysis.kept.trials:
        order = "Totals have no order in time, so they are added row by row."
    figure = figures.evidence_curves(tosses, evidence, "Tosses so far").update_xaxes(tickformat=",")
    return StudyPanel(title, f"{order} {_BAND}", figure)


def practice(analysis: Analysis, _: Progress) -> StudyPanel:
    title = "Same side against practice"
    if not analysis.tells("same_side"):
        return _untold(title, "same_side")
    stages = trends.practice(analysis)
    if len(stages) < 2:
        return StudyPanel(
            title, f"This needs 100 or more tosses in order, not totals. {_TRY_ANOTHER}"
        )
    note = (
        "Everyone's first tosses are on the left, with 95% intervals. Only those who kept going "
        "reach the right, so a slope may be who stayed and not what they learnt."
    )
    return StudyPanel(title, note, figures.practice_chart(stages))


def other_biases(analysis: Analysis, progress: Progress) -> StudyPanel:
    title = "Had you expected a smaller or a larger bias"
    if not analysis.tells("same_side"):
        return _untold(title, "same_side")
    points = [100 * bias for bias in sensitivity.EXPECTED_BIASES]
    evidence = _gathered(sensitivity.by_expected_bias(analysis), len(points), progress)
    figure = figures.evidence_curves(points, evidence, "Expected bias, in points")
    note = f"Tosses can favour a small bias over none, and none over a large one. {_BAND}"
    return StudyPanel(title, note, figures.with_log_axis(figure))


def other_spreads(analysis: Analysis, progress: Progress) -> StudyPanel:
    title = "Had you expected tossers to differ more, or less"
    if not analysis.tells("same_side"):
        return _untold(title, "same_side")
    points = [POINTS_PER_LOGIT * spread for spread in sensitivity.EXPECTED_SPREADS]
    evidence = _gathered(sensitivity.by_expected_spread(analysis), len(points), progress)
    figure = figures.evidence_curves(points, evidence, "Expected spread, in points", pooled=False)
    note = "The more that tossers may differ, the less a few of them say about everyone."
    return StudyPanel(title, note, figures.with_log_axis(figure))


def leaving_out(analysis: Analysis, progress: Progress) -> StudyPanel:
    title = "Does it rest on one tosser?"
    tossers = analysis.counts.groups_that_tell("same_side", "tossers")
    if tossers < 2:
        return StudyPanel(title, f"This {UNTESTABLE_WORDS['tossers']}.")
    shown = min(tossers, sensitivity.MOST_LEFT_OUT)
    results = _gathered(sensitivity.leaving_each_out(analysis), shown, progress)
    everyone = sensitivity.same_side_evidence(analysis.counts, sensitivity.quick_priors(analysis))
    who = "each tosser" if shown == tossers else f"each of the {shown} most unusual tossers"
    figure = figures.left_out_chart(results, everyone.allowing_differences)
    return StudyPanel(title, f"The evidence with {who} left out in turn. {_BAND}", figure)


SLOW_PANELS: dict[str, tuple[Callable[[Analysis, Progress], StudyPanel], ...]] = {
    "Over time": (accumulating, practice),
    "What if": (other_biases, other_spreads, leaving_out),
}
"""Those that refit the models many times, under their headings."""


def _untold(title: str, outcome: Outcome) -> StudyPanel:
    return StudyPanel(
        title, f"This {UNTESTABLE_WORDS[outcome]}, which these tosses lack. {_TRY_ANOTHER}"
    )


def _gathered(items: Iterable[_Item], expected: int, progress: Progress) -> list[_Item]:
    gathered = []
    for item in items:
        gathered.append(item)
        progress(len(gathered) / expected)
    return gathered
