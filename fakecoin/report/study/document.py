"""One HTML file with all of a study's results. It needs no network, and may use none."""

from functools import partial
from itertools import product

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from fakecoin.report.charts import download_buttons, download_script
from fakecoin.report.html import TEMPLATES
from fakecoin.report.study import panels, sentences
from fakecoin.report.study.panels import Progress, StudyPanel
from fakecoin.study.analysis import Analysis
from fakecoin.study.audit import Audit, findings
from fakecoin.study.audit.findings import CAUTION, describe_scope
from fakecoin.study.counts import GROUPINGS, OUTCOMES
from fakecoin.study.verdict import verdict


def html_report(
    analysis: Analysis,
    *,
    source: str,
    audit: Audit | None,
    progress: Progress = lambda _: None,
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
        caution=CAUTION,
        sections=_sections(analysis, progress),
        methods=sentences.methods(analysis),
        plotly=Markup(get_plotlyjs()),
        download_script=download_script(),
        download_buttons=download_buttons,
        draw=_draw,
    )


def _sections(analysis: Analysis, progress: Progress) -> dict[str, list[StudyPanel]]:
    """A panel that only says what these tosses cannot show has no place in a report."""
    rates = [
        panels.overall(analysis),
        *(panels.prior_and_posterior(analysis, outcome) for outcome in OUTCOMES),
        *(panels.rates(analysis, *view) for view in product(OUTCOMES, GROUPINGS)),
    ]
    tables = panels.claims, panels.models, panels.thesis_models, panels.binomial_tests
    sections = {"Rates": rates, "Evidence": [make(analysis) for make in tables]}
    slow = [(heading, make) for heading, makers in panels.SLOW_PANELS.items() for make in makers]

    def within(place: int, share: float) -> None:
        progress((place + share) / len(slow))

    for place, (heading, make) in enumerate(slow):
        sections.setdefault(heading, []).append(make(analysis, partial(within, place)))
    shown = {title: [p for p in made if p.figure or p.table] for title, made in sections.items()}
    return {title: made for title, made in shown.items() if made}


def _draw(figure: go.Figure) -> Markup:
    grid = {"gridcolor": "#eee", "zeroline": False}
    figure.update_xaxes(grid).update_yaxes(grid)
    config = {"displayModeBar": False}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config))
