"""How a file was read, in words."""

from collections.abc import Iterable, Sequence

from fakecoin.files.account import FAILED_TOSSES, NO_STARTS, Account
from fakecoin.files.layout import Role
from fakecoin.flips import NamedSequence
from fakecoin.study.counts import count
from fakecoin.study.data import Study
from fakecoin.wording import counted


def totals(account: Account) -> str:
    """The summary, with the figures that a user can hold against the file."""
    sequences = [item for item in account.items if isinstance(item, NamedSequence)]
    counts = count(Study.of(account.items))
    heads = counts.total("heads")[0] + sum(int(sequence.flips.sum()) for sequence in sequences)
    same, coins = counts.total("same_side")[0], set(counts.coins) - {""}
    figures = [
        counted(len(sequences), "sequence")
        if sequences
        else counted(len(counts.tossers), "tosser"),
        counted(len(coins), "coin") if coins else "",
        f"{heads:,} heads" if heads else "",
        f"{same:,} on the same side" if same else "",
    ]
    return f"{account.summary}. {', '.join(filter(None, figures))}."


def files_used(accounts: Sequence[Account]) -> str:
    """For a report, which must say what it rests on."""
    used = ", ".join(account.file for account in accounts if not account.problem)
    left_out = "".join(f" Left out: {a.file} ({a.problem})" for a in accounts if a.problem)
    return f"Files used: {used}.{left_out}"


def names_in(accounts: Iterable[Account]) -> list[str]:
    """The people and coins of some files."""
    names: set[str] = set()
    for item in (item for account in accounts for item in account.items):
        names |= {item.participant} if isinstance(item, NamedSequence) else {item.tosser, item.coin}
    return sorted(names - {""}, key=str.casefold)


def details(account: Account) -> dict[str, str]:
    """How the file was understood, under a few headings."""
    used = [f"{c.role.replace('_', ' ')} from {c}" for c in account.columns if c.role]
    found = {
        "Columns": ", ".join(used),
        "Not used": ", ".join(str(column) for column in account.columns if not column.role),
        "Letters": letters(account),
        "Start sides": account.starts,
    }
    return {name: text for name, text in found.items() if text}


def letters(account: Account) -> str:
    layout = account.layout
    if layout is None or not layout.shape.lists_tosses:
        return ""
    if Role.KEY_HEADS in layout.columns:
        return "as the keys on each row say"
    one, zero = layout.heads or "h", layout.tails or "t"
    if Role.SEQUENCE in layout.columns:
        return f"{one} is heads, {zero} is tails"
    if Role.SAME_SIDE in layout.columns:
        return f"{one} is the same side, {zero} is the other"
    return "a mark in a column counts for its heading"


def cautions(account: Account) -> list[str]:
    """What a user with many files should look into. Failed tosses are routine."""
    no_starts = ["No start sides"] if account.starts == NO_STARTS else []
    return no_starts + [remark.text for remark in account.remarks if remark.text != FAILED_TOSSES]
