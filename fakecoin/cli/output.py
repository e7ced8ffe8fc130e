"""How commands print and write files. Users' text is never read as markup or terminal codes."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from fakecoin.disk import write_whole
from fakecoin.errors import InputError
from fakecoin.progress import Progress

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON for scripts.")]

_WIDEST_COLUMN = 80
"""A longer cell is printed whole, but pushes only its own row out of line."""
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def say(line: str = "") -> None:
    print(_printable(line))


def complain(message: str) -> None:
    with suppress(OSError):  # The exit status must still tell.
        print(f"fakecoin: {_printable(message)}", file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. Rich's tables take a second for every few thousand rows."""
    lines = [headings, *([_printable(str(cell)) for cell in row] for row in rows)]
    widths = [
        max((len(cell) for cell in column if len(cell) <= _WIDEST_COLUMN), default=0)
        for column in zip(*lines, strict=True)
    ]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """On stderr, if that is a terminal."""
    from rich import progress  # Slow to import.
    from rich.console import Console

    console = Console(stderr=True)
    with progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)


def write_file(
    path: Path, content: bytes, *, inputs: Iterable[Path] = (), overwrite: bool = True
) -> None:
    """Write a file whole or not at all, and never over one of the command's inputs."""
    require_writable(path, inputs=inputs, overwrite=overwrite)
    write_whole(path, content)


def require_writable(path: Path, *, inputs: Iterable[Path] = (), overwrite: bool = True) -> None:
    """Refuse what ``write_file`` would, so that a command can do so before its long work."""
    # os.path answers False where pathlib raises, as on a name that is too long.
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    if not os.path.exists(path):  # noqa: PTH110
        return
    if not overwrite:
        raise InputError(f"{path} exists already: choose another name, or move it away.")
    for given in inputs:
        files = given.glob("*") if os.path.isdir(given) else [given]  # noqa: PTH112
        if any(os.path.exists(file) and path.samefile(file) for file in files):  # noqa: PTH110
            raise InputError(f"{path} is one of the inputs: write to another name or folder.")


def _printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", text)
