"""The audit as JSON for scripts. Tosses are counted from 1, and logs are natural."""

from typing import TypeAlias

from fakecoin.study.audit.checks import Audit
from fakecoin.study.audit.duplicates import Duplicate
from fakecoin.study.audit.error_rates import Rate
from fakecoin.study.audit.findings import findings
from fakecoin.study.audit.sampling import Pick
from fakecoin.study.audit.stretches import Stretch

Json: TypeAlias = dict[str, object]


def audit_json(audit: Audit) -> Json:
    return {
        "duplicates": [_duplicate(duplicate) for duplicate in audit.duplicates.found],
        "duplicate_threshold": audit.duplicates.threshold,
        "near_copies": [
            {"first": _place(near.first), "second": _place(near.second), "edits": near.edits}
            for near in audit.near_copies
        ],
        "fabricated": audit.fabricated,
        "tossers": _tossers(audit),
        "recoding": _recoding(audit) if audit.recoded else None,
        "findings": [vars(finding) for finding in findings(audit)],
    }


def pick_json(pick: Pick) -> Json:
    return _place(pick.stretch) | {"why": pick.why}


def _place(stretch: Stretch) -> Json:
    trial = stretch.trial
    return {
        "tosser": trial.tosser,
        "trial": trial.number or None,
        "dataset": trial.dataset or None,
        "file": trial.file or None,
        "line": trial.line,
        "from_toss": (stretch.offset or 0) + 1,
    }


def _duplicate(duplicate: Duplicate) -> Json:
    first, second = map(_place, duplicate.parts())
    return {
        "first": first,
        "second": second,
        "length": duplicate.length,
        "swapped": duplicate.swapped,
    }


def _tossers(audit: Audit) -> list[Json]:
    spreads = {spread.tosser: spread for spread in audit.spreads}
    return [
        {
            "tosser": screening.tosser,
            "log_evidence": screening.log_evidence,
            "log_threshold": screening.log_threshold,
            "suspects": [_place(stretch) for stretch in screening.suspects],
            "spread": spreads[screening.tosser].verdict,
            "variance_ratio": spreads[screening.tosser].variance_ratio,
            "spread_p_value": spreads[screening.tosser].p_value,
        }
        for screening in audit.screenings
    ]


def _recoding(audit: Audit) -> Json:
    errors = audit.errors
    return {
        "kept": errors.kept,
        "aligned": errors.rate.places,
        "mismatches": errors.rate.errors,
        "only_recoded": errors.only_recoded,
        "only_reported": errors.only_reported,
        "error_rate": _rate(errors.rate) if errors.kept else None,
        "leans": {
            kind: {
                "log_bayes_factor": lean.log_bayes_factor,
                "groups": {group: _rate(rate) for group, rate in lean.rates.items()},
            }
            for kind, lean in errors.leans.items()
        },
        "set_aside": [
            {
                "recoding": _place(recoded.recoding),
                "outcome": recoded.outcome,
                "likely_trial": recoded.likely_trial and _place(recoded.likely_trial),
            }
            for recoded in audit.recoded
            if not recoded.kept
        ],
    }


def _rate(rate: Rate) -> Json:
    return vars(rate) | {"mean": rate.mean, "interval": rate.interval}
