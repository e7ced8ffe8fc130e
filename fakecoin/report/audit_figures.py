"""The audit's charts, and its tosses side by side."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from fakecoin.flips import Flips, Ints, count_switches, longest_run
from fakecoin.report import colours, html
from fakecoin.report.charts import chart, chart_text, intervals, rows_chart
from fakecoin.report.panels import Panel
from fakecoin.study.audit.alignment import GAP, Alignment, align
from fakecoin.study.audit.duplicates import Duplicate, NearCopy
from fakecoin.study.audit.error_rates import Errors
from fakecoin.study.audit.fabrication import Screening
from fakecoin.study.audit.findings import SUCCESS_WORDS, describe_rate
from fakecoin.study.audit.spread import Spread
from fakecoin.wording import odds

NAMES_SHOWN = 15

_CONTEXT = 8
_LONGEST_STRIP = 600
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
        "orientation": "h",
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
    points = intervals([(rate.mean, *rate.interval) for _, rate in groups], "x", colours.ACCENT)
    rows = [(name, f"{r.errors:,} of {r.places:,}, {describe_rate(r)}") for name, r in groups]
    figure = _named_rows(points, rows, "Error rate, with 95% interval")
    return figure.update_xaxes(tickformat=".1~%", rangemode="tozero")


def least_coin_like(screening: Screening) -> Panel:
    flips = screening.least_coin_like.flips
    luck = "" if screening.flagged else " Some honest trial always comes last."
    return Panel(
        f"It changes side {count_switches(flips)} times (a fair coin: about "
        f"{len(flips) // 2}), and its longest run is {longest_run(flips)}.{luck}",
        table=html.tape(flips, columns=50),
        title=f"The least coin-like is {screening.least_coin_like}",
    )


def side_by_side(copy: Duplicate | NearCopy) -> Panel:
    first, second = copy.parts()
    if isinstance(copy, NearCopy):
        return aligned(align(first.flips, second.flips), f"Above: {first}. Below: {second}.")
    places = np.arange(-_CONTEXT, copy.length + _CONTEXT)
    upper = _tosses_at(copy.first.flips, copy.first_offset + places)
    lower = _tosses_at(copy.second.flips ^ copy.swapped, copy.second_offset + places)
    shown = (upper != GAP) | (lower != GAP)
    styles = np.where((places >= 0) & (places < copy.length), "", "dim")
    swapped = ", with heads and tails swapped back" if copy.swapped else ""
    note = f"Above: {first}. Below: {second}{swapped}. Tosses around them are faded."
    return _strip(note, upper[shown], lower[shown], styles[shown].tolist())


def aligned(alignment: Alignment, note: str) -> Panel:
    note += " Differences are marked; a dash is a toss that one row lacks."
    if alignment.swapped:
        note += " The lower row is shown with heads and tails swapped."
    styles = np.where(alignment.reported != alignment.recoded, "mark", "dim")
    return _strip(note, alignment.reported, alignment.recoded, styles.tolist())


def _strip(note: str, upper: Flips, lower: Flips, styles: Sequence[str]) -> Panel:
    if len(styles) > _LONGEST_STRIP:
        note += f" These are the first {_LONGEST_STRIP} of {len(styles):,} places."
    shown = slice(_LONGEST_STRIP)
    return Panel(note, table=html.strip(upper[shown], lower[shown], styles[shown]))


def _tosses_at(flips: Flips, places: Ints) -> Flips:
    return np.where((places >= 0) & (places < len(flips)), flips.take(places, mode="clip"), GAP)


def _named_rows(trace: Mapping[str, object], rows: Sequence[tuple[str, str]], x: str) -> go.Figure:
    """A row for each name, from the top. Pointing at one shows the whole name and its remark."""
    hover = [chart_text(f"{name}: {remark}") for name, remark in rows]
    placed = {**trace, "y": np.arange(len(rows))[::-1], "hovertext": hover, "hoverinfo": "text"}
    return rows_chart([placed], [name for name, _ in reversed(rows)], x)
