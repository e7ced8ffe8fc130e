"""Running the methods for one visitor, within the page's limits."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fakecoin.detect import METHODS
from fakecoin.detect.evaluation.comparison import Verdicts, compare, judge_with
from fakecoin.detect.evaluation.results import Comparison
from fakecoin.errors import InputError
from fakecoin.flips import NamedSequence
from fakecoin.progress import Progress, tracked
from fakecoin.report.measures import Columns, measure_columns
from fakecoin.ui.panels import worked_out

MAX_SEQUENCES = 20_000
MAX_TOTAL_FLIPS = 5_000_000
MAX_PAPER_LENGTH = 250_000
"""The paper's filter shows no progress within one sequence."""

_MEASURED_AT_ONCE = 500
_RUNNING = "Running every method…"


def comparison_of(sequences: Sequence[NamedSequence]) -> Comparison:
    _check_size(sequences)

    def run(progress: Progress) -> Comparison:
        return compare(sequences, progress=progress)

    return worked_out("comparison", tuple(sequences), _RUNNING, run)


def verdicts_on(sequences: Sequence[NamedSequence]) -> Verdicts:
    _check_size(sequences)
    methods = _affordable([len(sequence.flips) for sequence in sequences])
    return worked_out(
        "verdicts", tuple(sequences), _RUNNING, partial(judge_with, sequences, methods)
    )


def measures_of(sequences: Sequence[NamedSequence]) -> Columns:
    _check_size(sequences)

    def measure(progress: Progress) -> Columns:
        columns = measure_columns([])
        for first in tracked(range(0, len(sequences), _MEASURED_AT_ONCE), progress):
            part = [one.flips for one in sequences[first : first + _MEASURED_AT_ONCE]]
            for name, cells in measure_columns(part).items():
                columns[name] += cells
        return columns

    return worked_out("measures", tuple(sequences), "Measuring…", measure)


def _check_size(sequences: Sequence[NamedSequence]) -> None:
    flips = sum(len(sequence.flips) for sequence in sequences)
    if len(sequences) > MAX_SEQUENCES or flips > MAX_TOTAL_FLIPS:
        raise InputError(
            f"This page takes {MAX_SEQUENCES:,} sequences and {MAX_TOTAL_FLIPS:,} flips; these are "
            f"{len(sequences):,} and {flips:,}. Use fakecoin measure or benchmark instead."
        )


def _affordable(lengths: Sequence[int]) -> Sequence[str]:
    if max(lengths, default=0) <= MAX_PAPER_LENGTH:
        return METHODS
    st.info(
        "The paper's filter is left out, as it would take too long on so long a sequence. "
        "`fakecoin benchmark` and `fakecoin score --method paper` can run it."
    )
    return [method for method in METHODS if method != "paper"]
