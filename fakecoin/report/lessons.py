"""The lessons' charts."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from fakecoin.flips import Floats, Ints
from fakecoin.lessons.coins import (
    PUBLISHED_HEADS,
    PUBLISHED_SAME_SIDE,
    PUBLISHED_TOSSES,
    Records,
    luck_margin,
    measured_rate,
)
from fakecoin.lessons.screening import Hall
from fakecoin.lessons.switching import Switching
from fakecoin.report import charts, colours
from fakecoin.report.html import tag
from fakecoin.simulate.source import SAME_SIDE_RATE
from fakecoin.wording import counted

_SEATS_A_ROW = 40


def switching(people: Switching) -> go.Figure:
    """The chance of a switch after a run, for a coin and for people."""
    lengths = list(range(1, len(people.rates) + 1))
    coin = {
        "type": "scatter",
        "mode": "lines",
        "x": [0.6, lengths[-1] + 0.6],
        "y": [0.5, 0.5],
        "line": {"color": colours.REAL, "width": 6},
    }
    made_up = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": lengths,
        "y": people.rates,
        "error_y": {"array": people.margins, "thickness": 2, "width": 0},
        "texttemplate": " %{y:.0%}",
        "textposition": [
            "top center" if (rate or 0) > 0.5 else "bottom left" for rate in people.rates
        ],
        "line": {"color": colours.FAKE, "width": 3, "dash": "dot"},
        "marker": {"size": 16},
    }
    names = (
        _line_name("A coin", lengths[-1] + 0.6, 0.53, "middle left"),
        _line_name("People making flips up", 0.7, 0.69, "middle right"),
    )
    return charts.chart(
        [coin, made_up, *names], x="After a run of", y="Chance of a switch"
    ).update_layout(
        xaxis={"dtick": 1, "range": coin["x"]},
        yaxis={"tickformat": ".0%", "dtick": 0.1, "range": [0.25, 0.72]},
    )


def growing_gap(records: Records) -> go.Figure:
    return _fan(records.flips, records.surplus, "Heads minus tails", "The gap grows")


def settling_share(records: Records) -> go.Figure:
    figure = _fan(records.flips, records.share, "Share of heads", "The share settles")
    reach = min(0.5, 8 / records.flips[-1] ** 0.5)
    return figure.update_yaxes(tickformat=".3~%", range=[0.5 - reach, 0.5 + reach])


def published_rates() -> go.Figure:
    """How often the published tosses landed heads, and as they started."""
    rates = np.array([PUBLISHED_HEADS, PUBLISHED_SAME_SIDE]) / PUBLISHED_TOSSES
    points = {
        "type": "scatter",
        "mode": "markers+text",
        "x": rates,
        "y": [0, 1],
        "error_x": {
            "type": "constant",
            "value": luck_margin(PUBLISHED_TOSSES),
            "thickness": 4,
            "width": 0,
            "color": colours.NEUTRAL,
        },
        "text": [
            f"Heads, from any start<br><b>{rates[0]:.1%}</b>",
            f"As it started<br><b>{rates[1]:.1%}</b>",
        ],
        "textposition": "top center",
        "textfont": {"size": 30},  # Sets the distance from the point.
        "marker": {"size": 28, "color": [colours.HEADS, colours.ACCENT]},
    }
    return charts.chart([points], x="How often the coin landed so").update_layout(
        xaxis={"tickformat": ".1%", "range": [0.493, 0.513], "dtick": 0.005, "showgrid": True},
        yaxis={"visible": False, "range": [-0.4, 1.8]},
    )


def bells(tosses: int, least: float) -> go.Figure:
    """What a study of this size may find, with the bias and without."""
    margin = luck_margin(tosses)
    low, high = 0.5 - 2 * margin, SAME_SIDE_RATE + 2 * margin

    def bell(rate: float, start: float, **style: object) -> dict[str, object]:
        rates = np.linspace(start, high, 150).tolist()
        heights = list(map(measured_rate(tosses, rate).pdf, rates))
        return {"type": "scatter", "mode": "lines", "x": rates, "y": heights, **style}

    shade = colours.faded(colours.ACCENT, 0.45)
    above = 1.08 * measured_rate(tosses, 0.5).pdf(0.5)
    traces = [
        bell(0.5, low, line={"color": colours.NEUTRAL, "width": 4, "dash": "dot"}),
        bell(SAME_SIDE_RATE, low, line={"color": colours.ACCENT, "width": 4}),
        bell(SAME_SIDE_RATE, least, fill="tozeroy", fillcolor=shade, line={"width": 0}),
        _line_name("No bias", 0.5, above, "middle left"),
        _line_name("A 51% bias", SAME_SIDE_RATE, above, "middle right"),
    ]
    return charts.chart(traces, x="The rate that your study might find").update_layout(
        xaxis_tickformat=".3~%", yaxis_visible=False
    )


def hall_of_students(hall: Hall) -> go.Figure:
    """A dot for each student: the fakers above the honest, each with its caught ones first."""
    groups = (
        ("Fakers", hall.caught, hall.missed, colours.FAKE, "diamond"),
        ("Honest", hall.accused, hall.cleared, colours.REAL, "circle"),
    )
    traces: list[Mapping[str, object]] = []
    top = 0.0
    for name, called, others, colour, symbol in groups:
        rows, seats = np.divmod(np.arange(called + others), _SEATS_A_ROW)
        marker: dict[str, object] = {"color": colour, "symbol": symbol, "line": {"width": 0}}
        marker |= {"opacity": [1] * called + [0.3] * others, "size": [10] * called + [6] * others}
        dots = {"mode": "markers", "x": seats, "y": top + 1.6 + rows, "marker": marker}
        count = f"{name}: {called} of {called + others} are “caught”"
        traces += [dots, _line_name(count, -0.8, top, "middle right")]
        top += 4.2 + rows[-1]
    return charts.chart(traces).update_layout(
        xaxis={"visible": False, "range": [-1, _SEATS_A_ROW]},
        yaxis={"visible": False, "range": [top - 1.6, -1]},
    )


def _fan(flips: Ints, paths: Ints | Floats, axis: str, title: str) -> go.Figure:
    """All coins as one faint trace, which draws quicker than many, and the first in bold."""
    line = {"type": "scatter", "mode": "lines"}
    others = line | {
        "x": np.tile(np.append(flips, np.nan), len(paths) - 1),
        "y": np.pad(paths[1:].astype(float), ((0, 0), (0, 1)), constant_values=np.nan).ravel(),
        "line": {"color": colours.faded(colours.ACCENT, 0.4), "width": 1.5},
    }
    first = line | {"x": flips, "y": paths[0], "line": {"color": colours.HEADS, "width": 4}}
    return charts.chart([others, first], x="Flips", y=axis).update_layout(
        title_text=title, margin_t=56, xaxis_tickformat=",d"
    )


def _line_name(text: str, x: float, y: float, position: str) -> dict[str, object]:
    """A trace that names a line in place. A legend would not follow the text's size."""
    return {
        "type": "scatter",
        "mode": "text",
        "x": [x],
        "y": [y],
        "text": [f"<b>{text}</b>"],
        "textposition": position,
        "cliponaxis": False,
    }


def vote_bar(option: str, votes: int, total: int) -> Markup:
    """The count comes first, since many options are percentages themselves."""
    count = tag("span", "", counted(votes, "vote"), tag("small", "", f" ({votes / total:.0%})"))
    return tag("div", "votes", tag("b", "", option), count, share=votes / total)


def recall(
    text: str, options: Sequence[str], answer: int, guess: int | None, counts: Sequence[int]
) -> Markup:
    """The line above an answer: the question, and how the guess or the class's votes did."""
    if counts:
        verdict = f"{counts[answer] / sum(counts):.0%} right"
        said = f"{counts[answer]} of {sum(counts)} said {options[answer]}."
    elif guess is None:
        verdict, said = "No votes", ""
    else:
        verdict, said = "Right" if guess == answer else "Not quite", f"You said: {options[guess]}."
    style = "right" if guess == answer else "wrong"
    return tag("p", "recall", tag("b", style, verdict), f" {text} {said}")


def scores(hits: Mapping[str, Sequence[bool]], rounds: int, style: str = "") -> Markup:
    """A row of ticks and crosses for each player."""
    rows = []
    for name, own in hits.items():
        marks = [tag("i", "right", "✓") if hit else tag("i", "wrong", "✕") for hit in own]
        marks += [tag("i", "")] * (rounds - len(own))
        rows.append(tag("p", "", tag("b", "", f"{name}: {sum(own)}"), tag("span", "", *marks)))
    return tag("div", f"scores {style}", *rows)
