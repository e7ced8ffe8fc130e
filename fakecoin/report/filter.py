"""The paper's filter at work, in figures and sentences.

A flip has three steps, and a sequence's steps are counted from 0. The last one predicts a flip that
has yet to come. What changes at each step is plain data, since checking a Plotly figure takes
longer than drawing it.
"""

import base64
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from fakecoin.detect.paper import RESAMPLE_BELOW, PaperFilter, PaperState, class_posterior
from fakecoin.detect.trajectory import (
    Trajectory,
    Update,
    most_telling,
    states_after,
    trajectory,
    update,
)
from fakecoin.flips import Flips, Floats, Reals
from fakecoin.report import colours
from fakecoin.report.charts import chart
from fakecoin.report.inside import CLASS_COLOURS, axis_title, symbol
from fakecoin.reproduce import TRIAL_LAGS, TRIAL_PARTICLES
from fakecoin.wording import chance_text, counted

STAGES = ("Predict", "Weigh", "Resample")
TIME_MARGINS = {"l": 54, "r": 20}
"""In pixels. The page lines its slider up with them."""

Plain: TypeAlias = dict[str, Any]

_LARGEST_DOT = 60
_FAKER_COLOURS = list(CLASS_COLOURS.values())[:2]
_LIGHTER: Plain = {"opacity": 0.16}
_DROPPED: Plain = {
    "opacity": 0.7,
    "symbol": "x-thin",
    "line": {"width": 1.5, "color": colours.NEUTRAL},
}
_GRID = colours.faded(colours.NEUTRAL, 0.22)
_AXIS = {"fixedrange": True, "gridcolor": _GRID, "zeroline": False, "ticklabelstandoff": 4}
_CLEAR = {"paper_bgcolor": "rgba(0,0,0,0)", "plot_bgcolor": "rgba(0,0,0,0)", "showlegend": False}


class _Panel(NamedTuple):
    title: str
    traces: list[Plain]
    axis: Plain


@dataclass(frozen=True, eq=False)
class Showing:
    """One filter on one sequence."""

    detector: PaperFilter
    flips: Flips
    truth: Floats | None = None
    """A simulated source's p and covariances, a row for each flip."""
    prior: float = 0.5
    """The chance of a faker before the first flip."""
    chosen: tuple[int | None, int | None] = (None, None)
    """The moments across and up the cloud. None leaves the choice to the flips."""
    growing: bool = False
    """Whether flips are still being added. The axes then stay put, whatever the flips are."""

    @cached_property
    def belief(self) -> Trajectory:
        return trajectory(self.detector, self.flips)

    @cached_property
    def axes(self) -> list[int]:
        chosen = [
            one if one is not None and one <= self.detector.lags else None for one in self.chosen
        ]
        ranked = [one for one in (1, 2, 0) if one <= self.detector.lags]
        if len(self.flips) and not self.growing:
            ranked = most_telling(self.belief.means)
        free = (moment for moment in ranked if moment not in chosen)
        return [next(free) if one is None else one for one in chosen]

    def cloud_layout(self) -> Plain:
        x, y = (
            {
                **self._axis(moment, 5),
                "title": {"text": axis_title(moment), "standoff": 10},
                "automargin": True,
            }
            for moment in self.axes
        )
        return {**_CLEAR, "margin": {"l": 8, "r": 18, "t": 10, "b": 8}, "xaxis": x, "yaxis": y}

    def timeline(self) -> Plain:
        """The posterior, the cloud's two moments and the effective sample size."""
        habits = map(self._habit, dict.fromkeys(self.axes))
        return self._stacked([self._classes(), *habits, self._effective()])

    def other_habits(self) -> Plain | None:
        others = [one for one in range(1 + self.detector.lags) if one not in self.axes]
        return self._stacked(list(map(self._habit, others))) if others else None

    def frames(self, steps: Iterable[int]) -> dict[int, Plain]:
        """The cloud's traces, the sentence and the posterior, at each of these steps."""
        wanted = sorted(step for step in steps if 0 <= step <= len(STAGES) * len(self.flips))
        states = states_after(self.detector, self.flips, (step // len(STAGES) for step in wanted))
        return {
            step: self._frame(state, step % len(STAGES))
            for step, state in zip(wanted, states, strict=True)
        }

    def _frame(self, state: PaperState, stage: int) -> Plain:
        weights, shown = state.faker_weights[0], state
        strong, faint = np.ones(weights.shape, dtype=bool), _LIGHTER
        if stage == 0:
            sentence = _predicting(state)
        else:
            flip = self.flips[state.position]
            step = update(self.detector, state, flip)
            shown = step.weighed
            if stage == 1:
                sentence, strong = _weighing(state, flip), shown.faker_weights[0] >= weights
                weights = shown.faker_weights[0]
            else:
                sentence, strong = _resampling(self.detector, step), step.copies > 0
                even = shown.class_shares.T / weights.shape[1]
                weights = np.where(step.resampled[:, None], even, shown.faker_weights[0])
                faint = _DROPPED
        posterior = class_posterior(shown.class_evidence, self.prior)[0]
        return {
            "stage": STAGES[stage],
            "sentence": sentence,
            "classes": [chance_text(share) for share in posterior.tolist()],
            "data": [
                *self._dots(state.moments[0], weights, strong, faint),
                *self._marks(state.position),
            ],
        }

    def _dots(
        self, moments: Reals, weights: Floats, strong: NDArray[np.bool_], faint: Plain
    ) -> Iterator[Plain]:
        """A dot's area is its weight, so the cloud always holds about the same ink."""
        sizes = (min(230, 28 * weights.size**0.33) * np.sqrt(weights)).clip(2, _LARGEST_DOT)
        x, y = (_shown(moment, moments[:, moment]) for moment in self.axes)
        kinds = np.indices(weights.shape)[0]
        scale = {"colorscale": list(enumerate(_FAKER_COLOURS)), "cmin": 0, "cmax": 1}
        for style, marked in ((faint, ~strong), ({"opacity": 0.65}, strong)):
            # Transposed, the classes take turns, so neither is drawn over the other.
            across, up, size, kind = (one.T[marked.T] for one in (x, y, sizes, kinds))
            marker = {
                "size": _packed(4 * size, "u1"),
                "sizeref": 4,
                "color": _packed(kind, "u1"),
                "line": {"width": 0},
                **scale,
                **style,
            }
            yield {"x": _packed(across), "y": _packed(up), "mode": "markers", "marker": marker}

    def _marks(self, position: int) -> Iterator[Plain]:
        """A coin, and the truth: a line if the source sets only one of the two moments."""
        coin = [0.0 if moment else 0.5 for moment in self.axes]
        yield _mark(coin[:1], coin[1:], "Coin", "circle", colours.REAL, 15)
        if self.truth is None:
            return
        now = self.truth[min(position, len(self.truth) - 1)].tolist()
        x, y = (now[moment : moment + 1] for moment in self.axes)
        if x and y and x + y != coin:
            yield _mark(x, y, "Truth", "star", colours.FAKE, 26)
        elif bool(x) != bool(y):
            line = {"color": colours.FAKE, "width": 3}
            yield {"x": 2 * x or [-2, 2], "y": 2 * y or [-2, 2], "mode": "lines", "line": line}

    def _classes(self) -> _Panel:
        posterior = class_posterior(self.belief.class_evidence, self.prior)
        traces = [
            _line(shares, colour, 0, stackgroup="classes", fillcolor=colours.faded(colour, 0.85))
            for shares, colour in zip(posterior.T, CLASS_COLOURS.values(), strict=True)
        ]
        axis = {**_AXIS, "range": [0, 1], "tickvals": [0, 0.5, 1], "tickformat": ".0%"}
        return _Panel("Who is flipping?", traces, axis)

    def _habit(self, moment: int) -> _Panel:
        low, high = _shown(moment, self.belief.bands[:, :, moment].T)
        traces = [
            _line(low, colours.TAILS, 0),
            _line(
                high, colours.TAILS, 0, fill="tonexty", fillcolor=colours.faded(colours.TAILS, 0.28)
            ),
            _line(_shown(moment, self.belief.means[:, moment]), colours.TAILS, 2.5),
        ]
        title = f"{symbol(moment)}: {'chance of heads' if not moment else f'copies {moment} back'}"
        if self.truth is not None and moment < self.truth.shape[1]:
            traces.append(_line(self.truth[:, moment], colours.FAKE, 2.5, x0=1))
            title += f' <span style="color:{colours.FAKE}">━ truth</span>'
        return _Panel(title, traces, self._axis(moment, 3))

    def _effective(self) -> _Panel:
        size, traces = self.detector.particles // 2, []
        for kind, colour in enumerate(_FAKER_COLOURS):
            effective = size * self.belief.effective[:, kind]
            (when,) = self.belief.resampled[:, kind].nonzero()
            marker = {"symbol": "triangle-up", "size": 11, "color": colour}
            marks = {"x": when.tolist(), "y": [size * (0.3 - 0.17 * kind)] * len(when)}
            traces += [_line(effective, colour, 2), {**marks, "mode": "markers", "marker": marker}]
        axis = {
            **_AXIS,
            "range": [0, 1.04 * size],
            "tickvals": [0, round(RESAMPLE_BELOW * size), size],
        }
        return _Panel("Effective sample size (▲ resampled)", traces, axis)

    def _axis(self, moment: int, ticks: int) -> Plain:
        """Centred on a coin, and the same at every flip."""
        farthest = np.abs(self.belief.bands[:, :, moment]).max()
        if self.truth is not None and moment < self.truth.shape[1]:
            true = self.truth[:, moment]
            farthest = max(farthest, np.abs(true if moment else 2 * true - 1).max())
        tick = next((tick for tick in (0.4, 0.6) if farthest < 1.1 * tick), 0.8)
        ends = _shown(moment, np.array([-1.3, 1.3]) * tick)
        values = _shown(moment, np.linspace(-tick, tick, ticks))
        return {**_AXIS, "range": ends.tolist(), "tickvals": values.round(2).tolist()}

    def _stacked(self, panels: Sequence[_Panel]) -> Plain:
        """One panel over another, along the same flips."""
        count, data, titles = len(panels), [], []
        layout: Plain = {**_CLEAR, "margin": {**TIME_MARGINS, "t": 2, "b": 26}}
        for row, panel in enumerate(panels):
            number, bottom = str(row + 1) if row else "", 1 - (row + 1) / count
            top = bottom + 0.72 / count
            layout[f"yaxis{number}"] = {**panel.axis, "domain": [bottom, top]}
            data += [{**trace, "yaxis": f"y{number}"} for trace in panel.traces]
            place = {"xref": "paper", "x": 0, "yref": "paper", "y": top, "yanchor": "bottom"}
            titles.append({**place, "text": f"<b>{panel.title}</b>", "showarrow": False})
        span = [0, time_span(len(self.flips))]
        layout["xaxis"] = {**_AXIS, "range": span, "anchor": "free", "showgrid": False}
        return {"data": data, "layout": {**layout, "annotations": titles}}


def time_span(flips: int) -> int:
    """Where the time axis ends. It grows in leaps, so that typing does not keep moving it."""
    return max(50, flips + -flips % 50)


def _predicting(state: PaperState) -> str:
    begins = (
        "Each particle drifts a little"
        if state.position
        else "Each particle is a guess at a faker's habits"
    )
    return f"{begins}; together they give heads a chance of {chance_text(state.p_heads[0])}."


def _weighing(state: PaperState, flip: int) -> str:
    side = "heads" if flip else "tails"
    return f"It is {side}, so the particles that best predicted {side} grow."


def _resampling(detector: PaperFilter, step: Update) -> str:
    if step.resampled.any():
        dropped = int((step.copies == 0).sum())
        swap = f"{counted(dropped, 'light particle')} for copies of heavy ones"
        return f"The weights have grown too uneven, so the filter swaps {swap}."
    size = step.copies.shape[1]
    worth = f"{step.effective.sum() * size:,.0f}"
    if detector.resampling:
        return (
            f"No need to resample: the {2 * size:,} particles are still worth {worth} equal ones."
        )
    return f"Resampling is off, and the {2 * size:,} particles are now worth {worth} equal ones."


def _shown(moment: int, values: Reals) -> Reals:
    """The first moment as the chance of heads."""
    return values if moment else (1 + values) / 2


def _packed(values: Reals, dtype: str = "f4") -> Plain:
    """Plotly's form for a typed array."""
    return {
        "dtype": dtype,
        "bdata": base64.b64encode(values.astype(f"<{dtype}").tobytes()).decode(),
    }


def _line(values: Reals, colour: str, width: float, **options: Any) -> Plain:
    line = {"color": colour, "width": width}
    return {"y": _packed(values), "mode": "lines", "line": line, **options}


def _mark(x: list[float], y: list[float], name: str, shape: str, colour: str, size: int) -> Plain:
    marker = {
        "symbol": shape,
        "size": size,
        "color": colour,
        "line": {"color": "white", "width": 2},
    }
    label = {"text": f"<b>{name}</b>", "textposition": "top center"}
    return {"x": x, "y": y, "mode": "markers+text", "marker": marker, **label}


def trial_figures(trials: Sequence[tuple[float, float]]) -> tuple[go.Figure, go.Figure]:
    """Error and time, from whole seeds of `filter_trials`: each mean, with the seeds' range."""
    errors, seconds = np.reshape(
        np.transpose(trials), (2, -1, len(TRIAL_LAGS), len(TRIAL_PARTICLES))
    )
    error = _by_particles(errors, "Sequences misjudged")
    time = _by_particles(1000 * seconds, "Milliseconds a sequence")
    return error.update_yaxes(tickformat=".0%", rangemode="tozero"), time.update_yaxes(
        type="log", dtick="D2", tickformat="~g"
    )


def _by_particles(values: Floats, title: str) -> go.Figure:
    traces = []
    for at, lags in enumerate(TRIAL_LAGS):
        by_seed = values[:, at]
        mean = by_seed.mean(axis=0)
        bars = {"array": by_seed.max(axis=0) - mean, "arrayminus": mean - by_seed.min(axis=0)}
        # A little apart, so that the bars do not hide each other.
        x = np.multiply(TRIAL_PARTICLES, 1.05 ** (at - 1.5))
        traces.append(
            {
                "x": x,
                "y": mean,
                "name": counted(lags, "lag"),
                "error_y": {**bars, "thickness": 1, "width": 0},
                "hoverinfo": "y+name",
            }
        )
    return chart(traces, x="Particles", y=title).update_xaxes(type="log", tickvals=TRIAL_PARTICLES)
