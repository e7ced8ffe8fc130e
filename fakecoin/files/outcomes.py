"""The tosses on each row of a table, with a remark for everything that is left out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from fakecoin.files.account import FAILED_TOSSES, Log, quoted
from fakecoin.files.alphabet import Alphabet, Decoded
from fakecoin.files.cells import SIDE_WORDS, is_long_run
from fakecoin.files.fields import Fields
from fakecoin.files.letters import VERDICT_ALPHABETS, alphabets_to_try, choose_alphabet
from fakecoin.files.mangled import refuse_mangled_flips
from fakecoin.files.options import ReadOptions, Role
from fakecoin.files.sheet import most, sample_of
from fakecoin.files.vocabulary import MISSING_WORDS
from fakecoin.flips import Flips, Ints
from fakecoin.study.data import UNKNOWN

BLANK = -2
"""A start that is left empty, as opposed to one that is marked as unknown."""

_KEYS = Role.KEY_HEADS, Role.KEY_TAILS, Role.KEY_FAILED
_SHORTEST_BITS = 6
"""Among h and t, fewer ones and zeros are a total, such as 100."""


@dataclass(frozen=True)
class Cells:
    """A column of tosses. Each distinct cell is decoded once, however many rows hold it."""

    distinct: Sequence[Decoded]
    of_row: Ints
    """An index into ``distinct``."""

    @property
    def sizes(self) -> Ints:
        return np.array([len(cell.sides) for cell in self.distinct], dtype=np.int64)[self.of_row]

    def sides(self, rows: Ints) -> Flips:
        """Those of the given rows, end to end. None of the rows may be empty."""
        sides = [cell.sides for cell in self.distinct]
        if max(map(len, sides)) == 1:  # Joining a million pieces takes 80 MB.
            singles = np.frombuffer(b"".join(side or b"?" for side in sides), np.int8)
            return singles[self.of_row[rows]]
        return np.frombuffer(b"".join(map(sides.__getitem__, self.of_row[rows].tolist())), np.int8)


@dataclass(frozen=True)
class Outcomes:
    landings: Cells
    verdicts: Cells
    """Whether each toss landed as it started, where the file says that itself."""
    starts: Flips
    """For each row 1, 0, UNKNOWN or BLANK."""


def read_outcomes(fields: Fields, options: ReadOptions, unseen: str = "") -> Outcomes:
    """``unseen`` is the letter, if any, for a toss that took place but could not be seen."""
    alphabets = [replace(alphabet, unseen=unseen) for alphabet in alphabets_to_try(options)]
    landings = verdicts = Cells([Decoded()], np.zeros(len(fields.lines), dtype=np.int64))
    account, keys = fields.log.account, None
    if Role.SEQUENCE in fields:
        refuse_mangled_flips(fields)
        keys = None if options.heads else _keys(fields, alphabets)
        if keys:
            landings = Cells(
                list(map(Alphabet.decode, keys, fields[Role.SEQUENCE])), np.arange(len(keys))
            )
        else:
            alphabets.insert(0, choose_alphabet(_sample(fields, Role.SEQUENCE), alphabets))
            landings = _decode(fields, Role.SEQUENCE, alphabets)
        account.letters = str((keys or alphabets)[0])
    if _has_verdicts(fields, landings):
        chosen = alphabets[:1] if options.heads else []
        alphabet = choose_alphabet(_sample(fields, Role.SAME_SIDE), VERDICT_ALPHABETS + chosen)
        verdicts = _decode(fields, Role.SAME_SIDE, [alphabet])
        account.letters = account.letters or str(alphabet)
    _remark(fields, landings if Role.SEQUENCE in fields else verdicts)
    # Ones and zeros are the last resort. Beside h and t, a start of 1 could mean either side.
    return Outcomes(landings, verdicts, _starts(fields, alphabets[:-1], keys))


def _sample(fields: Fields, role: Role) -> Sequence[str]:
    return sample_of(list(filter(None, fields[role])))


def _has_verdicts(fields: Fields, landings: Cells) -> bool:
    """Beside whole trials, a same-side column is the tosser's own count."""
    if Role.SAME_SIDE not in fields:
        return False
    if Role.SEQUENCE not in fields or fields.is_export:
        return True
    return Role.START not in fields and bool(landings.sizes.max() <= 1)


def _keys(fields: Fields, usual: Sequence[Alphabet]) -> list[Alphabet] | None:
    """The alphabet of each row, where an entry script has noted which keys the tosser chose."""
    if Role.KEY_HEADS not in fields or Role.KEY_TAILS not in fields:
        return None

    @cache
    def candidates(heads: str, tails: str, failed: str) -> list[Alphabet]:
        own = [replace(usual[0], heads=heads, tails=tails)] if "" != heads != tails != "" else []
        # The script may have written h and t, whatever keys were pressed.
        return [replace(alphabet, failed=failed) for alphabet in [*own, *usual]]

    def of_row(cell: str, alphabets: list[Alphabet]) -> Alphabet:
        return next((alphabet for alphabet in alphabets if alphabet.fits(cell)), alphabets[0])

    keys = (fields.filled_down(role) for role in _KEYS)
    return list(map(of_row, fields[Role.SEQUENCE], map(candidates, *keys)))


def _decode(fields: Fields, role: Role, alphabets: Sequence[Alphabet]) -> Cells:
    """By the first alphabet. The others are for the odd sequence that it cannot read."""
    sample = _sample(fields, role)
    holds_trials = most(map(is_long_run, sample))
    holds_single_digits = most(len(cell) == 1 and cell.isdigit() for cell in sample)

    def decode(cell: str) -> Decoded:
        cell = cell.removesuffix(".0")
        is_caption = holds_trials and cell.lower() in SIDE_WORDS
        if is_caption or (
            holds_single_digits and cell.isdigit() and 1 < len(cell) < _SHORTEST_BITS
        ):
            return Decoded(note=cell)
        decoded = alphabets[0].decode(cell)
        if decoded.sides or (cell.isdigit() and len(cell) < _SHORTEST_BITS):
            return decoded
        others = (alphabet.decode(cell) for alphabet in alphabets[1:])
        return next((other for other in others if other.sides and not other.note), decoded)

    cells = fields[role]
    index = {cell: position for position, cell in enumerate(dict.fromkeys(cells))}
    return Cells(list(map(decode, index)), np.fromiter(map(index.__getitem__, cells), np.int64))


def _remark(fields: Fields, cells: Cells) -> None:
    odd = [bool(c.failed or c.strays or c.note or not c.sides) for c in cells.distinct]
    rows = np.flatnonzero(np.array(odd)[cells.of_row])
    lines: dict[int, list[int]] = {}
    for row, index in zip(rows.tolist(), cells.of_row[rows].tolist(), strict=True):
        lines.setdefault(index, []).append(fields.lines[row])
    for index, where in lines.items():
        if cells.distinct[index] != Decoded() or not fields.is_export:
            _remark_on(cells.distinct[index], where, fields.log)


def _remark_on(cell: Decoded, lines: list[int], log: Log) -> None:
    if cell.failed:
        log.account.failed += cell.failed * len(lines)
        log.remark(FAILED_TOSSES, lines, cell.failed * len(lines))
    for stray, count in Counter(cell.strays).items() if cell.strays else ():
        log.remark(f"The stray character {quoted(stray)} was skipped", lines, count * len(lines))
    if is_long_run(cell.note):
        log.remark("Tosses in other letters were skipped; say which is heads to use them", lines)
    elif cell.note:
        log.remark(f"The text {quoted(cell.note)} was skipped", lines)
    elif cell == Decoded():
        log.remark(f"{log.unit.title()}s without tosses were skipped", lines, len(lines))


def _starts(fields: Fields, alphabets: list[Alphabet], keys: list[Alphabet] | None) -> Flips:
    cells = fields[Role.START]
    if keys:
        sides = (_start(cell, [own, *alphabets]) for cell, own in zip(cells, keys, strict=True))
        starts = np.fromiter(sides, np.int8)
    else:
        distinct = {cell: _start(cell, alphabets) for cell in set(cells)}
        starts = np.fromiter(map(distinct.__getitem__, cells), np.int8)
    for row in np.flatnonzero(starts == UNKNOWN).tolist():
        if cells[row].lower() not in MISSING_WORDS:
            text = f"The start {quoted(cells[row])} is neither heads nor tails"
            fields.log.remark(text, [fields.lines[row]])
    return starts


def _start(cell: str, alphabets: Iterable[Alphabet]) -> int:
    sides = (alphabet.side(cell) for alphabet in alphabets)
    return next((side for side in sides if side is not None), UNKNOWN) if cell else BLANK
