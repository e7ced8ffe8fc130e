"""Single cells: cleaning them, and telling from its text what kind of thing each holds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto

from fakecoin.files.vocabulary import (
    FAILED_WORDS,
    HEADS_WORDS,
    MISSING_WORDS,
    MONTH_NAME,
    TAILS_WORDS,
)

FORMULA_START = re.compile(r"'*[=+\-@]")
"""A spreadsheet would run such text, so our CSV files put an apostrophe before it."""
AS_A_FLOAT = re.compile(r"[1-9]([.,]\d+)?e\+?\d+|[01]{6,}\.0+", re.IGNORECASE)
"""What a spreadsheet makes of a string of ones and zeros."""
LONG_RUN = 8
"""So many toss letters in a row are no name or word."""

_REPETITIVE = 12
"""Letters other than h and t must be more, and so must ones and zeros, which may be a number."""

SIDE_WORDS = HEADS_WORDS | TAILS_WORDS
_SIDES = SIDE_WORDS | FAILED_WORDS | {"h", "t", "x"}
SIDE_WORD = "|".join(sorted(SIDE_WORDS, key=len, reverse=True))
"""The same as a pattern."""
_RUN = re.compile(rf"(?:{SIDE_WORD}|[htx]|[\s,;])++|(?:[01][\s,;]*){{{_REPETITIVE},}}+")
_HOLDS_RUN = re.compile(rf"[htx]{{{LONG_RUN}}}")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*(e[-+]?\d+)?%?|\d{1,3}( \d{3})+")
_DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}([ t:_,].*)?|.*\b\d\d?:\d\d\b.*"
    rf"|(\w+,? )?(\d\d?\w{{,2}}[ .-]+{MONTH_NAME}([ .,-]+\d+)?|{MONTH_NAME}\.? \d.*)"
)
_COIN = re.compile(
    r"[€$£¥¢]|\d ?(c|cts?|p|kr|kc|kč)\b|\d ?(?-i:[A-Z]{3})\b|(?<![a-z])"
    r"(eur|euros?|usd|gbp|chf|cents?|eurocents?|dollars?|pounds?|pence|penny|quarter|dime|nickel"
    r"|francs?|rand|yen|pesos?|kronas?|kroners?|korunas?|kunas?|rupees?|coin)(?![a-z])",
    re.IGNORECASE,
)
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_PLAIN_FORMS = (
    dict.fromkeys(map(ord, "\x00\u200b\u2060\ufeff"), "")
    | dict.fromkeys(map(ord, "\xa0\u202f"), " ")
    | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full-width letters and digits
)
_IN_QUOTES = re.compile(r"""["“”]++([^"“”]*+)["“”]++|'([^']*)'""")
_EXAMINED = 200


class Kind(Enum):
    EMPTY = auto()
    SIDE = auto()
    """One toss: h, t, x, or a word for them."""
    LETTER = auto()
    """Any other single letter, which may be a toss in another alphabet."""
    RUN = auto()
    """Several tosses, in any alphabet."""
    NUMBER = auto()
    DATE = auto()
    COIN = auto()
    TEXT = auto()


ONE_TOSS = frozenset({Kind.SIDE, Kind.LETTER})
TOSS_KINDS = ONE_TOSS | {Kind.RUN}


class StoredNumber(str):
    """The text of a workbook cell that holds a number, and so has lost any leading zeros."""


def clean(cell: str) -> str:
    """A cell without padding, invisible marks, or the quotes left by saving it twice."""
    if cell.isascii() and cell.isalnum():
        return cell
    cell = unicodedata.normalize(
        "NFC", _TERMINAL_CODE.sub("", cell).translate(_PLAIN_FORMS)
    ).strip()
    in_quotes = _IN_QUOTES.fullmatch(cell)
    return (in_quotes[1] or in_quotes[2] or "").strip() if in_quotes else cell


def kind_of(cell: str) -> Kind:
    """
    >>> [kind_of(cell).name for cell in ("Kop", "hhtxt", "KMMKKKMKFMMK", "0,50 EUR", "Thea")]
    ['SIDE', 'RUN', 'RUN', 'COIN', 'TEXT']
    """
    # Of a long cell the beginning is enough, without the word that is cut in two.
    text = (
        cell.lower()
        if len(cell) < _EXAMINED
        else re.sub(r"\W\w{,5}$", "", cell[:_EXAMINED].lower())
    )
    if not text or text in MISSING_WORDS:
        return Kind.EMPTY
    if text.rstrip(":.") in _SIDES:
        return Kind.SIDE
    if len(text) == 1 and text.isalpha():
        return Kind.LETTER
    if _HOLDS_RUN.search(text) or _RUN.fullmatch(text) or _is_repetitive(text):
        return Kind.RUN
    if _DATE.fullmatch(text):
        return Kind.DATE
    if _NUMBER.fullmatch(text):
        return Kind.NUMBER
    return Kind.COIN if _COIN.search(cell[:_EXAMINED]) else Kind.TEXT


def is_long_run(cell: str) -> bool:
    return len(cell) >= LONG_RUN and kind_of(cell) is Kind.RUN


def usual_kind(cells: Iterable[str]) -> Kind:
    """The commonest kind among the cells that are filled."""
    kinds: Counter[Kind] = Counter()
    for cell, count in Counter(cells).items():
        kinds[kind_of(cell)] += count
    del kinds[Kind.EMPTY]
    return max(kinds, key=kinds.__getitem__, default=Kind.EMPTY)


def _is_repetitive(text: str) -> bool:
    """Whether three symbols make up nearly all of a text, as they do of no word, date or count."""
    if len(text) < _REPETITIVE:
        return False
    symbols = Counter(filter(str.isalnum, text))
    enough = _REPETITIVE if text[0].isalpha() else 20
    commonest = sum(count for _, count in symbols.most_common(3))
    return symbols.total() >= enough and commonest >= 0.85 * symbols.total()
