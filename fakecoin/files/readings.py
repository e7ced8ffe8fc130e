"""What reading gives, and how the readings of single files join into one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from fakecoin.errors import InputError
from fakecoin.files.account import Account
from fakecoin.files.counts import TALLY_ROLES
from fakecoin.flips import NamedSequence
from fakecoin.study.data import Study, Tally, Trial

_counts_of = attrgetter(*map(str, TALLY_ROLES))


@dataclass(frozen=True)
class Reading:
    accounts: tuple[Account, ...]
    """One a file, in the order given, whether it was read or skipped."""

    @property
    def skipped_files(self) -> tuple[Account, ...]:
        return tuple(account for account in self.accounts if account.problem)


@dataclass(frozen=True)
class StudyReading(Reading):
    study: Study


@dataclass(frozen=True)
class SequenceReading(Reading):
    sequences: list[NamedSequence]


def join_studies(readings: Sequence[StudyReading]) -> StudyReading:
    """A file that only sums up the tosses of the others is skipped, lest they count twice."""
    trials = tuple(trial for reading in readings for trial in reading.study.trials)
    tossed = _sizes(trials) if any(reading.study.tallies for reading in readings) else Counter()
    accounts: list[Account] = []
    tallies: list[Tally] = []
    for reading in readings:
        counted = _sizes(reading.study.tallies)
        if counted and not reading.study.trials and counted.items() <= tossed.items():
            problem = InputError("It sums up tosses that the other files list one by one.")
            accounts += [replace(account, problem=problem) for account in reading.accounts]
        else:
            accounts += reading.accounts
            tallies += reading.study.tallies
    return StudyReading(tuple(accounts), Study(trials, tuple(tallies)))


def join_sequences(readings: Sequence[SequenceReading]) -> SequenceReading:
    """Sequences that have no id are numbered by their place among all."""
    sequences = (sequence for reading in readings for sequence in reading.sequences)
    return SequenceReading(
        tuple(account for reading in readings for account in reading.accounts),
        [s if s.id else replace(s, id=str(place)) for place, s in enumerate(sequences, 1)],
    )


def size_of(item: NamedSequence | Trial | Tally) -> int:
    if isinstance(item, Tally):
        return int(sum(_counts_of(item)))
    return len(item.landings if isinstance(item, Trial) else item.flips)


def _sizes(items: Iterable[Trial | Tally]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for item in items:
        sizes[item.tosser] += size_of(item)
    return sizes
