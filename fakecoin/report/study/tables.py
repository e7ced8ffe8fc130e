"""A study's results as tables, for the page, the command line and the downloads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from markupsafe import Markup

from fakecoin.report import html
from fakecoin.report.study.sentences import (
    CLAIM_WORDS,
    GROUP_WORDS,
    OUTCOME_WORDS,
    THESIS_MODEL_WORDS,
    UNTESTABLE_WORDS,
    describe_model,
    question_words,
)
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import Grouping, Outcome
from fakecoin.study.estimates import RateEstimate, binomial_test
from fakecoin.study.evidence import CLAIMS
from fakecoin.wording import odds, shown_name, strength

if TYPE_CHECKING:
    import pandas as pd

Cell = str | float | None

_LEAST_P = 1e-300
_RATE_COLUMNS = {
    "Tosses": 0,
    "Observed %": 2,
    "Observed from": 2,
    "Observed to": 2,
    "Estimate %": 2,
    "Estimate from": 2,
    "Estimate to": 2,
}


@dataclass(frozen=True)
class ResultTable:
    title: str
    columns: Mapping[str, int | None]
    """Each heading with the decimals to show, or None for text."""
    rows: Sequence[Sequence[Cell]]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd  # It is slow to import, and the verdict need not wait for it.

        return pd.DataFrame(list(self.rows), columns=list(self.columns))

    def text_rows(self) -> list[list[str]]:
        return [list(map(_text, row, self.columns.values())) for row in self.rows]

    def html(self) -> Markup:
        numbers = [at for at, decimals in enumerate(self.columns.values()) if decimals is not None]
        return html.table(self.title, list(self.columns), self.text_rows(), numbers=numbers)


def all_tables(analysis: Analysis) -> list[ResultTable]:
    """Every table that has something to say."""
    tables = [
        overall_table(analysis),
        *(rates_table(analysis, *view) for view in product(OUTCOME_WORDS, GROUP_WORDS)),
        claims_table(analysis),
        models_table(analysis),
        thesis_table(analysis),
        binomial_table(analysis),
    ]
    return [table for table in tables if table.rows]


def overall_table(analysis: Analysis) -> ResultTable:
    """Observed is of all tosses pooled; the estimate is for a typical tosser or coin."""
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
    return ResultTable("Overall", {"Outcome": None, "Count": 0} | _RATE_COLUMNS, rows)


def rates_table(analysis: Analysis, outcome: Outcome, grouping: Grouping) -> ResultTable:
    group, hit = GROUP_WORDS[grouping], OUTCOME_WORDS[outcome]
    rates = analysis.rates(outcome, grouping)
    rows = [
        [shown_name(name), hits, tosses, *_percent(observed), *_percent(shrunken)]
        for name, hits, tosses, observed, shrunken in rates
    ]
    columns = {group.capitalize(): None, hit: 0} | _RATE_COLUMNS
    return ResultTable(
        f"{hit} by {group}", columns, rows if any(rate.name for rate in rates) else []
    )


def claims_table(analysis: Analysis) -> ResultTable:
    evidence = analysis.evidence
    logs = {question_words(claims): evidence.for_any(*claims) for claims in evidence.questions}
    rows: list[list[Cell]] = [[words, odds(log), strength(log), log] for words, log in logs.items()]
    rows += [
        [CLAIM_WORDS[claim], "cannot tell", UNTESTABLE_WORDS[claim], None]
        for claim in CLAIMS
        if claim not in evidence.testable
    ]
    columns = {"Claim": None, "Evidence": None, "Strength": None, "Log Bayes factor": 2}
    return ResultTable("Evidence for each claim", columns, rows)


def models_table(analysis: Analysis) -> ResultTable:
    """The most probable first."""
    models = analysis.evidence.distinct_models()
    null = next(model.log_evidence for model in models if not model.affirmed)
    rows: list[list[Cell]] = [
        [describe_model(affirmed), 100 * probability, odds(log - null), log]
        for affirmed, log, probability in models
    ]
    columns = {"Model": None, "Probability %": 1, "Compared with no bias": None, "Log evidence": 2}
    return ResultTable(f"The {len(rows)} models", columns, rows)


def thesis_table(analysis: Analysis) -> ResultTable:
    logs = {name: log for name, log in analysis.thesis_log_evidence.items() if log is not None}
    rows: list[list[Cell]] = [
        [THESIS_MODEL_WORDS[name], odds(log - logs["null"]), odds(log - max(logs.values())), log]
        for name, log in logs.items()
    ]
    columns = {
        "Model": None,
        "Compared with no bias": None,
        "Compared with the best": None,
        "Log evidence": 2,
    }
    return ResultTable("The thesis's models", columns, rows)


def binomial_table(analysis: Analysis) -> ResultTable:
    rows: list[list[Cell]] = []
    for outcome, words in OUTCOME_WORDS.items():
        hits, tosses = analysis.counts.total(outcome)
        if tosses:
            p_value, rate = binomial_test(hits, tosses)
            shown = f"{p_value:.4g}" if p_value > _LEAST_P else f"< {_LEAST_P:g}"
            rows.append([words, hits, tosses, *_percent(rate), shown])
    columns = {"Outcome": None, "Count": 0, "Tosses": 0, "Share %": 2, "From": 2, "To": 2}
    return ResultTable("Exact binomial tests", columns | {"Two-sided p": None}, rows)


def _percent(estimate: RateEstimate) -> list[Cell]:
    return [100 * rate for rate in estimate]


def _text(cell: Cell, decimals: int | None) -> str:
    if cell is None:
        return ""
    return cell if isinstance(cell, str) else f"{cell:,.{decimals}f}"
