"""The pieces of HTML that pages and reports share. Whatever goes into one stays text."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fakecoin.flips import HEADS, TAILS, Flips, to_text

TEMPLATES = Environment(
    loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined
)
_macros: Any = TEMPLATES.get_template("macros.html").module


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    is_faded: bool = False


def tag(name: str, classes: str, *children: str, **variables: float) -> Markup:
    """An element. ``variables`` become CSS variables.

    >>> print(tag("p", "name", "<b>", tag("i", ""), done=0.5))
    <p class="name" style="--done:0.5;">&lt;b&gt;<i class="" style=""></i></p>
    """
    style = "".join(f"--{variable}:{value:.4g};" for variable, value in variables.items())
    element = Markup('<{0} class="{1}" style="{2}">{3}</{0}>')
    return element.format(name, classes, style, Markup().join(children))


def table(
    name: str,
    headings: Sequence[object],
    rows: Iterable[Sequence[object]],
    *,
    style: str = "compared",
    numbers: Collection[int] = (),
    busy: bool = False,
) -> Markup:
    """A small table. A data frame would make a page wait for pandas, and cannot wrap.

    ``numbers`` are the columns to align right.
    """
    return Markup(_macros.table(name, headings, rows, style, numbers, busy))


def noted(text: str, note: str = "", style: str = "") -> Markup:
    """A table's cell, with a note in small print."""
    return tag("span", style, text, " ", tag("small", "", note))


def bar(share: object, colour: str, decimals: int = 0) -> Markup:
    """A share's ``value`` as a number and a bar, with a line from its ``low`` to its ``high``."""
    return Markup(_macros.share_bar(share, colour, decimals))


def bar_chart(main: Sequence[Bar], beside: Sequence[Bar] = (), *, axis: str) -> Markup:
    """For views that keep up with a slider, since Plotly takes a tenth of a second to redraw.

    Bars ``beside`` the main ones are hollow.
    """
    top = max(one.value for one in (*main, *beside))
    return Markup(_macros.bar_chart(main, beside, top, axis))


def tape(
    flips: Flips, *, columns: int, phone_columns: int = 20, mark_longest: bool = False
) -> Markup:
    """A sequence as tiles, each run joined into one bar. ``mark_longest`` fades the other runs."""
    text = to_text(flips)
    runs = ["".join(run) for _, run in groupby(text)]
    marked = runs.index(max(runs, key=len)) if mark_longest and runs else None
    return Markup(_macros.tape(text, runs, marked, columns, phone_columns))


def strip(upper: Flips, lower: Flips, styles: Iterable[str]) -> Markup:
    """Two sequences as tiles, one above the other. Each place's style is "mark", "dim" or ""."""
    tiles, gap = {HEADS: tag("b", "H", "H"), TAILS: tag("b", "T", "T")}, tag("b", "", "–")
    places = (
        tag("span", style, tiles.get(above, gap), tiles.get(below, gap))
        for above, below, style in zip(upper, lower, styles, strict=True)
    )
    return tag("div", "strip", *places)
