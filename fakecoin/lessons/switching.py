"""The gambler's fallacy: how often people change side after a run."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from fakecoin.errors import InputError
from fakecoin.flips import Flips, Ints, NamedSequence, current_runs

LONGEST_RUN = 6
FIRST_FLIPS = 200
"""Later flips are left out, so that no one person weighs much."""

PEOPLE_FILE = Path(__file__).with_name("switching.json")


@dataclass(frozen=True)
class Switching:
    """Each list is by the length of the run so far: 1, 2, … LONGEST_RUN."""

    credit: str
    sources: list[str]
    people: int
    runs: list[int]
    """How often a run reached that length and another flip followed."""
    rates: list[float | None]
    """How often that flip was a switch; None without such a run."""
    margins: list[float | None]
    """Half of each 95% interval, with people as the independent units; None for one person."""


def summarise_switching(sequences: Sequence[NamedSequence], *, credit: str = "") -> Switching:
    """Summarise the start of each person's first sequence, unless it is labelled real."""
    by_person: dict[tuple[str, str], Flips] = {}
    for sequence in sequences:
        if sequence.is_fake is not False:
            by_person.setdefault(sequence.person, sequence.flips[:FIRST_FLIPS])
    if not by_person:
        raise InputError("These files hold no made-up sequence, only ones labelled real.")

    # Counts are pooled: the mean of each person's own rate is biased, even for a fair coin.
    switches, runs = np.stack([_count(flips) for flips in by_person.values()], axis=1)
    totals = np.maximum(runs.sum(axis=0), 1)
    rates = switches.sum(axis=0) / totals
    makers = np.count_nonzero(runs, axis=0)
    squares = ((switches - rates * runs) ** 2).sum(axis=0) * makers / np.maximum(makers - 1, 1)
    margins = 1.96 * np.sqrt(squares) / totals
    return Switching(
        credit=credit,
        sources=sorted({source for source, _ in by_person}),
        people=len(by_person),
        runs=runs.sum(axis=0).tolist(),
        rates=[round(float(r), 4) if n else None for r, n in zip(rates, makers, strict=True)],
        margins=[
            round(float(m), 4) if n > 1 else None for m, n in zip(margins, makers, strict=True)
        ],
    )


@cache
def peoples_switching() -> Switching:
    """The summary of public studies that ships with the package; ``fakecoin switches`` wrote it."""
    saved = json.loads(PEOPLE_FILE.read_bytes())
    return Switching(**{field.name: saved[field.name] for field in fields(Switching)})


def _count(flips: Flips) -> Ints:
    """For each length: how often a run ended there, and how often one got that far."""
    reached = current_runs(flips)[:-1]
    ended = reached[np.diff(flips) != 0]
    return np.array(
        [
            np.bincount(runs, minlength=LONGEST_RUN + 1)[1 : LONGEST_RUN + 1]
            for runs in (ended, reached)
        ]
    )
