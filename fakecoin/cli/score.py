"""``fakecoin score``"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from fakecoin.cli.output import JsonFlag, print_json, print_table
from fakecoin.cli.reading import finish, reading_options, warn_of_skips
from fakecoin.detect import DEFAULT_METHOD, METHODS, Detector, Judgement, LiveDetector, get_detector
from fakecoin.detect.live import chance_text
from fakecoin.errors import InputError
from fakecoin.files import File, ReadOptions, read_sequences
from fakecoin.flips import NamedSequence, parse_flips
from fakecoin.report.comparison import VERDICT_WORDS

_LIVE_KEYS = ("log_bayes_factor", "p_faker", "caught_at")


@reading_options
def command(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="FILE|FLIPS", help="Flips, or files of them; - is standard input."),
    ],
    method: Annotated[str, typer.Option(help=f"One of {', '.join(METHODS)}.")] = DEFAULT_METHOD,
    model: Annotated[Path | None, typer.Option(help="A model from `fakecoin fit`.")] = None,
    json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Say whether sequences look made up."""
    detector = _detector(method, model)
    # Path.exists raises on flips that are too long for a file's name.
    if any(name == "-" or os.path.exists(name) for name in inputs):  # noqa: PTH110
        reading = read_sequences(map(_file, inputs), options)
        warn_of_skips(reading)
        sequences, status = reading.sequences, finish(reading)
    else:
        sequences, status = [_typed(" ".join(inputs))], 0

    judgements = detector.judge_all(sequence.flips for sequence in sequences)
    judged = list(zip((sequence.id for sequence in sequences), judgements, strict=True))
    live = isinstance(detector, LiveDetector)
    if json:
        keys = ("flips", "score", "verdict", *(_LIVE_KEYS if live else ()))
        print_json([{"id": id} | {key: getattr(one, key) for key in keys} for id, one in judged])
    else:
        headings = ["id", "flips", "verdict"]
        headings += ["chance of a faker", "first at 20:1"] if live else ["score"]
        print_table(headings, (_row(id, judgement) for id, judgement in judged))
    return status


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
    row: list[object] = [id, judgement.flips, VERDICT_WORDS[judgement.verdict]]
    if judgement.p_faker is None:
        return [*row, "-" if judgement.score is None else f"{judgement.score:.4g}"]
    first = f"flip {judgement.caught_at}" if judgement.caught_at else "never"
    return [*row, chance_text(judgement.p_faker), first]
