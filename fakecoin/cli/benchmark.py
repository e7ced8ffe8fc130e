"""``fakecoin benchmark``"""

import json as jsonlib
import shlex
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer

from fakecoin.cli.output import (
    JsonFlag,
    print_json,
    print_table,
    progress_bar,
    require_writable,
    say,
    write_file,
)
from fakecoin.cli.reading import finish, print_accounts, reading_json, reading_options
from fakecoin.detect import DEFAULT_METHOD, METHODS
from fakecoin.detect.calibration import LENGTHS
from fakecoin.detect.evaluation.comparison import catchable, compare, judge_with, provenance
from fakecoin.detect.evaluation.recorded import recorded
from fakecoin.detect.evaluation.results import MAIN_LENGTH, Comparison, main_length
from fakecoin.detect.learned import LearnedFilter
from fakecoin.errors import InputError
from fakecoin.files import ReadOptions, read_sequences
from fakecoin.flips import NamedSequence
from fakecoin.report import comparison as wording

_PRINTED_LENGTHS = ("50", "100", "199")
_SOURCE_COLUMNS = 6


@reading_options
def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Made-up sequences. Without any, shows the recorded benchmark."),
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help=f"Only these, of {', '.join(METHODS)}.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A model from `fakecoin fit`.")] = None,
    folds: Annotated[
        int, typer.Option(help="Refit the fitted methods, cross-validated by person.")
    ] = 0,
    leave_sources_out: Annotated[
        bool, typer.Option("--leave-sources-out", help="Also refit without each source in turn.")
    ] = False,
    train_only: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Sources to fit to but not to measure."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the folds and the fits.")] = 0,
    workers: Annotated[int, typer.Option(min=1, max=64, help="How many fits run at once.")] = 1,
    save: Annotated[Path | None, typer.Option(help="Also write the JSON to this file.")] = None,
    json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Compare the methods on sequences that people made up."""
    if not files:
        if method or model or folds or leave_sources_out or train_only or save:
            raise InputError("Those options need files of sequences to compare the methods on.")
        (print_json if json else _print_comparison)(recorded())
        return 0
    inputs = [*files, model] if model else files
    if save:
        if save.suffix != ".json":
            raise InputError(f"--save needs a name ending in .json, not {save}.")
        require_writable(save, inputs=inputs)

    learned = LearnedFilter.load(model) if model else None
    reading = read_sequences(files, options)
    methods = list(dict.fromkeys(method or METHODS))
    measured, training_only = _split(reading.sequences, train_only or [])
    with progress_bar("Comparing") as progress:
        comparison = compare(
            measured,
            methods=methods,
            model=learned,
            folds=folds,
            leave_sources_out=leave_sources_out,
            training_only=training_only,
            seed=seed,
            workers=workers,
            progress=progress,
        )
        labelled_real = [one for one in measured if one.is_fake is False]
        real = judge_with(labelled_real, methods, model=learned)
    accused = {
        name: {"called_fake": int(called.sum()), "judged": len(called)}
        for name in methods
        if len(called := real.called_fake(name, is_fake=False))
    }

    arguments = [path.name for path in files] + [f"--method={name}" for name in method or []]
    arguments += [f"--model={model.name}"] if model else []
    arguments += [f"--folds={folds}", f"--seed={seed}"]
    arguments += ["--leave-sources-out"] if leave_sources_out else []
    arguments += [f"--train-only={pattern}" for pattern in train_only or []]
    comparison["provenance"] = provenance(
        shlex.join(["fakecoin", "benchmark", *arguments]), reading.sequences
    )
    if json:
        print_json({**comparison, "labelled_real": accused, **reading_json(reading)})
    else:
        print_accounts(reading)
        _print_comparison(comparison)
        _print_unmeasured(measured, accused)
    if save:
        text = jsonlib.dumps(comparison, separators=(",", ":")) + "\n"
        write_file(save, text.encode(), inputs=inputs)
    return finish(reading)


def _split(
    sequences: list[NamedSequence], patterns: list[str]
) -> tuple[list[NamedSequence], list[NamedSequence]]:
    """The sequences to measure, and those for training only."""
    sources = sorted({sequence.source for sequence in sequences})
    for_training = set()
    for pattern in patterns:
        matching = [source for source in sources if fnmatchcase(source, pattern)]
        if not matching:
            raise InputError(f"--train-only {pattern!r} matches none of {', '.join(sources[:20])}.")
        for_training.update(matching)
    return (
        [sequence for sequence in sequences if sequence.source not in for_training],
        catchable(sequence for sequence in sequences if sequence.source in for_training),
    )


def _print_comparison(comparison: Comparison) -> None:
    main, people = main_length(comparison), comparison["people"]
    lengths = [length for length in people if length in (*_PRINTED_LENGTHS, main)]
    say("Share caught in the first flips, with 5% of fair sequences accused (95% intervals)")
    rows = [["people", *(f"{people[length]:,}" for length in lengths), "", ""]]
    for name in wording.ranking(comparison, main):
        result = comparison["methods"][name]
        behind = result["at"][main]["behind"]
        rows.append(
            [
                name + ("" if result["held_out"] else "*"),
                *(wording.percent(result["at"][length]["caught"]) for length in lengths),
                " ".join(wording.gap(behind)) if behind else "",
                wording.percent(result["guessed"], 1) if "guessed" in result else "",
            ]
        )
    headings = [f"{length} flips" for length in lengths]
    print_table(["", *headings, f"against {DEFAULT_METHOD} at {main}", "next flip guessed"], rows)
    say()
    for length in lengths:
        if sentences := wording.findings(comparison, length):
            say(" ".join(sentences))
    if caveat := wording.caveat(comparison):
        say(f"{caveat} Add --folds 5 to measure them on people left out of the fitting.")
    if comparison["folds"]:
        say(f"The fitted methods are cross-validated by person, in {comparison['folds']} folds.")
    if comparison["sources_left_out"]:
        _print_sources(comparison, wording.ranking(comparison, main)[:_SOURCE_COLUMNS])


def _print_sources(comparison: Comparison, methods: list[str]) -> None:
    say()
    say(f"Share caught at {MAIN_LENGTH} flips, with each source left out of the fitting")
    print_table(
        ["source", "people", *methods],
        (
            [
                source,
                result["people"],
                *(f"{result['caught'][name]['value']:.0%}" for name in methods),
            ]
            for source, result in comparison["sources_left_out"].items()
        ),
    )


def _print_unmeasured(sequences: list[NamedSequence], accused: dict[str, dict[str, int]]) -> None:
    """What became of the sequences that are labelled real, unlabelled or too short."""
    real = sum(sequence.is_fake is False for sequence in sequences)
    if any(sequence.is_fake is None for sequence in sequences):
        say("Sequences without a label are taken to be made up.")
    if short := len(sequences) - real - len(catchable(sequences)):
        say(f"Left out for having fewer than {LENGTHS[0]} flips: {short:,}.")
    if accused:
        say()
        say("Whole sequences labelled real")
        print_table(
            ["", "called fake"],
            (
                [name, "{called_fake:,} of {judged:,}".format(**tally)]
                for name, tally in accused.items()
            ),
        )
