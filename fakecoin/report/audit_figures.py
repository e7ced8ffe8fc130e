"""The audit's charts."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from fakecoin.report import colours
from fakecoin.report.charts import chart, chart_names, chart_text
from fakecoin.study.audit.error_rates import Errors
from fakecoin.study.audit.fabrication import Screening
from fakecoin.study.audit.findings import SUCCESS_WORDS, describe_rate
from fakecoin.study.audit.spread import Spread
from fakecoin.wording import odds

NAMES_SHOWN = 15

_ODDS_AXIS = {
    "tickvals": np.array([-3, 0, 3, 6]) * math.log(10),
    "ticktext": ["1:1,000", "even", "1,000:1", "million:1"],
}
_ODDS_RANGE = -4 * math.log(10), 7 * math.log(10)


def tossers_chart(screenings: Sequence[Screening]) -> go.Figure:
    """The evidence against the least coin-like tossers, and the line that a flag takes."""
    shown = screenings[:NAMES_SHOWN]
    bars = {
        "type": "bar",
        "x": np.clip([screening.log_evidence for screening in shown], *_ODDS_RANGE),
        "marker": {"color": [colours.FAKE if s.flagged else colours.REAL for s in shown]},
    }
    rows = [(screening.tosser, odds(screening.log_evidence)) for screening in shown]
    figure = _named_rows(bars, rows, "Evidence of made-up trials")
    figure.update_xaxes(range=_ODDS_RANGE, **_ODDS_AXIS)
    return figure.add_vline(shown[0].log_threshold, line={"dash": "dash", "color": colours.NEUTRAL})


def trials_chart(screening: Screening) -> go.Figure:
    """The odds of each of a tosser's trials, with the suspects marked."""
    stretches, suspects = screening.stretches, set(screening.suspects)
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": np.arange(1, len(stretches) + 1),
        "y": np.clip(screening.trial_evidence, *_ODDS_RANGE),
        "marker": {
            "size": 9,
            "color": [colours.FAKE if s in suspects else colours.NEUTRAL for s in stretches],
        },
        "hovertext": [
            f"{chart_text(stretch.name)}: {odds(evidence)}"
            for stretch, evidence in zip(stretches, screening.trial_evidence, strict=True)
        ],
        "hoverinfo": "text",
    }
    figure = chart([points], x="Trials, in order", y="Odds that it is made up", height=320)
    figure.update_xaxes(tickformat="d", dtick=1 if len(stretches) < 8 else None)
    return figure.update_yaxes(range=np.add(_ODDS_RANGE, [-1, 1]), **_ODDS_AXIS)


def spread_chart(spread: Spread) -> go.Figure:
    """The thesis's figure 2, centred on what each trial's coin and starts lead one to expect."""
    surpluses, observed, expected = spread.histogram()
    colour = colours.FAKE if spread.flagged else colours.ACCENT
    bars = {"type": "bar", "name": "Reported", "y": observed, "marker": {"color": colour}}
    curve = {
        "type": "scatter",
        "mode": "lines",
        "name": "Honest tossing",
        "y": expected.round(3),
        "line": {"color": colours.NEUTRAL, "width": 3},
    }
    title = f"{SUCCESS_WORDS[spread.success].capitalize()} above or below expected"
    traces = [trace | {"x": surpluses} for trace in (bars, curve)]
    return chart(traces, x=title, y="Trials", height=280)


def error_rates_chart(errors: Errors) -> go.Figure:
    """The rate of keying errors: in all, by what was reported, and for the worst tossers."""
    groups = [("All", errors.rate)]
    for kind, lean in errors.leans.items():
        prefix = "" if kind == "tosser" else "Reported "
        highest = sorted(lean.rates.items(), key=lambda item: -item[1].interval[0])[:NAMES_SHOWN]
        groups += [(prefix + group, rate) for group, rate in highest]
    rates = [rate for _, rate in groups]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": [rate.mean for rate in rates],
        "error_x": {
            "array": [rate.interval[1] - rate.mean for rate in rates],
            "arrayminus": [rate.mean - rate.interval[0] for rate in rates],
            "width": 0,
        },
        "marker": {"size": 9, "color": colours.ACCENT},
    }
    rows = [(name, f"{r.errors:,} of {r.places:,}, {describe_rate(r)}") for name, r in groups]
    figure = _named_rows(points, rows, "Error rate, with 95% interval")
    return figure.update_xaxes(tickformat=".1~%", rangemode="tozero")


def _named_rows(trace: Mapping[str, object], rows: Sequence[tuple[str, str]], x: str) -> go.Figure:
    """A row for each name, from the top. Pointing at one shows the whole name and its remark."""
    named = {
        "orientation": "h",
        "y": chart_names([name for name, _ in rows]),
        "hovertext": [chart_text(f"{name}: {remark}") for name, remark in rows],
        "hoverinfo": "text",
    }
    figure = chart([{**trace, **named}], x=x, height=110 + 22 * len(rows))
    return figure.update_yaxes(type="category", autorange="reversed")
