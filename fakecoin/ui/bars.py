"""A small bar chart in plain HTML, for views that must keep up with a slider.

A Plotly chart costs the browser about a tenth of a second at each redraw.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

STYLE = Path(__file__).with_suffix(".css")


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    is_faded: bool = False


def bars(main: Sequence[Bar], beside: Sequence[Bar] = (), *, axis: str) -> str:
    """The HTML of the chart. Bars ``beside`` the main ones are hollow. The page adds STYLE."""
    top = max(bar.value for bar in (*main, *beside))

    def draw(bar: Bar, kind: str) -> str:
        style = "faded" if bar.is_faded else kind
        return f'<i class="{style}" style="height: {bar.value / top:.1%}"><b>{bar.text}</b></i>'

    groups = [
        f"<div><div>{draw(bar, 'solid')}{draw(beside[index], 'hollow') if beside else ''}</div>"
        f"<span>{bar.label}</span></div>"
        for index, bar in enumerate(main)
    ]
    return (
        f'<figure class="bars"><div>{"".join(groups)}</div><figcaption>{axis}</figcaption></figure>'
    )
