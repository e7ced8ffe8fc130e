"""Drawing the study page. Only the open tab is computed, and each result only once."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from fakecoin.files.export import study_to_csv, tables_to_xlsx
from fakecoin.progress import Progress
from fakecoin.report.panels import ResultTable
from fakecoin.report.study import figures, panels, sentences, tables
from fakecoin.report.study.exports import MOST_ROWS, tosses_to_csv
from fakecoin.report.study.plans import plan_words
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import Grouping, Outcome
from fakecoin.study.planning import Plan
from fakecoin.study.priors import Priors
from fakecoin.study.verdict import verdict
from fakecoin.ui.charts import show_chart
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.panels import offer, show_panel, show_table
from fakecoin.ui.sitemap import PAGES
from fakecoin.ui.study.chooser import ChosenStudy
from fakecoin.ui.text import plain

if TYPE_CHECKING:
    from fakecoin.study.audit import Audit

_Result = TypeVar("_Result")


class StudyViews:
    """One visitor's current analysis, with what has been computed from it so far."""

    def __init__(
        self, chosen: ChosenStudy, priors: dict[str, Priors], left_out: tuple[str, ...]
    ) -> None:
        self._chosen, self._shows_thesis = chosen, "thesis_priors" in priors
        self.analysis = Analysis(chosen.study, left_out=left_out, **priors)
        self._results: dict[Hashable, Any] = {}

    def verdict(self) -> None:
        analysis = self.analysis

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

    def rates(self, outcome: Outcome, grouping: Grouping) -> None:
        forest = self._estimated(panels.rates, outcome, grouping)
        left, right = st.columns([3, 2], gap="large")
        with left:
            show_panel(replace(forest, table=None))
        with right:
            show_panel(self._estimated(panels.prior_and_posterior, outcome))
        if isinstance(forest.table, ResultTable):
            show_table(forest.table)

    def evidence(self) -> None:
        shown = [tables.thesis_models] if self._shows_thesis else [tables.claims, tables.models]
        for table in [*shown, tables.binomial_tests]:
            show_panel(self._estimated(table).panel())

    def slow_panels(self, heading: str) -> None:
        """Two side by side, and the rest below."""
        if not self.analysis.tells("same_side"):
            st.caption(sentences.untold("same_side"))
            return
        columns = iter(st.columns(2, gap="large"))
        for make in panels.SLOW_PANELS[heading]:
            with next(columns, st.container()):
                show_panel(self._once(make, "Refitting the models…", partial(make, self.analysis)))

    def downloads(self) -> None:
        analysis = self.analysis
        name = "simulated-tosses" if self._chosen.source == "simulated" else "tosses"
        if analysis.left_out:
            st.caption("The tossers that you left out are in none of these files' results or rows.")
        first = st.container()
        _offer(
            "Tables",
            "An Excel workbook: the rates by tosser and by coin, and the evidence for each model.",
            f"{name}-tables.xlsx",
            lambda: tables_to_xlsx(
                {table.title: table.frame() for table in tables.all_tables(analysis)}
            ),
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
        st.container(border=True).text(sentences.methods(analysis))
        with first:  # Filled last, so that the other files do not wait for the report.
            report = self._report()
            _offer(
                "Report",
                "One web page with the verdict, every chart and the audit. It opens offline.",
                f"{name}-report.html",
                lambda: report,
            )

    def _report(self) -> str:
        # The audit and its detector are slow to import.
        from fakecoin.report.study.document import html_report
        from fakecoin.ui.audit import audit_of, with_recodings

        chosen, analysis = self._chosen, self.analysis
        audit = with_recodings(audit_of(chosen)) if analysis.kept.trials else None

        def write(progress: Progress) -> str:
            of_kept = _narrowed(audit, analysis, progress) if audit and analysis.left_out else audit
            return html_report(analysis, source=chosen.label, audit=of_kept, progress=progress)

        return self._once(("report", audit), "Writing the report…", write)

    def audit_link(self) -> None:
        if self._chosen.study.trials:
            st.page_link(
                PAGES["Audit"].script,
                label="Audit these tosses for made-up and copied trials",
                icon=":material/search:",
                query_params={"data": self._chosen.source},
            )

    def _estimated(self, make: Callable[..., _Result], *view: str) -> _Result:
        return self._once((make, view), "Estimating…", lambda _: make(self.analysis, *view))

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


def _offer(label: str, about: str, name: str, content: Callable[[], str | bytes]) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        offer(label, content, name, width=140)
        st.markdown(about)
