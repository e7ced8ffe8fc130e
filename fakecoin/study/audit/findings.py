"""The audit in plain sentences, for the page, the command line and the report."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from fakecoin.study.audit.checks import Audit
from fakecoin.study.audit.duplicates import Duplicate
from fakecoin.study.audit.error_rates import Errors, Lean
from fakecoin.study.audit.fabrication import Screening
from fakecoin.study.audit.near_copies import NearCopy
from fakecoin.study.audit.recoding import Recoded
from fakecoin.study.audit.spread import MIN_TRIALS, Spread
from fakecoin.study.audit.stretches import Stretch
from fakecoin.wording import counted, odds

Check: TypeAlias = Literal["Made-up trials", "Duplicates", "Spread", "Re-coding"]

CAUTION = "A flag is a reason to look at the videos again, not proof of cheating."
MAX_LISTED = 5
"""One check's flags past this many are counted, not spelt out."""
_SUSPECTS_NAMED = 3
_ENOUGH_TOSSES = 200
_CLEAR = math.log(3)
_LEAN_TOWARDS = {
    "outcome": "same side or other side",
    "side": "heads or tails",
    "tosser": "one tosser",
}


@dataclass(frozen=True)
class Finding:
    """One or two sentences. They hold users' names, so escape them before they go into markup."""

    check: Check
    flagged: bool
    text: str

    def __str__(self) -> str:
        return self.text


def findings(audit: Audit, *, in_full: bool = False) -> list[Finding]:
    """What each check found, or that it found nothing. Long lists are cut unless ``in_full``."""
    checks = _made_up, _duplicates, _spread, _recoding
    by_check = [list(check(audit)) for check in checks]
    return [finding for own in by_check for finding in (own if in_full else _shortened(own))]


def describe_scope(audit: Audit) -> str:
    trials = counted(len(audit.study.trials), "trial")
    tossers = counted(len(audit.spreads), "tosser")
    text = f"Checked {audit.tosses:,} tosses in {trials} by {tossers}."
    if audit.study.tallies:
        text += " Tosses that are given only as counts cannot be checked."
    return text


def _shortened(own: list[Finding]) -> list[Finding]:
    extra = sum(finding.flagged for finding in own) - MAX_LISTED
    if extra <= 1:
        return own
    return [*own[:-extra], Finding(own[-1].check, True, f"And {extra:,} more.")]


def _flags(check: Check, texts: Sequence[str]) -> Iterator[Finding]:
    return (Finding(check, True, text) for text in texts)


def _made_up(audit: Audit) -> Iterator[Finding]:
    flagged = [screening for screening in audit.screenings if screening.flagged]
    yield from _flags("Made-up trials", [_describe_screening(s) for s in flagged])
    if not flagged:
        text = "No tosser's trials were caught looking made up. "
        if audit.tosses < _ENOUGH_TOSSES * len(audit.screenings):
            text += "With so few tosses each, most fakers would pass too."
        else:
            text += "A careful faker could still pass."
        yield Finding("Made-up trials", False, text)


def _describe_screening(screening: Screening) -> str:
    suspects = [stretch.name for stretch in screening.suspects]
    if len(suspects) > _SUSPECTS_NAMED:
        suspects[_SUSPECTS_NAMED:] = [f"{len(suspects) - _SUSPECTS_NAMED:,} more"]
    listed = " and ".join(filter(None, [", ".join(suspects[:-1]), suspects[-1]]))
    return (
        f"{screening.tosser} has trials that look made up ({odds(screening.log_evidence)} a person "
        f"over a coin). Look again at {listed}."
    )


def _duplicates(audit: Audit) -> Iterator[Finding]:
    duplicates = audit.duplicates
    yield from _flags("Duplicates", [describe_duplicate(d) for d in duplicates.found])
    yield from _flags("Duplicates", [describe_near_copy(near) for near in audit.near_copies])
    if not duplicates.found and not audit.near_copies:
        text = f"No stretch of {duplicates.threshold} tosses or more looks copied."
        yield Finding("Duplicates", False, text + " Shorter matches arise by chance.")


def describe_duplicate(duplicate: Duplicate) -> str:
    swapped = ", with heads and tails swapped" if duplicate.swapped else ""
    if duplicate.first is duplicate.second:
        return f"{duplicate.first} repeats {duplicate.length:,} of its own tosses{swapped}."
    first, second = _told_apart(duplicate.first, duplicate.second)
    return f"{second} shares {duplicate.length:,} tosses in a row with {first}{swapped}."


def describe_near_copy(near: NearCopy) -> str:
    first, second = _told_apart(near.first, near.second)
    return (
        f"{second} differs from {first} in only {near.edits} of "
        f"{len(near.second.flips)} places. One may be a second keying of the other."
    )


def _told_apart(*pair: Stretch) -> list[str]:
    """Trial numbers need not be unique, as when one file is given under two names."""
    if len(set(map(str, pair))) > 1:
        return [str(stretch) for stretch in pair]
    return [f"{s} ({s.trial.file}, line {s.trial.line})" if s.trial.line else str(s) for s in pair]


def _spread(audit: Audit) -> Iterator[Finding]:
    flagged = [spread for spread in audit.spreads if spread.flagged]
    yield from _flags("Spread", [describe_spread(spread) for spread in flagged])
    if all(spread.verdict == "too few to tell" for spread in audit.spreads):
        text = f"The spread was not tested: it needs {MIN_TRIALS} varied trials from one tosser."
        yield Finding("Spread", False, text)
    elif not flagged:
        yield Finding("Spread", False, "Successes per trial vary about as much as they should.")


def describe_spread(spread: Spread) -> str:
    low, high = spread.successes.min(), spread.successes.max()
    meaning = {
        "as expected": "Honest tossing explains that spread.",
        "too few to tell": "That is too little to test.",
        "too even": "That is too even for a coin: look for trials that were adjusted or left out.",
        "too uneven": "That is too uneven for one way of tossing: look for a change of method.",
    }[spread.verdict]
    span = f"{low}" if low == high else f"{low} to {high}"
    successes = "heads" if spread.success == "heads" else "same-side tosses"
    trials = counted(len(spread.sizes), "trial")
    return f"{spread.tosser} has {span} {successes} a trial, in {trials}. {meaning}"


def _recoding(audit: Audit) -> Iterator[Finding]:
    if not audit.recoded:
        return
    errors = audit.errors
    yield Finding("Re-coding", False, _describe_errors(errors, len(audit.recoded)))
    if errors.only_reported or errors.only_recoded:
        yield Finding("Re-coding", False, _describe_gaps(errors))
    if errors.rate.errors:
        for kind, lean in errors.leans.items():
            yield Finding("Re-coding", lean.flagged, _describe_lean(kind, lean))
    yield from _flags("Re-coding", [_describe_misfit(r) for r in audit.recoded if not r.kept])


def _describe_errors(errors: Errors, recodings: int) -> str:
    text, rate = f"Re-codings that fit their trials: {errors.kept:,} of {recodings:,}.", errors.rate
    if not errors.kept:
        return text
    estimate = f"about {rate}" if rate.errors else f"probably under {rate.interval[1]:.1%}"
    return (
        f"{text} They differ in {rate.errors:,} of {rate.places:,} aligned places, so the error "
        f"rate is {estimate}."
    )


def _describe_gaps(errors: Errors) -> str:
    text = f"Gaps are not errors: the auditor did not see {counted(errors.only_reported, 'toss')}"
    if not errors.only_recoded:
        return f"{text}."
    return (
        f"{text}, and saw {errors.only_recoded:,} that went unreported. Counting those as errors "
        f"gives {errors.rate_with_omissions}."
    )


def _describe_lean(kind: str, lean: Lean) -> str:
    evidence = odds(lean.log_bayes_factor)
    if lean.flagged:
        worst = lean.rates[lean.worst]
        count = f"{worst.errors:,} of {worst.places:,} tosses differ from the video"
        if kind == "tosser":
            return (
                f"Errors are commoner for some tossers ({evidence}), most of all {lean.worst}: "
                f"{count}. Videos that are hard to read would do that too."
            )
        return f"Errors lean to reporting {lean.worst} ({evidence}): {count}."
    towards = _LEAN_TOWARDS[kind]
    if lean.log_bayes_factor <= -_CLEAR:
        return f"Errors do not seem to lean to {towards} ({evidence})."
    if lean.log_bayes_factor >= _CLEAR:
        towards = towards if kind == "tosser" else f"reporting {lean.worst}"
        return f"Errors may lean to {towards} ({evidence}), but that is too weak for a flag."
    return f"It is unclear whether errors lean to {towards} ({evidence})."


def _describe_misfit(recoded: Recoded) -> str:
    subject = f"The re-coding of {recoded.recoding}"
    if recoded.likely_trial:
        return f"{subject} fits {recoded.likely_trial}: probably a mix-up of labels."
    if recoded.alignment is None:
        return f"{subject} names no trial of this study, and fits none."
    mismatches, gaps = recoded.alignment.mismatches, recoded.alignment.gaps
    return (
        f"{subject} is set aside: it differs from the report in {counted(mismatches, 'place')}, "
        f"with {counted(gaps, 'gap')}. Look again at the video."
    )
