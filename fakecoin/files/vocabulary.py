"""The words that people use in toss files, in English, Dutch and German, and a few others."""

import re

from fakecoin.files.options import Role

HEADS_WORDS = frozenset({"heads", "head", "kop", "kopf"})
TAILS_WORDS = frozenset({"tails", "tail", "munt", "zahl"})
FAILED_WORDS = frozenset(
    {"fail", "failed", "invalid", "miss", "missed", "mislukt", "ongeldig", "fout", "ungültig"}
)
YES_WORDS = frozenset({"yes", "true", "same", "success", "succes", "ja", "waar", "wahr"})
NO_WORDS = frozenset(
    {"no", "false", "different", "other", "opposite", "failure", "nee", "nein", "onwaar", "falsch"}
)
VERDICT_WORDS = YES_WORDS | NO_WORDS
FAKE_WORDS = frozenset({"fake", "faked", "faker", "human", "made up", "made-up", "nep"})
REAL_WORDS = frozenset({"real", "coin", "real coin", "tossed", "genuine", "echt"})
MISSING_WORDS = frozenset({"na", "n/a", "#n/a", "nan", "null", "none", "unknown", "?", "-"})
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH_NAME = f"(?:{'|'.join(MONTHS)})(?:r?uary|ch|il|[ey]|ust|t|(?:tem|o|em)ber)?"
LAST_SIDE = re.compile("end|last|final")
TOTAL = re.compile(r"(grand |sub)?(totals?|totaal|gesamt|summe|sum|som|all|overall)\W*", re.I)

_NUMBER = "(id|nr|no|num|number|nummer|index)"
_TRIAL = "(trial|sequence|seq|series|run|round|block|batch|reeks|sequenz|durchgang|runde|ronde)"
_TOSS = "(toss|flip|throw|worp|wurf)"
_TOSSES = "(tosses|flips|throws|worpen|würfe)"
_COUNT = "(n|count|total|number|num|nr|aantal|anzahl|sum)( of)?"
_AMOUNT = "n|count|total|valid|trials|aantal|anzahl"
_SAME = "(same ?side|same|success?(es)?|gelijk|erfolge?)"

TRIAL_NAME = re.compile(rf"({_TRIAL}|set|video|day|session|try)[ _#-]*(\d.*)?:?", re.IGNORECASE)

# The first pattern that matches the whole of a heading decides.
_HEADINGS = [
    (role, re.compile(pattern))
    for role, pattern in [
        (Role.KEY_HEADS, "key (for )?heads?|heads? key"),
        (Role.KEY_TAILS, "key (for )?tails?|tails? key"),
        (Role.KEY_FAILED, r"key (for )?(fail|invalid|miss|error)\w*|(fail|invalid)\w* key"),
        (Role.HEADS_FROM_HEADS, "heads (to )?heads|hh"),
        (Role.TAILS_FROM_HEADS, "heads (to )?tails|ht"),
        (Role.HEADS_FROM_TAILS, "tails (to )?heads|th"),
        (Role.TAILS_FROM_TAILS, "tails (to )?tails|tt"),
        (Role.STARTED_HEADS, f"{_COUNT} start(ed|s)? heads( up)?"),
        (Role.STARTED_TAILS, f"{_COUNT} start(ed|s)? tails( up)?"),
        (Role.SAME_SIDE, f"({_COUNT} |is |landed )?{_SAME}( up| count| as start)?"),
        (Role.OTHER_SIDE, f"({_COUNT} )?((other|different|opposite)( side)?|failures)"),
        (Role.HEADS, f"({_COUNT} |is )?(heads?|kop|kopf|h)( count)?"),
        (Role.TAILS, f"({_COUNT} |is )?(tails?|zahl|t)( count)?"),
        (
            Role.TOSSES,
            f"{_COUNT} (valid )?({_TOSSES}|trials)|{_TOSS} count|{_AMOUNT}",
        ),
        (Role.DATE, r"(.* )?(date|datum|time|timestamp|datetime|tijd|zeit)( .*)?"),
        (Role.START, r"(.* )?(start|begin|initial|anfang|ausgang)\w*( .*)?|before|from|side up"),
        (Role.TRIAL, f"{_TRIAL} ?{_NUMBER}|{_NUMBER} (of )?{_TRIAL}|trial|run|round|block|id"),
        (
            Role.SEQUENCE,
            f"(coin ?)?({_TOSS}|{_TOSSES})|({_TOSS} |coin )?(outcomes?|results?|end|landed"
            r"|landings?|sequences?|seq|side|after|final|data|reeks|sequentie|sequenz|folge"
            r"|uitkomst(en)?|resultaa?t(en)?|ergebnis(se)?)( side| position| of \w+| \d+)?",
        ),
        (
            Role.TOSSER,
            "((first|full|your) )?(person|tosser|flipper|name|participant|student|subject|player"
            f"|researcher|who|user|naam|persoon|deelnemer|teilnehmer|werfer)( ?name| ?{_NUMBER})?",
        ),
        (Role.COIN, r"(\w+ of )?(coins?|currency|denomination|munt|münze|muenze)( ?\w+)?"),
        (Role.DATASET, "data ?set|source|study"),
        (Role.LABEL, "label|(is )?(fake|real)|real (or )?fake|fake (or )?real|truth"),
    ]
]
# A column called "tosses" may hold them or count them. It is tried as a sequence first.
_OWN_HEADINGS = {role.replace("_", " "): role for role in Role if role is not Role.TOSSES}
_LONGEST_HEADING = 60


def role_named(heading: str) -> Role | None:
    """The role that a heading suggests. The column's content has the last word.

    >>> [role_named(heading).value for heading in ("Starting side (H/T)", "sequenceID", "Naam")]
    ['start', 'trial', 'tosser']
    """
    if len(heading) > _LONGEST_HEADING:
        return None
    words = plain_words(heading)
    if words in _OWN_HEADINGS:
        return _OWN_HEADINGS[words]
    return next((role for role, pattern in _HEADINGS if pattern.fullmatch(words)), None)


def plain_words(heading: str) -> str:
    """A heading in lower case, without its punctuation and whatever it has in brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", re.sub(r"[(\[].*", "", heading))
    return " ".join(re.findall(r"[^\W_]+|%", spaced.lower().replace("#", " nr ")))
