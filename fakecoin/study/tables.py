"""A study's results as tables, for the page, the command line and the downloads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import Grouping, Outcome
from fakecoin.study.estimates import Estimate
from fakecoin.study.evidence import CLAIMS
from fakecoin.study.wording import (
    CLAIM_WORDS,
    GROUP_WORDS,
    OUTCOME_WORDS,
    THESIS_MODEL_WORDS,
    UNTESTABLE_WORDS,
    describe_model,
)
from fakecoin.wording import odds, shown_name, strength

Cell = str | float | None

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
class Table:
    title: str
    columns: Mapping[str, int | None]
    """Each heading with the decimals to show, or None for text."""
    rows: Sequence[Sequence[Cell]]

    def text_rows(self) -> list[list[str]]:
        return [list(map(_text, row, self.columns.values())) for row in self.rows]


def all_tables(analysis: Analysis) -> list[Table]:
    """Every table that has something to say."""
    tables = [
        overall_table(analysis),
        *(rates_table(analysis, *view) for view in product(OUTCOME_WORDS, GROUP_WORDS)),
        claims_table(analysis),
        models_table(analysis),
        thesis_table(analysis),
    ]
    return [table for table in tables if table.rows]


def overall_table(analysis: Analysis) -> Table:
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
    return Table("Overall", {"Outcome": None, "Count": 0} | _RATE_COLUMNS, rows)


def rates_table(analysis: Analysis, outcome: Outcome, grouping: Grouping) -> Table:
    group, hit = GROUP_WORDS[grouping], OUTCOME_WORDS[outcome]
    rates = analysis.rates(outcome, grouping)
    rows = [
        [shown_name(name), hits, tosses, *_percent(observed), *_percent(shrunken)]
        for name, hits, tosses, observed, shrunken in rates
    ]
    columns = {group.capitalize(): None, hit: 0} | _RATE_COLUMNS
    return Table(f"{hit} by {group}", columns, rows if any(rate.name for rate in rates) else [])


def claims_table(analysis: Analysis) -> Table:
    rows: list[list[Cell]] = []
    for claim in CLAIMS:
        log_odds = analysis.evidence.log_bayes_factor(claim)
        if log_odds is None:
            rows.append([CLAIM_WORDS[claim], "cannot tell", UNTESTABLE_WORDS[claim], None])
        else:
            rows.append([CLAIM_WORDS[claim], odds(log_odds), strength(log_odds), log_odds])
    columns = {"Claim": None, "Evidence": None, "Strength": None, "Log Bayes factor": 2}
    return Table("Evidence for each claim", columns, rows)


def models_table(analysis: Analysis) -> Table:
    """The most probable first."""
    probabilities = analysis.evidence.probabilities()
    logs = {model: fit.log_evidence for model, fit in analysis.evidence.fits.items()}
    rows: list[list[Cell]] = [
        [
            describe_model(model),
            100 * probabilities[model],
            odds(logs[model] - logs[frozenset()]),
            logs[model],
        ]
        for model in sorted(logs, key=logs.__getitem__, reverse=True)
    ]
    columns = {"Model": None, "Probability %": 1, "Compared with no bias": None, "Log evidence": 2}
    return Table(f"The follow-up's {len(rows)} models", columns, rows)


def thesis_table(analysis: Analysis) -> Table:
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
    return Table("The thesis's models", columns, rows)


def _percent(estimate: Estimate) -> list[Cell]:
    return [100 * rate for rate in estimate]


def _text(cell: Cell, decimals: int | None) -> str:
    if cell is None:
        return ""
    return cell if isinstance(cell, str) else f"{cell:,.{decimals}f}"
