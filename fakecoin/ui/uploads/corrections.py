"""Forms in which a visitor answers a question about a file, or corrects how it is read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from fakecoin.files import Account, Direction, ReadOptions, Role, StartRule
from fakecoin.files.options import NO_COLUMN
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.text import plain
from fakecoin.ui.uploads.shelf import Shelf

START_ANSWERS = {
    "Each toss started where the last one landed": ReadOptions(start=StartRule.CHAINED),
    "All started heads up": ReadOptions(start=StartRule.HEADS),
    "All started tails up": ReadOptions(start=StartRule.TAILS),
}

_ROLES = {
    Role.SEQUENCE: "Heads and tails",
    Role.TOSSER: "Person",
    Role.TRIAL: "Trial or id",
}
_SEQUENCE_ROLES = {Role.LABEL: "Real or fake"}
_STUDY_ROLES = {Role.START: "Start side", Role.COIN: "Coin", Role.DATE: "Date"}
_COUNT_ROLES = {
    Role.SAME_SIDE: "Same side",
    Role.HEADS: "Count of heads",
    Role.TOSSES: "Count of tosses",
}
_START_RULES = {
    StartRule.FILE: "As the file says",
    StartRule.CHAINED: "Where the last toss landed",
    StartRule.SAME: "Always on the side given for the trial",
    StartRule.HEADS: "Always heads up",
    StartRule.TAILS: "Always tails up",
    StartRule.INCLUDED: "The sequence includes the start, as its first letter",
}


def answer_buttons(shelf: Shelf[Any], account: Account, answers: Mapping[str, ReadOptions]) -> None:
    options = shelf.uploads[account.file].options
    with st.container(horizontal=True):
        for answer, changes in answers.items():
            st.button(
                plain(answer),
                key=f"{shelf.key}-{account.file}-answer-{answer}",
                on_click=shelf.correct,
                args=(account.file, options.updated(changes)),
            )


def correction_form(shelf: Shelf[Any], account: Account, has_starts: bool) -> None:
    options = shelf.uploads[account.file].options
    # Once the options change, the form starts afresh from what was then read.
    key = f"{shelf.key}-{account.file}-{options}"
    roles = _ROLES | (_STUDY_ROLES if has_starts else _SEQUENCE_ROLES)
    if has_starts and not any(column.role is Role.SEQUENCE for column in account.columns):
        roles |= _COUNT_ROLES
    with st.form(key, border=False):
        columns = _column_choices(account, roles, key)
        with st.container(horizontal=True):
            heads, tails, failed = (
                st.text_input(label, value, 20, f"{key}-{label}", placeholder=usual, width=155)
                for label, value, usual in [
                    ("Letter for heads", options.heads, "h or 1"),
                    ("Letter for tails", options.tails, "t or 0"),
                    ("For a failed toss", options.failed, "x"),
                ]
            )
            rules = list(_START_RULES) if has_starts else [StartRule.FILE, StartRule.INCLUDED]
            start = st.selectbox(
                "How tosses start",
                rules,
                rules.index(options.start) if options.start in rules else 0,
                _START_RULES.__getitem__,
                f"{key}-rule",
                width=380,
            )
            trials_in = options.trials_in and st.selectbox(
                "Trials run along", Direction, [*Direction].index(options.trials_in), width=155
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            submitted = st.form_submit_button("Read it again", type="primary")
            for_all = len(shelf.uploads) > 1 and st.checkbox(
                "Use these letters and starts for every file", key=f"{key}-all"
            )
    if not submitted:
        return
    with reporting_errors():
        shared = ReadOptions(heads=heads.strip(), tails=tails.strip(), failed=failed, start=start)
        for name, upload in shelf.uploads.items() if for_all else ():
            own = upload.options
            shelf.correct(name, replace(shared, columns=own.columns, trials_in=own.trials_in))
        columns = {**options.columns, **columns}
        shelf.correct(account.file, replace(shared, columns=columns, trials_in=trials_in))
        st.rerun()


def _column_choices(account: Account, roles: dict[Role, str], key: str) -> dict[Role, str]:
    """The roles that the visitor has moved to another column."""
    labels = {NO_COLUMN: "None"} | {
        str(column.number): f"{column.heading or f'Column {column.number}'}: {column.example[:16]}"
        for column in account.columns
    }
    found = {column.role: str(column.number) for column in account.columns}
    moved = {}
    st.markdown("Which column holds what?")
    with st.container(horizontal=True):
        for role, label in roles.items():
            now = found.get(role, NO_COLUMN)
            index = list(labels).index(now)
            choice = st.selectbox(
                label, labels, index, labels.__getitem__, f"{key}-{role}", width=155
            )
            if choice != now:
                moved[role] = choice
    return moved
