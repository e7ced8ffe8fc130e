"""Running every check on a study."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

from fakecoin.detect import LiveDetector, get_detector
from fakecoin.detect.live import FilterState
from fakecoin.errors import InputError
from fakecoin.study.audit.duplicates import Duplicates, find_duplicates
from fakecoin.study.audit.error_rates import Errors, count_errors
from fakecoin.study.audit.fabrication import Screening, screen_tossers
from fakecoin.study.audit.near_copies import NearCopy, find_near_copies
from fakecoin.study.audit.recoding import Recoded, match_recodings
from fakecoin.study.audit.spread import Spread, check_spreads
from fakecoin.study.audit.stretches import Stretch, cut_long, join_short, without_copies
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

    @property
    def tosses(self) -> int:
        return sum(len(trial.landings) for trial in self.study.trials)

    @property
    def fabricated(self) -> list[str]:
        """The tossers whose trials look made up: typed by a person, or too even to be a coin's."""
        typed = [screening.tosser for screening in self.screenings if screening.flagged]
        even = [spread.tosser for spread in self.spreads if spread.verdict == "too even"]
        return list(dict.fromkeys(typed + even))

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
    progress: Callable[[float], None] = lambda share: None,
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
    duplicates = find_duplicates(whole)
    audit = Audit(
        study,
        check_spreads(pieces),
        duplicates,
        find_near_copies(_not_copied(pieces, duplicates)),
        screen_tossers(pieces, detector, progress),
    )
    return audit.with_recodings(recodings) if recodings else audit


def _not_copied(pieces: Sequence[Stretch], duplicates: Duplicates) -> list[Stretch]:
    """Leave out the trials that are already reported as copies."""
    copies = {duplicate.second.trial for duplicate in duplicates.found}
    return [piece for piece in pieces if piece.trial not in copies]
