"""What every command that reads files shares: the corrections, and the account of each file."""

import inspect
import shlex
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from fakecoin.cli.output import complain, say
from fakecoin.files import Account, Reading, ReadOptions
from fakecoin.files.account import NO_STARTS
from fakecoin.files.layout import CHOICES, FLAGS, Role
from fakecoin.files.words import roles_named
from fakecoin.report.reading import details, letters

FilesArgument = Annotated[
    list[Path], typer.Argument(help="CSV, text or spreadsheet files, or folders of them.")
]

_Result = TypeVar("_Result")
_OPTIONS = {
    "columns": (
        "ROLE=COLUMN",
        "A heading, numbers such as 3 or 3,4 or 7-106, or 'none', for one of: sequence, start, "
        "tosser, coin, trial, date, dataset, label, same_side, heads, tails, tosses.",
    ),
    "heads": ("WORD", "The letter or word for heads, or for the same side."),
    "tails": ("WORD", "The one for tails, or for the other side."),
    "failed": ("WORD", "The one for a failed toss, beside x."),
    "missing": ("WORD", "The code that pads short rows, beside NA."),
    "start": (
        "RULE",
        "How tosses start. chained: where the last one landed. same: as their trial did. "
        "heads, tails: always so. included: a trial's first letter is its start.",
    ),
    "start_sides": ("HEADS,TAILS", "The start column's own words for the two sides."),
    "shape": ("SHAPE", "What each row holds."),
    "trials_in": ("WAY", "Whether several columns of tosses make a trial a row, or each its own."),
    "titles": ("ROLE", "What the titles of columns side by side name."),
    "sheets": ("ROLE", "What the names of a workbook's sheets name."),
    "header": ("LINE", "The line of the headings, 'none', or 'side' for the first column."),
    "lines": ("WAY", "Whether the lines under one name run on, as one sequence."),
    "blanks": ("MEANING", "What a blank name or coin means."),
    "marks": ("MEANING", "What the mark in 1.000 sets apart."),
    "dates": ("ORDER", "How to read 05/03/2024."),
    "separator": ("MARK", "What sets cells apart: a character, 'tab' or 'none'."),
    "encoding": ("NAME", "The encoding of the text, such as cp1251."),
    "merge": ("OLD=NEW", "Take one name or coin to be another."),
    "keep": ("WHAT", "Count what the reader has asked about."),
    "drop": ("WHAT", "Leave out what the reader has asked about."),
    "for_file": ("FILE=OPTIONS", "Options, in quotes, for the file of that name alone."),
}


def reading_options(command: Callable[..., _Result]) -> Callable[..., _Result]:
    """Give a command the corrections as flags, in place of its parameter ``options``."""
    own = inspect.signature(command)
    parameters = [p for p in own.parameters.values() if p.name != "options"] + [*_parameters()]

    @wraps(command)
    def with_flags(**arguments: Any) -> _Result:
        given = {flag: arguments.pop(f"read_{name}") or [] for name, flag in FLAGS.items()}
        given["--column"] = list(map(_with_own_role, given["--column"]))
        words = [word for flag, texts in given.items() for text in texts for word in (flag, text)]
        return command(**arguments, options=ReadOptions.from_flags(shlex.join(words)))

    with_flags.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def _parameters() -> Iterator[inspect.Parameter]:
    for name, flag in FLAGS.items():
        form, meaning = _OPTIONS[name]
        meaning += f" One of: {', '.join(CHOICES[name])}." if name in CHOICES else ""
        option = typer.Option(flag, help=meaning, metavar=form, rich_help_panel="Reading files")
        annotation = Annotated[list[str] | None, option]
        kind = inspect.Parameter.KEYWORD_ONLY
        yield inspect.Parameter(f"read_{name}", kind, default=None, annotation=annotation)


def _with_own_role(choice: str) -> str:
    """A role may go by any of its headings, as in person=2."""
    name, _, column = choice.partition("=")
    roles = [] if name in list(Role) else roles_named(name)
    return f"{roles[0]}={column}" if roles else choice


def print_accounts(reading: Reading) -> None:
    """Say how each file was read. This comes before any result."""
    for account in reading.accounts:
        if not account.problem:
            say(f"{account.file}: {account.summary}")
            for name, text in details(account).items():
                say(f"  {name}: {text}")
            for remark in account.remarks:
                say(f"  - {remark}")
            if account.starts == NO_STARTS:
                say("  - If you know how the tosses started, say so with --start")
    say()


def warn_of_skips(reading: Reading) -> None:
    """For output that has no room for the accounts: say on stderr what was skipped or mended."""
    for account in reading.accounts:
        for remark in () if account.problem else account.remarks:
            complain(f"{account.file}: {remark}")


def reading_json(*readings: Reading) -> dict[str, object]:
    accounts = [account for reading in readings for account in reading.accounts]
    return {
        "files": [_account_json(account) for account in accounts if not account.problem],
        "skipped_files": [{"file": a.file, "reason": a.reason} for a in accounts if a.problem],
    }


def finish(*readings: Reading) -> int:
    """Name each skipped file on stderr, and give the exit status."""
    skipped = [account for reading in readings for account in reading.skipped_files]
    for account in skipped:
        complain(f"skipped {account.file}: {account.reason}")
    return 1 if skipped else 0


def _account_json(account: Account) -> dict[str, object]:
    return {
        "file": account.file,
        "layout": account.shape,
        "columns": {c.role: c.heading or c.numbers[0] for c in account.columns if c.role},
        "letters": letters(account),
        "starts": account.starts,
        "tosses": account.tosses,
        "failed": account.failed,
        "remarks": [
            {"text": r.text, "count": r.count or None, "sheet": r.sheet or None, "place": r.place}
            for r in account.remarks
        ],
    }
