"""``fakecoin switches``"""

from dataclasses import asdict
from typing import Annotated

import typer

from fakecoin.cli.output import JsonFlag, print_json, print_table, say
from fakecoin.cli.reading import (
    FilesArgument,
    finish,
    print_accounts,
    reading_json,
    reading_options,
)
from fakecoin.files import ReadOptions, read_sequences
from fakecoin.lessons.switching import summarise_switching


@reading_options
def command(
    files: FilesArgument,
    credit: Annotated[str, typer.Option(help="Whose data these are; kept in the JSON.")] = "",
    as_json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Show how often people change side after a run. A fair coin does so half of the time."""
    reading = read_sequences(files, options)
    summary = summarise_switching(reading.sequences, credit=credit)
    if as_json:
        print_json(asdict(summary) | {"skipped_files": reading_json(reading)["skipped_files"]})
    else:
        print_accounts(reading)
        say(f"People: {summary.people:,}")
        rows = enumerate(zip(summary.runs, summary.rates, summary.margins, strict=True), start=1)
        print_table(
            ["After a run of", "Times", "Switched", "Give or take"],
            [(length, f"{runs:,}", *map(_percent, shares)) for length, (runs, *shares) in rows],
        )
    return finish(reading)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
