"""Where a visitor answers a question about a file, or corrects how it is read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from fakecoin.files import Account, Direction, ReadOptions, Role, Shape, StartRule
from fakecoin.files.account import ShownColumn
from fakecoin.files.layout import NONE
from fakecoin.report.html import tag
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.text import plain
from fakecoin.ui.uploads.stored import Uploads

START_ANSWERS = {
    "Each toss started where the last one landed": ReadOptions(start=StartRule.CHAINED),
    "All started heads up": ReadOptions(start=StartRule.HEADS),
    "All started tails up": ReadOptions(start=StartRule.TAILS),
}

_COLUMNS_AT_FIRST = 12
_MOST_NAMES = 2_000
_ROLES = {
    NONE: "Not used",
    Role.SEQUENCE: "Heads and tails",
    Role.TOSSER: "Person",
    Role.TRIAL: "Trial or id",
    Role.TOSS_NUMBER: "Toss number",
    Role.LABEL: "Real or fake",
    Role.DATASET: "Data set",
    Role.VALID: "Valid, yes or no",
    Role.INVALID: "Failed, yes or no",
    Role.HEADS: "Heads",
    Role.TAILS: "Tails",
}
_STUDY_ROLES = {
    Role.START: "Start side",
    Role.COIN: "Coin",
    Role.DATE: "Date",
    Role.SAME_SIDE: "Same side",
    Role.OTHER_SIDE: "Other side",
    Role.TOSSES: "Number of tosses",
    Role.FREQUENCY: "How often",
    Role.HEADS_FROM_HEADS: "Heads, then heads",
    Role.TAILS_FROM_HEADS: "Heads, then tails",
    Role.HEADS_FROM_TAILS: "Tails, then heads",
    Role.TAILS_FROM_TAILS: "Tails, then tails",
    Role.STARTED_HEADS: "Started heads",
    Role.STARTED_TAILS: "Started tails",
}
_SEVERAL = {Role.SEQUENCE, Role.TOSSER}
"""Roles that a second column joins. Any other moves to the column that is given it."""
_TITLES = {Role.TOSSER: "People", Role.COIN: "Coins", Role.TRIAL: "Trials", Role.DATASET: "Parts"}
_WORDS = {
    "heads": ("Word for heads", "h or 1"),
    "tails": ("Word for tails", "t or 0"),
    "failed": ("For a failed toss", "x"),
    "missing": ("For padding", "NA"),
    "header": ("Line of the headings", "1, none or side"),
    "separator": ("Between cells", ", or tab"),
}
_CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "start": (
        "How tosses start",
        {
            StartRule.CHAINED: "Where the last toss landed",
            StartRule.SAME: "Always as their trial did",
            StartRule.HEADS: "Always heads up",
            StartRule.TAILS: "Always tails up",
            StartRule.INCLUDED: "The first letter is the start",
        },
    ),
    "shape": (
        "Each row holds",
        {
            Shape.TRIALS: "A whole trial",
            Shape.TOSSES: "One toss",
            Shape.COUNTS: "Counts",
            Shape.RUNNING_TOTALS: "Running totals",
            Shape.PERCENTAGES: "Percentages",
            Shape.SHARES: "Shares of 1",
        },
    ),
    "trials_in": (
        "Several columns of tosses",
        {Direction.ROWS: "Make one trial a row", Direction.COLUMNS: "Each hold their own"},
    ),
    "titles": ("Their titles name", _TITLES),
    "sheets": ("The sheets name", _TITLES),
    "lines": ("Lines under one name", {"joined": "Run on", "apart": "Each stand alone"}),
    "blanks": ("A blank name is", {"above": "The one above", "empty": "Not known"}),
    "dates": ("05/03 is", {"day-first": "5 March", "month-first": "May 3"}),
    "encoding": (
        "If names look wrong, try",
        {
            "utf-8": "Unicode (UTF-8)",
            "cp1252": "Western European",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "cp1255": "Hebrew",
            "cp1256": "Arabic",
            "cp1257": "Baltic",
            "mac-roman": "Old Mac",
            "cp932": "Japanese",
            "gb18030": "Simplified Chinese",
            "big5": "Traditional Chinese",
            "cp949": "Korean",
        },
    ),
}


def _change(uploads: Uploads[Any], names: Sequence[str], changes: ReadOptions) -> None:
    uploads.correct(names, lambda options: options.updated(changes))


def answer_buttons(
    uploads: Uploads[Any], account: Account, answers: Mapping[str, ReadOptions]
) -> None:
    with st.container(horizontal=True):
        for answer, changes in answers.items():
            st.button(
                plain(answer[0].upper() + answer[1:]),
                key=f"{uploads.key}-{account.file}-answer-{answer}",
                on_click=_change,
                args=(uploads, [account.file], changes),
                wrap=True,
            )


def preview(uploads: Uploads[Any], account: Account, has_starts: bool) -> None:
    """The first rows, with each column's role above it."""
    columns, name = account.columns, account.file
    key = f"{uploads.key}-{name}"
    if len(columns) > _COLUMNS_AT_FIRST and not st.toggle("Show every column", key=f"{key}-all"):
        chosen = sorted(columns, key=lambda column: not column.role)[:_COLUMNS_AT_FIRST]
        columns = [column for column in columns if column in chosen]
    roles = {column.numbers[0]: (column.numbers, column.role) for column in account.columns}
    # Once the options change, the boxes start afresh from what was then read.
    key += uploads.files[name].options.flags

    def give_role(box: str, first: int) -> None:
        changes = _with_role(roles, first, st.session_state[box])
        _change(uploads, [name], ReadOptions(columns=changes))

    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        for column in columns:
            labels = _ROLES | (_STUDY_ROLES if has_starts else {})
            now = column.role or NONE
            labels.setdefault(now, now.replace("_", " ").capitalize())
            with st.container(width=170, gap="xsmall"):
                box = f"{key}-{column.numbers[0]}"
                st.selectbox(
                    plain(f"What {column} holds"),
                    labels,
                    list(labels).index(now),
                    labels.__getitem__,
                    box,
                    on_change=give_role,
                    args=(box, column.numbers[0]),
                    label_visibility="collapsed",
                )
                st.html(_cells(column))


def _with_role(
    roles: Mapping[int, tuple[Sequence[int], Role | None]], first: int, role: str
) -> dict[Role, str]:
    """The columns of the roles that change, when one column is given a role."""
    numbers, old = roles[first]
    changes = {}
    for changed in {old, None if role == NONE else Role(role)}:
        kept = [own for at, (own, now) in roles.items() if now is changed and at != first]
        if changed == role:
            kept = [*kept, numbers] if changed in _SEVERAL else [numbers]
        if changed:
            changes[changed] = (
                ",".join(str(n) for n in sorted(n for own in kept for n in own)) or NONE
            )
    return changes


def _cells(column: ShownColumn) -> str:
    heading = column.heading if len(column.numbers) == 1 and column.heading else str(column)
    cells = (tag("div", "", cell or "\N{NO-BREAK SPACE}") for cell in column.first_cells)
    classes = "file-column" if column.role else "file-column unused"
    return tag("div", classes, tag("b", "", heading[:200]), *cells)


def settings_form(uploads: Uploads[Any], account: Account, has_starts: bool) -> None:
    options = uploads.files[account.file].options
    key, said = f"{uploads.key}-{account.file}-{options.flags}", options.said
    chosen: dict[str, Any] = {}
    with st.form(key, border=False):
        with st.container(horizontal=True):
            for name, (label, usual) in _WORDS.items():
                text = st.text_input(
                    label, said.get(name, ""), 20, f"{key}-{name}", placeholder=usual, width=155
                )
                chosen[name] = text.strip() or (text[:1] if name == "separator" else "")
        with st.container(horizontal=True):
            for name, (label, choices) in _CHOICES.items():
                if has_starts or name != "dates":
                    index = list(choices).index(said[name]) if said.get(name) in choices else None
                    chosen[name] = st.selectbox(
                        label,
                        choices,
                        index,
                        choices.__getitem__,
                        f"{key}-{name}",
                        placeholder="As the file suggests",
                        width=240,
                    )
        with st.container(horizontal=True, vertical_alignment="center"):
            submitted = st.form_submit_button("Read it again", type="primary")
            is_reset = bool(said) and st.form_submit_button("Undo all corrections")
            for_all = len(uploads.files) > 1 and st.checkbox("For every file", key=f"{key}-every")
    if submitted or is_reset:
        with reporting_errors():
            fields = {name: value or vars(ReadOptions())[name] for name, value in chosen.items()}
            names = uploads.files if for_all else [account.file]
            uploads.correct(
                names, lambda now: ReadOptions() if is_reset else replace(now, **fields)
            )
            st.rerun()


def merge_form(uploads: Uploads[Any], names: Sequence[str]) -> None:
    """Two spellings of one person or coin. A merge holds for all the files."""
    merges = {
        old: new for file in uploads.files.values() for old, new in file.options.merge.items()
    }
    if len(names) < 2 and not merges:
        return
    key = f"{uploads.key}-merge-{len(merges)}"

    def merge() -> None:
        old, new = st.session_state[f"{key}-old"], st.session_state[f"{key}-new"]
        if old and new and old != new:
            _change(uploads, list(uploads.files), ReadOptions(merge={old: new}))

    def part() -> None:
        uploads.correct(uploads.files, lambda options: replace(options, merge={}))

    with (
        st.expander("Merge names", icon=":material/merge:", key=f"{uploads.key}-merging"),
        st.form(key, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        for side, label in ("old", "This person or coin"), ("new", "is the same as"):
            st.selectbox(label, names[:_MOST_NAMES], None, key=f"{key}-{side}", width=240)
        st.form_submit_button("Merge", on_click=merge)
        if merges:
            st.form_submit_button("Undo the merges", on_click=part)
