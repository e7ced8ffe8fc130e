"""``fakecoin fit``"""

import os
from pathlib import Path
from typing import Annotated

import typer

from fakecoin.cli.output import (
    JsonFlag,
    print_json,
    progress_bar,
    require_writable,
    say,
    write_file,
)
from fakecoin.cli.reading import FilesArgument, finish, reading_json, reading_options, warn_of_skips
from fakecoin.detect.learned import LearnedFilter, fit
from fakecoin.detect.learned.fitting import (
    MIN_SEQUENCE_FLIPS,
    SOURCE_WEIGHTS,
    source_weight,
    usable,
)
from fakecoin.detect.registry import MODEL_VARIABLE
from fakecoin.errors import InputError
from fakecoin.files import ReadOptions, read_sequences
from fakecoin.flips import NamedSequence

PEOPLE_TO_START_AFRESH = 300
"""Fewer people than this teach a new model less than the shipped one knows already."""


@reading_options
def command(
    files: FilesArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where the model goes.")] = Path(
        "fakecoin-model.json"
    ),
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    weight: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE=WEIGHT",
            help="How much a source's people count, 1 being usual; * matches any letters.",
        ),
    ] = None,
    adapt: Annotated[
        bool | None,
        typer.Option(
            "--adapt/--from-scratch",
            help=f"Start from the shipped model. Default: below {PEOPLE_TO_START_AFRESH} people.",
        ),
    ] = None,
    json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Fit the learned filter to made-up sequences."""
    require_writable(output, inputs=files)
    if not overwrite and os.path.exists(output):  # noqa: PTH110
        raise InputError(f"{output} exists already: choose another --output, or add --overwrite.")
    reading = read_sequences(files, options)
    warn_of_skips(reading)
    status = finish(reading)
    weights = {**SOURCE_WEIGHTS, **dict(_weight(text, reading.sequences) for text in weight or [])}
    used = usable(reading.sequences, weights)
    people = len({sequence.person for sequence in used})
    adapt = people < PEOPLE_TO_START_AFRESH if adapt is None else adapt

    with progress_bar("Fitting") as progress:
        fitted = fit(
            used,
            seed=seed,
            weights=weights,
            start=LearnedFilter() if adapt else None,
            progress=progress,
        )
    write_file(output, fitted.model.to_json().encode(), inputs=files, overwrite=overwrite)

    flips = sum(len(sequence.flips) for sequence in used)
    left_out = len(reading.sequences) - len(used)
    if json:
        counts = {"people": people, "sequences": len(used), "flips": flips, "left_out": left_out}
        settings = {"model": str(output), "adapted": adapt, "seed": seed}
        print_json(settings | counts | reading_json(reading))
        return status
    deed = "Adapted the shipped model" if adapt else "Fitted a new model"
    say(f"{deed} to {flips:,} flips by {people:,} {'person' if people == 1 else 'people'}.")
    if left_out:
        say(
            f"Sequences left out: {left_out:,} (labelled real, of weight 0, or shorter than "
            f"{MIN_SEQUENCE_FLIPS} flips)."
        )
    say(f"To score with it:   fakecoin score --model {output} FILE")
    say(f"To play against it: set {MODEL_VARIABLE} to {output.resolve()} and run fakecoin")
    say("Judge it only on other people: it has seen these.")
    return status


def _weight(text: str, sequences: list[NamedSequence]) -> tuple[str, float]:
    pattern, _, number = text.rpartition("=")
    try:
        weight = float(number)
    except ValueError:
        raise InputError(
            f"--weight takes SOURCE=WEIGHT, such as 'pilot*=0.5', not {text!r}."
        ) from None
    sources = sorted({sequence.source for sequence in sequences})
    if all(source_weight(source, {pattern: 0}) for source in sources):
        raise InputError(
            f"No source is named {pattern!r}; the first are {', '.join(sources[:12])}."
        )
    return pattern, weight
