"""One HTML file with all of a study's results. It needs no network, and may use none."""

from itertools import product

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from fakecoin.progress import Progress, ignore, steps
from fakecoin.report.audit import CAUTION, TITLES, describe_scope
from fakecoin.report.charts import download_buttons, download_script
from fakecoin.report.html import TEMPLATES
from fakecoin.report.panels import Panel
from fakecoin.report.study import panels, sentences, tables
from fakecoin.study.analysis import Analysis
from fakecoin.study.audit import Audit, findings
from fakecoin.study.counts import GROUPINGS, OUTCOMES
from fakecoin.study.verdict import verdict


def html_report(
    analysis: Analysis, *, source: str, audit: Audit | None, progress: Progress = ignore
) -> str:
    """``source`` says where the tosses come from, and whether they are simulated.

    ``audit`` is None for a study of totals.
    """
    judged = verdict(analysis)
    return TEMPLATES.get_template("study/report.html").render(
        source=source,
        headline=judged.headline,
        reasons=sentences.reasons(analysis, judged),
        audit_scope=audit and describe_scope(audit),
        findings=findings(audit) if audit else [],
        titles=TITLES,
        caution=CAUTION,
        sections=_sections(analysis, progress),
        methods=sentences.methods(analysis),
        plotly=Markup(get_plotlyjs()),
        download_script=download_script(),
        download_buttons=download_buttons,
        draw=_draw,
    )


def _sections(analysis: Analysis, progress: Progress) -> dict[str, list[Panel]]:
    """A panel that only says what these tosses cannot show has no place in a report."""
    sections = {
        "Rates": [
            tables.overall(analysis).panel(),
            *(panels.prior_and_posterior(analysis, outcome) for outcome in OUTCOMES),
            *(panels.rates(analysis, *view) for view in product(OUTCOMES, GROUPINGS)),
        ],
        "Evidence": [table.panel() for table in tables.evidence(analysis)],
    }
    if analysis.tells("same_side"):
        slow = {(title, make): 1 for title, makers in panels.SLOW_PANELS.items() for make in makers}
        for (title, make), report in steps(progress, slow):
            sections.setdefault(title, []).append(make(analysis, report))
    shown = {title: [p for p in made if p.figure or p.table] for title, made in sections.items()}
    return {title: made for title, made in shown.items() if made}


def _draw(figure: go.Figure) -> Markup:
    grid = {"gridcolor": "#eee", "zeroline": False}
    figure.update_xaxes(grid).update_yaxes(grid)
    config = {"displayModeBar": False}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config))
