"""Step 3, parse: the tosses in one cell, by the symbols that the layout gives."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fakecoin.files.words import FAILED_WORDS, LONG_RUN, MISSING_WORDS

_ZERO, _ONE, _FAILED, _UNSEEN = _MARKS = "\0\1\2\3"
_TO_SIDES = bytes.maketrans(b"\3", b"\xff")
_TOKEN = re.compile(r"\((?=[^()]{,200}[aeio])[^()]{,200}\)|[^\s,;\[\]'\"()]+")


class Decoded(NamedTuple):
    sides: bytes = b""
    """As int8: 1, 0, or -1 for a toss that was not seen."""
    failed: int = 0
    strays: str = ""
    note: str = ""


class Alphabet:
    """The letters and words for two outcomes."""

    def __init__(
        self, ones: Iterable[str], zeros: Iterable[str], failed: str, unseen: str = ""
    ) -> None:
        symbols = {_FAILED: [*FAILED_WORDS, failed], _UNSEEN: [unseen], _ZERO: zeros, _ONE: ones}
        self._marks = {s.strip().lower(): mark for mark, own in symbols.items() for s in own if s}
        letters = {symbol: mark for symbol, mark in self._marks.items() if len(symbol) == 1}
        self._letters = str.maketrans(dict.fromkeys(_MARKS + " ,;") | letters)
        self._words = "|".join(map(re.escape, sorted(self._marks.keys() - letters, reverse=True)))

    def decode(self, text: str) -> Decoded:
        """
        >>> Alphabet(["h", "heads"], ["t"], "").decode("heads ttxggh (hit the table)")
        Decoded(sides=b'\\x01\\x00\\x00\\x01', failed=1, strays='g', note='(hit the table)')
        """
        marks, strays, notes = self._marks.get(text) or text.translate(self._letters), "", []
        if marks.strip(_MARKS):
            # Beside a run of letters, "head" is part of a remark.
            has_words = not re.search(f"[\0-\2]{{{LONG_RUN}}}", marks)
            tokens = _TOKEN.findall(re.sub(r"(?<=\d)\.0\b", "", text))
            read = {token: self._marks_of(token, has_words) for token in dict.fromkeys(tokens)}
            notes = [token for token in tokens if read[token] is None]
            marks = "".join(filter(None, map(read.get, tokens)))
            # A key that was held down is one stray.
            strays = re.sub(r"[\0-\3_/|.:*-]", "", re.sub(r"(.)\1+", r"\1", marks))
            marks = re.sub("[^\0-\3]", "", marks)
        sides = marks.encode().translate(_TO_SIDES, b"\2")
        return Decoded(sides, len(marks) - len(sides), strays, " ".join(notes))

    def _marks_of(self, token: str, has_words: bool) -> str | None:
        """None for a remark, whose h and t are no tosses."""
        parts = re.split(f"({self._words})", token) if has_words else [token]
        marks = "".join(self._marks.get(part) or part.translate(self._letters) for part in parts)
        others = re.sub(r"\W|(.)\1{7,}", "", marks)
        is_a_word = re.search("[aeio]", others) or 3 * len(others) > max(len(marks), 3)
        is_remark = re.match(r"\(|-[\0\1]$", marks) or (
            is_a_word and not re.search("[\0-\2]{4}", marks)
        )
        return None if is_remark else marks


def decode(cell: str, alphabets: Sequence[Alphabet], missing: str) -> Decoded:
    """By the first alphabet that the cell is written in. If it is in none, it is one note."""
    text = cell.lower()
    if text == missing.lower():
        return Decoded()
    # The others are for rows in other letters, not for a stray 1.
    for alphabet in alphabets if len(text) > 2 or not text.isdecimal() else alphabets[:1]:
        decoded = alphabet.decode(text)
        read = len(decoded.sides) + decoded.failed
        if read > len(decoded.strays) and (read >= LONG_RUN or len(decoded.note) < 4 * read):
            return decoded
    if not text or text in MISSING_WORDS:
        return Decoded()
    return Decoded(strays=text) if len(text) == 1 else Decoded(note=cell)
