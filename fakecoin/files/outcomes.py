"""The tosses on each row of a table, with a remark for everything that is left out."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress

import numpy as np

from fakecoin.errors import InputError
from fakecoin.files.account import FAILED_TOSSES, quoted
from fakecoin.files.alphabet import (
    ONE_AND_ZERO,
    Alphabet,
    Decoded,
    alphabet_of,
    is_written_in_bits,
    verdict_alphabet_of,
)
from fakecoin.files.cells import SIDE_WORDS, StoredNumber, is_long_run
from fakecoin.files.fields import Fields
from fakecoin.files.options import ReadOptions, Role
from fakecoin.files.sheet import sample_of
from fakecoin.files.vocabulary import MISSING_WORDS
from fakecoin.flips import Flips
from fakecoin.study.data import UNKNOWN

BLANK = -2
"""A start that is left empty, as opposed to one that is marked as unknown."""

_SCIENTIFIC = re.compile(r"1([.,]\d+)?e\+?\d+|[01]{2,}\.0+", re.IGNORECASE)
_ROUNDED = re.compile(r"1(?=0*1)[01]{14}0{10,}")
"""A spreadsheet keeps 15 digits of a number, and writes zeros for the rest."""


@dataclass(frozen=True)
class Outcomes:
    """Each list has one entry a row."""

    landings: list[bytes]
    """Empty where the row has none. 0xFF is UNKNOWN."""
    verdicts: list[bytes]
    """Whether each toss landed as it started, where the file says that itself."""
    starts: Flips
    """1, 0, UNKNOWN or BLANK."""


def read_outcomes(fields: Fields, options: ReadOptions, unseen: str = "") -> Outcomes:
    """``unseen`` is the letter, if any, for a toss that took place but could not be seen."""
    nothing = [Decoded()] * len(fields.lines)
    landings = verdicts = nothing
    alphabets = [alphabet_of([], options)] * len(fields.lines)
    if Role.SEQUENCE in fields:
        alphabets = _alphabets(fields, options, unseen)
        landings = _decode(fields, Role.SEQUENCE, alphabets)
    if Role.SAME_SIDE in fields and _has_verdicts(fields, landings):
        alphabet = verdict_alphabet_of(_filled_sample(fields[Role.SAME_SIDE]), options)
        verdicts = _decode(fields, Role.SAME_SIDE, [alphabet] * len(fields.lines))
        fields.log.account.letters = fields.log.account.letters or (
            f"{alphabet.heads} is the same side, {alphabet.tails} is the other side"
        )
    _remark(fields, verdicts if landings is nothing else landings)
    return Outcomes(
        [cell.sides for cell in landings],
        [cell.sides for cell in verdicts],
        _starts(fields, alphabets),
    )


def _filled_sample(cells: Sequence[str]) -> Sequence[str]:
    return sample_of(list(filter(None, cells)))


def _has_verdicts(fields: Fields, landings: Sequence[Decoded]) -> bool:
    """Beside whole trials, a same-side column is the tosser's own count."""
    if Role.SEQUENCE not in fields or fields.is_export:
        return True
    return Role.START not in fields and all(len(cell.sides) <= 1 for cell in landings)


def _alphabets(fields: Fields, options: ReadOptions, unseen: str) -> list[Alphabet]:
    """The alphabet of each row. An entry script may note which keys the tosser chose."""
    cells = fields[Role.SEQUENCE]
    _refuse_numbers(fields, cells)

    @cache
    def usual() -> Alphabet:
        return replace(alphabet_of(_filled_sample(cells), options), unseen=unseen)

    @cache
    def keyed(heads: str, tails: str, failed: str) -> tuple[Alphabet, Alphabet]:
        return Alphabet(heads, tails, failed, unseen), Alphabet("h", "t", failed, unseen)

    def of_row(cell: str, heads: str, tails: str, failed: str) -> Alphabet:
        if heads and tails and heads != tails:
            # The script may have written h and t already, whatever keys were pressed.
            for alphabet in keyed(heads, tails, failed):
                if alphabet.fits([cell]) or not is_long_run(cell):
                    return alphabet
        return usual()

    if Role.KEY_HEADS in fields and not options.heads:
        keys = fields[Role.KEY_HEADS], fields[Role.KEY_TAILS], fields[Role.KEY_FAILED]
        alphabets = list(map(of_row, cells, *keys))
    else:
        alphabets = [usual()] * len(cells)
    fields.log.account.letters = str(Counter(sample_of(alphabets)).most_common(1)[0][0])
    return alphabets


def _refuse_numbers(fields: Fields, cells: Sequence[str]) -> None:
    """Refuse strings of 0 and 1 that a spreadsheet took for numbers. A total is no such string."""
    in_letters = any(is_long_run(cell) and not cell[0].isdigit() for cell in sample_of(cells))
    in_letters |= 2 * sum(len(cell) == 1 or cell.isalpha() for cell in sample_of(cells)) > len(
        sample_of(cells)
    )
    long = [row for row, cell in enumerate(cells) if len(cell) > 1 and cell[0] == "1"]
    all_rounded = all(_ROUNDED.fullmatch(cells[row]) for row in long if len(cells[row]) > 15)
    for row in long:
        cell = cells[row]
        stored = isinstance(cell, StoredNumber) and (len(cell) > 15 or not cell.strip("01"))
        if (
            _SCIENTIFIC.fullmatch(cell)
            or (stored and (len(cell) > 5 or not in_letters))
            or (all_rounded and _ROUNDED.fullmatch(cell))
        ):
            raise InputError(
                f"A spreadsheet has turned the flips on {fields.log.place(fields.lines[row])} into "
                f"the number {quoted(cell, 24)}, which loses leading zeros and all but 15 digits. "
                "Enter them again in cells formatted as text, or use H and T."
            )


def _decode(fields: Fields, role: Role, alphabets: Sequence[Alphabet]) -> list[Decoded]:
    cells = fields[role]
    whole_trials = 2 * sum(map(is_long_run, _filled_sample(cells))) > len(_filled_sample(cells))

    def decode(cell: str, alphabet: Alphabet) -> Decoded:
        if whole_trials and cell.lower() in SIDE_WORDS:  # The caption of a total.
            return Decoded(note=cell)
        decoded = alphabet.decode(cell.removesuffix(".0"))
        if not decoded.sides and is_written_in_bits(cell):
            return ONE_AND_ZERO.decode(cell)
        return decoded

    if Role.KEY_HEADS in fields:
        return list(map(decode, cells, alphabets))
    distinct = {cell: decode(cell, alphabets[0]) for cell in set(cells)}
    return list(map(distinct.__getitem__, cells))


def _remark(fields: Fields, cells: Sequence[Decoded]) -> None:
    log = fields.log
    odd = [cell.failed or cell.strays or cell.note or not cell.sides for cell in cells]
    for row, cell in compress(enumerate(cells), odd):
        line = [fields.lines[row]]
        if cell.failed:
            log.account.failed += cell.failed
            log.remark(FAILED_TOSSES, line, cell.failed)
        for stray, count in Counter(cell.strays).items() if cell.strays else ():
            log.remark(f"The stray character {quoted(stray)} was skipped", line, count)
        if cell.note:
            log.remark(f"The text {quoted(cell.note)} was skipped", line)
        elif not (cell.sides or cell.failed or cell.strays or fields.is_export):
            log.remark(f"{log.unit.title()}s without tosses were skipped", line, 1)


def _starts(fields: Fields, alphabets: Sequence[Alphabet]) -> Flips:
    if Role.START not in fields:
        return np.full(len(fields.lines), BLANK, dtype=np.int8)
    cells = fields[Role.START]
    if Role.KEY_HEADS in fields:
        starts = list(map(_start, cells, alphabets))
    else:
        start: Callable[[str], int] = cache(lambda cell: _start(cell, alphabets[0]))
        starts = list(map(start, cells))
    return np.array(starts, dtype=np.int8)


def _start(cell: str, alphabet: Alphabet) -> int:
    if not cell:
        return BLANK
    if cell.lower() in MISSING_WORDS:
        return UNKNOWN
    # A start may be typed as h or t beside tosses in other keys. 1 and 0 could mean either side.
    for letters in alphabet, Alphabet("h", "t"):
        if (side := letters.side(cell)) is not None:
            return side
    return UNKNOWN
