"""The paper's tables beside ours."""

import html

import streamlit as st

from fakecoin.reproduce import Table, reproduce
from fakecoin.ui.jobs import heavy_job

# The same for every visitor, so it is worked out once. Streamlit's caches cannot show progress.
_tables: list[Table] = []


def show_paper() -> None:
    st.markdown(
        "The fakers here come from Kouritzin, Newton, Orsten and Wilson, *On Detecting Fake Coin "
        "Flip Sequences* (2008). We recompute its tables, as `fakecoin reproduce` does."
    )
    offer = st.empty()
    if not _tables and offer.button("Recompute the tables (a few seconds)", type="primary"):
        offer.empty()
        with heavy_job("Recomputing the paper's tables…") as report:
            _tables[:] = reproduce(progress=report).tables()
    for table in _tables:
        st.subheader(table.title, anchor=False)
        st.markdown(f"{table.about} {table.finding}")
        rows = [_row("th", table.headings), *(_row("td", row) for row in table.rows)]
        st.html(f'<table class="figures">{"".join(rows)}</table>')


def _row(tag: str, cells: tuple[str, ...]) -> str:
    return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"
