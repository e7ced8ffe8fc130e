"""A comparison as charts and HTML tables, each with its note."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go
from markupsafe import Markup

from fakecoin.detect import Judgement, get_detector
from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.runs import required_run
from fakecoin.detect.calibration import LEVELS, MAIN_LEVEL
from fakecoin.detect.evaluation.results import MAIN_LENGTH, Comparison, Estimate, MethodResult
from fakecoin.report import charts, colours, html
from fakecoin.report import comparison as wording
from fakecoin.report.panels import Panel
from fakecoin.wording import chance_text

if TYPE_CHECKING:
    from fakecoin.detect.evaluation.comparison import Verdicts

_Points = tuple[Sequence[float], Sequence[float]]
_Trace = dict[str, Any]

_FILTER_COLOURS = {"learned": colours.ACCENT, "paper": colours.HEADS, "mom": colours.TAILS}
_LABEL_COLOURS = {True: colours.FAKE, False: colours.REAL, None: colours.NEUTRAL}
_DASHES = {"paper": "dash", "mom": "dot"}
_SHARES = {"tickformat": ".0%", "range": [0, 1.02]}
_RARE_BIN = 0.005
"""A posterior that fewer of the sequences get is too noisy to plot."""
_STUDIES = {
    "biesaga2021_s1": "In a lab",
    "biesaga2024_s1": "Online, paced",
    "ellis_mturk": "Online, typing fast",
    "guseva2025_fmri": "In a scanner",
    "illinois_class": "Students",
    "illinois_eoh": "Fake Randomness project",
}


def featured(comparison: Comparison, length: str) -> dict[str, str]:
    """The four methods shown first, with their colours: the filters, and the best of the rest."""
    ranked = wording.ranking(comparison, length)
    chosen = {name: colour for name, colour in _FILTER_COLOURS.items() if name in ranked}
    rest = [name for name in ranked if name not in chosen][: 4 - len(chosen)]
    return chosen | dict(zip(rest, [colours.REAL, *colours.SERIES[5:]], strict=False))


def standings(comparison: Comparison, length: str, shown: Collection[str]) -> Panel:
    at = {name: result["at"][length] for name, result in comparison["methods"].items()}
    shares = {name: (at[name]["caught"], at[name]["behind"]) for name in shown}
    return Panel(
        "Every method is set to accuse 5% of fair coins. Lines and brackets are 95% intervals; "
        "a gap is in points, paired person by person, and is a tie when its interval holds zero.",
        table=_ranked(comparison, length, "Share caught", f"Caught in {length} flips", shares, 0),
    )


def guesses(comparison: Comparison, length: str, shown: Collection[str]) -> Panel:
    shares = {
        name: (result["guessed"], result.get("guessed_behind"))
        for name, result in comparison["methods"].items()
        if "guessed" in result and name in shown
    }
    return Panel(
        "Over each person's first 100 flips. Nothing can guess more than 50% of a fair coin's. "
        "Most of the counting methods make no guesses.",
        table=_ranked(comparison, length, "Next flip guessed", "Next flip guessed", shares, 1),
    )


def by_study(comparison: Comparison, length: str, shown: Collection[str]) -> Panel:
    methods, rows = comparison["methods"], []
    for source, result in comparison["sources_left_out"].items():
        shares = {name: caught["value"] for name, caught in result["caught"].items()}
        best = max((name for name in shares if name not in _FILTER_COLOURS), key=shares.__getitem__)
        rows.append(
            [
                html.noted(_STUDIES.get(source, source), f"{result['people']} people"),
                *(f"{shares[name]:.0%}" for name in _FILTER_COLOURS),
                html.noted(f"{shares[best]:.0%}", methods[best]["title"]),
            ]
        )
    titles = [methods[name]["title"] for name in _FILTER_COLOURS]
    return Panel(
        f"Caught in {MAIN_LENGTH} flips, with that whole study left out of the fitting: what to "
        "expect of people from somewhere new. The studies are small, so a few points mean little.",
        table=html.table("Caught by study", ["Study", *titles, "Best of the rest"], rows),
    )


def by_length(comparison: Comparison, length: str, shown: Collection[str]) -> Panel:
    lengths, counts = list(map(int, comparison["people"])), list(comparison["people"].values())

    def points(result: MethodResult) -> _Points:
        return lengths, [at["caught"]["value"] for at in result["at"].values()]

    first, colour = next(iter(featured(comparison, length).items()))
    caught = [at["caught"] for at in comparison["methods"][first]["at"].values()]
    band = {
        "x": lengths + lengths[::-1],
        "y": [share["low"] for share in caught] + [share["high"] for share in caught[::-1]],
        "fill": "toself",
        "fillcolor": colours.faded(colour),
        "mode": "none",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    lines = _lines(comparison, length, shown, points, "%{y:.0%} in %{x} flips")
    figure = _chart([band, *lines], x="Flips", y="Caught").update_yaxes(_SHARES)
    note = "The band is the learned filter's 95% interval."
    if counts[0] != counts[-1]:
        note += (
            " Each point counts only those who made that many flips: "
            f"{counts[0]:,} at {lengths[0]}, and {counts[-1]:,} at {lengths[-1]}."
        )
    return Panel(note, figure.update_xaxes(tickvals=lengths, range=[15, lengths[-1] + 5]))


def roc(comparison: Comparison, length: str, shown: Collection[str]) -> Panel:
    def points(result: MethodResult) -> _Points:
        return [*LEVELS, 1], [*result["at"][length]["roc"], 1]

    lines = _lines(comparison, length, shown, points, "%{y:.0%} caught, %{x:.1%} of coins accused")
    guide = _guide([LEVELS[MAIN_LEVEL]] * 2, [0, 1])
    figure = _chart([guide, *lines], x="Fair coins accused", y=f"Caught in {length} flips")
    ticks = [0.001, 0.01, 0.05, 0.2, 1]
    figure.update_xaxes(type="log", range=[-3, 0.03], tickvals=ticks, tickformat=".1~%")
    return Panel(
        "The ROC curve: any method catches more if it may accuse more fair coins. Higher is "
        "better. The table is this chart at the dotted line.",
        figure.update_yaxes(_SHARES),
    )


def until_caught(comparison: Comparison, length: str, shown: Collection[str]) -> Panel:
    def points(result: MethodResult) -> _Points:
        shares = result.get("people_caught_by", [])
        return list(range(1, len(shares) + 1)), shares

    lines = _lines(comparison, length, shown, points, "%{y:.0%} by flip %{x}", name_all=True)
    rows = [
        [
            wording.marked_title(comparison, name),
            _half_caught(result["people_caught_by"]),
            f"{result['coins_caught_by'][-1]:.1%}",
        ]
        for name, result in comparison["methods"].items()
        if "people_caught_by" in result and name in shown
    ]
    headings = ["Method", "Half are caught by", "Fair coins caught by flip 200"]
    return Panel(
        "Watching every flip, as the game does, and stopping at odds of 20:1. Only methods that "
        "give odds can be watched like this and still accuse at most 5% of fair coins.",
        _chart(lines, x="Flips", y="Caught so far, at 20:1", height=350).update_yaxes(_SHARES),
        html.table("Flips until caught", headings, rows),
    )


def calibration(comparison: Comparison, length: str, shown: Collection[str]) -> Panel:
    def points(result: MethodResult) -> _Points:
        bins = [b for b in result["at"][length].get("calibration", []) if b["share"] >= _RARE_BIN]
        return [one["stated"] for one in bins], [one["fakers"] for one in bins]

    hover = "says %{x:.0%}; %{y:.0%} are fakers"
    lines = _lines(comparison, length, shown, points, hover, name_all=True)
    figure = _chart(
        [_guide([0, 1], [0, 1]), *({**line, "mode": "lines+markers"} for line in lines)],
        x=f"Chance of a faker stated after {length} flips",
        y="Really fakers",
    )
    return Panel(
        "When a method says 70%, are 70% of those sequences made up? If so, it lies on the dotted "
        "line; above it, the method is too cautious. Half the sequences here are fair coins.",
        figure.update_xaxes(_SHARES).update_yaxes(_SHARES),
    )


def speed(comparison: Comparison, length: str, shown: Collection[str]) -> Panel:
    colour, methods = featured(comparison, length), comparison["methods"]
    times = {name: methods[name]["microseconds_per_flip"] for name in shown}
    names = sorted(times, key=times.__getitem__, reverse=True)
    dots = {
        "x": [times[name] for name in names],
        "y": [methods[name]["title"] for name in names],
        "mode": "markers+text",
        "text": [f"{times[name]:.2g}" for name in names],
        "textposition": "middle right",
        "marker": {"size": 11, "color": [colour.get(name, colours.NEUTRAL) for name in names]},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    figure = _chart([dots], x="Microseconds a flip", y="", height=130 + 24 * len(names))
    return Panel(
        "Recorded processor time for scoring 256 sequences of 200 flips at once. The counting "
        "methods win here by far: they give one answer at the end, not odds after every flip.",
        figure.update_xaxes(type="log", dtick=1, showgrid=True).update_yaxes(showgrid=False),
    )


CHARTS = {
    "By length": by_length,
    "ROC": roc,
    "Until caught": until_caught,
    "Calibration": calibration,
    "Speed": speed,
}


def called_fake(verdicts: "Verdicts", shown: Collection[str]) -> Panel:
    """Each method's own verdicts, by the sequences' labels."""
    from fakecoin.detect.evaluation.intervals import share  # The page opens without SciPy.

    labels = [sequence.is_fake for sequence in verdicts.sequences]
    words = {label: word for label, word in wording.LABEL_WORDS.items() if label in labels}

    def cell(method: str, label: bool | None) -> object:
        called = verdicts.called_fake(method, label)
        return (
            html.bar(share(called), _LABEL_COLOURS[label]) if len(called) else "too short to tell"
        )

    headings = [f"Called fake, of {labels.count(label):,} {word}" for label, word in words.items()]
    rows = [[get_detector(name).title, *(cell(name, label) for label in words)] for name in shown]
    return Panel(
        "These are not equal terms. The two filters call a sequence fake only if it ends at odds "
        "of 20:1, so they accuse far fewer real coins than the 5% that the others do, and fewer "
        "fakers too. One that reached 20:1 and fell back is “caught”, but is not counted here.",
        table=html.table("Called fake", ["Method", *headings], rows),
    )


def one_sequence(
    judgements: Mapping[str, Judgement], levels: Mapping[str, float], at: int
) -> Panel:
    """``levels`` are the shares of fair coins that look as fake in the first ``at`` flips."""
    rows = [
        [
            html.noted(get_detector(method).title, get_detector(method).summary),
            *([_level_text(levels[method])] if levels else []),
            _verdict(method, judgement),
        ]
        for method, judgement in judgements.items()
    ]
    equal_terms = [f"Fair coins that look as fake, in {at} flips"] if levels else []
    return Panel(
        "The share of fair coins puts all methods on equal terms. Their own verdicts accuse at "
        "most 5% of coins, and the filters' far fewer. “Not caught” does not prove a coin real.",
        table=html.table("Verdicts", ["Method", *equal_terms, "Its own verdict"], rows),
    )


def _level_text(level: float) -> str:
    return f"at most {100 * level:g}%" if level < 0.5 else "many"


def _verdict(method: str, judgement: Judgement) -> object:
    detector = get_detector(method)
    word = wording.verdict_words(judgement.verdict, judgement.caught_at)
    if judgement.verdict == "too short" or judgement.score is None:
        why = ""
    elif method == "varga":
        why = f"Longest run {-judgement.score:.0f}; fake below {required_run(judgement.flips)}"
    elif isinstance(detector, Baseline):
        why = f"Score {judgement.score:.2f}; fake above {detector.threshold(judgement.flips):.2f}"
    else:
        why = f"Chance of a faker {chance_text(judgement.p_faker or 0)}"
        why += f"; touched the line at flip {judgement.caught_at}" if judgement.caught_at else ""
    return html.noted(word, why, f"verdict {'fake' if judgement.caught_at else judgement.verdict}")


def _ranked(
    comparison: Comparison,
    length: str,
    name: str,
    heading: str,
    shares: Mapping[str, tuple[Estimate, Estimate | None]],
    decimals: int,
) -> Markup:
    """Each method's share as a bar, highest first, and its gap to the learned filter."""
    colour = featured(comparison, length)
    rows = [
        [
            wording.marked_title(comparison, method),
            html.bar(share, colour.get(method, colours.NEUTRAL), decimals),
            html.noted(*wording.gap(behind), "gap") if behind else "",
        ]
        for method, (share, behind) in sorted(shares.items(), key=lambda one: -one[1][0]["value"])
    ]
    gap = "Gap to learned filter" if any(behind for _, behind in shares.values()) else ""
    return html.table(name, ["Method", heading, gap], rows)


def _lines(
    comparison: Comparison,
    length: str,
    shown: Collection[str],
    points_of: Callable[[MethodResult], _Points],
    hover: str,
    *,
    name_all: bool = False,
) -> list[_Trace]:
    """A line for each method that has points. The featured ones are coloured, named and on top."""
    colour, lines = featured(comparison, length), []
    for rank, (name, result) in reversed(list(enumerate(comparison["methods"].items()))):
        x, y = points_of(result)
        if name not in shown or not x:
            continue
        line = {"color": colours.faded(colours.NEUTRAL, 0.9 if name_all else 0.45), "width": 1.3}
        if name in colour:
            line = {"color": colour[name], "width": 3, "dash": _DASHES.get(name, "solid")}
        lines.append(
            {
                "x": x,
                "y": y,
                "name": wording.marked_title(comparison, name),
                "mode": "lines" if len(x) > 1 else "markers",
                "line": line,
                "showlegend": name_all or name in colour,
                "legendrank": rank,
                "zorder": int(name in colour),
                "hovertemplate": f"%{{fullData.name}}: {hover}<extra></extra>",
            }
        )
    return lines


def _guide(x: Sequence[float], y: Sequence[float]) -> _Trace:
    line = {"color": colours.NEUTRAL, "width": 1, "dash": "dot"}
    return {"x": x, "y": y, "mode": "lines", "line": line, "showlegend": False, "hoverinfo": "skip"}


def _chart(traces: Sequence[_Trace], *, x: str, y: str, height: int = 400) -> go.Figure:
    return charts.chart(traces, x=x, y=y, height=height).update_layout(legend_traceorder="normal")


def _half_caught(shares: Sequence[float]) -> str:
    flip = next((flip for flip, share in enumerate(shares, 1) if share >= 0.5), None)
    return f"flip {flip}" if flip else f"after flip {len(shares)}"
