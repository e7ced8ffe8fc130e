"""The HTML that the screens share. Every text passes through ``tag``, which escapes it."""

import html
from collections.abc import Iterable
from pathlib import Path

import streamlit as st

from fakecoin.flips import Flips
from fakecoin.ui.tape import add_style, tape


class Html(str):
    """Markup that is already safe."""


def tag(name: str, classes: str, *children: str, **variables: float) -> Html:
    """An element. Plain strings stay text; ``variables`` become CSS variables.

    >>> tag("p", "name", "<b>", tag("i", ""), done=0.5)
    '<p class="name" style="--done:0.5;">&lt;b&gt;<i class="" style=""></i></p>'
    """
    inside = "".join(child if isinstance(child, Html) else html.escape(child) for child in children)
    style = "".join(f"--{variable}:{value:.4g};" for variable, value in variables.items())
    return Html(f'<{name} class="{classes}" style="{style}">{inside}</{name}>')


def use_styles(screen: str) -> None:
    """Load shared.css and the screen's own file."""
    add_style(Path(__file__).with_name("shared.css"))
    st.html(Path(__file__).with_name(f"{screen}.css"))


def heading(title: str, detail: str) -> Html:
    return tag("div", "class-slide", tag("h1", "", title), tag("p", "", detail))


def flip_tape(flips: Flips) -> Html:
    columns = 20 if len(flips) <= 120 else 25 if len(flips) <= 200 else 50
    return Html(tape(flips, columns=columns, phone_columns=columns))


def roster(chips: Iterable[Html], class_size: int) -> Html:
    """Names as chips, smaller in a larger class so that they still fit on the projector."""
    return tag(
        "ul", "class-roster", *chips, size=min(1.25, max(0.62, (22 / max(class_size, 1)) ** 0.33))
    )
