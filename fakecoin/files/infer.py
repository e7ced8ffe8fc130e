"""Step 2, infer: from a table and the roles of its columns to a whole ``Layout``."""

import re
from collections import Counter
from itertools import pairwise, permutations
from typing import Any

from fakecoin.files import words
from fakecoin.files.account import QuestionError, quoted
from fakecoin.files.columns import symbols_among
from fakecoin.files.layout import (
    COUNT_ROLES,
    NONE,
    Direction,
    Layout,
    ReadOptions,
    Role,
    Shape,
    StartRule,
)
from fakecoin.files.roles import Roles
from fakecoin.files.words import Kind

_Found = dict[str, Any]
_RECORDING = ["person", "sequence_id", "coin", "start", "sequence", "date"]
"""What the Record page first wrote, with no format version. A blank in it is a blank."""
_START_FIRST = re.compile(
    rf"({words.SIDE_WORD})\W+([htx]\W*){{8}}|\(?[ht][):|>-]+ ?[htx]{{8}}", re.IGNORECASE
)
_SIDE_PAIRS = [("h", "t"), ("1", "0"), ("1", "-1")]
_VERDICT_PAIRS = [*_SIDE_PAIRS[1:], ("y", "n"), ("j", "n"), ("s", "d"), ("s", "f"), ("t", "f")]


def infer_layout(roles: Roles) -> Layout | None:
    """None if the table holds no tosses. After a question, ``roles`` has what was found."""
    if not roles.infer():
        return None
    found: _Found = {"header": roles.table.header} | roles.options.said
    if Role.FORMAT_VERSION in roles.of:
        found |= {"blanks": "empty", "dates": "month-first"}
    else:
        found |= _symbols(roles)
        for infer in _titles, _sheets, _starts, _numbers, _blanks, _dates:
            found = infer(roles, found) | found
    columns = {
        role: ",".join(str(c.index + 1) for c in own) for role, own in roles.of.items() if own
    }
    found |= {"columns": columns, "shape": roles.shape, "trials_in": roles.trials_in}
    return Layout(**found)


def _is_counted(roles: Roles) -> bool:
    return roles.shape is not None and not roles.shape.lists_tosses


def _symbols(roles: Roles) -> _Found:
    """Which symbols are the two outcomes. A column of landings may turn out to hold verdicts."""
    options, of, columns = roles.options, roles.of, roles.outcomes
    role = next(role for role in of if of[role] is columns)
    if (_is_counted(roles) and role in COUNT_ROLES) or of.get(Role.KEY_HEADS):
        return {}
    missing, symbols = options.missing or _padding(roles), symbols_among(columns)
    for ignored in {missing.lower(), options.failed.lower(), *words.FAILED_WORDS}:
        del symbols[ignored]
    if columns[0].kind is Kind.RUN and symbols["h"] + symbols["t"] > symbols.total() / 10:
        del symbols["1"], symbols["0"]  # Some rows may be in ones and zeros.
    commonest = [symbol for symbol, _ in symbols.most_common(2)]

    def meaning(meant: Role, one: str, zero: str) -> _Found:
        of[meant] = of.pop(role)
        return {"heads": one, "tails": zero, "missing": missing}

    if any(symbols[own] for own in words.symbols_in(f"{options.heads} {options.tails}")):
        return meaning(role, options.heads, options.tails)
    if stated := _stated_symbols(roles, role, commonest):
        return meaning(*stated)
    # Beside starts in h and t, a 1 may as well mean that the coin landed as it started.
    has_starts = roles.for_study and any(c.kind & Kind.SIDES for c in of.get(Role.START, []))
    pairs = _SIDE_PAIRS[: 1 if has_starts and roles.shape is Shape.TOSSES else 3]
    for pair in pairs if role is Role.SEQUENCE else _VERDICT_PAIRS:
        own = [symbols[symbol] for symbol in pair]
        foreign = max((n for symbol, n in symbols.items() if symbol not in pair), default=0)
        if not symbols or (any(own) and foreign <= max(min(own), symbols.total() / 20, 1)):
            return meaning(role, *pair)
    if role is not Role.SEQUENCE and all(column.is_ticked for column in columns):
        return meaning(role, "1", "0")
    raise _which_symbols(roles, role, [symbol.upper() for symbol, _ in symbols.most_common(4)])


def _stated_symbols(roles: Roles, role: Role, seen: list[str]) -> tuple[Role, str, str] | None:
    """By a legend in the heading or a note, or by words such as "same" in the cells."""
    legend = words.legend_in(roles.outcomes[0].heading) or words.legend_in(roles.table.notes)
    for names, meant in (("h", "t"), Role.SEQUENCE), (("same", "other"), Role.SAME_SIDE):
        given = [legend.get(name, "") for name in names]
        if set(given) & set(seen) and role in (Role.SEQUENCE, meant):
            rest = next(symbol for symbol in [*seen, "0", "1", "2"] if symbol not in given)
            return meant, given[0] or rest, given[1] or rest
    if seen and set(seen) - {"side"} <= words.SAME_WORDS | words.OTHER_WORDS:
        return Role.SAME_SIDE if role is Role.SEQUENCE else role, "same", "other"
    return None


def _padding(roles: Roles) -> str:
    """A code that fills up short sequences: a usual one, or one that only ever comes last."""
    lines = [column.head[:200] for column in roles.outcomes[:400]]
    if roles.trials_in is Direction.ROWS:
        lines = list(map(list, zip(*lines, strict=True)))[:50]
    texts = Counter(text for line in lines for text in line if text)
    followed = {a for line in lines for a, b in pairwise(line) if b not in (a, "")}
    for text, _ in texts.most_common(4) if len(texts) > 2 else ():
        comes_last = len(roles.outcomes) > 1 and text not in followed and len(text) < 5
        if text in words.MISSING_CODES or (comes_last and not words.kind_of(text) & Kind.TOSSES):
            return text
    return ""


def _which_symbols(roles: Roles, role: Role, seen: list[str]) -> QuestionError:
    meanings = {role: ("heads", "tails") if role is Role.SEQUENCE else (role, "not")}
    if role is Role.SEQUENCE and roles.for_study and len(roles.outcomes) == 1:
        starts = {symbol.upper() for symbol in symbols_among(roles.of.get(Role.START, []))}
        are_verdicts = {symbol.lower() for symbol in seen[:2]} <= words.MARKS | {"s", "d"}
        if are_verdicts or not starts <= set(seen):
            meanings[Role.SAME_SIDE] = "the same side", "the other side"
    answers = {
        f"{one} is {names[0]}, {zero} is {names[1]}".replace("_", " "): ReadOptions(
            heads=one, tails=zero, columns={} if meant is role else {meant: roles.outcomes[0].name}
        )
        for meant, names in meanings.items()
        for one, zero in permutations([*seen, "H" if seen == ["T"] else "T"][:2])
    }
    written = ", ".join(map(quoted, seen))
    return QuestionError(f"The tosses are written as {written}. What does each mean?", answers)


def _titles(roles: Roles, _: _Found) -> _Found:
    if roles.trials_in is not Direction.COLUMNS or len(roles.outcomes) == 1:
        return {}
    titles = roles.table.titles([column.index for column in roles.outcomes])
    role = Role.LABEL if any(map(words.is_fake, titles)) else words.role_of_titles(titles)
    role = Role.TRIAL if roles.of.get(role or Role.TOSSER) else role or Role.TOSSER
    return {"titles": role} if any(titles) else {}


def _sheets(roles: Roles, found: _Found) -> _Found:
    if not (sheet := roles.table.body.log.sheet) or "sheets" in found:
        return {}
    role = words.role_of_titles([sheet]) or (None if roles.for_study else Role.TOSSER)
    if not role and not roles.of.get(Role.TOSSER) and found.get("titles") is not Role.TOSSER:
        meanings = {"tosser": Role.TOSSER, "coin": Role.COIN, "part of the study": Role.DATASET}
        answers = {
            f"each sheet is a {text}": ReadOptions(sheets=role) for text, role in meanings.items()
        }
        raise QuestionError(f"Is each sheet, such as {quoted(sheet)}, a tosser or a coin?", answers)
    is_new = role in (Role.TOSSER, Role.COIN, Role.LABEL) and not roles.of.get(role)
    return {"sheets": role if is_new else Role.DATASET}


def _starts(roles: Roles, found: _Found) -> _Found:
    if not (columns := roles.of.get(Role.START)):
        # In "Heads h t t h" and "H: THHT", what is set apart from the tosses is their start.
        lines = [column.head[:20] for column in roles.outcomes[:20]]
        trials = lines if roles.shape is Shape.TOSSES else zip(*lines, strict=True)
        is_included = all(_START_FIRST.match(" ".join(trial)) for trial in trials)
        return {"start": StartRule.INCLUDED} if is_included else {}
    seen = [text.lower() for text, _ in columns[0].values.most_common(2)]
    is_said = "start_sides" in found or found.get("start") in (StartRule.HEADS, StartRule.TAILS)
    is_plain = not seen or any(words.side_named(text) is not None for text in seen)
    is_plain |= columns[0].kind is Kind.RUN
    if is_said or is_plain or not roles.for_study or roles.of.get(Role.KEY_HEADS):
        return {}
    legend = words.legend_in(columns[0].heading)
    if (side := words.side_named(columns[0].heading)) is not None:  # As in "start_heads".
        legend = {"h" if side else "t": next(iter(words.YES_WORDS.intersection(seen)), "1")}
    if legend.keys() & {"h", "t"}:
        rest = next((text for text in seen if text not in legend.values()), "")
        return {"start_sides": f"{legend.get('h', rest)},{legend.get('t', rest)}"}
    if Role.SEQUENCE in roles.of and {found["heads"].lower(), found["tails"].lower()} & set(seen):
        return {}
    first, second = [*map(str.upper, seen), "other"][:2]
    answers = {
        f"{first} is heads up": ReadOptions(start_sides=f"{first},{second}"),
        f"{first} is tails up": ReadOptions(start_sides=f"{second},{first}"),
        "these are no start sides": ReadOptions(columns={Role.START: NONE}),
    }
    raise QuestionError(f"Which side is the start {quoted(first)}?", answers)


def _numbers(roles: Roles, found: _Found) -> _Found:
    """Whether 52.3 is a percentage, and whether 52.000 is a large number."""
    counts = {role: own[0].values for role, own in roles.of.items() if own and role in COUNT_ROLES}
    cells = [text for values in counts.values() for text in values] if _is_counted(roles) else []
    marked = list(filter(words.THOUSANDS.fullmatch, cells))
    parts = [text for role in counts.keys() - {Role.TOSSES} for text in counts[role]]
    fractions = [t for t in parts if re.fullmatch(r"\d*[.,]\d*[1-9]0*", t) and t not in marked]
    if roles.shape is Shape.COUNTS and "shape" not in found and 2 * len(fractions) > len(parts):
        answers = {
            str(shape): ReadOptions(shape=shape) for shape in (Shape.PERCENTAGES, Shape.SHARES)
        }
        raise QuestionError(f"Is {quoted(fractions[0])} a percentage, or a share of 1?", answers)
    wholes = [int(text[:-4]) for text in marked if re.fullmatch(r"\d+[.,]000", text)]
    plain = [int(text) for text in cells if text.isdecimal() and len(text) < 12]
    if "marks" not in found and 0 < len(wholes) == len(marked) and max([0, *plain]) <= max(wholes):
        marks = {f"{wholes[0]}": "decimals", f"{wholes[0]} thousand": "thousands"}
        answers = {text: ReadOptions(marks=mark) for text, mark in marks.items()}
        raise QuestionError(f"Is {quoted(marked[0])} {' or '.join(marks)}?", answers)
    return {}


def _blanks(roles: Roles, found: _Found) -> _Found:
    """People write a name once and leave the cells below it blank; but some forget the coin."""
    if "blanks" in found or roles.table.headings == _RECORDING:
        return {"blanks": "empty"}
    named = [roles.of[role][0] for role in (Role.TOSSER, Role.COIN) if roles.of.get(role)]
    is_blank = roles.table.body.codes[[column.index for column in named]] == 0
    if _is_counted(roles):  # Totals have no name or coin.
        rows = zip(*(column.head for column in named), strict=True)
        is_blank[:, [at for at, row in enumerate(rows) if any(map(words.TOTAL.fullmatch, row))]] = (
            False
        )
        is_blank[:, -1] = False
    for column, blanks in zip(named, is_blank, strict=True):
        if 0 < blanks[blanks.argmin() :].mean() < 0.5:
            if not roles.for_study:
                return {"blanks": "empty"}
            answers = {
                "a blank is the one above": ReadOptions(blanks="above"),
                "a blank is not known": ReadOptions(blanks="empty"),
            }
            raise QuestionError(f"Is a blank in {column} the one above, or not known?", answers)
    return {"blanks": "empty" if _is_counted(roles) and not is_blank.any() else "above"}


def _dates(roles: Roles, _: _Found) -> _Found:
    """Dates only put trials in order, so ones that could be two days are not worth a question."""
    body, columns = roles.table.body, roles.of.get(Role.DATE, []) if roles.for_study else []
    texts = {text for c in columns for text in body.texts_of(body.codes[c.index, :20_000]) if text}
    parts = filter(None, (re.match(r"(\d\d?)[-/.](\d\d?)[-/.]", text) for text in texts))
    days = [(int(found[1]), int(found[2])) for found in parts]
    day_first, month_first = (any(day[place] > 12 for day in days) for place in (0, 1))
    if not all(map(words.DAY.match, texts)) or (
        day_first == month_first and any(a != b for a, b in days)
    ):
        return {}
    return {"dates": "day-first" if day_first else "month-first"}
