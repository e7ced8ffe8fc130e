"""The one error that users are meant to see."""

from collections.abc import Collection


class InputError(ValueError):
    """Input that cannot be used. The message is one line that names the cause and the remedy."""


def require_within(name: str, value: float, low: float, high: float) -> None:
    """Refuse a number outside ``[low, high]``, NaN included.

    >>> require_within("flips", 0, 1, 1000)
    Traceback (most recent call last):
    fakecoin.errors.InputError: flips must be between 1 and 1,000, not 0.
    """
    if not low <= value <= high:
        raise InputError(f"{name} must be between {low:,} and {high:,}, not {value:,}.")


def require_among(kind: str, name: object, names: Collection[object]) -> None:
    if name not in names:
        raise InputError(f"There is no {kind} {name!r}; choose from {', '.join(map(str, names))}.")
