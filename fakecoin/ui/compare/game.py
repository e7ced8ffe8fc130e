"""Every method's verdict on the game just played, or on flips pasted here."""

from dataclasses import replace

import streamlit as st

from fakecoin.detect import Judgement, LiveDetector, get_detector
from fakecoin.detect.baselines.base import MIN_FLIPS
from fakecoin.detect.evaluation.comparison import false_alarm_levels
from fakecoin.detect.registry import SHOWN_FIRST
from fakecoin.flips import Flips, NamedSequence, parse_flips
from fakecoin.game.opponents import last_frame, opponent_for
from fakecoin.game.round import Game
from fakecoin.report.comparison_panels import one_sequence
from fakecoin.report.html import tape
from fakecoin.simulate import PRESETS
from fakecoin.ui import store
from fakecoin.ui.compare.jobs import verdicts_on
from fakecoin.ui.compare.report import choose_methods
from fakecoin.ui.game.stored import last_game
from fakecoin.ui.panels import show_panel
from fakecoin.ui.sitemap import PAGES

MAX_CHARACTERS = 100_000
_DRAWN_FLIPS = 400


def show() -> None:
    game = last_game()
    played = game.flips
    typed = st.text_input(
        "Or paste other flips" if played else "Paste any flips",
        placeholder="HTTHHHTHT…",
        max_chars=MAX_CHARACTERS,
    )
    flips = parse_flips(typed if typed.strip() else played)
    if not len(flips):
        st.caption("You have not played yet, so here is a simulated faker who switches too often.")
        flips = PRESETS["switches-too-often"].source.sample(100, rng=1)[0]
    st.html(tape(flips[:_DRAWN_FLIPS], columns=50))

    verdicts = verdicts_on(_alone(flips))
    judgements = {method: judged for method, (judged,) in verdicts.judgements.items()}
    if played and not typed.strip():
        if game.length:
            judgements = {name: _in_round(game, name, one) for name, one in judgements.items()}
        else:
            st.caption("In survival the learned filter also knows earlier games. Here it does not.")
    st.markdown(_headline(list(judgements.values())))
    shown = choose_methods(judgements, SHOWN_FIRST)
    at, levels = store.remembered(
        "levels", flips.tobytes(), lambda: false_alarm_levels(flips, judgements)
    )
    show_panel(one_sequence({method: judgements[method] for method in shown}, levels, at))
    st.page_link(PAGES["Play"].script, label="Play", icon=":material/arrow_back:")


def _alone(flips: Flips) -> list[NamedSequence]:
    """The same list on every rerun while the flips stay the same, so that they are judged once."""
    return store.remembered("alone", flips.tobytes(), lambda: [NamedSequence("1", flips)])


def _in_round(game: Game, method: str, judgement: Judgement) -> Judgement:
    """A filter catches here where it would in the game: at the line that closes in."""
    if not isinstance(get_detector(method), LiveDetector):
        return judgement
    against = replace(game, opponent=method)
    return replace(judgement, caught_at=last_frame(against, opponent_for(against, {})).caught_at)


def _headline(judgements: list[Judgement]) -> str:
    flips = judgements[0].flips
    if flips < MIN_FLIPS:
        return f"**Most methods need {MIN_FLIPS} flips to tell; here there are only {flips}.**"
    fake = sum(judgement.verdict == "fake" for judgement in judgements)
    return f"**These {flips:,} flips are called fake by {fake} of {len(judgements)} methods.**"
