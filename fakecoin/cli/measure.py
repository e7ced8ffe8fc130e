"""``fakecoin measure``"""

from pathlib import Path
from typing import Annotated

import typer

from fakecoin.cli.output import JsonFlag, print_json, print_table, require_writable, say, write_file
from fakecoin.cli.reading import reading_options
from fakecoin.cli.score import SequencesArgument, given_sequences
from fakecoin.errors import require_among
from fakecoin.files import ReadOptions
from fakecoin.files.export import rows_to_csv
from fakecoin.report import measures as report

_PRINTED = ["p_faker", "switch_rate", "longest_run"]


@reading_options
def command(
    inputs: SequencesArgument,
    show: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE", help=f"Print these, of {', '.join(report.TITLES)}."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(help="Also write every measure to this CSV file.")
    ] = None,
    json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Measure each sequence, beside a coin's range."""
    for name in show or []:
        require_among("measure", name, report.TITLES)
    files = [Path(name) for name in inputs]
    if csv:
        require_writable(csv, inputs=files)
    sequences, status = given_sequences(inputs, options)
    own = report.own_columns(sequences)
    measured = report.measure_columns([sequence.flips for sequence in sequences])
    table = report.joined(own, measured)
    rows = list(zip(*table.values(), strict=True))
    if csv:
        write_file(csv, rows_to_csv(list(table), rows), inputs=files)
    if json:
        print_json([dict(zip(table, row, strict=True)) for row in rows])
        return status

    printed = {"id": [sequence.id for sequence in sequences], "length": measured["length"]}
    printed |= report.readable_columns(measured, show or _PRINTED)
    print_table(list(printed), zip(*printed.values(), strict=True))
    say()
    say("In brackets is the range of 95% of fair coins, and * is outside it.")
    say(f"Choose among the {len(report.TITLES)} measures with --show. --csv and --json have all.")
    return status
