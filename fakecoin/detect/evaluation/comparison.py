"""Every method on the same made-up sequences."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from fakecoin.detect.base import Detector
from fakecoin.detect.calibration import LENGTHS, NULL_SEQUENCES, null_distribution
from fakecoin.detect.evaluation.outcomes import Outcomes, held_out_outcomes, outcomes_of
from fakecoin.detect.evaluation.people import People
from fakecoin.detect.evaluation.progress import Progress, ignore, steps
from fakecoin.detect.evaluation.results import FORMAT_VERSION, Comparison
from fakecoin.detect.evaluation.seen import count_seen
from fakecoin.detect.evaluation.summary import Summary
from fakecoin.detect.learned.filter import own_model
from fakecoin.detect.registry import FITTED_METHODS, METHODS, get_detector
from fakecoin.errors import InputError, require_within
from fakecoin.flips import Ints, NamedSequence

MAX_FOLDS = 20
MAX_SEQUENCES = 100_000


def compare(
    sequences: Iterable[NamedSequence],
    *,
    methods: Sequence[str] = METHODS,
    folds: int = 0,
    leave_sources_out: bool = False,
    training_only: Sequence[NamedSequence] = (),
    seed: int = 0,
    workers: int = 1,
    progress: Progress = ignore,
) -> Comparison:
    """Measure the methods on the `catchable` sequences.

    With ``folds`` the fitted methods are cross-validated by person; otherwise the shipped models
    are used. ``training_only`` sequences are added to every fit, and never measured. The fits
    run in ``workers`` processes, which changes no result.
    """
    fakes = catchable(sequences)
    _check(fakes, folds, leave_sources_out, training_only)
    detectors = {method: get_detector(method) for method in methods}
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
    summary = Summary(fakes, shipped | held_out["folds"], () if folds else _maybe_fitted_to(seen))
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


def _maybe_fitted_to(seen: int) -> Sequence[str]:
    """The methods whose models may have been fitted to these people. A user's own may always."""
    if seen:
        return FITTED_METHODS
    return ["learned"] if own_model() else []
