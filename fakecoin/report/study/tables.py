"""A study's results as tables, each with its note. One that has nothing to say has no rows."""

from itertools import product

from fakecoin.report.panels import HUNDREDTHS, TENTHS, TEXT, WHOLE, Cell, ResultTable
from fakecoin.report.study import sentences
from fakecoin.report.study.sentences import GROUP_WORDS, OUTCOME_WORDS, describe_priors
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import NATURAL_GROUPING, Grouping, Outcome
from fakecoin.study.estimates import RateEstimate, binomial_test
from fakecoin.study.evidence import CLAIMS
from fakecoin.wording import odds, shown_name, strength

_LEAST_P = 1e-300
_RATE_COLUMNS = {"Tosses": WHOLE} | dict.fromkeys(
    ["Observed %", "Observed from", "Observed to", "Estimate %", "Estimate from", "Estimate to"],
    HUNDREDTHS,
)


def all_tables(analysis: Analysis) -> list[ResultTable]:
    """Every table that has something to say."""
    by_group = (rates(analysis, *view) for view in product(OUTCOME_WORDS, GROUP_WORDS))
    return [table for table in (overall(analysis), *by_group, *evidence(analysis)) if table.rows]


def evidence(analysis: Analysis) -> list[ResultTable]:
    return [make(analysis) for make in (claims, models, thesis_models, binomial_tests)]


def overall(analysis: Analysis) -> ResultTable:
    rows = [
        [
            words,
            *analysis.counts.total(outcome),
            *_percent(analysis.pooled(outcome)),
            *_percent(analysis.shrunken(outcome).typical),
        ]
        for outcome, words in OUTCOME_WORDS.items()
        if analysis.tells(outcome)
    ]
    note = (
        "Observed is the share of all tosses. The estimate is for a typical tosser or coin, and "
        "allows for the other bias."
    )
    return ResultTable("Overall", {"Outcome": TEXT, "Count": WHOLE} | _RATE_COLUMNS, rows, note)


def rates(analysis: Analysis, outcome: Outcome, grouping: Grouping) -> ResultTable:
    """Its note is for the forest plot that goes with it."""
    group, hit = GROUP_WORDS[grouping], OUTCOME_WORDS[outcome]
    title, columns = f"{hit} by {group}", {group.capitalize(): TEXT, hit: WHOLE} | _RATE_COLUMNS
    if not analysis.tells(outcome):
        return ResultTable(title, columns, [], sentences.untold(outcome))
    found = analysis.rates(outcome, grouping)
    if not any(rate.name for rate in found):
        return ResultTable(
            title, columns, [], f"These tosses name no {group}. {sentences.TRY_ANOTHER}"
        )
    rows = [
        [shown_name(name), hits, tosses, *_percent(observed), *_percent(shrunken)]
        for name, hits, tosses, observed, shrunken in found
    ]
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
    return ResultTable(title, columns, rows, note)


def claims(analysis: Analysis) -> ResultTable:
    found = analysis.evidence
    logs = {sentences.question_words(asked): found.for_any(*asked) for asked in found.questions}
    rows: list[list[Cell]] = [[words, odds(log), strength(log), log] for words, log in logs.items()]
    rows += [
        [sentences.CLAIM_WORDS[claim], "cannot tell", sentences.UNTESTABLE_WORDS[claim], None]
        for claim in CLAIMS
        if claim not in found.testable
    ]
    columns = {"Claim": TEXT, "Evidence": TEXT, "Strength": TEXT, "Log Bayes factor": HUNDREDTHS}
    note = (
        "The odds are inclusion Bayes factors: how much better the models that make a claim "
        "predicted these tosses than the models that do not."
    )
    return ResultTable("Evidence for each claim", columns, rows, note)


def models(analysis: Analysis) -> ResultTable:
    """The most probable first."""
    distinct = analysis.evidence.distinct_models()
    null = next(model.log_evidence for model in distinct if not model.affirmed)
    rows: list[list[Cell]] = [
        [sentences.describe_model(affirmed), 100 * probability, odds(log - null), log]
        for affirmed, log, probability in distinct
    ]
    columns = {"Model": TEXT, "Probability %": TENTHS, "Compared with no bias": TEXT}
    note = (
        "Each claim is in or out, and models that these tosses cannot tell apart share a row. "
        f"The priors are {describe_priors(analysis.priors, analysis.evidence.claims)}."
    )
    return ResultTable(
        f"The {len(rows)} models", columns | {"Log evidence": HUNDREDTHS}, rows, note
    )


def thesis_models(analysis: Analysis) -> ResultTable:
    logs = {name: log for name, log in analysis.thesis_log_evidence.items() if log is not None}
    words = sentences.THESIS_MODEL_WORDS
    rows: list[list[Cell]] = [
        [words[name], odds(log - logs["null"]), odds(log - max(logs.values())), log]
        for name, log in logs.items()
    ]
    columns = dict.fromkeys(["Model", "Compared with no bias", "Compared with the best"], TEXT)
    note = (
        "None of these has tossers who differ around 50%, so a few biased tossers count as "
        "evidence for a bias in all. That is why the verdict does not use them. "
        f"The priors are {describe_priors(analysis.thesis_priors)}."
    )
    if not any(analysis.counts.coins):
        note += " The two models with coins need a coin column."
    note = note if rows else sentences.untold("same_side")
    return ResultTable("Sahrani's five models", columns | {"Log evidence": HUNDREDTHS}, rows, note)


def binomial_tests(analysis: Analysis) -> ResultTable:
    rows: list[list[Cell]] = []
    for outcome, words in OUTCOME_WORDS.items():
        hits, tosses = analysis.counts.total(outcome)
        if tosses:
            p_value, rate = binomial_test(hits, tosses)
            shown = f"{p_value:.4g}" if p_value > _LEAST_P else f"< {_LEAST_P:g}"
            rows.append([words, hits, tosses, *_percent(rate), shown])
    columns = {"Outcome": TEXT, "Count": WHOLE, "Tosses": WHOLE}
    columns |= dict.fromkeys(["Share %", "From", "To"], HUNDREDTHS) | {"Two-sided p": TEXT}
    note = (
        "For checking against binom.test in R, or JASP's binomial test. They take all tosses as "
        "alike and independent and allow for nothing else, so the verdict does not use them."
    )
    return ResultTable("Exact binomial tests", columns, rows, note)


def _percent(estimate: RateEstimate) -> list[Cell]:
    return [100 * rate for rate in estimate]
