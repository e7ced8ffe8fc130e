"""A study's results as JSON. What the tosses cannot tell is null."""

from fakecoin.report.study.sentences import OUTCOME_WORDS, reasons
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import Grouping, Outcome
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
