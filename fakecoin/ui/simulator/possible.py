"""Which settings are possible: the map, each covariance's room, and a way back from outside."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import streamlit as st

from fakecoin.flips import Floats
from fakecoin.report import charts, colours
from fakecoin.simulate.bounds import (
    covariance_interval,
    nearest_possible,
    room_for,
    rounded_inwards,
)
from fakecoin.ui.charts import show_chart
from fakecoin.ui.simulator import CHART_MARGINS
from fakecoin.ui.simulator.controls import apply
from fakecoin.ui.simulator.gauges import Gauge, show_gauges
from fakecoin.ui.simulator.settings import WITH_HABITS, Settings, moment_names

_MAP_ROWS = 201


def load_solver() -> None:
    """Import it while the visitor reads the page, not when they first drag a slider too far."""
    import_module("scipy.optimize")


def offer_nearest(settings: Settings) -> Settings:
    """Explain an impossible setting, and offer the nearest possible one, which is returned."""
    nearest = replace(settings, covariances=nearest_possible(settings.p, settings.covariances))
    st.warning(f"**No flips can be drawn like this.** {settings.fault}", icon=":material/block:")
    values = ", ".join(f"{value:.2f}" for value in nearest.covariances)
    st.button(
        f"Use the nearest possible: β = {values}",
        type="primary",
        key="nearest",
        on_click=apply,
        args=(nearest,),
    )
    return nearest


def show_possible(settings: Settings, nearest: Settings | None = None) -> None:
    if settings.kind not in WITH_HABITS:
        st.caption("This source has no p or β to set, so the point below is an ideal coin's.")
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Where the method works", anchor=False)
        _show_map(settings, nearest)
    with right:
        st.subheader("Room for each covariance", anchor=False)
        _show_room(settings)


def _show_map(settings: Settings, nearest: Settings | None) -> None:
    """β₁ runs across, and any other moment up the side."""
    names = moment_names(len(settings.covariances))
    up = 0
    if len(names) > 2:
        others = [*range(2, len(names)), 0]
        up = st.selectbox(
            "Second axis",
            others,
            format_func=lambda moment: f"Up the side: {names[moment]}",
            label_visibility="collapsed",
        )

    heights = np.linspace(-1 if up else 0, 1, _MAP_ROWS)
    moments = np.repeat(_moments(settings)[:, None], _MAP_ROWS, axis=1)
    moments[up] = heights
    outer = np.array([covariance_interval(p) for p in moments[0]]).T
    if up:
        outer[:, (heights < outer[0]) | (heights > outer[1])] = np.nan

    traces = [
        _region("Any two flips", heights, *outer)
        | {"line": {"color": colours.NEUTRAL, "dash": "dot"}},
        _region("Works", heights, *room_for(1, moments[0], moments[1:]))
        | {
            "fill": "toself",
            "fillcolor": colours.faded(colours.REAL, 0.3),
            "line": {"color": colours.REAL},
        },
        _point("Your setting", settings, up, "x" if nearest else "circle"),
    ]
    if nearest:
        traces.append(_point("Nearest possible", nearest, up, "diamond"))
    figure = charts.chart(traces, x=names[1], y=names[up], height=360).update_layout(
        margin=CHART_MARGINS, xaxis_range=[-1.05, 1.05], yaxis_range=[heights[0] - 0.05, 1.05]
    )
    show_chart(figure, key="map")


def room_on_slider(lag: int, settings: Settings) -> tuple[float, float] | None:
    """The lowest and highest stops of a covariance's slider that work, if any does."""
    low, high = map(float, room_for(lag, settings.p, settings.covariances))
    if np.isnan(low):
        return None
    low, high = rounded_inwards(low, high, 2)
    return (low, high) if low <= high else None


def _show_room(settings: Settings) -> None:
    interval = covariance_interval(settings.p)
    gauges = []
    for lag, name in enumerate(moment_names(len(settings.covariances))[1:], start=1):
        band = room_on_slider(lag, settings)
        text = f"{band[0]:.2f} to {band[1]:.2f}" if band else "no value fits the others"
        gauges.append(Gauge(name, text, (-1, 1), settings.covariances[lag - 1], band, interval))
    show_gauges(gauges, value="your setting", band="works", outline="any two flips")
    st.caption(
        f"With p = {settings.p:g}, no two flips can have a covariance outside {interval[0]:g} to "
        f"{interval[1]:g} (the paper's Proposition 3.2). Its method (Proposition 3.1) also needs "
        "the covariances to fit together, so each has less room when the others are large."
    )


def _moments(settings: Settings) -> Floats:
    return np.array([settings.p, *settings.covariances])


def _region(name: str, heights: Floats, lows: Floats, highs: Floats) -> dict[str, object]:
    """One closed outline for each stretch of heights that has room."""
    rows = np.flatnonzero(~np.isnan(lows))
    x: list[float | None] = []
    y: list[float | None] = []
    for part in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
        x += [*lows[part], *highs[part[::-1]], *lows[part[:1]], None]
        y += [*heights[part], *heights[part[::-1]], *heights[part[:1]], None]
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "hoverinfo": "skip"}


def _point(name: str, settings: Settings, up: int, symbol: str) -> dict[str, object]:
    x, y = _moments(settings)[[1, up]]
    colour = colours.FAKE if symbol == "x" else colours.ACCENT
    marker = {"symbol": symbol, "size": 15, "color": colour}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [x],
        "y": [y],
        "marker": marker,
    }
