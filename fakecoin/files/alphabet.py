"""From the letters in a cell to tosses."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

from fakecoin.files.account import QuestionError, quoted
from fakecoin.files.cells import LONG_RUN
from fakecoin.files.options import ReadOptions
from fakecoin.files.vocabulary import FAILED_WORDS, HEADS_WORDS, NO_WORDS, TAILS_WORDS, YES_WORDS

# Cells are first rewritten in these marks, which no file holds.
_TAILS, _HEADS, _FAILED, _UNSEEN = _MARKS = "\ue000\ue001\ue002\ue003"
_TO_SIDES = {ord(_TAILS): 0, ord(_HEADS): 1, ord(_UNSEEN): 0xFF}  # 0xFF is UNKNOWN as an int8
_NOT_A_SIDE = re.compile(f"[^{_TAILS}{_HEADS}{_UNSEEN}]+")
_NOT_STRAY = re.compile(f"[{_MARKS} ]+")
_SPACING = str.maketrans(dict.fromkeys(",;|\t\n\xa0", " "))
_PIECES = re.compile(r"\([^()]{0,200}\)|\[[^\[\]]{0,200}\]|<[^<>]{0,200}>|\S+")
_WORDS = re.compile(r"[^\W\d_]{2,}")
_BITS = re.compile(r"[01]{6,}|[01]([ ,;]+[01]+)+")


@dataclass(frozen=True)
class Decoded:
    """What one cell holds."""

    sides: bytes = b""
    failed: int = 0
    strays: str = ""
    note: str = ""
    """Words beside the tosses, whose own h and t are no tosses."""


@dataclass(frozen=True)
class Alphabet:
    heads: str
    tails: str
    failed: str = ""
    """Beside x, which always is one unless it stands for a side."""
    unseen: str = ""
    words: tuple[frozenset[str], frozenset[str]] = field(default=(HEADS_WORDS, TAILS_WORDS))

    def __str__(self) -> str:
        failed = self.failed or "x"
        return f"{self.heads} is heads, {self.tails} is tails, {failed} is a failed toss"

    @cached_property
    def _marks(self) -> dict[str, str]:
        groups = [
            (FAILED_WORDS | {"x", self.failed}, _FAILED),
            ({self.unseen}, _UNSEEN),
            (self.words[0] | {self.heads}, _HEADS),
            (self.words[1] | {self.tails}, _TAILS),
        ]
        marks = {text.lower(): mark for texts, mark in groups for text in texts if text}
        return marks | {self.heads.lower(): _HEADS}

    @cached_property
    def _letters(self) -> dict[int, str]:
        return {ord(text): mark for text, mark in self._marks.items() if len(text) == 1}

    @cached_property
    def _plain(self) -> tuple[bytes, bytes, bytes, bytes]:
        """For cells of nothing but known letters: those letters, the failed ones, and a table."""
        letters = {code: mark for code, mark in self._letters.items() if code < 128}
        failed = bytes(code for code, mark in letters.items() if mark == _FAILED)
        sides = bytes(_TO_SIDES.get(ord(mark), 0) for mark in letters.values())
        return bytes(letters), failed, bytes.maketrans(bytes(letters), sides), b" "

    def decode(self, cell: str) -> Decoded:
        """
        >>> H_AND_T.decode("hhx tthuhtht (hit the table)")
        Decoded(sides=b'\\x01\\x01\\x00\\x00\\x01\\x01\\x00\\x01\\x00', failed=1, strays='u', \
note='(hit the table)')
        """
        text = cell.lower()
        known, failed, table, space = self._plain
        raw = text.encode(errors="replace")
        if text not in self._marks and not raw.translate(None, known + space):
            sides = raw.translate(table, failed + space)
            return Decoded(sides, len(raw) - len(sides) - raw.count(space))
        kept, notes = [], []
        for piece in [text] if text in self._marks else _PIECES.findall(self._spaced(text)):
            marked = self._marked(piece)
            if len(piece) > 1 and _is_foreign(marked):
                notes.append(piece)
            else:
                kept.append(marked)
        marked = "".join(kept)
        sides = _NOT_A_SIDE.sub("", marked).translate(_TO_SIDES).encode("latin-1")
        if (notes or "=" in text) and len(sides) < LONG_RUN:
            return Decoded(note=cell)
        return Decoded(sides, marked.count(_FAILED), _NOT_STRAY.sub("", marked), " ".join(notes))

    def side(self, cell: str) -> int | None:
        """The one side that a cell names, as in "H", "tails" or "heads up"."""
        text = cell.lower().removesuffix(".0")
        words = [text] if text in self._marks else re.findall(r"\w+", text)
        marks = {self._marks.get(word) for word in words} & {_HEADS, _TAILS}
        return _TO_SIDES[ord(marks.pop())] if len(marks) == 1 else None

    def fits(self, cells: Iterable[str]) -> bool:
        marked = self._marked(self._spaced(" ".join(cell[:500] for cell in cells).lower()))
        return (_HEADS in marked or _TAILS in marked) and not _is_foreign(marked)

    def _spaced(self, text: str) -> str:
        keys = self._letters
        return text.translate({mark: " " for mark in _SPACING if mark not in keys})

    def _marked(self, text: str) -> str:
        if text in self._marks:
            return self._marks[text]
        return _WORDS.sub(lambda word: self._marks.get(word[0], word[0]), text).translate(
            self._letters
        )


H_AND_T = Alphabet("h", "t")
ONE_AND_ZERO = Alphabet("1", "0")
_VERDICTS = [
    Alphabet(yes, no, words=(YES_WORDS, NO_WORDS))
    for yes, no in ("10", "yn", "sd", "sf", "tf", "jn")
]


def alphabet_of(cells: Sequence[str], options: ReadOptions) -> Alphabet:
    """The user's letters if the tosses are in them; else h and t, or 1 and 0; else a question."""
    chosen = [Alphabet(options.heads, options.tails, options.failed)] if options.heads else []
    usual = [Alphabet(a.heads, a.tails, options.failed) for a in (H_AND_T, ONE_AND_ZERO)]
    return _first_that_fits(chosen + usual, cells, "heads", "tails")


def verdict_alphabet_of(cells: Sequence[str], options: ReadOptions) -> Alphabet:
    """For a column that says whether each toss landed as it started."""
    chosen = [Alphabet(options.heads, options.tails, options.failed)] if options.heads else []
    return _first_that_fits(_VERDICTS + chosen, cells, "the same side", "the other side")


def is_written_in_bits(cell: str) -> bool:
    """Whether a cell among h and t is a sequence in 1 and 0, rather than a total such as 100."""
    return bool(_BITS.fullmatch(cell[:200].rstrip(" ,;")))


def _first_that_fits(
    alphabets: Sequence[Alphabet], cells: Sequence[str], first: str, second: str
) -> Alphabet:
    filled = [cell for cell in cells if cell]
    # Notes and totals are a minority of the cells, though they may be most of the letters.
    for alphabet in alphabets:
        if 2 * sum(alphabet.fits([cell]) for cell in filled) > len(filled) and (
            max(map(len, filled)) > 1 or alphabet.fits(filled)
        ):
            return alphabet
    for alphabet in alphabets:
        if not _rivals(alphabet, filled):
            return alphabet
    letters = _commonest(filled)
    found = ", ".join(map(quoted, letters))
    answers = {
        f"{yes} is {first}, {no} is {second}": ReadOptions(heads=yes, tails=no)
        for yes, no in permutations(letters[:2], 2)
    }
    raise QuestionError(
        f"The tosses are written as {found}. Which letter is {first}, and which is {second}?",
        answers,
    )


def _rivals(alphabet: Alphabet, cells: Sequence[str]) -> bool:
    """Whether the cells that an alphabet cannot read look like tosses too."""
    unread = [cell for cell in cells if not (alphabet.fits([cell]) or alphabet.decode(cell).failed)]
    if len(unread) == len(cells):
        return bool(cells)
    return any(len(cell) == 1 or unread.count(cell) > 2 for cell in unread) or any(
        len(cell) >= LONG_RUN and len(set(cell)) <= 4 for cell in unread
    )


def _commonest(cells: Sequence[str]) -> list[str]:
    """The symbols that the cells are made of: letters, or whole words if each cell is one."""
    whole = Counter(cell.upper() for cell in cells)
    is_one_toss = max(map(len, whole)) < LONG_RUN and len(whole) <= 4 < len(cells)
    symbols = whole if is_one_toss else Counter("".join("".join(cells).upper()[:20_000].split()))
    return [symbol for symbol, _ in symbols.most_common(4)]


def _is_foreign(marked: str) -> bool:
    """Whether text is a word, or tosses in other letters, rather than tosses with a few slips."""
    others = sum(map(str.isalnum, _NOT_STRAY.sub("", marked)))
    heads, tails = marked.count(_HEADS), marked.count(_TAILS)
    return others > 0 and others >= min(heads, tails) and 3 * others >= heads + tails
