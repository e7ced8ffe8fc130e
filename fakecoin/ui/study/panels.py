"""Each result with its title and explanation, as both the page and the report show it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import plotly.graph_objects as go

from fakecoin.study import sensitivity, tables, trends
from fakecoin.study.analysis import NATURAL_GROUPING, Analysis
from fakecoin.study.counts import Grouping, Outcome
from fakecoin.study.estimates import PUBLISHED
from fakecoin.study.priors import POINTS_PER_LOGIT, Priors
from fakecoin.study.wording import CLAIM_WORDS, GROUP_WORDS, OUTCOME_WORDS, UNTESTABLE_WORDS
from fakecoin.ui.study import figures

Progress: TypeAlias = Callable[[float], None]
_Item = TypeVar("_Item")

_TRY_ANOTHER = "The simulated study shows how it would look."
_BAND = "In the grey band the evidence is weaker than 10 to 1 either way."


@dataclass(frozen=True)
class Panel:
    title: str
    note: str
    """Plain text."""
    figure: go.Figure | None = None
    table: tables.Table | None = None


def rates(analysis: Analysis, outcome: Outcome, grouping: Grouping) -> Panel:
    table, group = tables.rates_table(analysis, outcome, grouping), GROUP_WORDS[grouping]
    if not analysis.tells(outcome):
        return _untold(table.title, outcome)
    if not table.rows:
        return Panel(table.title, f"These tosses name no {group}. {_TRY_ANOTHER}")
    note = (
        f"Grey is what each {group}'s own tosses show. The estimate pulls that towards the others, "
        "the more so the fewer the tosses, since part of any lead is luck. Bars are 95% intervals."
    )
    if grouping != NATURAL_GROUPING[outcome]:
        other = GROUP_WORDS[NATURAL_GROUPING[outcome]]
        note += f" A {group} that stands out may owe it to a {other}."
    figure = figures.forest(analysis.rates(outcome, grouping), OUTCOME_WORDS[outcome])
    return Panel(table.title, note, figure, table)


def prior_and_posterior(analysis: Analysis, outcome: Outcome) -> Panel:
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
        note += " The prior expects a small bias, but has heavy tails to allow a large one."
    return Panel(title, note, figures.prior_and_posterior(shrunken, OUTCOME_WORDS[outcome]))


def claims(analysis: Analysis) -> Panel:
    table = tables.claims_table(analysis)
    note = (
        "The odds are inclusion Bayes factors: how much better the models that make a claim "
        "predicted these tosses than the models that do not."
    )
    return Panel(table.title, note, table=table)


def models(analysis: Analysis) -> Panel:
    table = tables.models_table(analysis)
    note = f"Each claim is in or out, and all models start level. {_describe(analysis.priors)}"
    return Panel(table.title, note, table=table)


def thesis_models(analysis: Analysis) -> Panel:
    table = tables.thesis_table(analysis)
    if not table.rows:
        return _untold(table.title, "same_side")
    note = (
        "None of these has tossers who differ around 50%, so a few biased tossers count as "
        "evidence for a bias in all. That is why the verdict uses the follow-up's models. "
        + _describe(analysis.thesis_priors)
    )
    if not any(analysis.counts.coins):
        note += " The two models with coins need a coin column."
    return Panel(table.title, note, table=table)


def accumulating(analysis: Analysis, progress: Progress) -> Panel:
    title = "The evidence for a same-side bias, as tosses accumulate"
    if not analysis.tells("same_side"):
        return _untold(title, "same_side")
    points = _gathered(trends.accumulating_evidence(analysis), trends.CHECKPOINTS, progress)
    tosses, evidence = zip((0, sensitivity.SameSideEvidence(0, 0)), *points, strict=True)
    order = "Trials come by date where there is one, and otherwise in the files' order."
    if not analysis.kept.trials:
        order = "Totals have no order in time, so they are added row by row."
    figure = figures.evidence_curves(tosses, evidence, "Tosses so far").update_xaxes(tickformat=",")
    return Panel(title, f"{order} {_BAND}", figure)


def practice(analysis: Analysis, _: Progress) -> Panel:
    title = "Same side against practice"
    if not analysis.tells("same_side"):
        return _untold(title, "same_side")
    stages = trends.practice(analysis)
    if len(stages) < 2:
        return Panel(title, f"This needs 100 or more tosses in order, not totals. {_TRY_ANOTHER}")
    note = (
        "Everyone's first tosses are on the left, with 95% intervals. Only those who kept going "
        "reach the right, so a slope may be who stayed and not what they learnt."
    )
    return Panel(title, note, figures.practice_chart(stages))


def other_rates(analysis: Analysis, progress: Progress) -> Panel:
    title = "Had you expected another rate"
    if not analysis.tells("same_side"):
        return _untold(title, "same_side")
    expected = sensitivity.EXPECTED_RATES
    evidence = _gathered(sensitivity.by_expected_rate(analysis), len(expected), progress)
    figure = figures.evidence_curves(
        [rate - 0.5 for rate in expected], evidence, "Expected same-side rate"
    )
    ticks = {rate - 0.5: f"{100 * rate:g}%" for rate in (0.501, 0.503, 0.51, 0.53, 0.6)}
    note = f"Tosses can favour a small bias over none, and none over a large one. {_BAND}"
    return Panel(title, note, figures.with_log_axis(figure, ticks))


def other_spreads(analysis: Analysis, progress: Progress) -> Panel:
    title = "Had you expected tossers to differ more, or less"
    if not analysis.tells("same_side"):
        return _untold(title, "same_side")
    points = [POINTS_PER_LOGIT * spread for spread in sensitivity.EXPECTED_SPREADS]
    evidence = _gathered(sensitivity.by_expected_spread(analysis), len(points), progress)
    figure = figures.evidence_curves(points, evidence, "Expected spread, in points", pooled=False)
    note = "The more that tossers may differ, the less a few of them say about everyone."
    return Panel(
        title, note, figures.with_log_axis(figure, {point: f"{point:g}" for point in points})
    )


def leaving_out(analysis: Analysis, progress: Progress) -> Panel:
    title = "Does it rest on one tosser?"
    tossers = analysis.counts.groups_that_tell("same_side", "tossers")
    if tossers < 2:
        return Panel(title, f"This {UNTESTABLE_WORDS['tossers']}.")
    shown = min(tossers, sensitivity.MOST_LEFT_OUT)
    results = _gathered(sensitivity.leaving_each_out(analysis), shown, progress)
    everyone = sensitivity.same_side_evidence(analysis.counts, analysis.priors)
    who = "each tosser" if shown == tossers else f"each of the {shown} most unusual tossers"
    figure = figures.left_out_chart(results, everyone.allowing_differences)
    return Panel(title, f"The evidence with {who} left out in turn. {_BAND}", figure)


SLOW_PANELS: dict[str, tuple[Callable[[Analysis, Progress], Panel], ...]] = {
    "Over time": (accumulating, practice),
    "What if": (other_rates, other_spreads, leaving_out),
}
"""Those that refit the models many times, under their headings."""


def _untold(title: str, outcome: Outcome) -> Panel:
    return Panel(
        title, f"This {UNTESTABLE_WORDS[outcome]}, which these tosses lack. {_TRY_ANOTHER}"
    )


def _describe(priors: Priors) -> str:
    described = [
        f"{words.lower()}, {prior}"
        for claim, words in CLAIM_WORDS.items()
        if (prior := getattr(priors, claim))
    ]
    return f"Priors: {'; '.join(described)}."


def _gathered(items: Iterable[_Item], expected: int, progress: Progress) -> list[_Item]:
    gathered = []
    for item in items:
        gathered.append(item)
        progress(len(gathered) / expected)
    return gathered
