"""Rows that each show a value against a range on its own scale."""

from collections.abc import Iterable
from dataclasses import dataclass

import streamlit as st


@dataclass(frozen=True)
class Gauge:
    name: str
    text: str
    scale: tuple[float, float]
    value: float
    band: tuple[float, float] | None = None
    outline: tuple[float, float] | None = None
    tick: float | None = None


def show_gauges(gauges: Iterable[Gauge], **names: str) -> None:
    """``names`` explains the marks in use: value, band, outline and tick."""
    st.html(f'<div class="gauges">{legend(**names)}{"".join(map(_row, gauges))}</div>')


def legend(**names: str) -> str:
    """The HTML of a key, from each mark's class in the style sheet to its meaning."""
    keys = "".join(f'<span><i class="{mark}"></i>{name}</span>' for mark, name in names.items())
    return f'<p class="marks">{keys}</p>'


def _row(gauge: Gauge) -> str:
    low, high = gauge.scale

    def mark(name: str, *ends: float) -> str:
        left, right = (min(max((end - low) / (high - low), 0), 1) for end in (ends[0], ends[-1]))
        size = f"; width: {right - left:.1%}" if len(ends) > 1 else ""
        return f'<i class="{name}" style="left: {left:.1%}{size}"></i>'

    marks = [
        mark("outline", *gauge.outline) if gauge.outline else "",
        mark("band", *gauge.band) if gauge.band else "",
        mark("tick", gauge.tick) if gauge.tick is not None else "",
        mark("value", gauge.value),
    ]
    return (
        f'<div class="gauge"><b>{gauge.name}</b><span>{gauge.text}</span>'
        f'<div class="track" aria-hidden="true">{"".join(marks)}</div></div>'
    )
