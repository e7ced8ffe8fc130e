"""How commands print. Users' text is never read as markup or terminal codes."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON for scripts.")]

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def say(line: str = "") -> None:
    print(_printable(line))


def complain(message: str) -> None:
    print(f"fakecoin: {_printable(message)}", file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. Rich's tables take a second for every few thousand rows."""
    lines = [headings, *([_printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", text)
