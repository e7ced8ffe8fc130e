"""``fakecoin reproduce``"""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from fakecoin.cli.output import JsonFlag, print_json, print_table, say
from fakecoin.cli.reading import finish, print_accounts, reading_json, reading_options
from fakecoin.files import ReadOptions, read_sequences
from fakecoin.report.reproduction import PaperTable, filter_table, paper_tables, to_json
from fakecoin.reproduce import filter_results, reproduce, usable_fakes


@reading_options
def command(
    people: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Sequences that people made up: adds the filter's table (section 5). May repeat.",
        ),
    ] = None,
    max_particles: Annotated[
        int, typer.Option(min=200, help="Leave out that table's slower rows; 125000 runs all.")
    ] = 1000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    as_json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Recompute the tables of Kouritzin's paper, and print ours beside its."""
    reading = read_sequences(people, options) if people else None
    fakes = usable_fakes(reading.sequences) if reading else []
    reproduction = reproduce(seed=seed)
    if not as_json:
        _print(paper_tables(reproduction))
    if reading is None:
        if as_json:
            print_json(to_json(reproduction))
        return 0

    results = filter_results(fakes, max_particles=max_particles, seed=seed)
    if as_json:
        rows = [asdict(result) for result in results]
        print_json(to_json(reproduction) | {"filter": rows} | reading_json(reading))
    else:
        print_accounts(reading)
        _print([filter_table(results, fakes)])
    return finish(reading)


def _print(tables: Sequence[PaperTable]) -> None:
    for table in tables:
        say(table.title)
        say(table.about)
        print_table(table.headings, table.rows)
        for line in textwrap.wrap(table.finding, 100):
            say(line)
        say()
