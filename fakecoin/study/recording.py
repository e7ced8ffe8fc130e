"""Recording tosses: what a tosser keys in, cut into trials, and kept as text between visits."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import NamedTuple, Self

from fakecoin.errors import InputError
from fakecoin.flips import parse_flips
from fakecoin.study.data import Study, Trial

TRIAL_LENGTH = 100
MAX_NAME_LENGTH = 60
FORMAT_VERSION = 1
USUAL_KEYS = {"H": "h", "T": "t", "X": "x"}

# Failed tosses go with the valid toss that follows them, or else with the last trial.
_TRIAL = re.compile(f"(?:X*+[HT]){{1,{TRIAL_LENGTH}}}(?:X++$)?|X++$")


class Row(NamedTuple):
    """One trial, as a line of the file."""

    person: str
    sequence_id: int
    coin: str
    start: str
    sequence: str
    date: str


@dataclass(frozen=True)
class Sitting:
    """One tosser with one coin. Each toss starts where the last valid one landed."""

    id: str
    tosser: str
    coin: str
    start: str
    """H or T: the side that is up before the first toss."""
    began: str
    """Local time, as in 2024-03-05 10:10:00."""
    entry: str = ""
    """H, T, and X for a failed toss."""

    def __post_init__(self) -> None:
        if not self.tosser.strip():
            raise InputError("Give the tosser's name.")
        if max(len(self.tosser), len(self.coin)) > MAX_NAME_LENGTH:
            raise InputError(f"A name may have {MAX_NAME_LENGTH} characters.")
        if self.start not in ("H", "T") or not re.fullmatch("[HTX]*", self.entry):
            raise InputError("A sitting starts on H or T and holds only H, T and X.")
        datetime.fromisoformat(self.began)

    def trials(self) -> Iterator[tuple[str, str]]:
        """Each trial's starting side and keys. The last trial may be unfinished."""
        start = self.start
        for keys in _TRIAL.findall(self.entry):
            yield start, keys
            start = keys[-1]


@dataclass(frozen=True)
class Notebook:
    """Everything recorded in one browser. The last sitting is the one in progress."""

    sittings: tuple[Sitting, ...] = ()
    keys: Mapping[str, str] = field(default_factory=USUAL_KEYS.copy)
    """The keyboard key for H, T and X."""

    def __post_init__(self) -> None:
        chosen = [self.keys.get(name, "").lower() for name in USUAL_KEYS]
        if not all(chosen) or len(set(chosen)) < len(chosen):
            raise InputError("Choose three different keys for heads, tails and a failed toss.")

    def with_entry(self, entry: str) -> Self:
        """The notebook in which the sitting in progress has these keys."""
        return replace(
            self, sittings=(*self.sittings[:-1], replace(self.sittings[-1], entry=entry))
        )

    @property
    def tosses(self) -> int:
        """Failed ones are not counted."""
        return sum(len(sitting.entry) - sitting.entry.count("X") for sitting in self.sittings)

    def rows(self) -> list[Row]:
        """One row a trial. Each tosser's trials are numbered on from one sitting to the next."""
        numbers: Counter[str] = Counter()
        rows = []
        for sitting in self.sittings:
            tosser = sitting.tosser
            for start, keys in sitting.trials():
                numbers[tosser] += 1
                sides = start.lower(), keys.lower()
                rows.append(Row(tosser, numbers[tosser], sitting.coin, *sides, sitting.began))
        return rows

    def first_trial(self) -> int:
        """The number of the first trial of the sitting in progress."""
        *earlier, current = self.sittings
        return 1 + sum(len(list(s.trials())) for s in earlier if s.tosser == current.tosser)

    def study(self) -> Study:
        return Study(tuple(_as_trial(row) for row in self.rows() if row.sequence.strip("x")))

    def to_json(self) -> str:
        return json.dumps({"version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            stored = json.loads(text)
            if stored["version"] <= FORMAT_VERSION:
                sittings = tuple(Sitting(**sitting) for sitting in stored["sittings"])
                return cls(sittings, stored["keys"])
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError("The recording kept in this browser is damaged.") from error
        raise InputError("The recording kept in this browser is from a newer fakecoin.")


def _as_trial(row: Row) -> Trial:
    start, *_ = parse_flips(row.start)
    landings = parse_flips(row.sequence.replace("x", ""))
    trial = Trial.chained(row.person, row.coin, str(row.sequence_id), start, landings)
    return replace(trial, date=datetime.fromisoformat(row.date))
