"""What the lessons' screens are made of: a question, a guess, the answer and its moral.

Whatever is asked through here goes to the phones when there is a room.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from fakecoin.report.html import tag
from fakecoin.report.lessons import recall, vote_bar
from fakecoin.ui.charts import show_chart

if TYPE_CHECKING:
    from fakecoin.classroom.votes import Poll
    from fakecoin.ui.lessons.voting import Voting


@dataclass
class Place:
    """Where one visitor is. It stays out of the address, so no link gives an answer away."""

    lesson: str
    part: int = 0
    round: int = 0
    guesses: list[int | None] = field(default_factory=list)
    """None is a vote that had no winner."""
    voting: "Voting | None" = None
    polls: "dict[int, Poll]" = field(default_factory=dict)
    """By round."""

    @property
    def is_guessed(self) -> bool:
        return len(self.guesses) > self.round

    @property
    def counts(self) -> Sequence[int]:
        """This round's votes for each option, once the voting has stopped. Empty if none came."""
        poll = self.polls.get(self.round)
        return poll.counts if poll and poll.is_over and any(poll.counts) else ()

    def guess(self, option: int | None) -> None:
        """A key pressed twice counts once."""
        if not self.is_guessed:
            self.guesses.append(option)

    def next_round(self) -> None:
        self.round = len(self.guesses)

    def restart(self) -> None:
        self.round, self.guesses, self.polls = 0, [], {}


@dataclass(frozen=True)
class Question:
    scene: str
    text: str
    options: Sequence[str]
    answer: int
    tapes: Sequence[str] = ()
    """The flips that a phone shows with each option."""


def ask(question: Question, place: Place, picture: str = "") -> bool:
    """Show the question until it is answered; from then on recall it, and return True."""
    if is_answered(question, place):
        guess = place.guesses[0]
        st.html(recall(question.text, question.options, question.answer, guess, place.counts))
        return True
    st.html(tag("div", "ask", picture, tag("p", "", question.scene), tag("h1", "", question.text)))
    with st.container(key="options", horizontal=True):
        for index in range(len(question.options)):
            show_option(question, index, place, shortcut=str(index + 1))
    show_progress(question, place)
    return False


def is_answered(question: Question, place: Place) -> bool:
    """Call it before drawing: with a room, it sends the question and reads the votes."""
    if place.voting and not place.is_guessed:
        place.voting.follow(question, place)
    return place.is_guessed


def show_option(question: Question, index: int, place: Place, *, shortcut: str) -> None:
    """A button, or its share of the votes. Until a phone votes, a show of hands will do."""
    if place.counts:
        st.html(vote_bar(question.options[index], place.counts[index], sum(place.counts)))
        return
    poll = place.polls.get(place.round)

    def guess() -> None:
        place.guess(index)
        if place.voting and poll:
            place.voting.answer(poll)

    st.button(
        question.options[index],
        key=f"guess-{index}",
        shortcut=shortcut,
        on_click=guess,
        disabled=bool(poll and any(poll.counts)),
        width="stretch",
    )


def show_progress(question: Question, place: Place) -> None:
    if place.voting:
        place.voting.show_progress(question, place.polls[place.round])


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
    key = f"size of {label}"

    def take_the_next() -> None:
        st.session_state[key] = sizes[(sizes.index(st.session_state[key]) + 1) % len(sizes)]

    st.session_state.setdefault(key, default)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.segmented_control(
            label, sizes, key=key, required=True, format_func="{:,}".format, wrap=True
        )
        st.button("More", type="tertiary", shortcut="M", on_click=take_the_next)
    return int(st.session_state[key])


def show_large(figure: go.Figure, key: str) -> None:
    """A chart that reads from the back of a hall."""
    figure.update_layout(showlegend=False)
    # The style sheet sizes the stage, and the chart's text, to the screen.
    with st.container(key=f"stage-{key}", height=400, border=False):
        show_chart(figure, key=key, height="stretch", static=True)
