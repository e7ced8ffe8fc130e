"""Which letters a column is written in. Where they have no settled meaning, we ask."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from fakecoin.files.account import QuestionError, quoted
from fakecoin.files.alphabet import Alphabet
from fakecoin.files.cells import is_long_run
from fakecoin.files.options import ReadOptions
from fakecoin.files.vocabulary import MISSING_WORDS, NO_WORDS, YES_WORDS

VERDICT_ALPHABETS = [
    Alphabet(yes, no, words=(YES_WORDS, NO_WORDS), meanings=("the same side", "the other side"))
    for yes, no in [("1", "0"), ("y", "n"), ("j", "n"), ("s", "d"), ("s", "f"), ("t", "f")]
]
"""For a column that says whether each toss landed as it started."""


def alphabets_to_try(options: ReadOptions) -> list[Alphabet]:
    """The user's letters hold only for files that are written in them. Ones and zeros come last."""
    pairs = [(options.heads, options.tails), ("h", "t"), ("1", "0")]
    return [Alphabet(heads, tails, options.failed) for heads, tails in pairs if heads]


def choose_alphabet(cells: Sequence[str], alphabets: Sequence[Alphabet]) -> Alphabet:
    """The alphabet that reads the most of a sample of filled cells."""
    counts = Counter(cell for cell in cells if cell.lower() not in MISSING_WORDS)
    unread = {}
    for alphabet in alphabets:
        unread[alphabet] = Counter({c: n for c, n in counts.items() if not _reads(alphabet, c)})
        if not unread[alphabet]:
            return alphabet
    best = min(alphabets, key=lambda alphabet: unread[alphabet].total())
    read = counts.total() - unread[best].total()
    rivals = sum(n for cell, n in unread[best].items() if _is_rival(cell, n, alphabets))
    if read == 0 or 3 * rivals > read:
        raise _question(list(counts.elements()), best)
    return best


def _reads(alphabet: Alphabet, cell: str) -> bool:
    decoded = alphabet.decode(cell[:20])
    return alphabet.fits(cell) or (decoded.failed > 0 and not decoded.strays)


def _is_rival(cell: str, count: int, alphabets: Sequence[Alphabet]) -> bool:
    """Whether a cell looks like tosses in letters that we do not know, rather than a note."""
    if is_long_run(cell):
        return not any(alphabet.fits(cell) for alphabet in alphabets)
    return len(cell) == 1 or count > 2


def _question(cells: Sequence[str], alphabet: Alphabet) -> QuestionError:
    unknown = [cell for cell in cells if is_long_run(cell) and not alphabet.fits(cell)]
    whole = Counter(cell.upper() for cell in cells)
    if unknown or len(whole) > 4 or whole.total() <= 4:
        symbols = Counter("".join("".join(unknown or cells)[:20_000].upper().split()))
    else:
        symbols = whole
    letters = [symbol for symbol, _ in symbols.most_common(4)]
    first, second = alphabet.meanings
    return QuestionError(
        f"The tosses are written as {', '.join(map(quoted, letters))}. "
        f"Which letter is {first}, and which is {second}?",
        {
            f"{yes} is {first}, {no} is {second}": ReadOptions(heads=yes, tails=no)
            for yes, no in permutations(letters[:2], 2)
            if yes.casefold() != no.casefold()
        },
    )
