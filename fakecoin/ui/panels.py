"""Working out a result once, showing it, and offering it for download."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from fakecoin.progress import Progress
from fakecoin.report.panels import TEXT, Panel, ResultTable
from fakecoin.ui.charts import show_chart
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.store import remembered
from fakecoin.ui.text import plain

_Result = TypeVar("_Result")
_SHORT_TABLE = 16


def worked_out(name: str, key: object, label: str, job: Callable[[Progress], _Result]) -> _Result:
    """A heavy job's result, kept under ``name`` for as long as ``key`` is equal."""

    def run() -> _Result:
        with heavy_job(label) as progress:
            return job(progress)

    return remembered(name, key, run)


def show_panel(panel: Panel, key: str | None = None) -> None:
    """The note goes under the title or, without one, at the end."""
    if panel.title:
        st.markdown(f"##### {plain(panel.title)}")
        st.caption(plain(panel.note))
    if panel.figure:
        show_chart(panel.figure, key=key or panel.title or None)
    if isinstance(panel.table, ResultTable):
        show_table(panel.table)
    elif panel.table:
        st.html(panel.table)
    if not panel.title:
        st.caption(plain(panel.note))


def show_table(table: ResultTable) -> None:
    formats = {
        heading: st.column_config.NumberColumn(format=f"%{form}")
        for heading, form in table.columns.items()
        if form != TEXT
    }
    st.dataframe(
        table.frame(),
        height="content" if len(table.rows) <= _SHORT_TABLE else "auto",
        hide_index=True,
        column_config=formats,
        placeholder="",
    )


def offer(label: str, content: Callable[[], str | bytes], file_name: str, **options: Any) -> None:
    """A download that is made only when it is asked for."""
    icon = ":material/download:"
    st.download_button(label, content, file_name, on_click="ignore", icon=icon, **options)


def offer_table(
    label: str, columns: Callable[[], Mapping[str, Sequence[object]]], file_name: str
) -> None:
    def content() -> bytes:
        from fakecoin.files.export import rows_to_csv  # Compare opens without the readers.

        table = columns()
        return rows_to_csv(list(table), zip(*table.values(), strict=True))

    offer(label, content, file_name)
