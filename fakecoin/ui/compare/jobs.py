"""Running the methods for one visitor, within the page's limits."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from fakecoin.detect import METHODS
from fakecoin.detect.calibration import WATCHED_FLIPS
from fakecoin.detect.evaluation.comparison import Verdicts, catchable, compare, judge_with
from fakecoin.detect.evaluation.results import Comparison
from fakecoin.errors import InputError
from fakecoin.flips import NamedSequence
from fakecoin.progress import Progress
from fakecoin.report.measures import Columns, measure_columns
from fakecoin.ui import store
from fakecoin.ui.jobs import heavy_job

MAX_SEQUENCES = 20_000
MAX_TOTAL_FLIPS = 5_000_000
MAX_PAPER_FLIPS = 400_000
"""The paper's filter takes twenty times as long as all the other methods together."""
MAX_PAPER_LENGTH = 20_000
"""It shows no progress within one sequence."""

_MEASURED_AT_ONCE = 500
_Result = TypeVar("_Result")


def comparison_of(sequences: Sequence[NamedSequence]) -> Comparison:
    _check_size(sequences)
    methods = _affordable([min(len(one.flips), WATCHED_FLIPS) for one in catchable(sequences)])
    return _once(
        "comparison", sequences, lambda report: compare(sequences, methods=methods, progress=report)
    )


def verdicts_on(sequences: Sequence[NamedSequence]) -> Verdicts:
    _check_size(sequences)
    methods = _affordable([len(sequence.flips) for sequence in sequences])
    return _once("verdicts", sequences, lambda report: judge_with(sequences, methods, report))


def measures_of(sequences: Sequence[NamedSequence]) -> Columns:
    _check_size(sequences)

    def measure(report: Progress) -> Columns:
        columns = measure_columns([])
        for first in range(0, len(sequences), _MEASURED_AT_ONCE):
            report(first / len(sequences))
            part = [one.flips for one in sequences[first : first + _MEASURED_AT_ONCE]]
            for name, cells in measure_columns(part).items():
                columns[name] += cells
        return columns

    return _once("measures", sequences, measure, "Measuring…")


def _check_size(sequences: Sequence[NamedSequence]) -> None:
    flips = sum(len(sequence.flips) for sequence in sequences)
    if len(sequences) > MAX_SEQUENCES or flips > MAX_TOTAL_FLIPS:
        raise InputError(
            f"This page takes {MAX_SEQUENCES:,} sequences and {MAX_TOTAL_FLIPS:,} flips; these are "
            f"{len(sequences):,} and {flips:,}. Use fakecoin measure or benchmark instead."
        )


def _affordable(lengths: Sequence[int]) -> Sequence[str]:
    if sum(lengths) <= MAX_PAPER_FLIPS and max(lengths, default=0) <= MAX_PAPER_LENGTH:
        return METHODS
    st.info(
        "The paper's filter is left out, as it would take too long on this many flips. "
        "`fakecoin benchmark` and `fakecoin score --method paper` can run it."
    )
    return [method for method in METHODS if method != "paper"]


def _once(
    name: str,
    sequences: Sequence[NamedSequence],
    job: Callable[[Progress], _Result],
    label: str = "Running every method…",
) -> _Result:
    """Keep each job's latest result, for as long as the sequences are the same ones."""

    def run() -> _Result:
        with heavy_job(label) as report:
            return job(report)

    return store.remembered(f"compare_{name}", tuple(sequences), run)
