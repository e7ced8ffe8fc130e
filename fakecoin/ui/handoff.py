"""Carrying flips from one page to another, within one visitor's session."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from fakecoin.flips import Flips, NamedSequence, to_text
from fakecoin.game.replay import LINK_PARAMETER, to_code
from fakecoin.game.round import Game
from fakecoin.study.data import Study
from fakecoin.ui.frame import PAGES


@dataclass(frozen=True)
class SentSequences:
    label: str
    sequences: Sequence[NamedSequence]


@dataclass(frozen=True)
class SentStudy:
    label: str
    study: Study


def open_in_game(flips: Flips) -> None:
    code = to_code(Game.of(to_text(flips)))
    st.switch_page(PAGES["Play"], query_params={LINK_PARAMETER: code})


def open_in_compare(label: str, sequences: Sequence[NamedSequence]) -> None:
    """``label`` says where the sequences come from, and whether they are simulated."""
    st.session_state["sent_sequences"] = SentSequences(label, sequences)
    st.switch_page(PAGES["Compare"], query_params={"view": "sent"})


def open_in_study(label: str, study: Study) -> None:
    st.session_state["sent_study"] = SentStudy(label, study)
    st.switch_page(PAGES["Toss study"], query_params={"data": "sent"})


def remember_game(flips: str) -> None:
    st.session_state["last_game"] = flips


def sent_sequences() -> SentSequences | None:
    return st.session_state.get("sent_sequences")


def sent_study() -> SentStudy | None:
    return st.session_state.get("sent_study")


def last_game() -> str:
    """The flips of the game just played, as H and T."""
    return str(st.session_state.get("last_game", ""))
