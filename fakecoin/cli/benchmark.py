"""``fakecoin benchmark``"""

import json as jsonlib
import shlex
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from fakecoin.cli.benchmark_tables import print_comparison, print_unmeasured
from fakecoin.cli.output import JsonFlag, print_json, require_writable, write_file
from fakecoin.cli.reading import finish, print_accounts, reading_json, reading_options
from fakecoin.detect import METHODS
from fakecoin.detect.evaluation.comparison import catchable, compare, judge_with
from fakecoin.detect.evaluation.provenance import provenance
from fakecoin.detect.evaluation.recorded import recorded
from fakecoin.detect.learned import LearnedFilter
from fakecoin.errors import InputError
from fakecoin.files import ReadOptions, read_sequences
from fakecoin.flips import NamedSequence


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
        (print_json if json else print_comparison)(recorded())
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
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Comparing", total=1)
        comparison = compare(
            measured,
            methods=methods,
            model=learned,
            folds=folds,
            leave_sources_out=leave_sources_out,
            training_only=training_only,
            seed=seed,
            workers=workers,
            progress=lambda share: bar.update(task, completed=share),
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
        print_comparison(comparison)
        print_unmeasured(measured, accused)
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
