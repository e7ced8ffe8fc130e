"""The filter page's controls: whose flips, and the filter's settings."""

from dataclasses import dataclass

import streamlit as st

from fakecoin.detect.paper import PaperFilter
from fakecoin.errors import InputError
from fakecoin.flips import Flips, Floats, parse_flips
from fakecoin.simulate import Drift
from fakecoin.simulate.experiment import Experiment, run, turns_halfway
from fakecoin.ui.filter.settings import (
    ACROSS,
    AUTOMATIC,
    BETA_SPREAD,
    DELTA,
    EPSILON,
    GAME,
    LAGS,
    MOMENTS,
    OWN,
    P_SPREAD,
    PARTICLES,
    PRIOR,
    RESAMPLING,
    SOURCE,
    TYPED,
    UP,
)
from fakecoin.ui.game.stored import last_game
from fakecoin.ui.simulator import controls as simulator
from fakecoin.ui.simulator.settings import NAMED, Settings, describe

MAX_SHOWN_FLIPS = 1000

_HALFWAY_ABOUT = "A simulated faker switches sides too often, and from halfway repeats too often."
_USUAL_LAGS = 2
"""With more, the paper's model cannot hold strong habits: it reads HTHT… as β₁ = 0."""
_LAGS_HELP = f"{AUTOMATIC} is as many as a simulated source has, and else {_USUAL_LAGS}."


@dataclass(frozen=True, eq=False)
class Choices:
    flips: Flips | None
    """None if the visitor types them."""
    truth: Floats | None
    about: str
    detector: PaperFilter
    prior: float
    axes: tuple[int | None, int | None]


def choose() -> Choices:
    """One row, so that the stage fits a projector beneath it."""
    with st.container(key="filter-controls", horizontal=True, vertical_alignment="bottom"):
        st.title("The particle filter", anchor=False, width="content")
        source = SOURCE.menu("Flips", width=190, filter_mode=None)
        if source not in (TYPED, GAME):
            with st.popover("Sample"):
                st.button("Draw new flips", on_click=simulator.reseed, width="stretch")
                settings = simulator.choose_settings() if source == OWN else NAMED.get(source)
                sample = simulator.choose_sample()
        particles = PARTICLES.menu("Particles", width=100, filter_mode=None)
        resampling = RESAMPLING.segments("Resampling") == "On"
        with st.popover("Settings"):
            left, right = st.columns(2, gap="medium")
            with left:
                lags = LAGS.menu("Flips remembered (lags)", help=_LAGS_HELP, filter_mode=None)
                epsilon = EPSILON.slider("How fast habits wander (ε)", format="%.3f")
                delta = DELTA.slider("Chance of a turn at each flip (δ)", format="%.3f")
            with right:
                prior = PRIOR.slider("Prior chance of a faker", format="percent")
                p_spread = P_SPREAD.slider("Prior spread of p")
                beta_spread = BETA_SPREAD.slider("Prior spread of each β")
            left, right = st.columns(2, gap="medium")
            with left:
                across = ACROSS.menu("Across the cloud", filter_mode=None)
            with right:
                up = UP.menu("Up the cloud", filter_mode=None)
    if source == TYPED:
        flips, truth, about = None, None, "These flips were typed here."
    elif source == GAME:
        flips, truth, about = _game_flips(), None, "These are the flips of a game."
    elif settings:
        (flips, truth), about = _simulated(settings, *sample), f"Simulated: {describe(settings)}"
    else:
        (flips, truth), about = turns_halfway(*sample), _HALFWAY_ABOUT
    if isinstance(lags, str):
        lags = _USUAL_LAGS if truth is None else truth.shape[1] - 1
    detector = PaperFilter(
        particles, lags, Drift(epsilon, delta), p_spread, beta_spread, resampling=resampling
    )
    return Choices(flips, truth, about, detector, prior, (MOMENTS[across], MOMENTS[up]))


def _simulated(settings: Settings, flips: int, seed: int) -> tuple[Flips, Floats | None]:
    """The sequence that the Simulator shows for the same settings."""
    if settings.fault:
        raise InputError(f"No flips can be drawn like this. {settings.fault}")
    simulation = run(Experiment(settings.source(), flips, seed))
    return simulation.batch[0], simulation.path if simulation.is_set else None


def _game_flips() -> Flips:
    flips = last_game().flips
    if not flips:
        st.info("You have not played yet. Play a round, and its flips will be here.")
    elif len(flips) > MAX_SHOWN_FLIPS:
        st.caption(f"These are the first {MAX_SHOWN_FLIPS:,} of the game's {len(flips):,} flips.")
    return parse_flips(flips[:MAX_SHOWN_FLIPS])
