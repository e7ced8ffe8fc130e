"""Every method on the same sequences: how many made-up ones it catches, and its own verdicts."""

import hashlib
import platform
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import compress
from pathlib import Path

import numpy as np

from fakecoin.detect.base import Detector, Judgement
from fakecoin.detect.baselines.counting import pattern_counts
from fakecoin.detect.calibration import LENGTHS, LEVELS, NULL_SEQUENCES, null_distribution
from fakecoin.detect.evaluation.outcomes import BATCH_ROWS, Outcomes, held_out_outcomes, outcomes_of
from fakecoin.detect.evaluation.results import FORMAT_VERSION, Comparison, Provenance
from fakecoin.detect.evaluation.summary import People, Summary
from fakecoin.detect.learned import LearnedFilter
from fakecoin.detect.registry import FITTED_METHODS, METHODS, get_detector
from fakecoin.errors import InputError, require_within
from fakecoin.flips import Flips, FlipsLike, Floats, Ints, NamedSequence, as_sequences, to_text
from fakecoin.progress import Progress, ignore, steps, tracked

MAX_FOLDS = 20
MAX_SEQUENCES = 100_000
DIGESTS_FILE = Path(__file__).with_name("fitted_digests.txt")

_OPENING = 50
_MIN_PATTERNS = 12
"""An opening with fewer patterns of 6 flips, such as HTHTHT..., could be anybody's."""


def compare(
    sequences: Iterable[NamedSequence | FlipsLike],
    *,
    methods: Sequence[str] = METHODS,
    model: LearnedFilter | None = None,
    folds: int = 0,
    leave_sources_out: bool = False,
    training_only: Sequence[NamedSequence] = (),
    seed: int = 0,
    workers: int = 1,
    progress: Progress = ignore,
) -> Comparison:
    """Measure the methods on the `catchable` sequences.

    With ``folds`` the fitted methods are cross-validated by person; otherwise their default
    models are used, or ``model`` for the learned filter. ``training_only`` sequences are added to
    every fit, and never measured. The fits run in ``workers`` processes, which changes no result.
    """
    if not methods:
        raise InputError("Name at least one method to compare.")
    if model and folds:
        raise InputError("Folds fit their own models, so the one given would go unused.")
    fakes = catchable(as_sequences(sequences))
    _check(fakes, folds, leave_sources_out, training_only)
    detectors = _detectors(methods, model)
    fitted = [method for method in methods if method in FITTED_METHODS]
    splits = {"folds": People(fakes).folds(folds, seed)} if folds else {}
    if leave_sources_out:
        splits["sources"] = _source_numbers(fakes)

    shipped: dict[str, Outcomes] = {}
    held_out: dict[str, dict[str, Outcomes]] = {"folds": {}, "sources": {}}
    # One fit takes about as long as all the methods' scoring together.
    jobs = {
        (method, ""): cost
        for method, cost in relative_costs(detectors).items()
        if not (folds and method in fitted)
    }
    jobs |= {(method, split): splits[split].max() + 1 for split in splits for method in fitted}
    for (method, split), report in steps(progress, jobs):
        if split:
            held_out[split][method] = held_out_outcomes(
                method,
                fakes,
                splits[split],
                training_only=training_only,
                seed=seed,
                workers=workers,
                progress=report,
            )
        else:
            shipped[method] = outcomes_of(detectors[method], fakes, report)

    seen = 0 if folds else count_seen(fakes)
    not_held_out = () if folds else _maybe_fitted_to(detectors, seen)
    summary = Summary(fakes, shipped | held_out["folds"], not_held_out)
    return {
        "version": FORMAT_VERSION,
        "sequences": len(fakes),
        "people": summary.people(),
        "fair_sequences": NULL_SEQUENCES,
        "folds": folds,
        "training_only_people": len(People(training_only)),
        "seen_in_fitting": seen,
        "methods": {method: summary.method(method, one) for method, one in detectors.items()},
        "miss_ratios": summary.miss_ratios(),
        "sources_left_out": (
            Summary(fakes, shipped | held_out["sources"]).by_source() if leave_sources_out else {}
        ),
    }


def catchable(sequences: Iterable[NamedSequence]) -> list[NamedSequence]:
    """The sequences that are long enough, and not labelled real."""
    return [
        sequence
        for sequence in sequences
        if sequence.is_fake is not False and len(sequence.flips) >= LENGTHS[0]
    ]


def relative_costs(detectors: Mapping[str, Detector]) -> dict[str, float]:
    """Each method's share of the time that they take together."""
    costs = {
        method: float(null_distribution(detector).microseconds_per_flip)
        for method, detector in detectors.items()
    }
    return {method: cost / sum(costs.values()) for method, cost in costs.items()}


def _check(
    fakes: Sequence[NamedSequence],
    folds: int,
    leave_sources_out: bool,
    training_only: Sequence[NamedSequence],
) -> None:
    if not fakes:
        raise InputError(
            f"There is nothing to catch: no sequence is made up and has {LENGTHS[0]} flips or more."
        )
    require_within("The number of sequences", len(fakes), 1, MAX_SEQUENCES)
    if folds:
        require_within("The number of folds", folds, 2, MAX_FOLDS)
    elif training_only and not leave_sources_out:
        raise InputError("Nothing is fitted without folds, so training data would go unused.")


def _source_numbers(sequences: Sequence[NamedSequence]) -> Ints:
    sources, numbers = np.unique([sequence.source for sequence in sequences], return_inverse=True)
    require_within("To leave each out, the number of sources", len(sources), 2, MAX_FOLDS)
    return numbers


def _detectors(methods: Sequence[str], model: LearnedFilter | None) -> dict[str, Detector]:
    return {name: model if model and name == "learned" else get_detector(name) for name in methods}


def _maybe_fitted_to(detectors: Mapping[str, Detector], seen: int) -> Sequence[str]:
    """The methods whose models may have been fitted to these people. A user's own may always."""
    if seen:
        return FITTED_METHODS
    return [
        method
        for method, detector in detectors.items()
        if isinstance(detector, LearnedFilter) and not detector.is_shipped
    ]


@dataclass(frozen=True, eq=False)
class Verdicts:
    sequences: Sequence[NamedSequence]
    judgements: Mapping[str, Sequence[Judgement]]
    """By method, in the order of the sequences."""

    def called_fake(self, method: str, is_fake: bool | None) -> Floats:
        """1 or 0 for each sequence with that label, but for those too short to tell."""
        judged = zip(self.sequences, self.judgements[method], strict=True)
        verdicts = [one.verdict for sequence, one in judged if sequence.is_fake is is_fake]
        return np.array(
            [verdict == "fake" for verdict in verdicts if verdict != "too short"], float
        )


def judge_with(
    sequences: Sequence[NamedSequence],
    methods: Sequence[str] = METHODS,
    progress: Progress = ignore,
    model: LearnedFilter | None = None,
) -> Verdicts:
    """Judge every sequence with every method."""
    # In order of length, so that a batch holds few lengths.
    order = sorted(range(len(sequences)), key=lambda index: len(sequences[index].flips))
    judgements = {}
    detectors = _detectors(methods, model)
    for method, report in steps(progress, relative_costs(detectors)):
        judged: dict[int, Judgement] = {}
        for first in tracked(range(0, len(order), BATCH_ROWS), report):
            indices = order[first : first + BATCH_ROWS]
            batch = detectors[method].judge_all(sequences[index].flips for index in indices)
            judged.update(zip(indices, batch, strict=True))
        judgements[method] = [judged[index] for index in range(len(sequences))]
    return Verdicts(sequences, judgements)


def false_alarm_levels(flips: Flips, methods: Iterable[str]) -> tuple[int, dict[str, float]]:
    """The longest of LENGTHS that a sequence reaches, and how its first flips look to each method.

    That is the least of LEVELS, or 1, at which the method accuses them outright.
    """
    column = bisect_right(LENGTHS, len(flips)) - 1
    if column < 0:
        return 0, {}
    levels = {}
    for method in methods:
        detector, opening = get_detector(method), flips[None, : LENGTHS[column]]
        scores = np.broadcast_to(detector.scores(opening), (1, len(LENGTHS)))
        accused = null_distribution(detector).accuse(scores)[0, column]
        levels[method] = min(compress(LEVELS, accused == 1), default=1.0)
    return LENGTHS[column], levels


def count_seen(sequences: Iterable[NamedSequence]) -> int:
    """How many of the sequences the shipped models were fitted to, or to a longer copy of."""
    fitted = set(DIGESTS_FILE.read_text(encoding="ascii").split())
    return sum(digest(sequence.flips) in fitted for sequence in sequences)


def digest(flips: Flips) -> str:
    """A short hash of the opening, whichever side is called heads; empty if that names nobody."""
    opening = flips[:_OPENING]
    if (
        len(opening) < _OPENING
        or np.count_nonzero(pattern_counts(opening[None], 6)) < _MIN_PATTERNS
    ):
        return ""
    return hashlib.blake2b((opening != opening[0]).tobytes(), digest_size=5).hexdigest()


def provenance(command: str, sequences: Iterable[NamedSequence]) -> Provenance:
    """Each source's checksum is of its sequences as H and T, one a line."""
    lines: dict[str, list[str]] = {}
    for sequence in sequences:
        lines.setdefault(sequence.source, []).append(f"{to_text(sequence.flips)}\n")
    return {
        "command": command,
        "date": datetime.now(UTC).date().isoformat(),
        "versions": {
            "fakecoin": version("fakecoin"),
            "numpy": version("numpy"),
            "python": platform.python_version(),
        },
        "sha256": {
            source: hashlib.sha256("".join(own).encode()).hexdigest()
            for source, own in lines.items()
        },
    }
