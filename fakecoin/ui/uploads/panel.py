"""The uploader, and under it the account of how each file was read."""

from pathlib import Path
from typing import Any

import streamlit as st

from fakecoin.files import Account, QuestionError
from fakecoin.files.account import NO_STARTS
from fakecoin.report.reading import cautions, details, names_in, totals
from fakecoin.ui.frame import add_style
from fakecoin.ui.text import plain
from fakecoin.ui.uploads.corrections import (
    START_ANSWERS,
    answer_buttons,
    merge_form,
    preview,
    settings_form,
)
from fakecoin.ui.uploads.stored import AnyReading, Uploads, take_files
from fakecoin.wording import counted

_PROBLEMS_SHOWN = 3
_REMARKS_SHOWN = 5
_NOT_IN_THE_PREVIEW = "Letters", "Start sides"


def upload_panel(
    uploads: Uploads[AnyReading], label: str, *, has_starts: bool = False
) -> AnyReading | None:
    add_style(Path(__file__).with_name("preview.css"))
    take_files(uploads, label)
    with st.container():  # So that the spinner's going moves nothing below it.
        reading, accounts = uploads.read()
    skipped = [account for account in accounts if account.problem]
    read = [account for account in accounts if not account.problem]
    for account in skipped[:_PROBLEMS_SHOWN]:
        _problem(uploads, account, has_starts)
    if len(skipped) > _PROBLEMS_SHOWN:
        waiting = ", ".join(account.file for account in skipped[_PROBLEMS_SHOWN:])
        st.caption(f"Also left out, and shown once these are settled: {plain(waiting[:1000])}")
    if read:
        with st.container(border=True, key=f"{uploads.key}-accounts"):
            if len(read) == 1 or _asks_for_accounts(uploads, read):
                _accounts(uploads, read, has_starts)
                merge_form(uploads, names_in(read))
    return reading


def _problem(uploads: Uploads[Any], account: Account, has_starts: bool) -> None:
    with st.container(border=True):
        name, problem = plain(account.file), account.problem
        if isinstance(problem, QuestionError):
            text = f"**{name}** is left out until you answer. {plain(str(problem))}"
            st.warning(text, icon=":material/help:")
            answer_buttons(uploads, account, problem.answers)
        else:
            st.error(f"**{name}** is left out. {plain(str(problem))}", icon=":material/error:")
        preview(uploads, account, has_starts)
        _actions(uploads, account, has_starts)


def _asks_for_accounts(uploads: Uploads[Any], accounts: list[Account]) -> bool:
    """Many files get one line at first, which leaves their result on the screen."""
    total = sum(account.tosses for account in accounts)
    line = f"**{len(accounts):,} files read**: {total:,} {accounts[0].unit} kept"
    if doubtful := sum(bool(cautions(account)) for account in accounts):
        line += f" :orange-badge[{counted(doubtful, 'file')} worth a look]"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(line)
        is_open = st.toggle("Check or correct them", key=f"{uploads.key}-checking")
        st.button(
            "Remove all",
            key=f"{uploads.key}-remove-all",
            type="tertiary",
            on_click=uploads.remove,
            args=tuple(uploads.files),
        )
    return is_open


def _accounts(uploads: Uploads[Any], accounts: list[Account], has_starts: bool) -> None:
    accounts = sorted(accounts, key=lambda account: not cautions(account))
    account = accounts[0]
    if len(accounts) > 1:
        _overview(accounts)
        by_name = {account.file: account for account in accounts}
        account = by_name[
            st.selectbox("See how a file was read", by_name, key=f"{uploads.key}-chosen")
        ]
    st.markdown(f":material/check_circle: **{plain(account.file)}**: {totals(account)}")
    preview(uploads, account, has_starts)
    shown = {name: text for name, text in details(account).items() if name in _NOT_IN_THE_PREVIEW}
    lines = [f"**{name}:** {plain(text)}" for name, text in shown.items()]
    remarks = [f"- {plain(str(remark))}" for remark in account.remarks]
    st.markdown("  \n".join(lines) + "\n" + "\n".join(remarks[:_REMARKS_SHOWN]))
    if more := remarks[_REMARKS_SHOWN:]:
        st.expander(f"{len(more)} more").markdown("\n".join(more))
    if has_starts and account.starts == NO_STARTS:
        answer_buttons(uploads, account, START_ANSWERS)
    _actions(uploads, account, has_starts)


def _overview(accounts: list[Account]) -> None:
    count = st.column_config.NumberColumn(format="localized")
    st.dataframe(
        {
            "File": [account.file for account in accounts],
            "Kept": [account.tosses for account in accounts],
            "Failed": [account.failed for account in accounts],
            "Read as": [account.shape for account in accounts],
            "Worth a look": ["; ".join(cautions(account)[:3]) for account in accounts],
        },
        hide_index=True,
        column_config={
            "Kept": count,
            "Failed": count,
            "Worth a look": st.column_config.Column(width=560),
        },
    )


def _actions(uploads: Uploads[Any], account: Account, has_starts: bool) -> None:
    key = f"{uploads.key}-{account.file}"
    with st.container(horizontal=True, vertical_alignment="center"):
        is_open = st.toggle("More corrections", key=f"{key}-open")
        st.button(
            "Remove this file",
            key=f"{key}-remove",
            type="tertiary",
            icon=":material/delete:",
            on_click=uploads.remove,
            args=(account.file,),
        )
    if is_open:
        settings_form(uploads, account, has_starts)
