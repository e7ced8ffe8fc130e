"""A class's entries as the rest of the product takes them: sequences and a toss study."""

from collections.abc import Iterable, Sequence
from statistics import median_high

from fakecoin.classroom.room import MIN_ROOM_FLIPS, Coin, Entry, Room, Task
from fakecoin.flips import HEADS, TAILS, NamedSequence, parse_flips
from fakecoin.study.data import Study, Trial

_STARTS = {Coin.HEADS_UP: HEADS, Coin.TAILS_UP: TAILS}
_IS_FAKE = {Task.FAKE: True, Task.TOSS: False}


def class_sequences(room: Room, entries: Iterable[Entry]) -> list[NamedSequence]:
    return [
        NamedSequence(
            entry.name,
            parse_flips(entry.flips),
            _IS_FAKE.get(entry.task),
            room.label,
            entry.nickname,
        )
        for entry in entries
        if entry.flips
    ]


def finished_flips(entries: Sequence[Entry]) -> tuple[list[str], list[str]]:
    """The made-up sequences and the real ones, without names, if they are long enough to show."""
    usual = median_high([len(entry.flips) for entry in entries] or [0])
    long = [entry for entry in entries if len(entry.flips) >= max(0.8 * usual, MIN_ROOM_FLIPS)]
    return (
        [entry.flips for entry in long if entry.task is Task.FAKE],
        [entry.flips for entry in long if entry.task is Task.TOSS],
    )


def physical_tosses(entries: Iterable[Entry]) -> Study:
    """The tosses of real coins. An on-screen coin has no side to start from, so it is left out."""
    return Study(
        tuple(
            Trial.chained(entry.nickname, "", "1", _STARTS[entry.coin], parse_flips(entry.flips))
            for entry in entries
            if entry.flips and entry.coin in _STARTS
        )
    )
