"""Running every check on a study."""

import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

from fakecoin.detect import LiveDetector, get_detector
from fakecoin.detect.live import FilterState
from fakecoin.errors import InputError
from fakecoin.progress import Progress, ignore
from fakecoin.study.audit.duplicates import (
    Duplicate,
    Duplicates,
    NearCopy,
    find_duplicates,
    find_near_copies,
)
from fakecoin.study.audit.error_rates import Errors, count_errors
from fakecoin.study.audit.fabrication import Screening, screen_tossers
from fakecoin.study.audit.recoding import Recoded, match_recodings
from fakecoin.study.audit.spread import Spread, check_spreads
from fakecoin.study.audit.stretches import cut_long, join_short, without_copies
from fakecoin.study.data import Study, Trial


@dataclass(frozen=True, eq=False)
class Audit:
    """The result of each check."""

    study: Study
    spreads: Sequence[Spread]
    duplicates: Duplicates
    near_copies: Sequence[NearCopy]
    screenings: Sequence[Screening]
    recoded: Sequence[Recoded] = ()

    def __repr__(self) -> str:
        return (
            f"Audit(tossers={len(self.screenings)}, tosses={self.tosses}, "
            f"fabricated={reprlib.repr(self.fabricated)}, duplicates={len(self.duplicates.found)}, "
            f"near_copies={len(self.near_copies)}, recoded={len(self.recoded)})"
        )

    @property
    def tosses(self) -> int:
        return sum(len(trial.landings) for trial in self.study.trials)

    @property
    def fabricated(self) -> list[str]:
        """The tossers whose trials look made up: typed by a person, or too even to be a coin's."""
        typed = [screening.tosser for screening in self.screenings if screening.flagged]
        even = [spread.tosser for spread in self.spreads if spread.verdict == "too even"]
        return list(dict.fromkeys(typed + even))

    @property
    def often_other_side(self) -> list[Screening]:
        """Those who land on the other side unusually often, and do not look made up otherwise."""
        named = set(self.fabricated)
        noted = [s for s in self.screenings if s.often_other_side and s.tosser not in named]
        return sorted(noted, key=lambda screening: screening.same_side_rate)

    @property
    def copies(self) -> list[Duplicate | NearCopy]:
        return [*self.duplicates.found, *self.near_copies]

    @cached_property
    def spreads_of(self) -> dict[str, list[Spread]]:
        """Each tosser's spreads. The least like a coin's come first, and so do their tossers."""
        spreads: dict[str, list[Spread]] = {}
        ranked = sorted(self.spreads, key=lambda s: (not s.flagged, s.p_value is None, s.p_value))
        for spread in ranked:
            spreads.setdefault(spread.tosser, []).append(spread)
        return spreads

    @cached_property
    def errors(self) -> Errors:
        return count_errors(self.recoded)

    def with_recodings(self, recodings: Iterable[Trial]) -> Self:
        """The same audit, set beside trials that were re-coded from video."""
        return replace(self, recoded=match_recodings(self.study.trials, recodings))


def audit_study(
    study: Study,
    recodings: Sequence[Trial] = (),
    *,
    detector: LiveDetector[FilterState] | None = None,
    progress: Progress = ignore,
) -> Audit:
    """Check the trials of a study. ``detector`` is the learned filter unless given."""
    whole = join_short(study.trials)
    if not whole:
        raise InputError(
            "An audit needs the tosses in order, and this study has only counts. "
            "Give the files that list each trial's tosses."
        )
    detector = detector or cast(LiveDetector[FilterState], get_detector())
    pieces = without_copies(cut_long(whole))
    duplicates, near_copies = find_duplicates(whole), find_near_copies(pieces)
    # A trial that was keyed in twice would look like a habit, and count its evidence twice.
    keyed_again = {near.second for near in near_copies if near.first.tosser == near.second.tosser}
    pieces = [piece for piece in pieces if piece not in keyed_again]
    reported = {duplicate.second.trial for duplicate in duplicates.found}
    audit = Audit(
        study,
        check_spreads(pieces),
        duplicates,
        [near for near in near_copies if near.second.trial not in reported],
        screen_tossers(pieces, detector, progress),
    )
    return audit.with_recodings(recodings) if recodings else audit
