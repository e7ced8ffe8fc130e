"""Matching trials that were re-coded from video with what the tossers reported."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from fakecoin.flips import Flips
from fakecoin.study.audit.alignment import Alignment, align, both_ways
from fakecoin.study.audit.chance import too_alike
from fakecoin.study.audit.stretches import Stretch, cut_long, keyed_in, stretches_of
from fakecoin.study.data import UNKNOWN, Trial

SET_ASIDE_SHARE = 0.1
"""With this share of mismatches or more, a re-coding says nothing about slips of the finger."""
GAP_SHARE = 1 / 3
"""With this share of gaps or more, any two sequences can be made to agree."""
PARTIAL_SHARE = 0.75
"""A re-coding with less than this share of its trial's tosses covers only a part of it."""
MAX_SEARCHES = 500
"""How many re-codings that do not fit are looked for among all the other trials."""


@dataclass(frozen=True, eq=False)
class Recoded:
    """One re-coding, beside the trial whose number it bears."""

    recoding: Stretch
    reported: Stretch | None = None
    """None, like the alignment, when the study has no such trial."""
    alignment: Alignment | None = field(default=None, repr=False)
    likely_trial: Stretch | None = None
    """Another trial that it fits, when it does not fit this one."""

    @property
    def kept(self) -> bool:
        """Whether it counts towards the error rate."""
        if not (fit := self.alignment):
            return False
        compared = len(fit) - fit.gaps
        return fit.mismatches < SET_ASIDE_SHARE * compared and fit.gaps < GAP_SHARE * len(fit)


class _Pool:
    """Stretches among which a re-coding is looked for by its tosses."""

    def __init__(self) -> None:
        self.stretches: list[Stretch] = []

    @cached_property
    def _choices(self) -> list[bytes]:
        return [stretch.flips.tobytes() for stretch in self.stretches]

    def closest(self, flips: Flips) -> tuple[Stretch, int]:
        """The best fit, with the sides either way round, and the edits that it needs."""
        fits = (
            process.extractOne(side, self._choices, scorer=Levenshtein.distance)
            for side in both_ways(flips)
        )
        _, edits, index = min(fits, key=lambda fit: fit[1])
        return self.stretches[index], int(edits)


def match_recodings(trials: Sequence[Trial], recodings: Iterable[Trial]) -> list[Recoded]:
    """Align each re-coding with its trial; if it does not fit, look for a trial that does."""
    # A re-coding may leave out any part of the label, so each trial is filed under every form.
    pools: defaultdict[tuple[str, ...], _Pool] = defaultdict(_Pool)
    for stretch in cut_long(stretches_of(trials)):
        for label in set(product(*((part, "") for part in _label(stretch.trial)))):
            pools[label].stretches.append(stretch)
    everything = pools["", "", ""]
    numbered = {tosser for tosser, number, _ in pools if number}

    results, searches = [], 0
    for recoding in stretches_of(recodings):
        tosser, number, dataset = _label(recoding.trial)
        number = number if tosser in numbered else ""
        pool = pools.get((tosser, number, dataset)) or pools.get((tosser, number, ""))
        result = _aligned(recoding, pool) if pool else Recoded(recoding)
        if not result.kept and searches < MAX_SEARCHES:
            searches += 1
            result = replace(result, likely_trial=_other_fit(result, everything))
        results.append(result)
    return results


def _label(trial: Trial) -> tuple[str, str, str]:
    number = trial.number.lstrip("0") or trial.number[:1]
    return trial.tosser.casefold(), number.casefold(), trial.dataset.casefold()


def _aligned(recoding: Stretch, pool: _Pool) -> Recoded:
    closest, _ = pool.closest(_opening(recoding).flips)
    reported = _covered_part(closest.trial, recoding)
    return Recoded(recoding, reported, align(reported.flips, recoding.flips))


def _other_fit(result: Recoded, everything: _Pool) -> Stretch | None:
    opening = _opening(result.recoding)
    closest, edits = everything.closest(opening.flips)
    is_other = not result.reported or closest.trial is not result.reported.trial
    if is_other and too_alike(opening, closest, edits, 2 * len(everything.stretches)):
        return _covered_part(closest.trial, result.recoding)
    return None


def _opening(recoding: Stretch) -> Stretch:
    """The re-coding, cut like the stretches that it is compared with."""
    return cut_long([recoding])[0]


def _covered_part(trial: Trial, recoding: Stretch) -> Stretch:
    """The whole trial, or the part of it that a much shorter re-coding shows."""
    reported, recoded = Stretch.of(trial), keyed_in(recoding.trial)
    if len(recoded) >= PARTIAL_SHARE * len(reported.flips):
        return reported
    signs = np.where(recoded == UNKNOWN, 0, 2.0 * recoded - 1)
    start = int(np.abs(np.correlate(2.0 * reported.flips - 1, signs)).argmax())
    return reported.part(start, start + len(recoded))
