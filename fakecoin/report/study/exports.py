"""A study for other programs: its results as JSON, and its tosses as one row each.

In the JSON, what the tosses cannot tell is null. The rows are as R and JASP want them, and our own
reader takes them back.
"""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import chain, repeat

from fakecoin.errors import InputError
from fakecoin.files.export import rows_to_csv
from fakecoin.files.layout import FORMAT_VERSION, Role
from fakecoin.flips import HEADS, TAILS
from fakecoin.report.study.sentences import OUTCOME_WORDS, reasons
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import Grouping, Outcome, count
from fakecoin.study.data import UNKNOWN, Study, Tally, Trial
from fakecoin.study.estimates import binomial_test
from fakecoin.study.evidence import CLAIMS
from fakecoin.study.verdict import verdict


def analysis_json(analysis: Analysis) -> dict[str, object]:
    judged = verdict(analysis)
    overall: dict[str, object] = {"tosses": analysis.counts.tosses}
    for outcome in OUTCOME_WORDS:
        overall |= _counts_json(outcome, *analysis.counts.total(outcome))
    return overall | {
        "verdict": {
            "answer": judged.answer,
            "headline": judged.headline,
            "reasons": reasons(analysis, judged),
            "needed": judged.needed and judged.needed._asdict(),
        },
        "log_inclusion_bayes_factors": {
            claim: analysis.evidence.log_bayes_factor(claim) for claim in CLAIMS
        },
        "questions": [
            {"any_of": claims, "log_bayes_factor": analysis.evidence.for_any(*claims)}
            for claims in analysis.evidence.questions
        ],
        "estimates": {outcome: _estimates_json(analysis, outcome) for outcome in OUTCOME_WORDS},
        "binomial_tests": {outcome: _binomial_json(analysis, outcome) for outcome in OUTCOME_WORDS},
        "tossers": _groups_json(analysis, "tossers"),
        "coins": _groups_json(analysis, "coins") if any(analysis.counts.coins) else [],
        "left_out": analysis.left_out,
    }


def _counts_json(outcome: Outcome, hits: int, tosses: int) -> dict[str, object]:
    return {outcome: hits if tosses else None, f"{outcome}_of": tosses}


def _estimates_json(analysis: Analysis, outcome: Outcome) -> dict[str, object] | None:
    if not analysis.tells(outcome):
        return None
    shrunken = analysis.shrunken(outcome)
    return {
        "pooled": analysis.pooled(outcome)._asdict(),
        "typical": shrunken.typical._asdict(),
        "spread": shrunken.spread and shrunken.spread._asdict(),
    }


def _binomial_json(analysis: Analysis, outcome: Outcome) -> dict[str, object] | None:
    if not analysis.tells(outcome):
        return None
    p_value, rate = binomial_test(*analysis.counts.total(outcome))
    return {"p_value": p_value} | rate._asdict()


def _groups_json(analysis: Analysis, grouping: Grouping) -> list[dict[str, object]]:
    groups: dict[str, dict[str, object]] = {
        name: {"name": name, "tosses": tosses}
        for name, tosses in analysis.counts.tosses_by(grouping).items()
    }
    for outcome in OUTCOME_WORDS:
        for group in groups.values():
            group |= _counts_json(outcome, 0, 0) | {f"{outcome}_estimate": None}
        for rate in analysis.rates(outcome, grouping):
            groups[rate.name] |= _counts_json(outcome, rate.hits, rate.tosses)
            groups[rate.name][f"{outcome}_estimate"] = rate.shrunken._asdict()
    return list(groups.values())


MOST_ROWS = 5_000_000

_HEADINGS = (
    "person",
    "coin",
    "dataset",
    "trial",
    "date",
    "toss_number",
    "start",
    "outcome",
    "same_side",
)
_MISSING = "NA"
_FACES = {HEADS: "heads", TAILS: "tails", UNKNOWN: _MISSING}
_TALLIED = (
    ("heads", "heads", 1),
    ("heads", "tails", 0),
    ("tails", "heads", 0),
    ("tails", "tails", 1),
    (_MISSING, "heads", _MISSING),
    (_MISSING, "tails", _MISSING),
    (_MISSING, _MISSING, 1),
    (_MISSING, _MISSING, 0),
)
"""The start, outcome and same_side of each of a Tally's counts."""


def tosses_to_csv(study: Study) -> bytes:
    """Tosses known only as totals have no order, and so no trial or toss number."""
    if (tosses := count(study).tosses) > MOST_ROWS:
        raise InputError(f"{tosses:,} tosses are too many for a row each: at most {MOST_ROWS:,}.")
    rows = chain(*map(_trial_rows, study.trials), *map(_tally_rows, study.tallies))
    return rows_to_csv([*_HEADINGS, Role.FORMAT_VERSION], ((*row, FORMAT_VERSION) for row in rows))


def _trial_rows(trial: Trial) -> Iterator[tuple[object, ...]]:
    about = trial.tosser, trial.coin, trial.dataset, trial.number, trial.date
    sides = trial.starts.tolist(), trial.landings.tolist(), trial.same_side.tolist()
    for number, (start, landing, same_side) in enumerate(zip(*sides, strict=True), 1):
        told = _MISSING if same_side == UNKNOWN else same_side
        yield *about, number, _FACES[start], _FACES[landing], told


def _tally_rows(tally: Tally) -> Iterator[tuple[object, ...]]:
    for sides, tosses in zip(_TALLIED, astuple(tally)[2:], strict=True):
        yield from repeat((tally.tosser, tally.coin, None, None, None, None, *sides), tosses)
