"""The side on which each toss started."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fakecoin.files.account import NO_STARTS, Log, QuestionError
from fakecoin.files.fields import Fields
from fakecoin.files.options import ReadOptions, Role, StartRule
from fakecoin.files.outcomes import BLANK
from fakecoin.flips import HEADS, TAILS, Flips
from fakecoin.study.data import UNKNOWN

DESCRIPTIONS = {
    StartRule.CHAINED: "each toss starts where the last valid one landed",
    StartRule.SAME: "every toss starts on the side given for its trial",
    StartRule.HEADS: "every toss starts heads up",
    StartRule.TAILS: "every toss starts tails up",
    StartRule.INCLUDED: "the first letter of a trial is its start, not a toss",
}
_SUSPICIOUS_TRIALS = 6
_TELLING_TRIALS = 12
"""So many first tosses all land as they started in 1 file of 4,000."""


@dataclass(frozen=True)
class Tosses:
    """All the tosses of a table, trial after trial. Each array has one entry a toss."""

    landings: Flips
    given: Flips
    """The start that is written beside the toss: 1, 0, UNKNOWN or BLANK."""
    trial: NDArray[np.int32]
    """Counts up from 0."""
    lines: NDArray[np.int32]

    @cached_property
    def is_first(self) -> NDArray[np.bool_]:
        return np.asarray(np.diff(self.trial, prepend=-1) != 0)


def find_starts(tosses: Tosses, rule: StartRule, fields: Fields) -> Flips:
    log = fields.log
    given, is_first = tosses.given, tosses.is_first
    last_landing = np.where(is_first, UNKNOWN, np.roll(tosses.landings, 1)).astype(np.int8)
    trial_start = np.maximum(given[is_first], UNKNOWN)[tosses.trial]
    has_starts = bool((given >= 0).any()) or (fields.is_export and Role.START in fields)
    log.account.starts = DESCRIPTIONS.get(rule, "")
    match rule:
        case StartRule.HEADS | StartRule.TAILS:
            return np.full_like(given, HEADS if rule == StartRule.HEADS else TAILS)
        case StartRule.INCLUDED:
            return last_landing
        case StartRule.SAME if not has_starts:
            raise QuestionError(
                "It gives no start side. Did every toss start heads up, or tails up?",
                {
                    "Heads up": ReadOptions(start=StartRule.HEADS),
                    "Tails up": ReadOptions(start=StartRule.TAILS),
                },
            )
        case StartRule.SAME:
            return np.where(given == BLANK, trial_start, given)
        case StartRule.CHAINED:
            given = np.where(_repeats_its_start(tosses) & ~is_first, BLANK, given).astype(np.int8)
        case _ if not has_starts:
            log.account.starts = NO_STARTS
            return np.full_like(given, UNKNOWN)
        case _:
            chained = (given[~is_first] == BLANK).any()
            log.account.starts = (
                DESCRIPTIONS[StartRule.CHAINED] if chained else "given for each toss"
            )
            _check_first_tosses(tosses, last_landing, log)
            _check_repeated_starts(tosses, fields)
    starts = np.where(given == BLANK, last_landing, given)
    if has_starts and len(lines := tosses.lines[starts == UNKNOWN]):
        text = "Tosses whose start is missing or unreadable count for heads, not for same side"
        log.remark(text, lines.tolist(), len(lines))
    return starts


def _repeats_its_start(tosses: Tosses) -> NDArray[np.bool_]:
    """Marks trials with one start on every row, which may only be the start of the first toss."""
    firsts = np.flatnonzero(tosses.is_first)
    lowest, highest = (f.reduceat(tosses.given, firsts) for f in (np.minimum, np.maximum))
    is_long = np.diff(firsts, append=len(tosses.given)) >= 10
    return np.asarray(((lowest == highest) & (lowest >= 0) & is_long)[tosses.trial])


def _check_repeated_starts(tosses: Tosses, fields: Fields) -> None:
    repeats = _repeats_its_start(tosses)
    if not repeats.any():
        return
    is_per_toss = fields.is_export or re.search(
        "toss|flip", fields.headings.get(Role.START, ""), re.I
    )
    if repeats.all() and Role.TRIAL in fields and np.ptp(tosses.given) and not is_per_toss:
        raise QuestionError(
            "Each trial has one start side on all its rows. "
            "Did every toss start on that side, or only the first?",
            {
                "Every toss": ReadOptions(start=StartRule.SAME),
                "Only the first": ReadOptions(start=StartRule.CHAINED),
            },
        )
    lines = tosses.lines[repeats].tolist()
    fields.log.remark("Every toss of a trial starts on one side, as written", lines)


def _check_first_tosses(tosses: Tosses, last_landing: Flips, log: Log) -> None:
    """Some people type the start side again as the first letter of the sequence."""
    is_first = tosses.is_first
    opening = is_first & (tosses.given >= 0) & np.roll(tosses.given == BLANK, -1)
    trials, same = int(opening.sum()), int((opening & (tosses.given == tosses.landings)).sum())
    if trials < _SUSPICIOUS_TRIALS or same < 0.95 * trials:
        return
    if np.mean((last_landing == tosses.landings)[~is_first]) > 0.7:  # A trick tosser.
        return
    finding = f"{same:,} of its {trials:,} sequences begin with their start side"
    if trials < _TELLING_TRIALS:
        log.remark(f"{finding}: check that the first letter is a toss")
        return
    raise QuestionError(
        f"{finding}, which is no chance. Is the first letter the start, or a toss?",
        {
            "It is the start": ReadOptions(start=StartRule.INCLUDED),
            "It is a toss": ReadOptions(start=StartRule.CHAINED),
        },
    )
