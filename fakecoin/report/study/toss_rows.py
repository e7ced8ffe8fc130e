"""A study with one row a toss, as R and JASP want it. Our own reader takes it back."""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import chain, repeat

from fakecoin.errors import InputError
from fakecoin.files.export import rows_to_csv
from fakecoin.files.layout import FORMAT_VERSION, Role
from fakecoin.flips import HEADS, TAILS
from fakecoin.study.counts import count
from fakecoin.study.data import UNKNOWN, Study, Tally, Trial

MOST_ROWS = 5_000_000

_HEADINGS = (
    "person",
    "coin",
    "dataset",
    "trial",
    "date",
    "toss_number",
    "start",
    "outcome",
    "same_side",
)
_MISSING = "NA"
_FACES = {HEADS: "heads", TAILS: "tails", UNKNOWN: _MISSING}
_TALLIED = (
    ("heads", "heads", 1),
    ("heads", "tails", 0),
    ("tails", "heads", 0),
    ("tails", "tails", 1),
    (_MISSING, "heads", _MISSING),
    (_MISSING, "tails", _MISSING),
    (_MISSING, _MISSING, 1),
    (_MISSING, _MISSING, 0),
)
"""The start, outcome and same_side of each of a Tally's counts."""


def tosses_to_csv(study: Study) -> bytes:
    """Tosses known only as totals have no order, and so no trial or toss number."""
    if (tosses := count(study).tosses) > MOST_ROWS:
        raise InputError(f"{tosses:,} tosses are too many for a row each: at most {MOST_ROWS:,}.")
    rows = chain(*map(_trial_rows, study.trials), *map(_tally_rows, study.tallies))
    return rows_to_csv([*_HEADINGS, Role.FORMAT_VERSION], ((*row, FORMAT_VERSION) for row in rows))


def _trial_rows(trial: Trial) -> Iterator[tuple[object, ...]]:
    about = trial.tosser, trial.coin, trial.dataset, trial.number, trial.date
    sides = trial.starts.tolist(), trial.landings.tolist(), trial.same_side.tolist()
    for number, (start, landing, same_side) in enumerate(zip(*sides, strict=True), 1):
        told = _MISSING if same_side == UNKNOWN else same_side
        yield *about, number, _FACES[start], _FACES[landing], told


def _tally_rows(tally: Tally) -> Iterator[tuple[object, ...]]:
    for sides, tosses in zip(_TALLIED, astuple(tally)[2:], strict=True):
        yield from repeat((tally.tosser, tally.coin, None, None, None, None, *sides), tosses)
