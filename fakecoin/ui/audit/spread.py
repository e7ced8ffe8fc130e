"""Successes per trial against the binomial: the thesis's figure 2."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from fakecoin.report import charts, colours
from fakecoin.study.audit import Audit
from fakecoin.study.audit.findings import describe_spread
from fakecoin.study.audit.spread import Spread
from fakecoin.ui.audit.summary import heading, list_check
from fakecoin.ui.charts import show_chart
from fakecoin.ui.text import plain


def draw(audit: Audit) -> None:
    spreads = sorted(audit.spreads, key=lambda s: (not s.flagged, s.p_value is None, s.p_value))
    heading("Spread")
    list_check(audit, "Spread")
    st.caption(
        "In 100 real tosses, anything from 40 to 60 successes is ordinary. People who make up or "
        "tidy their results often stay too close to 50."
    )
    left, right = st.columns(2, gap="large")
    with left:
        by_name = {spread.tosser: spread for spread in spreads}
        spread = by_name[st.selectbox("The trials of", by_name)]
        show_chart(_histogram(spread))
        if not spread.flagged:
            st.caption(plain(describe_spread(spread)))
    with right:
        _table(spreads)
        st.caption(
            "Spread is the variance between trials over the binomial's, so 1 is a coin's. The "
            "p-value is a two-sided chi-squared test. A flag also allows for the number of "
            "tossers, and for a rate that drifts a little with practice."
        )


def _histogram(spread: Spread) -> go.Figure:
    observed, expected = spread.histogram()
    shown = np.flatnonzero((observed > 0) | (expected > 0.003 * expected.max()))
    counts = np.arange(shown[0], shown[-1] + 1)
    colour = colours.FAKE if spread.flagged else colours.ACCENT
    bars = {"type": "bar", "name": "Reported", "y": observed[counts], "marker": {"color": colour}}
    curve = {
        "type": "scatter",
        "mode": "lines",
        "name": f"Binomial at {spread.rate:.1%}",
        "y": expected[counts].round(3),
        "line": {"color": colours.NEUTRAL, "width": 3},
    }
    successes = "Heads" if spread.success == "heads" else "Same-side tosses"
    traces = [trace | {"x": counts} for trace in (bars, curve)]
    return charts.chart(traces, x=f"{successes} in a trial", y="Trials")


def _table(spreads: Sequence[Spread]) -> None:
    st.dataframe(
        {
            "Tosser": [spread.tosser for spread in spreads],
            "Verdict": [spread.verdict for spread in spreads],
            "Trials": [len(spread.sizes) for spread in spreads],
            "Spread": [spread.variance_ratio for spread in spreads],
            "p-value": [spread.p_value for spread in spreads],
        },
        hide_index=True,
        placeholder="–",
        column_config={
            "Spread": st.column_config.NumberColumn(format="%.2f"),
            "p-value": st.column_config.NumberColumn(format="%.2g"),
        },
    )
