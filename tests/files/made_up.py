"""Simulated trials, the ways to write them down, and totals worked out without the reader."""

import io
import random
from dataclasses import astuple, dataclass
from typing import NamedTuple

import openpyxl

from fakecoin.files import File, ReadOptions, read_study
from fakecoin.study.data import Tally

WORDS = {"h": "Heads", "t": "Tails", "x": "x"}


@dataclass(frozen=True)
class Made:
    number: int
    start: str
    keys: str
    """With x for failed tosses."""

    @property
    def valid(self):
        return self.keys.replace("x", "")

    @property
    def word(self):
        return WORDS[self.start]

    @property
    def date(self):
        return f"2024-03-05 10:{self.number % 60:02}:00"

    @property
    def pairs(self):
        """The start and landing of each valid toss."""
        return list(zip(self.start + self.valid, self.valid, strict=False))


class Totals(NamedTuple):
    tosses: int
    heads: int
    same_side: int
    same_side_of: int


def make_trials(count=6, length=40, seed=0):
    rng = random.Random(seed)
    return [
        Made(number + 1, rng.choice("ht"), "".join(rng.choices("htx", [19, 19, 2], k=length)))
        for number in range(count)
    ]


def true_totals(trials):
    pairs = [pair for trial in trials for pair in trial.pairs]
    heads = sum(landing == "h" for _, landing in pairs)
    return Totals(len(pairs), heads, sum(a == b for a, b in pairs), len(pairs))


def totals_of(study):
    landings = [side for trial in study.trials for side in trial.landings.tolist()]
    same = [verdict for trial in study.trials for verdict in trial.same_side.tolist()]
    totals = [len(landings), landings.count(1), same.count(1), same.count(0) + same.count(1)]
    for tally in study.tallies:
        hh, th, ht, tt, heads, tails, same_only, other_only = astuple(tally)[2:]
        known = hh + th + ht + tt + same_only + other_only
        more = known + heads + tails, hh + ht + heads, hh + tt + same_only, known
        totals = [total + extra for total, extra in zip(totals, more, strict=True)]
    return Totals(*totals)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def as_file(content, name="Tosser A.csv"):
    """From bytes, text, or a list of lines."""
    if isinstance(content, list):
        content = "\n".join(content) + "\n"
    return File(name, content if isinstance(content, bytes) else content.encode())


def read(content, **options):
    return read_study([as_file(content)], ReadOptions(**options))


def remarks_of(reading):
    return [str(remark) for account in reading.accounts for remark in account.remarks]


def listed(tosser, coin, starts, landings):
    """A trial as `described` gives it. One start begins a chain, and none leaves all unknown."""
    if len(starts) == 1:
        starts += landings[:-1]
    return tosser, coin, starts or "?" * len(landings), landings


def counted(tosser, coin, **counts):
    return astuple(Tally(tosser, coin, **counts))


def described(study):
    def letters(sides):
        return "".join({1: "h", 0: "t", -1: "?"}[side] for side in sides.tolist())

    trials = [(t.tosser, t.coin, letters(t.starts), letters(t.landings)) for t in study.trials]
    return trials + [astuple(tally) for tally in study.tallies]
