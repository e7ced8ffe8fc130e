"""The ``fakecoin`` command. Each subcommand is the function ``command`` of the module so named."""

import glob
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from fakecoin.cli.output import complain, say
from fakecoin.errors import InputError

COMMANDS = (
    "app",
    "score",
    "measure",
    "simulate",
    "tosses",
    "audit",
    "plan",
    "benchmark",
    "fit",
    "reproduce",
    "switches",
)

_FAILED = 2
_READER_LEFT = 141
"""What a shell reports for any other program whose pipe is closed, as by ``| head``."""


def main(arguments: list[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (
        arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")
    ):
        arguments = ["app", *arguments]
    try:
        _prepare_streams(needs_output=arguments[0] != "app")
        status = _build(arguments[0])(arguments, prog_name="fakecoin", standalone_mode=False)
        sys.stdout.flush()
    except InputError as error:
        complain(str(error))
    except typer.TyperException as error:
        complain(error.format_message())
    except BrokenPipeError:
        return _READER_LEFT
    except OSError as error:
        complain(f"{error.filename or 'The output is incomplete'}: {error.strerror or error}.")
    else:
        return int(status or 0)
    finally:
        _drop_what_cannot_be_written()
    return _FAILED


def _prepare_streams(*, needs_output: bool) -> None:
    has_output = sys.stdout is not None
    for name in "stdin", "stdout", "stderr":
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif name != "stdin" and isinstance(stream, io.TextIOWrapper):
            # Windows would write files and pipes in a code page that lacks most letters.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if needs_output and not has_output:
        raise InputError("Standard output is closed, so there is nowhere to print the result.")


def _drop_what_cannot_be_written() -> None:
    """Python would try once more as it exits, and then print a traceback."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _build(first: str) -> typer.Typer:
    """Import only the wanted subcommand: the others' libraries take a second to load."""
    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    cli.callback()(_options)
    for name in COMMANDS:
        if first == name or first not in (*COMMANDS, "--version"):
            cli.command(name, cls=_Command)(import_module(f"{__name__}.{name}").command)
    return cli


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version  # Slow to import.

        say(f"fakecoin {version('fakecoin')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Tell real coin flips from made-up ones. Alone, starts the app."""


class _Command(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        # Windows' shells leave *.csv to the program. Other options' patterns are not for files.
        for parameter in self.params:
            given = ctx.params[parameter.name]
            if isinstance(given, list) and (
                parameter.nargs == -1 or any(isinstance(one, Path) for one in given)
            ):
                ctx.params[parameter.name] = [file for name in given for file in _matches(name)]
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise typer.Exit(_READER_LEFT) from None  # Typer's own status would mean "skipped".


def _matches(name: str | Path) -> list[str | Path]:
    """As in a Unix shell, a pattern that matches nothing stays as it is."""
    if os.path.lexists(name):
        return [name]
    found = sorted(glob.glob(str(name).replace("[", "[[]")))  # noqa: PTH207
    return [type(name)(file) for file in found] or [name]
