"""Step 2, infer: what a heading suggests and what a cell looks like. English, Dutch, German."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from enum import IntFlag, auto
from functools import lru_cache

from fakecoin.files.layout import Role, Shape

HEADS_WORDS = frozenset({"heads", "head", "heads up", "kop", "kopf"})
TAILS_WORDS = frozenset({"tails", "tail", "tails up", "munt", "zahl"})
FAILED_WORDS = frozenset(
    {"x", "fail", "failed", "invalid", "miss", "missed", "mislukt", "ongeldig", "fout", "ungültig"}
)
SAME_WORDS = frozenset({"same", "same side", "success", "succes", "gelijk", "gleich"})
OTHER_WORDS = frozenset({"different", "diff", "other", "other side", "opposite", "failure"})
YES_WORDS = frozenset({"1", "y", "yes", "true", "ja", "waar", "wahr"})
NO_WORDS = frozenset({"0", "n", "no", "false", "nee", "nein", "onwaar", "falsch"})
TICKS = YES_WORDS | {"x", "v", "✓", "✔", "√", "|", "/", "*", "+"}
MISSING_WORDS = frozenset({"na", "n/a", "#n/a", "nan", "null", "none", "unknown", "?", "-", "."})
DITTO = '"'
MISSING_CODES = frozenset({"99", "999", "-9", "-99", "-999", "88"})
MARKS = TICKS | NO_WORDS | SAME_WORDS | OTHER_WORDS | {"t", "f"}
"""What a column holds that says yes or no for each toss."""
SIDE_WORD = "|".join(sorted(HEADS_WORDS | TAILS_WORDS, key=len, reverse=True))
"""A pattern for any word for heads or tails."""
LONG_RUN = 8
"""So many toss letters in a row are no name or word."""

AS_A_FLOAT = re.compile(r"1([.,][01]*\d)?e\+?(?!00)\d\d+|[01]{6,}\.0+", re.IGNORECASE)
"""What a spreadsheet makes of a string of ones and zeros."""
TOTAL = re.compile(
    r"(.* )?((sub)?totals?|totaal|gesamt|summe|sum|som|all|overall)(:| .*)?", re.IGNORECASE
)
AVERAGE = re.compile(r"(mean|average|avg|median|sd|percent(age)?|proportion|%|expected)\W*", re.I)
RUNNING = re.compile(r"so far|cumul|running|\bcum\b|to date", re.IGNORECASE)
COUNTED_AS = {
    Shape.COUNTS: re.compile("$^"),
    Shape.RUNNING_TOTALS: RUNNING,
    Shape.PERCENTAGES: re.compile(r"%|percent|pct|procent|prozent", re.IGNORECASE),
    Shape.SHARES: re.compile(r"prop|share|fraction|rate\b|ratio|\brel|\bprob|^p[ _(]", re.I),
}
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. ']\d{3}){1,3}")
NAME_PART = re.compile(r"\b(first|last|given|family|sur|fore|voor|achter|vor|nach) ?na(me|am)")
PART = re.compile(r"\d ?(-|–|to) ?\d|\b(part|half|cont)", re.IGNORECASE)
ORDINAL = re.compile(r"\d+(st|nd|rd|th)?|first|second|third|\w{3,}th\b", re.IGNORECASE)
CONDITION = re.compile("condition|phase|task|treatment", re.IGNORECASE)
GROUP = re.compile("team|group", re.IGNORECASE)
NOT_A_START = re.compile(r"\b(call|guess|predict|end|last|final)", re.IGNORECASE)
CHOICE = re.compile(r"choice|choos|chose|decision|resp|answer|key|press|pick|button|move", re.I)


class Kind(IntFlag):
    """What a cell looks like. The bits let NumPy test a whole grid for several kinds at once."""

    EMPTY = auto()
    SIDE = auto()
    """h, t or x."""
    SIDE_WORD = auto()
    SHORT_RUN = auto()
    RUN = auto()
    """Many tosses, in any alphabet."""
    LETTER = auto()
    BIT = auto()
    """1, 0 or -1."""
    NUMBER = auto()
    DATE = auto()
    COIN = auto()
    TEXT = auto()

    SIDES = SIDE | SIDE_WORD
    TOSSES = SIDES | SHORT_RUN | RUN
    NUMERIC = BIT | NUMBER
    WORDS = COIN | TEXT


_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(r?uary|ch|il|[ey]|ust|t|(tem|o|em)ber)?"
DAY = re.compile(
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(?!\d)"
    rf"|(\w+,? )?(\d\d?\w{{,2}}[ .-]+{_MONTH}[ .,-]+\d|{_MONTH}\.? \d\d?\w{{,2}},? \d)",
    re.IGNORECASE,
)
_TIME = re.compile(r"\b\d\d?:\d\d\b")
_NUMBER = re.compile(r"[-+]?\.?\d[\d.,]*(e[-+]?\d+)? ?%?|\d{1,3}([ ']\d{3})+")
_COIN = re.compile(
    r"[€$£¥¢]|\d ?(c|cts?|p|kr|kc|kč)\b|\d ?(?-i:[A-Z]{3})\b|(?<![a-z])"
    r"(eur|euros?|usd|gbp|chf|cents?|eurocents?|dollars?|pounds?|pence|penny|quarter|dime|nickel"
    r"|francs?|rand|yen|pesos?|kronas?|kroners?|korunas?|kunas?|rupees?|coin)(?![a-z])",
    re.IGNORECASE,
)
_HOLDS_RUN = re.compile(rf"(?!x{{{LONG_RUN}}})[htx]{{{LONG_RUN}}}")
_BETWEEN = r"[\s,;\[\]'\"]"
_ONLY_SIDES = re.compile(rf"(?:{SIDE_WORD}|[htx]|{_BETWEEN}|(?<=\w)-)++")
_ONLY_BITS = re.compile(rf"[01x]++|\[?(?:(?:-1|[01])(?:\.0)?(?:{_BETWEEN}++|$)|[01]{{2,}}+ ?)++")
_TOKEN = re.compile(r"heads(?: up)?|tails(?: up)?|-?\d+(?:\.\d+)?(?![^\W_])|[^\W_]+|^\W$")
_KNOWN = {
    **dict.fromkeys(["", *MISSING_WORDS], Kind.EMPTY),
    **dict.fromkeys(["0", "1", "-1", "+1"], Kind.BIT),
    **{
        w + end: Kind.SIDE_WORD
        for w in HEADS_WORDS | TAILS_WORDS | FAILED_WORDS
        for end in ("", *":.")
    },
    **dict.fromkeys("htx", Kind.SIDE),
}
_HELD_KEY = re.compile(r"([^ht01])\1{7,}")
_EXAMINED = 200
_REPETITIVE = 12


def kind_of(cell: str) -> Kind:
    """
    >>> [kind_of(cell).name for cell in ("Kop", "hhtxt", "KMMKKKMKFMMK", "0,50 EUR", "Thea")]
    ['SIDE_WORD', 'SHORT_RUN', 'RUN', 'COIN', 'TEXT']
    """
    text = cell[:_EXAMINED].lower()
    if len(cell) > 40 and not _HOLDS_RUN.search(text):
        text = _beginning(cell)
    if _HOLDS_RUN.search(text):
        return Kind.RUN
    if known := _KNOWN.get(text) or (len(text) == 1 and text.isalpha() and Kind.LETTER):
        return known
    if _ONLY_SIDES.fullmatch(text) and (sides := sum(map(text.count, "htx"))):
        return Kind.RUN if sides >= LONG_RUN else Kind.SHORT_RUN
    bits = text.count("0") + text.count("1") if _ONLY_BITS.fullmatch(text) else 0
    if bits >= (_REPETITIVE if text.isdecimal() else LONG_RUN) or AS_A_FLOAT.fullmatch(text):
        return Kind.RUN
    if bits > 3 or (bits and text[0] == "0"):
        return Kind.SHORT_RUN | Kind.NUMBER
    if DAY.match(text) or _TIME.search(text):
        return Kind.DATE
    if _is_repetitive(text):
        return Kind.RUN
    in_words = Kind.COIN if _COIN.search(cell[:_EXAMINED]) else Kind.TEXT
    return Kind.NUMBER if _NUMBER.fullmatch(text) else in_words


def _beginning(cell: str) -> str:
    """In lower case, without any key that was held down or word that is cut in two."""
    text = _HELD_KEY.sub("", cell[:20_000].lower())
    return re.sub(r"\W\w{,5}$", "", text[:_EXAMINED]) if len(text) > _EXAMINED else text


def _is_repetitive(text: str) -> bool:
    """Whether three symbols make up nearly all of a text, as they do of no word or count."""
    if len(text) < _REPETITIVE or re.fullmatch(r"-?\d*[.,]\d+", text):
        return False
    tokens = re.findall(r"\w+", text)
    symbols = Counter(tokens if len(tokens) >= _REPETITIVE else filter(str.isalnum, text))
    enough = 20 if text.isdecimal() else _REPETITIVE
    commonest = sum(count for _, count in symbols.most_common(3))
    return len(symbols) > 1 and enough <= symbols.total() <= commonest / 0.85


def symbols_in(cell: str) -> list[str]:
    """The letters or words in the beginning of a cell that may each be a toss.

    >>> symbols_in("KMMK"), symbols_in('["left", "right"]'), symbols_in("Kop -1")
    (['k', 'm', 'm', 'k'], ['left', 'right'], ['h', '-1'])
    """
    symbols: list[str] = []
    for token in _TOKEN.findall(_beginning(cell)[:100]):
        token = token.removesuffix(".0")
        has_two_letters = token.isalpha() and len(token) > 2 >= len(set(token))
        is_run = not token.strip("htx") or not token.strip("01") or kind_of(token) is Kind.RUN
        if token in HEADS_WORDS | TAILS_WORDS:
            symbols.append("h" if token in HEADS_WORDS else "t")
        elif is_run or has_two_letters:
            symbols += token
        else:
            symbols.append(token)
    return symbols


_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_PLAIN_FORMS = (
    dict.fromkeys(map(ord, "\x00\u200b\u2060\ufeff"), "")
    | dict.fromkeys(map(ord, "\xa0\u202f"), " ")
    | {ord("−"): "-"}
    | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full-width letters and digits
)
_WRAPPED = re.compile(
    r"""["“”]++([^"“”]*+)["“”]++|'([^']*)'|(-?\d{1,5})(?:\.0|(?:\.0+)?[eE]\+00)"""
)


def clean(cell: str) -> str:
    """A cell without padding, invisible marks, quotes from saving it twice, or pandas's ".0"."""
    if cell.isascii() and cell.isalnum():
        return cell
    text = _TERMINAL_CODE.sub("", cell).translate(_PLAIN_FORMS)
    text = unicodedata.normalize("NFC", text).strip()
    if wrapped := _WRAPPED.fullmatch(text):
        text = "".join(wrapped.groups("")).strip()
    return cell if text == cell else text


_ID = "(id|nr|no|num|number|nummer|index|code)"
_TRIAL = (
    "(trial|sequence|seq|series|run|round|block|batch|set|session|sitting|attempt"
    "|reeks|sequenz|durchgang|runde|ronde)"
)
_TOSS = "(toss|flip|throw|worp|wurf)"
_TOSSES = "(tosses|flips|throws|spins|worpen|würfe)"
_PERSON = (
    "(person|tosser|flipper|participant|student|pupil|subject|subj|player|researcher|experimenter|user"
    "|persoon|deelnemer|leerling|teilnehmer|werfer)"
)
TOSS_NUMBER = re.compile(rf"({_TOSS} )?\d+", re.IGNORECASE)
_COUNT = "(n|count|total|number|num|nr|no|aantal|anzahl|sum)( of)?"
_OF = f"(?:{_COUNT} |is |landed (on )?)?"
_H, _T = "(heads?|h|kop|kopf)", "(tails?|t|munt|zahl)"
_SAME = "(same ?(side|face)?|success?(es)?|gelijk|erfolge?)"
_OTHER = "((other|different|diff|opposite)( side| face)?|failures)"
_START = r"(start\w*|begin\w*|initial|anfang\w*|ausgang\w*)"


def _landed_from(start: str, landing: str) -> str:
    verdict = _SAME if start == landing else _OTHER
    return (
        f"{_OF}({_START} )?{start} ?(up |to |then |landed |end )?({landing}|{verdict})"
        f"|{_OF}({landing}|{verdict}) (from|given|after) {start}|{_OF}{verdict} {start}"
    )


_NAMES = {
    Role.KEY_HEADS: "key (for )?heads?|heads? key",
    Role.KEY_TAILS: "key (for )?tails?|tails? key",
    Role.KEY_FAILED: r"key (for )?(fail|invalid|miss|error)\w*|(fail|invalid)\w* key",
    Role.HEADS_FROM_HEADS: _landed_from(_H, _H),
    Role.TAILS_FROM_HEADS: _landed_from(_H, _T),
    Role.HEADS_FROM_TAILS: _landed_from(_T, _H),
    Role.TAILS_FROM_TAILS: _landed_from(_T, _T),
    Role.STARTED_HEADS: f"{_COUNT} {_START} {_H}( up)?",
    Role.STARTED_TAILS: f"{_COUNT} {_START} {_T}( up)?",
    Role.SAME_SIDE: f"{_OF}{_SAME}( up| count| as start)?",
    Role.OTHER_SIDE: f"{_OF}{_OTHER}( count)?",
    Role.HEADS: f"{_OF}{_H}( count)?",
    Role.TAILS: f"{_OF}{_T}( count)?",
    Role.DATE: "(.* )?(date|datum|time|timestamp|datetime|tijd|zeit)( .*)?",
    Role.START: f"(.* )?{_START}( .*)?|before|from|side up",
    Role.SEQUENCE: (
        f"(coin ?)?({_TOSS}|{_TOSSES})|({_TOSS} |coin )?(outcomes?|results?|end|landed|landings?"
        "|sequences?|seq|side|face|after|final|data|reeks|sequentie|sequenz|folge|uitkomst(en)?"
        r"|resultaa?t(en)?|ergebnis(se)?)( side| position| on| of \w+)?"
    ),
    Role.TOSSES: (
        f"({_COUNT} )?(valid )?({_TOSSES}|trials)|{_TOSS} count"
        "|n|count|total|valid|aantal|anzahl|sample size"
    ),
    Role.FREQUENCY: "n|count|total|frequency|freq|number|times|tally|aantal|anzahl",
    Role.TRIAL: f"{_TRIAL}( ?{_ID})?|{_ID} (of )?{_TRIAL}|id|nr|no",
    Role.TOSS_NUMBER: f"{_TOSS}( ?{_ID})?|{_ID}|n",
    Role.TOSSER: (
        f"((first|last|given|family|full|your) ?)?({_PERSON}( ?name| ?{_ID})?|name)"
        "|(sur|fore|nick|vor|nach)name|(voor|achter)?naam|who|pid"
    ),
    Role.COIN: r"(\w+ of )?(coins?|currency|denomination|munt|münze|muenze)( ?[a-z]+)?",
    Role.VALID: "(is )?(valid|ok|included?|geldig|gültig)( toss| flip)?",
    Role.INVALID: "(is )?(invalid|fail(ed)?|dropped|excluded?|mislukt|ongeldig|ungültig)",
    Role.DATASET: "data ?set|source|study",
    Role.LABEL: "label|(is )?(fake|real)|real (or )?fake|fake (or )?real|truth",
}
# Words that suggest a role from inside a longer heading, such as a question on a form.
_HINTS = {
    Role.LABEL: r"real|actual\w*|fak\w+|ma[dk]e (\w+ )?up|imagin\w+|invent\w+",
    Role.SAME_SIDE: _SAME,
    Role.OTHER_SIDE: "different|opposite|other side",
    Role.HEADS: "heads?|kopf?",
    Role.TAILS: "tails?|zahl",
    Role.SEQUENCE: f"{_TOSS}|{_TOSSES}|outcomes?|results?|landed|sequences?",
    Role.TOSSES: _TOSSES,
    Role.TOSSER: f"your( \\w+)? (nick)?name|name of|{_PERSON} (name|{_ID})|who"
    f"|(je|jouw) naam|dein name|heißt|^(team|group)( name| {_ID})?$",
    Role.COIN: "(which|what|of) coin|coin (type|kind|used|name)",
}
_FULL_MATCH = {role: re.compile(pattern).fullmatch for role, pattern in _NAMES.items()}
_SEARCH = {role: re.compile(rf"\b({pattern})\b").search for role, pattern in _HINTS.items()}
_OWN_NAMES = {role.replace("_", " "): role for role in Role}
_CAPTIONS = {Role.TOSSER, Role.COIN, Role.START, Role.TRIAL, Role.DATE, Role.DATASET}
_NOT_OBSERVED = re.compile(r"expect|excess|minus|longest|run of|streak|guess|predict|\d+ in a row")
_NUMBERED = {
    Role.TOSSER: re.compile(rf"({_PERSON}|team|group)[ _#-]*(\d+|[ _#-]\w+)|[ps][ _-]?\d+", re.I),
    Role.TRIAL: re.compile(rf"({_TRIAL}|try|video)[ _#-]*\d+:?|\d+", re.IGNORECASE),
}
_ANY_SHEET = re.compile(
    rf"sheet|blad|tabelle|feuille|table|page|week|part|data|raw|log|{_TOSSES}|results?|backup|copy"
    r"|old|new|\w*day|morning|afternoon|\d+"
)
_FAKE = re.compile(r"\b(fak(e|ed|er|ing)|ma[dk]e\W?(\w+ )?up|human|invent|imagin|pretend|nep\b)")
_REAL = re.compile(r"\b(real|actual(ly)?|genuine|tossed|echt|^coin$|(flip|toss) a coin)\b")


@lru_cache(maxsize=4096)
def roles_named(heading: str) -> list[Role]:
    """The roles that a heading names outright, likeliest first. The content has the last word.

    >>> [roles_named(heading)[0].value for heading in ("Starting side (H/T)", "sequenceID", "Naam")]
    ['start', 'trial', 'tosser']
    """
    words = plain_words(heading) if len(heading) <= 60 else ""
    roles = [role for role, matches in _FULL_MATCH.items() if matches(words)]
    own = _OWN_NAMES.get(words)
    return [own, *roles] if own and own not in roles else roles


@lru_cache(maxsize=4096)
def roles_hinted(heading: str) -> list[Role]:
    """The roles that it names, or else those that some word in it suggests."""
    words = plain_words(heading[:300])
    hints = [role for role, find in _SEARCH.items() if find(words)]
    return roles_named(heading) or ([] if _NOT_OBSERVED.search(words) else hints)


def stem_of_series(heading: str) -> str:
    """What the columns of one sequence share: all but their numbers, except that of a trial.

    >>> stem_of_series("Q2_17"), stem_of_series("round2_flip17"), stem_of_series("trial 17")
    ('Q', 'round2 flip', 'trial')
    """
    trial = re.match(rf"(?i){_TRIAL}[ _.]?\d+(?=\D+\d)", heading)
    end = trial.end() if trial else 0
    return (heading[:end] + re.sub(r"[\d\W_]+", " ", heading[end:])).strip()


def counted_as(text: str) -> Shape:
    return next((shape for shape, mark in COUNTED_AS.items() if mark.search(text)), Shape.COUNTS)


def caption_in(cells: list[str]) -> dict[str, str]:
    """What the filled cells of a row say about the rows below.

    >>> caption_in(["Name", "Tosser A"]), caption_in(["Trial 2 (start H)"])
    ({'tosser': 'Tosser A'}, {'start': 'H', 'trial': '2'})
    """
    pairs = [cell.lstrip("# ").split(":", 1) for cell in cells if ":" in cell[:-1]]
    if len(cells) == 1:
        pairs += re.findall(rf"(?i)\b(start)\w*(?: side| on)?\W+({SIDE_WORD}|[ht])\b", cells[0])
        pairs += re.findall(rf"(?i)^{_TRIAL}[ #_-]*(\d+)\b", cells[0])
    said: dict[str, str] = {}
    for label, value in pairs or ([cells] if len(cells) == 2 else []):
        role = next((role.value for role in roles_named(label) if role in _CAPTIONS), "")
        if role and (side_named(value) is not None if role == "start" else not roles_named(value)):
            said[role] = value.strip()
    return said if len(said) == len(pairs) or len(cells) == 1 or not pairs else {}


def role_of_titles(titles: Iterable[str]) -> Role | None:
    """What names such as "Tosser A", "1 euro" or "Trial 3" stand for, if they all say so."""
    titles = {title[:100] for title in titles if title}
    titles = {title for title in titles if not TOTAL.fullmatch(title)} or titles
    tests: dict[Role, Callable[[str], object]] = {
        Role.START: lambda title: side_named(title) is not None,
        Role.LABEL: lambda title: is_fake(title) is not None and title.lower() != "coin",
        Role.TOSSER: _NUMBERED[Role.TOSSER].fullmatch,
        Role.COIN: lambda title: kind_of(title) is Kind.COIN,
        Role.TRIAL: _NUMBERED[Role.TRIAL].fullmatch,
        Role.DATASET: lambda title: all(map(_ANY_SHEET.fullmatch, plain_words(title).split())),
    }
    return next((role for role, test in tests.items() if titles and all(map(test, titles))), None)


def side_named(text: str) -> int | None:
    """1 or 0, if the text names one side and little else, as "Started heads up" does."""
    words = re.sub(rf"\b({_START}|side|up|on|from|with)\b", "", plain_words(text[:60])).strip()
    return 1 if re.fullmatch(_H, words) else 0 if re.fullmatch(_T, words) else None


def is_fake(label: str, heading: str = "") -> bool | None:
    """Yes and 1 mean something only under a heading that asks one way or the other.

    >>> is_fake("Made-up flips"), is_fake("Yes", "Did you use a real coin?"), is_fake("1", "label")
    (True, False, None)
    """
    text = label[:300].lower().replace("_", " ")
    if text in YES_WORDS | NO_WORDS:
        asked = plain_words(heading)
        fake, real = bool(_FAKE.search(asked)), bool(_REAL.search(asked))
        return None if fake == real else fake == (text in YES_WORDS)
    return True if _FAKE.search(text) else False if _REAL.search(text) else None


def legend_in(text: str) -> dict[str, str]:
    """What a heading or note says that symbols mean: h, t, same or other.

    >>> legend_in("Result (1 = same side)"), legend_in("Tails=1, heads=2")
    ({'same': '1'}, {'t': '1', 'h': '2'})
    """
    meanings = {"h": _H, "t": _T, "same": _SAME, "other": _OTHER}
    legend = {}
    for pair in re.findall(r"(-?\w+) ?(?:=|\bfor\b|\bif\b|\bis\b) ?(-?\w+)", text[:2000].lower()):
        word, symbol = sorted(pair, key=lambda part: (not part.isalpha(), -len(part)))
        for meaning, pattern in meanings.items():
            if re.fullmatch(pattern, word):
                legend[meaning] = symbol
    return legend


def plain_words(heading: str) -> str:
    """A heading in lower case, without its punctuation and whatever it has in brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", re.sub(r"(?<=.)[(\[].*", "", heading))
    return " ".join(re.findall(r"[^\W_]+|%", spaced.lower().replace("#", " nr ")))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Names are the same whatever their case, their spacing or a full stop at the end."""
    return "".join(name.casefold().split()).rstrip(".")


def most(conditions: Iterable[object]) -> bool:
    """Whether more than half of them hold."""
    return sum(1 if condition else -1 for condition in conditions) > 0
