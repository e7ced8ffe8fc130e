"""Drawing the study page. Only the open tab is computed, and each result only once."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from fakecoin.files.export import study_to_csv, tables_to_xlsx
from fakecoin.report.study import figures, panels, sentences
from fakecoin.report.study.exports import MOST_ROWS, tosses_to_csv
from fakecoin.report.study.panels import Progress, StudyPanel
from fakecoin.report.study.plans import plan_words
from fakecoin.report.study.tables import ResultTable, all_tables
from fakecoin.study.analysis import Analysis
from fakecoin.study.planning import Plan
from fakecoin.study.verdict import verdict
from fakecoin.ui.charts import show_chart
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.sitemap import PAGES
from fakecoin.ui.store import remembered
from fakecoin.ui.study.chooser import ChosenStudy
from fakecoin.ui.study.controls import Models, RatesView
from fakecoin.ui.text import plain

if TYPE_CHECKING:
    from fakecoin.study.audit import Audit

_Result = TypeVar("_Result")

_SHORT_TABLE = 16


class StudyViews:
    """One visitor's current analysis, with what has been computed from it so far."""

    def __init__(self, chosen: ChosenStudy, analysis: Analysis) -> None:
        self._chosen, self._analysis = chosen, analysis
        self._results: dict[Hashable, Any] = {}

    @classmethod
    def of(cls, chosen: ChosenStudy, models: Models, left_out: tuple[str, ...]) -> "StudyViews":
        """Kept for this visitor until a choice changes the analysis."""
        analysis = Analysis(
            chosen.study,
            priors=models.priors,
            thesis_priors=models.thesis_priors,
            estimate_priors=models.estimate_priors,
            left_out=left_out,
        )
        return remembered("study", (chosen.study, models, left_out), lambda: cls(chosen, analysis))

    def verdict(self) -> None:
        analysis = self._analysis

        def judge(_: Progress) -> tuple[str, list[str]]:
            judged = verdict(analysis)
            return judged.headline, sentences.reasons(analysis, judged)

        headline, reasons = self._once("verdict", "Weighing the evidence…", judge)
        words, rates = st.container(border=True, key="verdict").columns([7, 2], gap="medium")
        with words, st.container(gap="xsmall"):
            st.caption(sentences.study_size(analysis))
            st.subheader(headline, anchor=False)
            st.markdown("\n".join(f"- {plain(reason)}" for reason in reasons))
        with rates, st.container(horizontal=True):
            for outcome, label in sentences.OUTCOME_WORDS.items():
                if analysis.tells(outcome) and not analysis.counts.only_start():
                    value, low, high = analysis.shrunken(outcome).typical
                    st.metric(
                        label,
                        f"{value:.1%}",
                        delta_description=f"{low:.1%} to {high:.1%}",
                        help="The estimate for a typical tosser or coin, with its 95% interval.",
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
        shown = [panels.thesis_models] if models.is_thesis else [panels.claims, panels.models]
        for panel in [*shown, panels.binomial_tests]:
            _draw(self._panel(panel))

    def slow_panels(self, heading: str) -> None:
        """Two side by side, and the rest below."""
        columns = iter(st.columns(2, gap="large"))
        for panel in panels.SLOW_PANELS[heading]:
            with next(columns, st.container()):
                _draw(self._once(panel, "Refitting the models…", partial(panel, self._analysis)))

    def downloads(self) -> None:
        # The audit and its detector are slow to import.
        from fakecoin.report.study.document import html_report
        from fakecoin.ui.audit import audit_of, with_recodings

        chosen, analysis = self._chosen, self._analysis
        name = "simulated-tosses" if chosen.source == "simulated" else "tosses"
        audit = with_recodings(audit_of(chosen)) if analysis.kept.trials else None

        def write(progress: Progress) -> str:
            of_kept = _narrowed(audit, analysis, progress) if audit and analysis.left_out else audit
            return html_report(analysis, source=chosen.label, audit=of_kept, progress=progress)

        report = self._once(("report", audit), "Writing the report…", write)
        if analysis.left_out:
            st.caption("The tossers that you left out are in none of these files' results or rows.")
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
            lambda: tables_to_xlsx({table.title: table.frame() for table in all_tables(analysis)}),
        )
        _offer(
            "Tidy data",
            "All the tosses in one CSV file, as they were read.",
            f"{name}.csv",
            lambda: study_to_csv(analysis.kept),
        )
        if analysis.counts.tosses <= MOST_ROWS:
            _offer(
                "For R, JASP",
                "A CSV file with one row for each toss.",
                f"{name}-by-toss.csv",
                lambda: tosses_to_csv(analysis.kept),
            )
        st.markdown("##### Methods")
        st.code(sentences.methods(analysis), language=None, wrap_lines=True)

    def audit_link(self) -> None:
        if self._chosen.study.trials:
            st.page_link(
                PAGES["Audit"].script,
                label="Audit these tosses for made-up and copied trials",
                icon=":material/search:",
                query_params={"data": self._chosen.source},
            )

    def _panel(self, make: Callable[..., StudyPanel], *view: str) -> StudyPanel:
        return self._once((make, view), "Estimating…", lambda _: make(self._analysis, *view))

    def _once(self, key: Hashable, label: str, job: Callable[[Progress], _Result]) -> _Result:
        if key not in self._results:
            with heavy_job(label) as progress:
                self._results[key] = job(progress)
        result: _Result = self._results[key]
        return result


def draw_plan(plan: Plan, seconds_a_toss: float) -> None:
    headline, *details = plan_words(plan, seconds_a_toss)
    with st.container(key="plan"):
        st.subheader(headline, anchor=False)
        st.markdown(plain(" ".join(details)))
    show_chart(figures.chance_curve(plan), key="chance of strong evidence")


def _narrowed(audit: "Audit", analysis: Analysis, progress: Progress) -> "Audit":
    """The audit again, without the trials and the re-codings of the tossers left out."""
    from fakecoin.study.audit import audit_study

    left_out = {name.casefold() for name in analysis.left_out}
    recodings = [each.recoding.trial for each in audit.recoded]
    kept = [trial for trial in recodings if trial.tosser.casefold() not in left_out]
    return audit_study(analysis.kept, kept, progress=progress)


def _draw(panel: StudyPanel) -> None:
    st.markdown(f"##### {plain(panel.title)}")
    st.caption(plain(panel.note))
    if panel.figure:
        show_chart(panel.figure, key=panel.title)
    if panel.table:
        _draw_table(panel.table)


def _draw_table(table: ResultTable) -> None:
    formats = {
        heading: st.column_config.NumberColumn(format=f"%,.{decimals}f")
        for heading, decimals in table.columns.items()
        if decimals is not None
    }
    st.dataframe(
        table.frame(),
        height="content" if len(table.rows) <= _SHORT_TABLE else "auto",
        hide_index=True,
        column_config=formats,
        placeholder="",
    )


def _offer(label: str, about: str, name: str, content: Callable[[], str | bytes]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            label, content, name, on_click="ignore", icon=":material/download:", width=140
        )
        st.markdown(about)
