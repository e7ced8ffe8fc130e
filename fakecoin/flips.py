"""What a sequence of flips is, and how text, lists and arrays become one."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fakecoin.errors import InputError

Flips: TypeAlias = NDArray[np.int8]
"""1 for heads and 0 for tails. Time runs along the last axis; a batch has one sequence a row."""
FlipsLike: TypeAlias = Iterable[Any]
"""Text, or a list, array or Series of letters, words, ones and zeros, or booleans."""
Floats: TypeAlias = NDArray[np.float64]
Reals: TypeAlias = NDArray[np.floating[Any]]
"""Single precision where speed counts; results keep the precision of their inputs."""
Ints: TypeAlias = NDArray[np.int64]

HEADS = 1
TAILS = 0
MAX_FLIPS = 2_000_000
"""The longest single sequence."""

_READABLE = re.compile(r"(?:heads?|tails?|[ht01\s,;])*+", re.IGNORECASE)
_SIDES = dict.fromkeys(["h", "head", "heads", "1", 1], HEADS)
_SIDES |= dict.fromkeys(["t", "tail", "tails", "0", 0], TAILS)
_SIDES_HINT = "use H and T, 1 and 0, or heads and tails."
_TO_BITS = bytes.maketrans(b"hH1tT0", b"\1\1\1\0\0\0")
_NOT_A_FLIP = bytes(set(range(256)) - set(b"hH1tT0"))


@dataclass(frozen=True, eq=False)
class NamedSequence:
    """A sequence with what a file or a class says about it."""

    id: str
    flips: Flips
    is_fake: bool | None = None
    source: str = ""
    """The study or file that it comes from."""
    participant: str = ""
    """Who made it, within the source; empty when each sequence is another person's."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """What the file's other columns say about it, by heading."""

    @property
    def person(self) -> tuple[str, str]:
        return self.source, self.participant or self.id


def parse_flips(text: str) -> Flips:
    """Read H/T in any case, 1/0 or heads/tails, with or without spaces and commas.

    >>> to_text(parse_flips("heads, Tails h 1 0"))
    'HTHHT'
    """
    readable = _READABLE.match(text)
    end = readable.end() if readable else 0
    if end < len(text):
        raise InputError(f"{text[end]!r} (character {end + 1:,}) is not a flip: {_SIDES_HINT}")
    # "heads" and "tails" hold no flip letter after their first.
    bits = text.encode("ascii", "ignore").translate(_TO_BITS, _NOT_A_FLIP)
    return _within_limit(np.frombuffer(bits, dtype=np.int8))


def as_flips(flips: FlipsLike) -> Flips:
    """The one conversion. An array or nested lists may hold a batch.

    >>> [to_text(as_flips(one)) for one in ("ht", ["Heads", "t"], [True, False], np.eye(2)[0])]
    ['HT', 'HT', 'HT', 'HT']
    """
    if isinstance(flips, str):
        return parse_flips(flips)
    if not isinstance(flips, Iterable) or isinstance(flips, Mapping | Set | bytes):
        raise InputError(f"Flips must be text, a list or an array, not {reprlib.repr(flips)}.")
    values = np.asarray(flips) if hasattr(flips, "dtype") else np.array(list(flips), dtype=object)
    if values.ndim == 0:
        raise InputError(f"Flips must be text, a list or an array, not {values}.")
    if values.dtype.kind in "biuf" and ((values == HEADS) | (values == TAILS)).all():
        return _within_limit(values.astype(np.int8))
    sides = [_side(item, place) for place, item in enumerate(values.ravel().tolist(), 1)]
    return _within_limit(np.array(sides, dtype=np.int8).reshape(values.shape))


def as_sequence(flips: FlipsLike) -> Flips:
    """The same for exactly one sequence."""
    if (converted := as_flips(flips)).ndim != 1:
        raise InputError(f"Expected one sequence, not an array of shape {converted.shape}.")
    return converted


def as_sequences(sequences: Iterable[NamedSequence | FlipsLike]) -> list[NamedSequence]:
    """Several sequences. A mapping's keys name them; the others are numbered from 1."""
    if isinstance(sequences, str):
        sequences = [sequences]
    named = []
    for name, one in (
        sequences.items() if isinstance(sequences, Mapping) else enumerate(sequences, 1)
    ):
        try:
            named.append(
                one
                if isinstance(one, NamedSequence)
                else NamedSequence(str(name), as_sequence(one))
            )
        except InputError as error:
            raise InputError(f"Sequence {name}: {error}") from None
    return named


def to_text(flips: Flips) -> str:
    """One sequence as H and T."""
    return np.frombuffer(b"TH", dtype="S1")[flips].tobytes().decode()


def run_lengths(flips: Flips) -> Ints:
    """The length of each run of one sequence, in order.

    >>> run_lengths(parse_flips("HHTHHH")).tolist()
    [2, 1, 3]
    """
    return np.diff(np.flatnonzero(np.diff(flips, prepend=-1, append=-1)))


def current_runs(flips: Flips) -> Ints:
    """How long the run in progress is at each flip.

    >>> current_runs(parse_flips("HHTHHH")).tolist()
    [1, 2, 1, 1, 2, 3]
    """
    positions = np.arange(flips.shape[-1])
    run_starts = np.where(np.diff(flips, prepend=-1) != 0, positions, 0)
    return positions - np.maximum.accumulate(run_starts, axis=-1) + 1


def longest_run(flips: Flips) -> Ints:
    """The longest run of each sequence."""
    return np.asarray(current_runs(flips).max(axis=-1, initial=0))


def count_switches(flips: Flips) -> Ints:
    """How often each sequence changes side."""
    return np.asarray(np.count_nonzero(np.diff(flips), axis=-1))


def _side(item: Any, place: int) -> int:
    try:
        return _SIDES[item.strip().lower() if isinstance(item, str) else item]
    except (KeyError, TypeError):
        raise InputError(
            f"{reprlib.repr(item)} (item {place:,}) is not one flip: {_SIDES_HINT}"
        ) from None


def _within_limit(flips: Flips) -> Flips:
    if flips.shape[-1] > MAX_FLIPS:
        raise InputError(f"A sequence may have {MAX_FLIPS:,} flips; this has {flips.shape[-1]:,}.")
    return flips
