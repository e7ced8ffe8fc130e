"""What every command that reads files shares: the corrections, and the account of each file."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from fakecoin.cli.output import complain, say
from fakecoin.errors import InputError
from fakecoin.files import Account, Direction, Reading, ReadOptions, Role, StartRule
from fakecoin.files.account import NO_STARTS, quoted
from fakecoin.files.vocabulary import role_named

FilesArgument = Annotated[
    list[Path], typer.Argument(help="CSV, text or xlsx files, or folders of them.")
]

_Result = TypeVar("_Result")
_MAIN_ROLES = "sequence, start, tosser, coin, trial, date, dataset, label, same_side, tosses, heads"


def _option(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="Reading files")


def _read_options(
    *,
    column: Annotated[
        list[str] | None,
        _option(f"A heading, a number or 'none' for one of: {_MAIN_ROLES}.", "ROLE=COLUMN"),
    ] = None,
    heads: Annotated[str, _option("The letter for heads, if not h or 1.", "LETTER")] = "",
    tails: Annotated[str, _option("The letter for tails.", "LETTER")] = "",
    failed: Annotated[str, _option("The letter for a failed toss, beside x.", "LETTER")] = "",
    start: Annotated[
        StartRule,
        _option(
            "How tosses start. chained: where the last one landed. same: as their trial did. "
            "heads, tails: always so. included: a trial's first letter is its start."
        ),
    ] = StartRule.FILE,
    trials_in: Annotated[
        Direction | None, _option("Which way trials run, if each toss has its own cell.")
    ] = None,
) -> ReadOptions:
    columns = dict(map(_column, column or []))
    return ReadOptions(
        columns=columns, heads=heads, tails=tails, failed=failed, start=start, trials_in=trials_in
    )


def reading_options(command: Callable[..., _Result]) -> Callable[..., _Result]:
    """Give a command the corrections as flags, in place of its parameter ``options``."""
    flags = inspect.signature(_read_options).parameters
    own = inspect.signature(command)
    parameters = [p for p in own.parameters.values() if p.name != "options"] + [*flags.values()]

    @wraps(command)
    def with_flags(**arguments: Any) -> _Result:
        options = _read_options(**{name: arguments.pop(name) for name in flags})
        return command(**arguments, options=options)

    with_flags.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def print_accounts(reading: Reading) -> None:
    """Say how each file was read. This comes before any result."""
    for account in reading.accounts:
        if not account.problem:
            say(f"{account.file}: {account.summary}")
            for name, text in account.details.items():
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


def _column(choice: str) -> tuple[Role, str]:
    name, _, column = choice.partition("=")
    role = Role(name) if name in list(Role) else role_named(name)
    if role is None or not column:
        raise InputError(
            f"--column takes ROLE=COLUMN, not {quoted(choice)}. The roles are {_MAIN_ROLES}."
        )
    return role, column


def _account_json(account: Account) -> dict[str, object]:
    return {
        "file": account.file,
        "layout": account.layout,
        "columns": {c.role: c.heading or c.number for c in account.columns if c.role},
        "letters": account.letters,
        "starts": account.starts,
        "tosses": account.tosses,
        "failed": account.failed,
        "remarks": [
            {"text": r.text, "count": r.count or None, "sheet": r.sheet or None, "place": r.place}
            for r in account.remarks
        ],
    }
