"""The ``fakecoin`` command. Each subcommand is the function ``command`` of the module so named."""

import sys
from importlib import import_module

import typer

from fakecoin.cli.output import complain
from fakecoin.errors import InputError

COMMANDS = (
    "app",
    "score",
    "simulate",
    "tosses",
    "audit",
    "benchmark",
    "fit",
    "reproduce",
    "switches",
)


def main(arguments: list[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["app", *arguments]
    try:
        status = _build(arguments[0])(arguments, prog_name="fakecoin", standalone_mode=False)
    except InputError as error:
        complain(str(error))
        return 2
    except typer.TyperException as error:
        complain(error.format_message())
        return 2
    return int(status or 0)


def _build(wanted: str) -> typer.Typer:
    """Import only the wanted subcommand: the others' libraries take a second to load."""
    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    cli.callback(help="Tell real coin flips from made-up ones. Alone, starts the app.")(
        lambda: None
    )
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        cli.command(name)(import_module(f"{__name__}.{name}").command)
    return cli
