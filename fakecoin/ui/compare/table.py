"""Small tables as HTML. A data frame would make the page wait for pandas, and cannot wrap."""

from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from fakecoin.detect.evaluation.results import Estimate


class Markup(str):
    """A cell that is HTML already. Any other cell is text."""


def show_table(name: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Each row's first cell is its heading. ``name`` is for screen readers."""
    head = "".join(f'<th scope="col">{_html(heading)}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{_html(first)}</th>'
        + "".join(f"<td>{_html(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in rows
    )
    st.html(
        f'<div class="compared-scroll"><table class="compared" aria-label="{escape(name)}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def noted(text: str, note: str, style: str = "") -> Markup:
    """Text with a smaller note after it."""
    return Markup(f'<span class="{style}">{escape(text)} <small>{escape(note)}</small></span>')


def bar(share: Estimate, colour: str, decimals: int = 0) -> Markup:
    """A share as a number and a bar, with its interval as a line."""
    value, low, high = share["value"], share["low"], share["high"]
    return Markup(
        f'<span class="measure" title="95% interval: {low:.1%} to {high:.1%}">'
        f'<b>{value:.{decimals}%}</b><span class="track">'
        f'<span class="bar" style="width: {value:.1%}; background: {colour}"></span>'
        f'<span class="whisker" style="left: {low:.1%}; width: {high - low:.1%}"></span>'
        "</span></span>"
    )


def _html(cell: str) -> str:
    return cell if isinstance(cell, Markup) else escape(cell)
