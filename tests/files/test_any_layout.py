"""A known study, written in random layouts and habits, comes back exactly or with a question.

After a question, one of the answers offered gives it exactly, and all of them work.
"""

import csv
import io
import random
from itertools import groupby, zip_longest

import pytest

from fakecoin.files import File, NothingReadError, QuestionError, read_study
from tests.files.made_up import counted, described, listed, workbook

NAMES = [["Tosser A", "Tosser B", "Tosser C"], ["Red", "Green", "Dark blue"], ["P1", "P2", "P3"]]
HEADINGS = {
    "tosser": ["person", "Name", "naam", "What is your name?", "participant_id", "Student"],
    "coin": ["coin", "Münze", "Which coin did you use?", "Coin type"],
    "trial": ["trial", "sequence_id", "Session", "Run"],
    "start": ["start", "Starting side", "begin", "toss_start"],
    "tosses": ["sequence", "Results", "worpen", "Your flips", "flips"],
    "toss": ["outcome", "Result", "landed", "side"],
}
SYMBOLS = [
    ("h", "t"), ("H", "T"), ("Heads", "Tails"), ("kop", "munt"), ("1", "0"), ("1", "-1"),
    ("K", "Z"), ("pile", "face"), ("1", "2"), ("TRUE", "FALSE"),
]  # fmt: skip


class Writer:
    """One simulated study, and one person's habits in writing it down."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.words = {role: rng.choice(choices) for role, choices in HEADINGS.items()}
        self.symbols = dict(zip("ht", rng.choice(SYMBOLS), strict=True))
        names, coins = rng.choice(NAMES)[: rng.randint(2, 3)], ["1 euro", "50 cents", "0,20 EUR"]
        self.trials = [
            (name, rng.choice(coins), rng.choice("ht"), "".join(rng.choices("ht", k=length)))
            for name in names
            for length in rng.choices(range(20, 45), k=rng.randint(1, 3))
        ]
        self.firsts = [next(own) for _, own in groupby(self.trials, lambda trial: trial[0])]

    def cells(self, landings):
        return [self.symbols[side] for side in landings]

    def run(self, landings):
        gaps = ["", " ", ","] if max(map(len, self.symbols.values())) == 1 else [" ", ", "]
        return gaps[len(self.trials) % len(gaps)].join(self.cells(landings))

    def header(self, *roles):
        return [self.words.get(role, role) for role in roles]

    def shuffled(self, rows):
        """With the columns in any order, and perhaps with one that says nothing about tosses."""
        order = self.rng.sample(range(len(rows[0])), len(rows[0]))
        rows = [[row[at] for at in order] for row in rows]
        heading, cell = self.rng.choice(
            [
                ("", None),
                ("Timestamp", lambda n: f"2027-01-02 10:{n // 60 % 60:02}:{n % 60:02}"),
                ("rt", lambda _: round(self.rng.random(), 3)),
                ("Comments", lambda n: "hit the table, twice" if n % 7 == 1 else ""),
            ]
        )
        return [[*row, cell(n) if n else heading] for n, row in enumerate(rows)] if cell else rows

    def row_a_trial(self):
        rows = [[n, c, self.symbols[s], self.run(x)] for n, c, s, x in self.trials]
        rows = [self.header("tosser", "coin", "start", "tosses"), *rows]
        return self.shuffled(rows), [listed(*trial) for trial in self.trials]

    def row_a_toss(self):
        rows = [self.header("tosser", "coin", "trial", "start", "toss")]
        style = self.rng.choice(["each", "first", "repeated"])
        for number, (name, coin, start, landings) in enumerate(self.trials, 1):
            starts = {"each": start + landings, "first": start, "repeated": start * 99}[style]
            for before, after in zip_longest(
                self.cells(starts)[: len(landings)], self.cells(landings)
            ):
                rows.append([name, coin, number, before or "", after])
        if style == "repeated" and len({trial[2] for trial in self.trials}) == 1:
            return self.row_a_trial()  # Nothing tells this from tosses that all start on one side.
        return self.shuffled(rows), [listed(*trial) for trial in self.trials]

    def verdicts(self):
        heading = self.rng.choice(["same side", "success", self.words["toss"]])
        same, other = self.rng.choice(
            [("same", "different"), ("S", "D"), ("1", "0"), ("yes", "no")]
        )
        rows = [self.header("tosser", "start", heading)]
        for name, _, start, landings in self.firsts:
            pairs = zip(start + landings, landings, strict=False)
            rows += [[name, a, same if a == b else other] for a, b in pairs]
        return self.shuffled(rows), [listed(n, "", s, x) for n, _, s, x in self.firsts]

    def ticks(self):
        tick, blank = self.rng.choice([("1", "0"), ("1", ""), ("x", ""), ("✓", "")])
        rows = [self.header("tosser", "Toss", "Heads", "Tails")]
        for name, *_, landings in self.firsts:
            marks = {"h": [tick, blank], "t": [blank, tick]}
            rows += [[name, number, *marks[side]] for number, side in enumerate(landings, 1)]
        return rows, [listed(n, "", "", x) for n, *_, x in self.firsts]

    def column_a_toss(self):
        stem = self.rng.choice(["V", "Toss ", "flip_", "", "X"])
        padding = self.rng.choice(["", "NA", "99", "-9"])
        rows = [[*self.header("tosser", "Age", "Sex"), *(f"{stem}{n}" for n in range(1, 46))]]
        for name, *_, landings in self.trials:
            about = [name, self.rng.randint(18, 70), self.rng.choice("mf")]
            rows.append(about + self.cells(landings) + [padding] * (45 - len(landings)))
        return rows, [listed(n, "", "", x) for n, *_, x in self.trials]

    def column_a_tosser(self):
        columns = [[name, *self.cells(landings)] for name, *_, landings in self.firsts]
        if self.rng.random() < 0.5:
            columns.insert(0, ["Toss", *range(1, 45)])
        return list(zip_longest(*columns, fillvalue="")), [
            listed(n, "", "", x) for n, *_, x in self.firsts
        ]

    def blocks(self):
        columns = []
        for name, _, start, landings in self.firsts:
            columns.append([name, self.words["start"], *self.cells(start + landings[:-1])])
            columns.append(["", self.words["toss"], *self.cells(landings)])
            columns += [[]] * (len(self.trials) % 2)
        return list(zip_longest(*columns, fillvalue="")), [
            listed(n, "", s, x) for n, _, s, x in self.firsts
        ]

    def sheets(self):
        sheets = {
            name: [
                self.header("start", "tosses"),
                *([self.symbols[t[2]], self.run(t[3])] for t in own),
            ]
            for name, own in groupby(self.trials, lambda trial: trial[0])
        }
        return sheets, [listed(n, "", s, x) for n, _, s, x in self.trials]

    def counts(self):
        heads, tails, tosses = self.rng.choice(
            [
                ("heads", "tails", "tosses"),
                ("Number of heads", "Number of tails", "N"),
                ("H", "T", "total"),
            ]
        )
        counts = [(n, x.count("h") + 30, x.count("t") + 30) for n, *_, x in self.firsts]
        second, value = self.rng.choice([(tails, lambda _, t: t), (tosses, lambda h, t: h + t)])
        rows = [[self.words["tosser"], heads, second], *([n, h, value(h, t)] for n, h, t in counts)]
        if label := self.rng.choice(["", "Total", "Everyone"]):
            rows.append([label, *(sum(row[at] for row in rows[1:]) for at in (1, 2))])
        return rows, [
            counted(n, "", heads_from_unknown=h, tails_from_unknown=t) for n, h, t in counts
        ]

    def saved(self, rows):
        rng = self.rng
        if isinstance(rows, dict):
            return workbook(**rows)
        rows = [
            *rng.choice([[], [["Our experiment"], []]]),
            *rows,
            *rng.choice([[], [[], ["End"]]]),
        ]
        if rng.random() < 0.1:
            return workbook(Sheet=rows)
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=rng.choice(",;\t"),
            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC]),
            lineterminator=rng.choice(["\n", "\r\n"]),
        ).writerows(rows)
        return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


LAYOUTS = [
    Writer.row_a_trial, Writer.row_a_toss, Writer.verdicts, Writer.ticks, Writer.column_a_toss,
    Writer.column_a_tosser, Writer.blocks, Writer.sheets, Writer.counts,
]  # fmt: skip


def readings(file):
    """What the reader gives, or else what each of its answers gives."""
    try:
        return [described(read_study(file).study)]
    except NothingReadError as error:
        question = error.accounts[0].problem
    assert isinstance(question, QuestionError), question
    return [described(read_study(file, answer).study) for answer in question.answers.values()]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_study_comes_back_exactly_or_with_a_question(layout):
    for seed in range(30):
        writer = Writer(seed)
        rows, study = layout(writer)
        assert study in readings(File("study", writer.saved(rows))), seed
