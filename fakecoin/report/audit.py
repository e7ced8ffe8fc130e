"""The audit in words and as files: JSON, the findings and the sheet to re-code.

In the files, tosses are counted from 1, and logs are natural.
"""

import math
from collections.abc import Sequence
from itertools import chain
from typing import TypeAlias

from fakecoin.files.export import rows_to_csv
from fakecoin.report.panels import HUNDREDTHS, TEXT, WHOLE, Cell, ResultTable
from fakecoin.study.audit.checks import Audit
from fakecoin.study.audit.duplicates import Duplicate
from fakecoin.study.audit.error_rates import Rate
from fakecoin.study.audit.findings import SUCCESS_WORDS, Check, findings
from fakecoin.study.audit.recoding import Recoded
from fakecoin.study.audit.sampling import Pick
from fakecoin.study.audit.spread import Spread
from fakecoin.study.audit.stretches import Stretch
from fakecoin.wording import counted

Json: TypeAlias = dict[str, object]

_PLACE_KEYS = ("tosser", "trial", "dataset", "file", "line", "from_toss")

CAUTION = "A flag is a reason to look at the videos again, not proof of cheating."
TITLES: dict[Check, str] = {
    "Made-up trials": "Made-up trials",
    "Duplicates": "Duplicates",
    "Spread": "Variation between trials",
    "Re-coding": "Video check",
}
"""What people see. The keys stand in addresses, JSON and CSV, so they stay as they are."""
QUESTIONS: dict[Check, str] = {
    "Made-up trials": "Did anyone make tosses up?",
    "Duplicates": "Was anything copied?",
    "Spread": "Do trials vary as a coin's do?",
    "Re-coding": "Do the videos agree?",
}


def describe_scope(audit: Audit) -> str:
    trials = counted(len(audit.study.trials), "trial")
    tossers = counted(len(audit.screenings), "tosser")
    text = f"Checked {audit.tosses:,} tosses in {trials} by {tossers}."
    if audit.study.tallies:
        text += " Tosses that are given only as counts cannot be checked."
    return text


def how_it_checks(audit: Audit) -> dict[Check, str]:
    tossers, found = counted(len(audit.screenings), "tosser"), audit.duplicates
    return {
        "Made-up trials": (
            "The game's detector reads every trial. It allows each tosser, with each coin, to "
            f"favour a face and the starting side. With {tossers}, a flag takes evidence of "
            f"{math.exp(audit.screenings[0].log_threshold):,.0f} to 1: the dashed line."
        ),
        "Duplicates": (
            "Every trial is compared with every other, at any offset and with heads and tails "
            f"swapped. In a study of this size, fair coins match for about {found.usual_longest} "
            f"tosses in a row somewhere, and hardly ever for {found.threshold}. Biased tosses "
            "match more easily, so they must match for longer."
        ),
        "Spread": (
            "In 100 fair tosses, anything from 40 to 60 heads is ordinary, and so for same sides. "
            "People who make up or tidy their results often stay too close to 50."
        ),
    }


def describe_outcome(recoded: Recoded) -> str:
    if recoded.kept:
        return "kept"
    if recoded.likely_trial:
        return f"set aside: it fits {recoded.likely_trial}"
    return "set aside: it does not fit" if recoded.reported else "no such trial"


def describe_fit(recoded: Recoded) -> str:
    differing = f"{recoded.alignment.mismatches:,} differ, " if recoded.alignment else ""
    return f"{recoded.recoding}: {differing}{describe_outcome(recoded)}"


def spread_table(audit: Audit) -> ResultTable:
    """A row for each tosser's heads, and for their same sides."""
    rows: list[list[Cell]] = []
    for one in chain(*audit.spreads_of.values()):
        counts, trials = SUCCESS_WORDS[one.success], len(one.successes)
        rows.append([one.tosser, counts, one.verdict, trials, one.variance_ratio, one.p_value])
    columns = dict.fromkeys(["Tosser", "Count", "Verdict"], TEXT)
    columns |= {"Trials": WHOLE, "Variance ratio": HUNDREDTHS, "p-value": ".2g"}
    note = (
        "The ratio is the variance between trials over that of honest tossing with the same "
        "biases and starts, so 1 is a coin's. The p-value is a two-sided chi-squared test. A "
        "flag also allows for the number of tests, and for a rate that drifts with practice."
    )
    return ResultTable("", columns, rows, note)


def audit_json(audit: Audit) -> Json:
    return {
        "duplicates": [_duplicate(duplicate) for duplicate in audit.duplicates.found],
        "duplicate_threshold": audit.duplicates.threshold,
        "near_copies": [
            {"first": _place(near.first), "second": _place(near.second), "edits": near.edits}
            for near in audit.near_copies
        ],
        "fabricated": audit.fabricated,
        "often_other_side": [screening.tosser for screening in audit.often_other_side],
        "tossers": _tossers(audit),
        "recoding": _recoding(audit) if audit.recoded else None,
        "findings": [
            {"check": finding.check, "flagged": finding.flagged, "text": finding.text}
            for finding in findings(audit)
        ],
    }


def pick_json(pick: Pick) -> Json:
    return _place(pick.stretch) | {"why": pick.why}


def findings_csv(audit: Audit) -> bytes:
    return rows_to_csv(*findings_table(audit))


def findings_table(audit: Audit) -> tuple[list[str], list[list[object]]]:
    """Headings, and a row for each trial or tosser that each finding points at."""
    rows = []
    for finding in findings(audit, in_full=True):
        said = finding.check, "yes" if finding.flagged else "no", finding.text
        places: list[Json] = [{"tosser": tosser} for tosser in finding.tossers]
        places += map(_place, finding.trials)
        rows += [[*said, *map(place.get, _PLACE_KEYS)] for place in places or [{}]]
    return ["check", "flagged", "finding", *_PLACE_KEYS], rows


def picks_csv(picks: Sequence[Pick]) -> bytes:
    """A sheet that reads back as re-codings once ``sequence`` is filled in."""
    rows = []
    for pick in picks:
        trial = pick.stretch.trial
        rows.append([trial.tosser, trial.number, trial.dataset, pick.stretch.name, pick.why, ""])
    return rows_to_csv(["person", "sequence_id", "dataset", "where", "why", "sequence"], rows)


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
    return [
        {
            "tosser": screening.tosser,
            "log_evidence": screening.log_evidence,
            "log_threshold": screening.log_threshold,
            "suspects": [_place(stretch) for stretch in screening.suspects],
            **_spread(audit.spreads_of[screening.tosser][0]),
            "spreads": {s.success: _spread(s) for s in audit.spreads_of[screening.tosser]},
        }
        for screening in audit.screenings
    ]


def _spread(spread: Spread) -> Json:
    return {
        "spread": spread.verdict,
        "variance_ratio": spread.variance_ratio,
        "spread_p_value": spread.p_value,
    }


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
                "outcome": describe_outcome(recoded),
                "likely_trial": recoded.likely_trial and _place(recoded.likely_trial),
            }
            for recoded in audit.recoded
            if not recoded.kept
        ],
    }


def _rate(rate: Rate) -> Json:
    return vars(rate) | {"mean": rate.mean, "interval": rate.interval}
