"""What the lessons' screens are made of: a question, a guess, the answer and its moral."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from fakecoin.report.html import tag
from fakecoin.ui.charts import show_chart


@dataclass
class Place:
    """Where one visitor is. It stays out of the address, so no link gives an answer away."""

    lesson: str
    part: int = 0
    round: int = 0
    guesses: list[int] = field(default_factory=list)

    def guess(self, option: int) -> None:
        """A key pressed twice counts once."""
        if len(self.guesses) == self.round:
            self.guesses.append(option)

    def next_round(self) -> None:
        self.round = len(self.guesses)


@dataclass(frozen=True)
class Question:
    scene: str
    text: str
    options: Sequence[str]
    answer: int


def ask(question: Question, place: Place, picture: str = "") -> bool:
    """Show the question until it is answered; from then on recall it, and return True."""
    if not place.guesses:
        st.html(
            tag("div", "ask", picture, tag("p", "", question.scene), tag("h1", "", question.text))
        )
        with st.container(key="options", horizontal=True):
            for index, option in enumerate(question.options):
                guess_button(option, index, place, shortcut=str(index + 1))
        return False
    guess = place.guesses[0]
    style, verdict = ("right", "Right") if guess == question.answer else ("wrong", "Not quite")
    said = f" {question.text} You said: {question.options[guess]}."
    st.html(tag("p", "recall", tag("b", style, verdict), said))
    return True


def guess_button(label: str, index: int, place: Place, *, shortcut: str) -> None:
    st.button(
        label,
        key=f"guess-{index}",
        shortcut=shortcut,
        on_click=place.guess,
        args=(index,),
        width="stretch",
    )


def headline(text: str) -> None:
    st.html(tag("h1", "answer", text))


def label(kind: str, name: str, detail: str) -> Markup:
    """Under a sequence, to say whether it is "real" or "fake"."""
    return tag("p", f"label {kind}", tag("b", "", name), f" {detail}")


def moral(misconception: str, truth: str) -> None:
    """The two sentences to take away."""
    st.html(tag("div", "moral", tag("p", "", misconception), tag("p", "", tag("b", "", truth))))


def next_button(label: str, action: Callable[[], None]) -> None:
    st.button(label, key="next", type="primary", shortcut="N", on_click=action)


def pick_size(label: str, sizes: Sequence[int], default: int) -> int:
    """Like every control under an answer, it starts at the size that the question asked about."""
    return st.segmented_control(
        label, sizes, default=default, required=True, format_func="{:,}".format, wrap=True
    )


def show_large(figure: go.Figure, key: str) -> None:
    """A chart that reads from the back of a hall."""
    figure.update_layout(showlegend=False)
    # The style sheet sizes the stage, and the chart's text, to the screen.
    with st.container(key=f"stage-{key}", height=400, border=False):
        show_chart(figure, key=key, height="stretch", static=True)
