"""Every method's verdict on the game just played, or on flips pasted here."""

import streamlit as st

from fakecoin.detect import Judgement, get_detector
from fakecoin.detect.baselines.base import MIN_FLIPS, Baseline
from fakecoin.detect.baselines.runs import required_run
from fakecoin.detect.live import chance_text
from fakecoin.flips import Flips, NamedSequence, parse_flips
from fakecoin.report.comparison import VERDICT_WORDS
from fakecoin.simulate import PRESETS
from fakecoin.ui import store
from fakecoin.ui.compare.jobs import verdicts_on
from fakecoin.ui.compare.table import noted, show_table
from fakecoin.ui.frame import PAGES
from fakecoin.ui.game.stored import last_game
from fakecoin.ui.tape import tape

MAX_CHARACTERS = 100_000
_DRAWN_FLIPS = 400


def show() -> None:
    played = last_game()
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
    st.markdown(_headline(list(judgements.values())))
    show_table(
        "Verdicts",
        ["Method", "Verdict", "Why"],
        (
            [
                noted(get_detector(method).title, get_detector(method).summary),
                _verdict(judgement),
                _reason(method, judgement),
            ]
            for method, judgement in judgements.items()
        ),
    )
    st.caption(
        "Each method accuses at most 5% of fair coins, so among this many, one or two accusations "
        "happen to real coins too. “Not caught” does not prove a coin real."
    )
    st.page_link(PAGES["Play"], label="Play", icon=":material/arrow_back:")


def _alone(flips: Flips) -> list[NamedSequence]:
    """The same list on every rerun while the flips stay the same, so that they are judged once."""
    return store.remembered("alone", flips.tobytes(), lambda: [NamedSequence("1", flips)])


def _headline(judgements: list[Judgement]) -> str:
    flips = judgements[0].flips
    if flips < MIN_FLIPS:
        return f"**Most methods need {MIN_FLIPS} flips to tell; here there are only {flips}.**"
    fake = sum(judgement.verdict == "fake" for judgement in judgements)
    return f"**These {flips:,} flips are called fake by {fake} of {len(judgements)} methods.**"


def _verdict(judgement: Judgement) -> str:
    if judgement.caught_at and judgement.verdict == "real":
        return "caught, then slipped away"
    return noted(VERDICT_WORDS[judgement.verdict], "", style=judgement.verdict)


def _reason(method: str, judgement: Judgement) -> str:
    detector = get_detector(method)
    if judgement.verdict == "too short" or judgement.score is None:
        return ""
    if method == "varga":
        return f"Longest run {-judgement.score:.0f}; fake below {required_run(judgement.flips)}"
    if isinstance(detector, Baseline):
        return f"Score {judgement.score:.2f}; fake above {detector.threshold(judgement.flips):.2f}"
    chance = f"Chance of a faker {chance_text(judgement.p_faker or 0)}"
    return (
        f"{chance}; first at 20:1 at flip {judgement.caught_at}" if judgement.caught_at else chance
    )
