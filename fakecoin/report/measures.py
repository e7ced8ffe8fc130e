"""Verdicts and measures as a table with one row a sequence, beside the sequences' own columns."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress, islice
from typing import Any, TypeAlias

import numpy as np

from fakecoin.detect import Judgement, get_detector
from fakecoin.detect.live import LOG_CAUGHT, faker_probability
from fakecoin.detect.measures import BLOCKS, LAGS, MEASURES, coin_ranges, measure_all
from fakecoin.flips import Flips, NamedSequence
from fakecoin.report.comparison import VERDICT_WORDS
from fakecoin.wording import chance_text, counted

Columns: TypeAlias = dict[str, list[Any]]
"""A table by column, with None for an empty cell."""

TITLES = {
    "p_faker": "Chance of a faker",
    "heads_share": "Share of heads",
    "switch_rate": "Switch rate",
    "longest_run": "Longest run",
    "runs_z": "Runs test z",
    "runs_p": "Runs test p",
    **{f"lag_{lag}": f"Lag {lag} correlation" for lag in LAGS},
    **{f"entropy_{block}": f"Entropy of {counted(block, 'flip')}" for block in BLOCKS},
    "lempel_ziv": "Lempel-Ziv phrases",
    "lempel_ziv_normalised": "Lempel-Ziv, normalised",
}
SHARES = ("p_faker", "heads_share", "switch_rate")
COUNTS = ("length", "longest_run", "lempel_ziv")
CAUGHT = "caught"
SUFFIX = "_fakecoin"
"""Ends the name of a column of ours where the data has one of that name."""
RANGE_NOTE = (
    "A coin's range holds 95% of fair sequences of the same length, so among this many measures "
    "a real coin is often outside one or two."
)

_LABELS = {True: "fake", False: "real", None: None}
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{1,15})?", re.ASCII)
_FORMATS: dict[str, Callable[[float], str]] = {
    **dict.fromkeys(SHARES, "{:.1%}".format),
    "p_faker": chance_text,
    "runs_z": "{:z.2f}".format,
    "runs_p": lambda p: "<0.001" if p < 0.001 else f"{p:.3f}",
    **dict.fromkeys(COUNTS, "{:,.0f}".format),
}
_MOST_NAMED = 12


def own_columns(sequences: Sequence[NamedSequence]) -> Columns:
    """The ids, and whatever else is known of the sequences."""
    columns: Columns = {"id": [one.id for one in sequences]}
    if any(one.source for one in sequences):
        columns["source"] = [one.source or None for one in sequences]
    if any(one.participant not in ("", one.id) for one in sequences):
        columns["participant"] = [one.participant or None for one in sequences]
    if any(one.is_fake is not None for one in sequences):
        columns["label"] = [_LABELS[one.is_fake] for one in sequences]
    headings = dict.fromkeys(heading for one in sequences for heading in one.columns)
    others = {name: _typed([one.columns.get(name, "") for one in sequences]) for name in headings}
    return renamed(columns, taken=others) | others


def judgement_columns(judgements: Sequence[Judgement]) -> Columns:
    fields = "verdict", "p_faker", "log_bayes_factor", "caught_at", "score"
    columns = {field: [getattr(one, field) for one in judgements] for field in fields}
    tricks = [one.trick and one.trick.value for one in judgements]
    return {"length": [one.flips for one in judgements], **columns, "trick": tricks}


def measure_columns(sequences: Sequence[Flips]) -> Columns:
    """The learned filter's verdict, and each measure followed by the ends of a coin's range."""
    judged = judgement_columns(get_detector().judge_all(sequences))
    lengths = np.array(judged["length"], dtype=int)
    measured = {"p_faker": np.array(judged["p_faker"]), **measure_all(sequences)}
    # The evidence against a coin is under 20:1 at least 95% of the time, under any model.
    uncaught = np.outer([0, faker_probability(LOG_CAUGHT)], np.ones(len(sequences)))
    ranges = {"p_faker": uncaught, **coin_ranges(lengths)}
    columns = {name: judged[name] for name in ("length", "verdict", "caught_at")}
    for name in "p_faker", *MEASURES:
        kind = int if name in COUNTS else float
        for heading, values in zip(with_range(name), [measured[name], *ranges[name]], strict=True):
            columns[heading] = [None if math.isnan(one) else kind(one) for one in values.tolist()]
    return columns


def with_range(name: str) -> tuple[str, str, str]:
    """The headings of a measure and of the ends of a coin's range."""
    return name, f"{name}_coin_low", f"{name}_coin_high"


def renamed(ours: Columns, *, taken: Collection[object]) -> Columns:
    """Our columns, under names that leave the data's own as they are."""
    return {name + SUFFIX if name in taken else name: cells for name, cells in ours.items()}


def joined(own: Columns, ours: Columns) -> Columns:
    return own | renamed(ours, taken=own)


def likely_split(own: Columns) -> str | None:
    """The first column that sorts the sequences into a few groups."""
    few = (name for name, cells in own.items() if 1 < len(set(cells)) <= min(12, len(cells) / 2))
    return next(few, None)


def table_to_read(own: Columns, measured: Columns) -> Columns:
    """Those caught first, with headings in words and each range in one cell."""
    (id_heading, ids), *others = own.items()
    ours: Columns = {"Verdict": verdicts_in_words(measured)}
    ours["Flips"] = measured["length"]
    for name, title in TITLES.items():
        ours[title], lows, highs = (measured[heading] for heading in with_range(name))
        if name not in ("p_faker", "runs_z", "runs_p"):
            ours[f"{title} of a coin"] = list(map(partial(range_text, name), lows, highs))
    ours[TITLES["p_faker"]] = list(map(chance_text, measured["p_faker"]))
    ours = renamed(ours, taken=own)
    table = {id_heading: ids, **dict(islice(ours.items(), 3)), **dict(others), **ours}
    caught, chances = measured["caught_at"], measured["p_faker"]
    order = sorted(range(len(ids)), key=lambda row: (not caught[row], -chances[row]))
    return {heading: [cells[row] for row in order] for heading, cells in table.items()}


def verdicts_in_words(measured: Mapping[str, list[Any]]) -> list[str]:
    """Touching the line once is being caught, wherever the evidence ends."""
    judged = zip(measured["verdict"], measured["caught_at"], strict=True)
    return [CAUGHT if caught_at else VERDICT_WORDS[verdict] for verdict, caught_at in judged]


def value_text(name: str, value: float | None) -> str:
    return "-" if value is None else _FORMATS.get(name, "{:z.3f}".format)(value)


@lru_cache(maxsize=4096)
def range_text(name: str, low: float | None, high: float | None) -> str:
    if name == "p_faker":
        return f"under {value_text(name, high)}"
    return "-" if low is None else f"{value_text(name, low)} to {value_text(name, high)}"


def readable_columns(measured: Mapping[str, list[Any]], names: Sequence[str]) -> Columns:
    """Some measures as text, each with a coin's range. A star marks a value outside it."""
    columns = {"verdict": verdicts_in_words(measured)}
    for name in names:
        cells = zip(*(measured[heading] for heading in with_range(name)), strict=True)
        columns[name] = [_beside_range(name, *cell) for cell in cells]
    return columns


def who_is_caught(ids: Sequence[str], measured: Mapping[str, list[Any]]) -> tuple[str, str]:
    """A headline, and a sentence that names them. It holds users' text."""
    caught = list(compress(ids, measured["caught_at"]))
    short = measured["verdict"].count("too short")
    headline = f"{len(caught):,} of {counted(len(ids), 'sequence')} caught."
    if short:
        headline += f" Too short to tell: {short:,}."
    more = f" and {len(caught) - _MOST_NAMED:,} more" if len(caught) > _MOST_NAMED else ""
    return headline, f"Caught: {', '.join(caught[:_MOST_NAMED])}{more}." if caught else ""


def _beside_range(name: str, value: float | None, low: float | None, high: float) -> str:
    star = "" if value is None or low is None or low <= value <= high else "*"
    return f"{value_text(name, value)}{star} ({range_text(name, low, high)})"


def _typed(cells: list[str]) -> list[Any]:
    """Numbers if all are plainly so. A code such as 007 keeps its column text."""
    if not all(_NUMBER.fullmatch(cell) for cell in cells if cell):
        return [cell or None for cell in cells]
    return [(float(cell) if "." in cell else int(cell)) if cell else None for cell in cells]
