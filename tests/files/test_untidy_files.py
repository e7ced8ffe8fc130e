"""The same trials, saved in many untidy ways, give the same totals."""

from itertools import zip_longest
from textwrap import wrap

import pytest

from tests.files.made_up import WORDS, make_trials, read, totals_of, true_totals, workbook

SCRIPT = "Date, Coin, Start, Sequence"
HEADER = "person,sequence_id,coin,start,sequence"
HEADINGS = HEADER.split(",")


def script(trials, coin="1EUR"):
    return [f"{t.date},{coin},{t.word},{t.keys}" for t in trials]


def rows(trials, coin="1EUR"):
    return [["Tosser A", t.number, coin, t.start, t.keys] for t in trials]


def lines(trials, separator=",", coin="1EUR"):
    return [separator.join(map(str, row)) for row in rows(trials, coin)]


def second(trials, change):
    """A clean file, but for its second trial."""
    return [HEADER, *lines(trials[:1]), change(trials[1]), *lines(trials[2:])]


def in_letters(text, letters):
    return text.translate(str.maketrans("htx", letters))


def down_columns(trials):
    return list(zip_longest(*(t.keys for t in trials), fillvalue=""))


def dutch(keys):
    return " ".join({"h": "kop", "t": "munt", "x": "x"}[key] for key in keys)


FORMS = {
    # Headers
    "repeated header": lambda ts: [SCRIPT, *script(ts[:2]), SCRIPT, *script(ts[2:])],
    "header before every row": lambda ts: [x for line in script(ts) for x in (SCRIPT, line)],
    "header only in the second run": lambda ts: [*script(ts[:1]), SCRIPT, *script(ts[1:])],
    "header of another script later": lambda ts: [SCRIPT, *script(ts[:2]), HEADER, *lines(ts[2:])],
    "header lacks a column": lambda ts: ["Coin, Start, Sequence", *script(ts)],
    "header has a column too many": lambda ts: ["Date,Time,Coin,Start,Sequence", *script(ts)],
    "header in the wrong order": lambda ts: ["Date,Start,Coin,Sequence", *script(ts)],
    "header with the sequence first": lambda ts: ["Sequence,Start,Coin,Date", *script(ts)],
    "header without a line break": lambda ts: SCRIPT + "\n".join(script(ts)),
    "header with other separators": lambda ts: [HEADER.replace(",", ";"), *lines(ts)],
    "unknown headings": lambda ts: ["quand,pièce,start,lancers", *script(ts)],
    "Dutch headings": lambda ts: ["Naam;Nr;Munt;Beginzijde;Worpen", *lines(ts, ";")],
    "German headings": lambda ts: ["Name;Durchgang;Münze;Startseite;Ergebnis", *lines(ts, ";")],
    "headings as questions": lambda ts: [
        "Your name,Trial #,Which coin did you use?,Starting side (h/t),Results (h/t/x)",
        *lines(ts),
    ],
    "tosses headed trial": lambda ts: ["person,n,coin,start,trial", *lines(ts)],
    "title, group row and units": lambda ts: [
        "My coin tosses", "", "About,,,Tosses,", HEADER, "text,no.,type,h/t,h/t/x", *lines(ts)
    ],
    "title without a header": lambda ts: ["Coin tosses", *script(ts)],
    "row names from R": lambda ts: [
        HEADER, *(f'"{i + 1}",{line}' for i, line in enumerate(lines(ts)))
    ],
    # Separators and quotes
    "whole lines in quotes": lambda ts: [f'"{line}"' for line in [SCRIPT, *script(ts)]],
    "quoted lines with inner quotes": lambda ts: [
        HEADER, *(f'"Tosser A,{t.number},""0,50 EUR"",""{t.start}"",""{t.keys}""";;' for t in ts)
    ],
    "one line in quotes": lambda ts: second(ts, lambda t: f'"{lines([t])[0]}"'),
    "semicolons from halfway": lambda ts: [HEADER, *lines(ts[:2]), *lines(ts[2:], ";")],
    "tabs in one line": lambda ts: second(ts, lambda t: lines([t], "\t")[0]),
    "two separators in each line": lambda ts: [f"{t.date};1EUR,{t.word},{t.keys}" for t in ts],
    "a column added in Excel": lambda ts: [
        SCRIPT + ";valid", *(f"{line};100" for line in script(ts))
    ],
    "decimal comma among semicolons": lambda ts: lines(ts, ";", "0,50 EUR"),
    "spaces": lambda ts: ["nr start sequence", *(f"{t.number} {t.start} {t.keys}" for t in ts)],
    "write.table": lambda ts: [
        '"coin" "start" "sequence"', *(f'"{t.number}" "1 euro" "{t.start}" "{t.keys}"' for t in ts)
    ],
    "start, colon, tosses": lambda ts: [f"{t.word}: {t.keys}" for t in ts],
    "start and tosses alone": lambda ts: [f"{t.start},{t.keys}" for t in ts],
    "Markdown table": lambda ts: [
        "| start | sequence |", "|---|---|", *(f"| {t.start} | {t.keys} |" for t in ts)
    ],
    "Python lists": lambda ts: ["start,sequence", *(f'{t.start},"{list(t.keys)}"' for t in ts)],
    "stray quote": lambda ts: second(ts, lambda t: f'Tosser A,2,"1EUR,{t.start},{t.keys}'),
    "ditto marks": lambda ts: [HEADER, *lines(ts[:1]), *lines(ts[1:], coin='"')],
    "line break in a quoted cell": lambda ts: second(
        ts, lambda t: f'Tosser A,2,1EUR,{t.start},"{t.keys[:20]}\n{t.keys[20:]}"'
    ),
    "UTF-16 with tabs": lambda ts: "\r\n".join(lines(ts, "\t", "€1")).encode("utf-16"),
    "Windows-1252": lambda ts: "\r\n".join(lines(ts, ";", "€1")).encode("cp1252"),
    "joined files with marks": lambda ts: [
        "\ufeff" + HEADER, *lines(ts[:2]), "\ufeff" + HEADER, *lines(ts[2:])
    ],
    # Ragged rows
    "comma in one coin": lambda ts: second(ts, lambda t: lines([t], coin="0,50 EUR")[0]),
    "comma in every coin": lambda ts: [HEADER, *lines(ts, coin="0,50 EUR")],
    "comma in every coin, no header": lambda ts: script(ts, "0,50 EUR"),
    "comma in a coin's description": lambda ts: [HEADER, *lines(ts, coin="50 cents, Euro")],
    "a cell left out": lambda ts: second(ts, lambda t: f"Tosser A,1EUR,{t.start},{t.keys}"),
    "a doubled comma": lambda ts: second(ts, lambda t: f"Tosser A,2,1EUR,{t.start},,{t.keys}"),
    "start and coin swapped once": lambda ts: second(
        ts, lambda t: f"Tosser A,2,{t.start},1EUR,{t.keys}"
    ),
    "comma typed in a sequence": lambda ts: second(
        ts, lambda t: f"Tosser A,2,1EUR,{t.start},{t.keys[:-3]},{t.keys[-3:]}"
    ),
    "comma typed early in a sequence": lambda ts: second(
        ts, lambda t: f"Tosser A,2,1EUR,{t.start},{t.keys[:1]},{t.keys[1:]}"
    ),
    "semicolon typed in a sequence": lambda ts: second(
        ts, lambda t: f"Tosser A,2,1EUR,{t.start},{t.keys[:20]};{t.keys[20:]}"
    ),
    "sequences over four cells": lambda ts: [
        "start,sequence,,,",
        *(",".join([t.start, *wrap(t.keys, 10)]) for t in ts),
    ],
    "sequences in named halves": lambda ts: [
        "start,tosses 1-20,tosses 21-40", *(f"{t.start},{t.keys[:20]},{t.keys[20:]}" for t in ts)
    ],
    "sequences in fives": lambda ts: [",".join([t.word, *wrap(t.keys, 5)]) for t in ts],
    "two trials on one line": lambda ts: [SCRIPT, "".join(script(ts[:2])), *script(ts[2:])],
    "tosses on the line below": lambda ts: second(
        ts, lambda t: f"Tosser A,2,1EUR,{t.start},\n{t.keys}"
    ),
    "full stop for a comma": lambda ts: second(ts, lambda t: f"Tosser A,2,1EUR,{t.start}.{t.keys}"),
    "name written once": lambda ts: [
        HEADER, *lines(ts[:1]), *(f",{t.number},,{t.start},{t.keys}" for t in ts[1:])
    ],
    "name in other capitals": lambda ts: second(ts, lambda t: lines([t])[0].upper()),
    # Notes and totals
    "notes between trials": lambda ts: [
        HEADER, *lines(ts[:2]), "lunch, then the other hand", "# that was that", *lines(ts[2:])
    ],
    "note inside a sequence": lambda ts: second(
        ts, lambda t: f"Tosser A,2,1EUR,{t.start},{t.keys[:9]} (hit the table) {t.keys[9:]}"
    ),
    "note after a sequence": lambda ts: second(ts, lambda t: lines([t])[0] + " that hit the hat"),
    "note in the next cell": lambda ts: second(ts, lambda t: lines([t])[0] + ",that was tight"),
    "stray keys": lambda ts: second(
        ts, lambda t: f"Tosser A,2,1EUR,{t.start},g{t.keys[:9]}yj\x1b[D{t.keys[9:]}5\\"
    ),
    "stray key beside a space": lambda ts: second(
        ts, lambda t: f"Tosser A,2,1EUR,{t.start},{t.keys[:-1]} y{t.keys[-1]}"
    ),
    "summary below": lambda ts: [
        HEADER, *lines(ts), "", "total,heads,tails", "240,118,122", ",,,,heads", ",,,,118"
    ],
    "legend below": lambda ts: [HEADER, *lines(ts), "h = heads", "t,tails", ",,,,x = failed"],
    "trials not yet tossed": lambda ts: [
        HEADER, *lines(ts), *(f"Tosser A,{n},1EUR,," for n in range(60, 99))
    ],
    "start side in captions": lambda ts: [
        "Name: Tosser A", "Coin: 1 euro", *(x for t in ts for x in (f"Start: {t.word}", t.keys))
    ],
    "numbered blocks": lambda ts: [
        x for t in ts for x in (f"Trial {t.number}", f"Start: {t.start}", t.keys, "")
    ],
    "start word on the line above": lambda ts: [x for t in ts for x in (t.word, t.keys)],
    "sums beside the trials": lambda ts: [
        HEADER + ",,total,240", *(line + ",,h,118" for line in lines(ts[:1])), *lines(ts[1:])
    ],
    # Other columns
    "last landing beside the start": lambda ts: [
        "start,sequence,end", *(f"{t.start},{t.keys},{t.valid[-1]}" for t in ts)
    ],
    "columns in reverse, no header": lambda ts: [f"{t.keys},{t.word},1EUR" for t in ts],
    "own counts beside the tosses": lambda ts: [
        "start,sequence,heads,tails,same side,n", *(f"{t.start},{t.keys},20,20,1,40" for t in ts)
    ],
    "initials that look like tosses": lambda ts: [
        "name,start,sequence", *(f"TH,{t.start},{t.keys}" for t in ts)
    ],
    "keys that change": lambda ts: [
        "key_heads;key_tails;key_fail;start;sequence",
        *(
            ";".join([*keys, in_letters(t.start, keys), in_letters(t.keys, keys)])
            for t, keys in zip(ts, ["jkl", "thx", "10-", "xyz"] * len(ts), strict=False)
        ),
    ],
    "keys noted, but h and t written": lambda ts: [
        "key_heads,key_tails,key_fail,start,sequence", *(f"j,k,l,{t.start},{t.keys}" for t in ts)
    ],
    "Dutch words": lambda ts: ["begin;worpen", *(f"{dutch(t.start)};{dutch(t.keys)}" for t in ts)],
    "ones and zeros": lambda ts: [
        "start,sequence", *(in_letters(f"{t.start},{t.keys}", "10x") for t in ts)
    ],
    # A cell for every toss
    "cells along a row": lambda ts: [
        "person,start," + ",".join(map(str, range(1, len(ts[0].keys) + 1))) + ",total",
        *(",".join(["Tosser A", t.start, *t.keys, "38"]) for t in ts),
    ],
    "unquoted commas between tosses": lambda ts: [
        "start,sequence", *(",".join([t.start, *t.valid]) for t in ts)
    ],
    "start word, then cells": lambda ts: [",".join([t.word, *t.keys]) for t in ts],
    "cells down a column, with totals": lambda ts: workbook(
        Sheet=[
            ["Marathon"],
            ["Trial", *(t.number for t in ts)],
            ["Coin", *["1EUR"] * len(ts)],
            ["Start", *(t.word for t in ts)],
            *([line + 1, *cells] for line, cells in enumerate(down_columns(ts))),
            ["Total", *(len(t.valid) for t in ts)],
        ]
    ),
    "cells down a column, with the last side": lambda ts: [
        ";".join(row)
        for row in [
            ["start", *(t.start for t in ts)],
            *(["", *cells] for cells in down_columns(ts)),
            ["end", *(t.valid[-1] for t in ts)],
        ]
    ],
    "columns that begin with a start word": lambda ts: [
        ";".join(row)
        for row in [[f"Trial {t.number}" for t in ts], [t.word for t in ts], *down_columns(ts)]
    ],
    "blocks of columns": lambda ts: [
        ";".join(map(str, row))
        for part in (ts[:3], ts[3:])
        if part
        for row in [
            ["Sequence", *(t.number for t in part)],
            ["starting_side", *(t.word for t in part)],
            *(["", *cells] for cells in down_columns(part)),
        ]
    ],
    "a table on its side": lambda ts: [
        ",".join(map(str, row)) for row in zip(HEADINGS, *rows(ts), strict=True)
    ],
    # A row for every toss
    "start and landing": lambda ts: [
        "toss,start,result",
        *(f"{n},{WORDS[a]},{WORDS[b]}" for t in ts for n, (a, b) in enumerate(t.pairs)),
    ],
    "start and landing, no header": lambda ts: [f"{a},{b}" for t in ts for a, b in t.pairs],
    "start and landing, with sums": lambda ts: [
        "start,landed", *(f"{a},{b}" for t in ts for a, b in t.pairs), ",heads,118", ",tails,122"
    ],
    "start and landing, comma in the coin": lambda ts: [
        "coin,start,end", *(f"0,50 EUR,{a},{b}" for t in ts for a, b in t.pairs)
    ],
    "start and success": lambda ts: [
        "start,same side", *(f"{a},{str(a == b).upper()}" for t in ts for a, b in t.pairs)
    ],
    "start only on a trial's first row": lambda ts: [
        "trial,toss,start,outcome",
        *(f"{t.number},{n},{t.start * (n == 0)},{key}" for t in ts for n, key in enumerate(t.keys)),
    ],
    # Workbooks
    "a sheet a day, notes and a summary": lambda ts: workbook(
        Notes=[["h", "heads"], ["t", "tails"], ["x", "failed"]],
        Monday=[HEADINGS, *rows(ts[:2])],
        Tuesday=rows(ts[2:]),
        Summary=[["person", "same_side", "tosses"], ["Tosser A", 120, 240]],
    ),
    "lines in one column of a sheet": lambda ts: workbook(
        Sheet=[[line] for line in [SCRIPT, *script(ts)]]
    ),
    "table away from the corner": lambda ts: workbook(
        Sheet=[[], *([None, *row] for row in [["Tosses"], HEADINGS, *rows(ts), [""] * 4 + [100]])]
    ),
}  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_totals_of_the_trials(form):
    for seed, count in enumerate([3, 6, 25]):
        trials = make_trials(count, seed=seed)
        study = read(FORMS[form](trials)).study
        assert totals_of(study) == true_totals(trials)
        assert {trial.tosser for trial in study.trials} <= {"Tosser A", "TH"}
