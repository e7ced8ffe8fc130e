"""The audit's findings in plain sentences.

They are here and not in `report` because users' programs import `findings` from this package.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from fakecoin.study.audit.checks import Audit
from fakecoin.study.audit.duplicates import Duplicate, NearCopy
from fakecoin.study.audit.error_rates import Errors, Lean, Rate
from fakecoin.study.audit.fabrication import Screening
from fakecoin.study.audit.recoding import Recoded
from fakecoin.study.audit.spread import MIN_TRIALS, Spread
from fakecoin.study.audit.stretches import Stretch
from fakecoin.study.counts import Outcome
from fakecoin.wording import counted, listed, odds

Check: TypeAlias = Literal["Made-up trials", "Duplicates", "Spread", "Re-coding"]

SUCCESS_WORDS: dict[Outcome, str] = {"same_side": "same sides", "heads": "heads"}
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
    """A few sentences. They hold users' names, so escape them before they go into markup."""

    check: Check
    flagged: bool
    text: str
    tossers: Sequence[str] = field(default=(), repr=False)
    """Everyone whom it is about, where it is about no trial."""
    trials: Sequence[Stretch] = field(default=(), repr=False)
    """Every trial that it points at, though the text may name only a few."""

    def __str__(self) -> str:
        return self.text


def findings(audit: Audit, *, in_full: bool = False) -> list[Finding]:
    """What each check found, or that it found nothing. Long lists are cut unless ``in_full``."""
    checks = _made_up, _duplicates, _spread, _recoding
    by_check = [list(check(audit)) for check in checks]
    return [finding for own in by_check for finding in (own if in_full else _shortened(own))]


def _shortened(own: list[Finding]) -> list[Finding]:
    extra = [index for index, finding in enumerate(own) if finding.flagged][MAX_LISTED:]
    if len(extra) <= 1:
        return own
    more = Finding(own[0].check, True, f"And {len(extra):,} more.")
    return [*own[: extra[0]], more, *(f for f in own[extra[0] :] if not f.flagged)]


def _made_up(audit: Audit) -> Iterator[Finding]:
    flagged = [screening for screening in audit.screenings if screening.flagged]
    for screening in flagged:
        suspects = screening.suspects
        text = (
            f"{screening.tosser} has trials that look made up ({odds(screening.log_evidence)} a "
            f"person over a coin). Look again at "
            f"{listed([stretch.name for stretch in suspects], _SUSPECTS_NAMED)}."
        )
        yield Finding("Made-up trials", True, text, trials=suspects)
    if not flagged:
        text = "No tosser's trials were caught looking made up. "
        if audit.tosses < _ENOUGH_TOSSES * len(audit.screenings):
            text += "With so few tosses each, most fakers would pass too."
        else:
            text += "A careful faker could still pass."
        yield Finding("Made-up trials", False, text)
    if turners := audit.often_other_side:
        tossers = [screening.tosser for screening in turners]
        yield Finding("Made-up trials", False, _describe_other_side(turners), tossers)


def _describe_other_side(screenings: Sequence[Screening]) -> str:
    names = [f"{s.tosser} ({1 - s.same_side_rate:.0%})" for s in screenings]
    return (
        f"{listed(names, MAX_LISTED)} {'lands' if len(names) == 1 else 'land'} on the other side "
        "unusually often. Honest tossing can do that, as when the coin is turned over on the back "
        "of the hand. People who make up tosses do it too. A video would tell which."
    )


def _duplicates(audit: Audit) -> Iterator[Finding]:
    for copy in audit.copies:
        yield Finding("Duplicates", True, describe_copy(copy), trials=copy.parts())
    if not audit.copies:
        text = f"No stretch of {audit.duplicates.threshold} tosses or more looks copied."
        yield Finding("Duplicates", False, text + " Shorter matches arise by chance.")


def describe_copy(copy: Duplicate | NearCopy) -> str:
    first, second = _told_apart(copy.first, copy.second)
    if isinstance(copy, NearCopy):
        return (
            f"{second} differs from {first} in only {copy.edits} of "
            f"{len(copy.second.flips)} places. One may be a second keying of the other."
        )
    swapped = ", with heads and tails swapped" if copy.swapped else ""
    if copy.first is copy.second:
        return f"{copy.first} repeats {copy.length:,} of its own tosses{swapped}."
    return f"{second} shares {copy.length:,} tosses in a row with {first}{swapped}."


def _told_apart(*pair: Stretch) -> list[str]:
    """Trial numbers need not be unique, as when one file is given under two names."""
    if len(set(map(str, pair))) > 1:
        return [str(stretch) for stretch in pair]
    return [f"{s} ({s.trial.file}, line {s.trial.line})" if s.trial.line else str(s) for s in pair]


def _spread(audit: Audit) -> Iterator[Finding]:
    flagged = [spread for spread, *_ in audit.spreads_of.values() if spread.flagged]
    yield from (Finding("Spread", True, describe_spread(s), [s.tosser]) for s in flagged)
    tested = {s.success for s in audit.spreads if s.verdict != "too few to tell"}
    if not tested:
        text = f"The spread was not tested: it needs {MIN_TRIALS} varied trials from one tosser."
        yield Finding("Spread", False, text)
    elif not flagged:
        counts = " and ".join(words for key, words in SUCCESS_WORDS.items() if key in tested)
        text = f"{counts.capitalize()} per trial vary about as much as they should."
        yield Finding("Spread", False, text)


def describe_spread(spread: Spread) -> str:
    low, high = spread.successes.min(), spread.successes.max()
    meaning = {
        "as expected": "Honest tossing explains that spread.",
        "too few to tell": "That is too little to test.",
        "too even": "That is too even for a coin: look for trials that were adjusted or left out.",
        "too uneven": "That is too uneven: look for a change of method, or of coin.",
    }[spread.verdict]
    span = f"{low}" if low == high else f"{low} to {high}"
    successes, trials = SUCCESS_WORDS[spread.success], counted(len(spread.successes), "trial")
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
    for recoded in audit.recoded:
        if not recoded.kept:
            trials = [recoded.reported or recoded.recoding]
            yield Finding("Re-coding", True, _describe_misfit(recoded), trials=trials)


def describe_rate(rate: Rate) -> str:
    low, high = rate.interval
    return f"{rate.mean:.2%} (95% interval {low:.2%} to {high:.2%})"


def _describe_errors(errors: Errors, recodings: int) -> str:
    text, rate = f"Re-codings that fit their trials: {errors.kept:,} of {recodings:,}.", errors.rate
    if not errors.kept:
        return text
    ceiling = f"probably under {rate.interval[1]:.1%}"
    estimate = f"about {describe_rate(rate)}" if rate.errors else ceiling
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
        f"gives {describe_rate(errors.rate_with_omissions)}."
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
