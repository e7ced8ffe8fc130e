"""What the lessons' screens are made of: a question, a guess, the answer and its moral."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import plotly.graph_objects as go
import streamlit as st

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
        st.html(f'<div class="ask">{picture}<p>{question.scene}</p><h1>{question.text}</h1></div>')
        with st.container(key="options", horizontal=True):
            for index, option in enumerate(question.options):
                guess_button(option, index, place, shortcut=str(index + 1))
        return False
    guess = place.guesses[0]
    style, verdict = ("right", "Right") if guess == question.answer else ("wrong", "Not quite")
    st.html(
        f'<p class="recall"><b class="{style}">{verdict}</b> {question.text} '
        f"You said: {question.options[guess]}.</p>"
    )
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
    st.html(f'<h1 class="answer">{text}</h1>')


def moral(misconception: str, truth: str) -> None:
    """The two sentences to take away."""
    st.html(f'<div class="moral"><p>{misconception}</p><p><b>{truth}</b></p></div>')


def next_button(label: str, action: Callable[[], None]) -> None:
    st.button(label, key="next", type="primary", shortcut="N", on_click=action)


def pick_size(label: str, sizes: Sequence[int], default: int) -> int:
    """Like every control under an answer, it starts at the size that the question asked about."""
    return st.segmented_control(
        label, sizes, default=default, required=True, format_func="{:,}".format, wrap=True
    )


def line_name(text: str, x: float, y: float, position: str) -> dict[str, object]:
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


def show_large(figure: go.Figure, key: str) -> None:
    """A chart that reads from the back of a hall."""
    figure.update_layout(showlegend=False)
    # The style sheet sizes the stage, and the chart's text, to the screen.
    with st.container(key=f"stage-{key}", height=400, border=False):
        show_chart(figure, key=key, height="stretch", static=True)
