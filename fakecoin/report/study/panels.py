"""A study's charts with their titles and notes, as both the page and the report show them."""

from collections.abc import Callable

from fakecoin.progress import Progress
from fakecoin.report.panels import Panel
from fakecoin.report.study import figures, sentences, tables
from fakecoin.study import sensitivity, trends
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import NATURAL_GROUPING, Grouping, Outcome
from fakecoin.study.estimates import PUBLISHED
from fakecoin.study.priors import POINTS_PER_LOGIT

_BAND = "In the grey band the evidence is weaker than 10 to 1 either way."


def rates(analysis: Analysis, outcome: Outcome, grouping: Grouping) -> Panel:
    table, axis = tables.rates(analysis, outcome, grouping), sentences.OUTCOME_WORDS[outcome]
    figure = figures.forest(analysis.rates(outcome, grouping), axis) if table.rows else None
    return table.panel(figure)


def prior_and_posterior(analysis: Analysis, outcome: Outcome) -> Panel:
    axis, group = sentences.OUTCOME_WORDS[outcome], sentences.GROUP_WORDS[NATURAL_GROUPING[outcome]]
    title = f"{axis}: before and after the tosses"
    if not analysis.tells(outcome):
        return Panel(sentences.untold(outcome), title=title)
    if (shrunken := analysis.shrunken(outcome)).spread:
        value, low, high = (100 * share for share in shrunken.spread)
        note = (
            f"A typical {group}'s rate is {shrunken.typical}. One {group} typically differs from "
            f"that by {value:.1f} percentage points ({low:.1f} to {high:.1f})."
        )
    else:
        note = f"The rate is {shrunken.typical}."
    if analysis.estimate_priors == PUBLISHED:
        note += " These are the published priors, which pull a large bias far towards 50%."
    else:
        note += " Estimates use the prior for a bias of any size, which hardly pulls on them."
    prior = getattr(analysis.estimate_priors, outcome)
    return Panel(note, figures.prior_and_posterior(prior, shrunken, axis), title=title)


def accumulating(analysis: Analysis, progress: Progress) -> Panel:
    by_tosses = trends.accumulating_evidence(analysis, progress)
    order = "Trials come by date where there is one, and otherwise in the files' order."
    if not analysis.kept.trials:
        order = "Totals have no order in time, so they are added row by row."
    figure = figures.evidence_curves(by_tosses, "Tosses so far").update_xaxes(tickformat=",")
    title = "The evidence for a same-side bias, as tosses accumulate"
    return Panel(f"{order} {_BAND}", figure, title=title)


def practice(analysis: Analysis, _: Progress) -> Panel:
    title = "Same side against practice"
    if len(stages := trends.practice(analysis)) < 2:
        lack = "This needs 100 or more tosses in order, not totals."
        return Panel(f"{lack} {sentences.TRY_ANOTHER}", title=title)
    note = (
        "Everyone's first tosses are on the left, with 95% intervals. Only those who kept going "
        "reach the right, so a slope may be who stayed and not what they learnt."
    )
    return Panel(note, figures.practice_chart(stages), title=title)


def other_biases(analysis: Analysis, progress: Progress) -> Panel:
    by_bias = sensitivity.by_expected_bias(analysis, progress)
    by_points = {100 * bias: evidence for bias, evidence in by_bias.items()}
    return Panel(
        f"Tosses can favour a small bias over none, and none over a large one. {_BAND}",
        figures.with_log_axis(figures.evidence_curves(by_points, "Expected bias, in points")),
        title="Had you expected a smaller or a larger bias",
    )


def other_spreads(analysis: Analysis, progress: Progress) -> Panel:
    by_spread = sensitivity.by_expected_spread(analysis, progress)
    by_points = {POINTS_PER_LOGIT * spread: evidence for spread, evidence in by_spread.items()}
    figure = figures.evidence_curves(by_points, "Expected difference, in points", pooled=False)
    return Panel(
        "The more that tossers may differ, the less a few of them say about everyone.",
        figures.with_log_axis(figure),
        title="Had you expected tossers to differ more, or less",
    )


def leaving_out(analysis: Analysis, progress: Progress) -> Panel:
    title = "Does it rest on one tosser?"
    if not (without := sensitivity.leaving_each_out(analysis, progress)):
        return Panel(f"This {sentences.UNTESTABLE_WORDS['tossers']}.", title=title)
    everyone = analysis.evidence.for_any("same_side")
    is_all = len(without) == analysis.groups("same_side")
    who = "each tosser" if is_all else f"each of the {len(without)} most unusual tossers"
    figure = figures.left_out_chart(without, everyone)
    return Panel(f"The evidence with {who} left out in turn. {_BAND}", figure, title=title)


SLOW_PANELS: dict[str, tuple[Callable[[Analysis, Progress], Panel], ...]] = {
    "Over time": (accumulating, practice),
    "What if": (other_biases, other_spreads, leaving_out),
}
"""Those that refit the models many times, under their headings. All need starting sides."""
