"""One HTML file with all of a study's results. It needs no network, and may use none."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import product
from pathlib import Path

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from fakecoin.study.analysis import Analysis
from fakecoin.study.audit import Audit, findings
from fakecoin.study.audit.findings import CAUTION, describe_scope
from fakecoin.study.tables import Table, overall_table
from fakecoin.study.verdict import verdict
from fakecoin.study.wording import GROUP_WORDS, OUTCOME_WORDS
from fakecoin.ui.study import panels
from fakecoin.ui.study.panels import Panel, Progress

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
_STYLE = Path(__file__).with_name("report.css")
_MOST_PARTS = 22
_METHODS = (
    "Made by fakecoin. The five models are those of Amir Sahrani's thesis “How Fair is a Coin "
    "Toss?” (2023), and the 16 those of its follow-up by Bartoš et al. (arXiv:2310.04153). The "
    "charts of evidence leave out differences between coins. All intervals are 95% intervals."
)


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
    parts = []
    for part in _parts(analysis, audit):
        parts.append(part)
        progress(len(parts) / _MOST_PARTS)
    return f"""<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>Toss study report</title>
<style>{_STYLE.read_text(encoding="utf-8")}</style>
<script>{get_plotlyjs()}</script>
</head>
<body>
<h1>Toss study report</h1>
{_note(source)}
{"".join(parts)}
<h2>Methods</h2>
{_note(_METHODS)}
</body>
</html>
"""


def _parts(analysis: Analysis, audit: Audit | None) -> Iterator[str]:
    judged = verdict(analysis)
    yield f'<div class="verdict"><h2>{escape(judged.headline)}</h2>{_list(judged.reasons)}</div>'
    yield "<h2>Audit</h2>" + _audit(audit)

    yield "<h2>Rates</h2>"
    note = "Observed is of all tosses together. The estimate is for a typical tosser or coin."
    yield _panel(Panel("Overall", note, table=overall_table(analysis)))
    for outcome in OUTCOME_WORDS:
        yield _panel(panels.prior_and_posterior(analysis, outcome))
    for view in product(OUTCOME_WORDS, GROUP_WORDS):
        yield _panel(panels.rates(analysis, *view))

    yield "<h2>Evidence</h2>"
    for table_panel in panels.claims, panels.models, panels.thesis_models:
        yield _panel(table_panel(analysis))
    for heading, slow_panels in panels.SLOW_PANELS.items():
        yield f"<h2>{heading}</h2>"
        yield from (_panel(panel(analysis, lambda _: None)) for panel in slow_panels)


def _audit(audit: Audit | None) -> str:
    if audit is None:
        return _note("An audit needs the tosses in order, and this study has only totals.")
    found = findings(audit)
    lines = (f"{'Look again. ' * each.flagged}{each.check}: {each.text}" for each in found)
    caution = _note(CAUTION) * any(each.flagged for each in found)
    return _note(describe_scope(audit)) + _list(lines) + caution


def _panel(panel: Panel) -> str:
    """A panel that only says what these tosses cannot show has no place in a report."""
    body = (_figure(panel.figure) if panel.figure else "") + (
        _table(panel.table) if panel.table else ""
    )
    return body and f"<section><h3>{escape(panel.title)}</h3>{_note(panel.note)}{body}</section>\n"


def _figure(figure: go.Figure) -> str:
    figure.update_xaxes(gridcolor="#eee", zeroline=False).update_yaxes(
        gridcolor="#eee", zeroline=False
    )
    return str(
        figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})
    )


def _table(table: Table) -> str:
    styles = ["" if decimals is None else ' class="number"' for decimals in table.columns.values()]

    def row(tag: str, cells: Iterable[str]) -> str:
        pairs = zip(styles, cells, strict=True)
        return "<tr>" + "".join(f"<{tag}{style}>{escape(cell)}</{tag}>" for style, cell in pairs)

    rows = row("th", table.columns) + "".join(row("td", cells) for cells in table.text_rows())
    return f'<div class="table"><table>{rows}</table></div>'


def _list(lines: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(line)}</li>" for line in lines) + "</ul>"


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'
