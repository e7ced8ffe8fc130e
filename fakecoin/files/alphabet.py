"""From the letters in a cell to tosses."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fakecoin.files.cells import LONG_RUN
from fakecoin.files.vocabulary import FAILED_WORDS, HEADS_WORDS, TAILS_WORDS

# A cell is first rewritten in these marks, from the private part of Unicode.
_TAILS, _HEADS, _FAILED, _UNSEEN = "\ue000\ue001\ue002\ue003"
_SIDE_OF = {_TAILS: 0, _HEADS: 1, _UNSEEN: 0xFF}  # As an int8, 0xFF is UNKNOWN.
_NOT_A_SIDE = re.compile(f"[^{''.join(_SIDE_OF)}]+")
_NOT_STRAY = re.compile(f"[{''.join(_SIDE_OF)}{_FAILED} ]+")
_SPACING = " ,;|\t\n\xa0"
_PIECES = re.compile(r"\([^()]{0,200}\)|\[[^\[\]]{0,200}\]|<[^<>]{0,200}>|[^\s(\[<]+|\S")
_WORD = re.compile(r"[^\W\d_]{2,}")
_EXAMINED = 500


class Decoded(NamedTuple):
    """What one cell holds."""

    sides: bytes = b""
    failed: int = 0
    strays: str = ""
    note: str = ""
    """Words beside the tosses, whose own h and t are no tosses."""


@dataclass(frozen=True)
class Alphabet:
    """The letters of a file, in any case. The usual words for the sides always count too."""

    heads: str
    tails: str
    failed: str = ""
    """Beside x, which marks a failed toss unless it stands for a side."""
    unseen: str = ""
    words: tuple[frozenset[str], frozenset[str]] = HEADS_WORDS, TAILS_WORDS
    meanings: tuple[str, str] = "heads", "tails"

    def __str__(self) -> str:
        first, second = self.meanings
        failed = self.failed or "x"
        return f"{self.heads} is {first}, {self.tails} is {second}, {failed} is a failed toss"

    def decode(self, cell: str) -> Decoded:
        """
        >>> found = Alphabet("h", "t").decode("hhx tthuhtht (hit the table)")
        >>> list(found.sides), found.failed, found.strays, found.note
        ([1, 1, 0, 0, 1, 1, 0, 1, 0], 1, 'u', '(hit the table)')
        """
        text = cell.lower()
        if (decoded := self._decode_known_letters(text)) is not None:
            return decoded
        pieces = [text] if text in self._marks else _PIECES.findall(text.translate(self._spaces))
        marks = {piece: self._marked(piece) for piece in set(pieces)}
        words = {piece for piece in marks if len(piece) > 1 and _is_foreign(marks[piece])}
        notes = [piece for piece in pieces if piece in words]
        marked = "".join(marks[piece] for piece in pieces if piece not in words)
        sides = _NOT_A_SIDE.sub("", marked).translate(str.maketrans(_SIDE_OF)).encode("latin-1")
        # "h = heads" and "h/t" explain the letters.
        if len(sides) < LONG_RUN and (notes or "=" in marked or "/" in marked):
            return Decoded(note=cell)
        return Decoded(sides, marked.count(_FAILED), _NOT_STRAY.sub("", marked), " ".join(notes))

    def side(self, cell: str) -> int | None:
        """The one side that a cell names, as in "H", "tails" or "heads up"."""
        text = cell[:_EXAMINED].lower().removesuffix(".0")
        words = [text] if text in self._marks else re.findall(r"\w+", text)
        marks = {self._marks[word] for word in words if word in self._marks} & {_HEADS, _TAILS}
        return _SIDE_OF[marks.pop()] if len(marks) == 1 else None

    def fits(self, cell: str) -> bool:
        """Whether the cell has tosses in these letters."""
        return bool(self.decode(cell[:_EXAMINED].removesuffix(".0")).sides)

    @cached_property
    def _marks(self) -> dict[str, str]:
        """The mark for each letter and word. Where two meanings clash, the later one wins."""
        groups = [
            (FAILED_WORDS | {"x", self.failed}, _FAILED),
            ({self.unseen}, _UNSEEN),
            (self.words[0], _HEADS),
            (self.words[1] | {self.tails}, _TAILS),
            ({self.heads}, _HEADS),
        ]
        return {text.lower(): mark for texts, mark in groups for text in texts if text}

    @cached_property
    def _letters(self) -> dict[int, str]:
        return {ord(text): mark for text, mark in self._marks.items() if len(text) == 1}

    @cached_property
    def _spaces(self) -> dict[int, str]:
        return {ord(space): " " for space in _SPACING if space not in self._marks}

    @cached_property
    def _byte_table(self) -> bytes:
        """Each side becomes its value, a failed toss x, any spacing a space and all else ?."""
        table = bytearray(b"?" * 256)
        for code, mark in (self._spaces | self._letters).items():
            if code < 128:
                table[code] = _SIDE_OF.get(mark, ord("x" if mark == _FAILED else " "))
        return bytes(table)

    def _decode_known_letters(self, text: str) -> Decoded | None:
        """The quick way, which serves nearly every cell."""
        codes = text.encode().translate(self._byte_table)
        if b"?" in codes or (len(text) > 1 and text in self._marks):
            return None
        return Decoded(codes.translate(None, b"x "), codes.count(b"x"))

    def _marked(self, text: str) -> str:
        if text in self._marks:
            return self._marks[text]
        whole_words = _WORD.sub(lambda word: self._marks.get(word[0], word[0]), text)
        return whole_words.translate(self._letters)


def _is_foreign(marked: str) -> bool:
    """Whether text is a word, or tosses in other letters, rather than tosses with a few slips."""
    others = "".join(filter(str.isalnum, _NOT_STRAY.sub("", marked)))
    heads, tails = marked.count(_HEADS), marked.count(_TAILS)
    is_slip = len(others) == 1 and others not in "aeio" and heads + tails > 0
    return not is_slip and len(others) >= max(min(heads, tails), (heads + tails) / 3, 1)
