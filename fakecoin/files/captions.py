"""Notes between the rows of a table that name its tosser, coin or start side."""

import re
from dataclasses import dataclass

from fakecoin.files.cells import ONE_TOSS, SIDE_WORDS, Kind, is_long_run, kind_of
from fakecoin.files.options import Role
from fakecoin.files.sheet import WIDEST, Row
from fakecoin.files.vocabulary import role_named

_CAPTION_ROLES = {Role.TOSSER, Role.COIN, Role.START}
_CAPTION = re.compile(r"([^:=]{1,30})[:=]\s*(\S.{0,60})")


@dataclass(frozen=True)
class Caption:
    """A line such as "Coin: 1 euro", which holds for the rows below it."""

    line: int
    role: Role
    value: str


def captions_in(row: Row, line: int = 0) -> list[Caption]:
    """What a row of "name: value" cells, or of a name and a value, says."""
    cells = [cell for cell in row[:WIDEST] if cell]
    if len(cells) > 4 or any(map(is_long_run, cells)):
        return []
    matches = [_CAPTION.fullmatch(cell) for cell in cells]
    if all(matches):
        pairs = [(match[1], match[2]) for match in matches if match]
    elif len(cells) > 1 and cells[0].endswith(":"):
        pairs = [(cells[0], " ".join(cells[1:]))]
    elif len(cells) == 2 and _is_name_and_value(*cells):
        pairs = [(cells[0], cells[1])]
    else:
        return []
    named = [(role_named(name), value) for name, value in pairs]
    return [Caption(line, role, value) for role, value in named if role in _CAPTION_ROLES]


def _is_name_and_value(name: str, value: str) -> bool:
    if role_named(name) is Role.START:
        return kind_of(value) in ONE_TOSS
    is_word = name.isalpha() and kind_of(name) is not Kind.SIDE
    return is_word and kind_of(value) in (Kind.TEXT, Kind.COIN) and not role_named(value)


def is_start_above_tosses(row: Row, below: Row) -> bool:
    return _is_side_word(row) and len(below) == 1 and is_long_run(below[0]) and below[0].isalpha()


def is_start_above_letters(rows: list[Row]) -> bool:
    """A word on top of a column of single letters is no toss like them."""
    return (
        len(rows) > 1
        and _is_side_word(rows[0])
        and all(len(row) == len(row[0]) == 1 and row[0].isalpha() for row in rows[1:])
    )


def _is_side_word(row: Row) -> bool:
    return len(row) == 1 and row[0].lower() in SIDE_WORDS
