"""``fakecoin score``"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from fakecoin.cli.output import JsonFlag, print_json, print_table
from fakecoin.cli.reading import finish, reading_options, warn_of_skips
from fakecoin.detect import DEFAULT_METHOD, METHODS, Detector, Judgement, LiveDetector, get_detector
from fakecoin.detect.registry import judge_sequences
from fakecoin.errors import InputError
from fakecoin.files import File, ReadOptions, read_sequences
from fakecoin.flips import NamedSequence, parse_flips
from fakecoin.report.comparison import verdict_words
from fakecoin.wording import chance_text

SequencesArgument = Annotated[
    list[str],
    typer.Argument(metavar="FILE|FLIPS", help="Flips, or files of them; - is standard input."),
]

_LIVE_KEYS = ("log_bayes_factor", "p_faker", "caught_at", "trick")


@reading_options
def command(
    inputs: SequencesArgument,
    method: Annotated[str, typer.Option(help=f"One of {', '.join(METHODS)}.")] = DEFAULT_METHOD,
    model: Annotated[Path | None, typer.Option(help="A model from `fakecoin fit`.")] = None,
    as_round: Annotated[
        bool, typer.Option("--round", help="Catch at the line of a round as long as the sequence.")
    ] = False,
    remember: Annotated[
        bool, typer.Option("--remember", help="Know each participant's earlier rows.")
    ] = False,
    json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Say whether sequences look made up."""
    detector = _detector(method, model)
    sequences, status = given_sequences(inputs, options)
    judgements = judge_sequences(detector, sequences, as_round=as_round, remember=remember)
    judged = list(zip((sequence.id for sequence in sequences), judgements, strict=True))
    live = isinstance(detector, LiveDetector)
    if json:
        keys = ("flips", "score", "verdict", *(_LIVE_KEYS if live else ()))
        print_json([{"id": id} | {key: getattr(one, key) for key in keys} for id, one in judged])
    else:
        first = "first at the line" if as_round else "first at 20:1"
        headings = ["id", "flips", "verdict"]
        headings += ["chance of a faker", first] if live else ["score"]
        rows = [_row(id, judgement) for id, judgement in judged]
        if any(one.trick for one in judgements):
            headings.append("trick")
            rows = [[*row, one.trick or ""] for row, one in zip(rows, judgements, strict=True)]
        print_table(headings, rows)
    return status


def given_sequences(inputs: list[str], options: ReadOptions) -> tuple[list[NamedSequence], int]:
    """The sequences that were typed or named on the command line, and the exit status so far."""
    # Path.exists raises on flips that are too long for a file's name.
    if not any(name == "-" or os.path.exists(name) for name in inputs):  # noqa: PTH110
        return [_typed(" ".join(inputs))], 0
    reading = read_sequences(map(_file, inputs), options)
    warn_of_skips(reading)
    return list(reading.sequences), finish(reading)


def _detector(method: str, model: Path | None) -> Detector:
    if model is None:
        return get_detector(method)
    if method != "learned":
        raise InputError(f"--model is for the learned filter, not for {method!r}.")
    from fakecoin.detect.learned import LearnedFilter

    return LearnedFilter.load(model)


def _file(name: str) -> File | str:
    return File("standard input", sys.stdin.buffer.read()) if name == "-" else name


def _typed(text: str) -> NamedSequence:
    try:
        flips = parse_flips(text)
    except InputError as error:
        raise InputError(f"{text[:60]!r} is no file, and {error}") from None
    if not len(flips):
        raise InputError("There are no flips to score.")
    return NamedSequence("1", flips)


def _row(id: str, judgement: Judgement) -> list[object]:
    row: list[object] = [id, judgement.flips, verdict_words(judgement.verdict, judgement.caught_at)]
    if judgement.p_faker is None:
        return [*row, "-" if judgement.score is None else f"{judgement.score:.4g}"]
    first = f"flip {judgement.caught_at}" if judgement.caught_at else "never"
    return [*row, chance_text(judgement.p_faker), first]
