"""What a room and a student's entry are, and the rules for codes and nicknames."""

import re
import secrets
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from fakecoin.errors import InputError

MIN_ROOM_FLIPS = 20
MAX_ROOM_FLIPS = 500
USUAL_FLIPS = 100
MAX_STUDENTS = 500
MAX_NICKNAME = 24
SIDES = "AB"

CODE_LENGTH = 6
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""No vowels, so that a code spells no word, and no digits, so that a phone needs one keyboard."""

_EMOJI_JOINERS = "\u200c\u200d"


class NoSuchRoomError(InputError):
    """The code, or the secret that came with it, opens no room."""


class RoomKind(Enum):
    """What a room is for: one class's round, or a study's tosses over weeks."""

    CLASS = auto()
    TOSSES = auto()


class Step(IntEnum):
    """Where a vote is. Votes are taken only at the first step."""

    VOTING = auto()
    COUNTED = auto()
    ANSWERED = auto()


class Stage(IntEnum):
    """Where a room is. Flips are taken only while it is open; the reveal starts at PLOT."""

    OPEN = auto()
    CLOSED = auto()
    PLOT = auto()
    GUESSES = auto()
    OWN_UP = auto()
    """Only where the instructor entered flips without knowing how they were made."""
    TRUTH = auto()
    FAKERS = auto()
    HABITS = auto()


class Task(Enum):
    FAKE = auto()
    TOSS = auto()
    UNKNOWN = auto()


class Coin(Enum):
    """What a tosser uses: a real coin, by its side before the first toss, or the screen's."""

    HEADS_UP = auto()
    TAILS_UP = auto()
    ON_SCREEN = auto()


@dataclass(frozen=True)
class Room:
    code: str
    length: int
    """How many flips each student enters."""
    everyone_fakes: bool
    simulated: bool
    stage: Stage
    opened_at: int
    """In seconds since 1970."""
    kind: RoomKind = RoomKind.CLASS
    pairs: bool = False
    """Whether each student or group gives two sequences, one real and one made up."""

    @property
    def label(self) -> str:
        return f"{'Simulated class' if self.simulated else 'Class'} {self.code}"

    def progress(self, own: "Sequence[Entry]") -> float:
        """How much of their task a student has done, from 0 to 1. A sheet handed in is done."""
        if own[0].on_paper:
            return 1
        return sum(len(entry.flips) for entry in own) / (self.length * (1 + self.pairs))


@dataclass(frozen=True)
class Entry:
    id: int
    nickname: str
    task: Task
    coin: Coin | None
    """None for a faker, and for a tosser who has yet to choose."""
    flips: str
    """As H and T."""
    side: str = ""
    """A or B, in a room of pairs. The two entries of a pair have one nickname."""
    on_paper: bool = False
    """Whether the instructor entered it."""
    owns_up: bool = False
    """Whether it came with no task, which the instructor marks as the class owns up."""
    finished_at: int | None = None
    """When its last flip arrived, in seconds since 1970."""

    @property
    def name(self) -> str:
        return f"{self.nickname} {self.side}" if self.side else self.nickname


def by_student(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    students: dict[str, list[Entry]] = {}
    for entry in entries:
        students.setdefault(entry.nickname, []).append(entry)
    return students


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def clean_code(typed: str) -> str:
    """A code as it is stored, however it was typed.

    >>> clean_code(" bcd-fgh ")
    'BCDFGH'
    """
    code = re.sub(r"[\W_]", "", typed).upper()
    if len(code) != CODE_LENGTH or not set(code) <= set(CODE_LETTERS):
        raise NoSuchRoomError(
            f"A room's code is {CODE_LENGTH} letters with no vowels. Check it and try again."
        )
    return code


def clean_nickname(typed: str) -> str:
    """A nickname on one line, without characters that hide or reorder text.

    >>> clean_nickname("  Student\\t7\\u202e ")
    'Student 7'
    """
    shown = "".join(
        character
        for character in typed
        if character.isspace()
        or character in _EMOJI_JOINERS
        or unicodedata.category(character) not in {"Cc", "Cf", "Cs"}
    )
    nickname = unicodedata.normalize("NFC", " ".join(shown.split()))
    if not nickname.strip(f" {_EMOJI_JOINERS}"):
        raise InputError("Choose a nickname first.")
    if len(nickname) > MAX_NICKNAME:
        raise InputError(f"A nickname may have {MAX_NICKNAME} characters; choose a shorter one.")
    return nickname
