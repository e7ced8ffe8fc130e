"""Drawing the study page. Only the open tab is computed, and each result only once."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from fakecoin.files.export import study_to_csv, tables_to_xlsx
from fakecoin.study.analysis import Analysis
from fakecoin.study.tables import Table, all_tables
from fakecoin.study.verdict import verdict
from fakecoin.study.wording import OUTCOME_WORDS
from fakecoin.ui.charts import show_chart
from fakecoin.ui.frame import PAGES
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.study import panels
from fakecoin.ui.study.chooser import ChosenStudy
from fakecoin.ui.study.controls import Models, RatesView
from fakecoin.ui.study.panels import Panel, Progress
from fakecoin.ui.text import plain
from fakecoin.wording import counted

if TYPE_CHECKING:
    import pandas as pd

_Result = TypeVar("_Result")

_SHORT_TABLE = 16


class StudyViews:
    """One visitor's current analysis, with what has been computed from it so far."""

    def __init__(self, chosen: ChosenStudy, analysis: Analysis) -> None:
        self._chosen, self._analysis = chosen, analysis
        self._results: dict[Hashable, Any] = {}

    @classmethod
    def of(
        cls, chosen: ChosenStudy, rates: RatesView, models: Models, left_out: tuple[str, ...]
    ) -> "StudyViews":
        """Kept in the visitor's own session until a choice changes the analysis."""
        choices = chosen.key, rates.estimate_priors, models, left_out
        if st.session_state.get("study_choices") != choices:
            usual = Analysis(chosen.study, estimate_priors=rates.estimate_priors, left_out=left_out)
            if models.is_thesis:
                analysis = replace(usual, thesis_priors=models.priors)
            else:
                analysis = replace(usual, priors=models.priors)
            st.session_state.update(study_choices=choices, study_views=cls(chosen, analysis))
        views: StudyViews = st.session_state["study_views"]
        return views

    def verdict(self) -> None:
        judged = self._once("verdict", "Weighing the evidence…", lambda _: verdict(self._analysis))
        counts = self._analysis.counts
        size = f"{counted(counts.tosses, 'toss')} by {counted(len(counts.tossers), 'tosser')}"
        if coins := sum(map(bool, counts.coins)):
            size += f" with {counted(coins, 'coin')}"
        words, figures = st.container(border=True, key="verdict").columns([7, 2], gap="medium")
        with words, st.container(gap="xsmall"):
            st.caption(size)
            st.subheader(judged.headline, anchor=False)
            st.markdown("\n".join(f"- {plain(reason)}" for reason in judged.reasons))
        with figures, st.container(horizontal=True):
            for outcome, label in OUTCOME_WORDS.items():
                if self._analysis.tells(outcome):
                    value, low, high = self._analysis.pooled(outcome)
                    st.metric(
                        f"{label} overall",
                        f"{value:.2%}",
                        delta_description=f"{low:.2%} to {high:.2%}",
                        help="With its 95% interval, as if all tossers and coins were alike.",
                        width=150,
                    )

    def rates(self, view: RatesView) -> None:
        forest = self._panel(panels.rates, view.outcome, view.grouping)
        left, right = st.columns([3, 2], gap="large")
        with left:
            _draw(replace(forest, table=None))
        with right:
            _draw(self._panel(panels.prior_and_posterior, view.outcome))
        if forest.table:
            _draw_table(forest.table)

    def evidence(self, models: Models) -> None:
        for panel in [panels.thesis_models] if models.is_thesis else [panels.claims, panels.models]:
            _draw(self._panel(panel))

    def slow_panels(self, heading: str) -> None:
        """Two side by side, and the rest below."""
        columns = iter(st.columns(2, gap="large"))
        for panel in panels.SLOW_PANELS[heading]:
            with next(columns, st.container()):
                _draw(self._once(panel, "Refitting the models…", partial(panel, self._analysis)))

    def downloads(self) -> None:
        # The audit and its detector are slow to import.
        from fakecoin.ui.audit.running import audit_of, with_recodings
        from fakecoin.ui.study.report import html_report

        chosen, analysis = self._chosen, self._analysis
        name = "simulated-tosses" if chosen.source == "simulated" else "tosses"
        audit = with_recodings(audit_of(chosen)) if chosen.study.trials else None
        report = self._once(
            ("report", audit),
            "Writing the report…",
            lambda done: html_report(analysis, source=chosen.label, audit=audit, progress=done),
        )
        _offer(
            "Report",
            "One web page with the verdict, every chart and the audit. It opens offline.",
            f"{name}-report.html",
            lambda: report,
        )
        _offer(
            "Tables",
            "An Excel workbook: the rates by tosser and by coin, and the evidence for each model.",
            f"{name}-tables.xlsx",
            lambda: tables_to_xlsx({table.title: _frame(table) for table in all_tables(analysis)}),
        )
        _offer(
            "Tidy data",
            "All the tosses in one CSV file, as they were read.",
            f"{name}.csv",
            lambda: study_to_csv(analysis.study),
        )

    def audit_link(self) -> None:
        if self._chosen.study.trials:
            st.page_link(
                PAGES["Audit"],
                label="Audit these tosses for made-up and copied trials",
                icon=":material/search:",
                query_params={"data": self._chosen.source},
            )

    def _panel(self, make: Callable[..., Panel], *view: str) -> Panel:
        return self._once((make, view), "Estimating…", lambda _: make(self._analysis, *view))

    def _once(self, key: Hashable, label: str, job: Callable[[Progress], _Result]) -> _Result:
        if key not in self._results:
            with heavy_job(label) as progress:
                self._results[key] = job(progress)
        result: _Result = self._results[key]
        return result


def _draw(panel: Panel) -> None:
    st.markdown(f"##### {plain(panel.title)}")
    st.caption(plain(panel.note))
    if panel.figure:
        show_chart(panel.figure, key=panel.title)
    if panel.table:
        _draw_table(panel.table)


def _draw_table(table: Table) -> None:
    formats = {
        heading: st.column_config.NumberColumn(format=f"%,.{decimals}f")
        for heading, decimals in table.columns.items()
        if decimals is not None
    }
    st.dataframe(
        _frame(table),
        height="content" if len(table.rows) <= _SHORT_TABLE else "auto",
        hide_index=True,
        column_config=formats,
        placeholder="",
    )


def _frame(table: Table) -> "pd.DataFrame":
    import pandas as pd  # It is slow to import, and the verdict need not wait for it.

    return pd.DataFrame(list(table.rows), columns=list(table.columns))


def _offer(label: str, about: str, name: str, content: Callable[[], str | bytes]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            label, content, name, on_click="ignore", icon=":material/download:", width=140
        )
        st.markdown(about)
