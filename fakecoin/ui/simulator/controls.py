"""The simulator's presets and sliders."""

import secrets
from dataclasses import replace

import streamlit as st

from fakecoin.ui.simulator.settings import (
    COVARIANCES,
    DELTA,
    DRIFTING,
    EPSILON,
    FLIPS,
    KIND,
    LAGS,
    NAMED,
    SAME_SIDE,
    SEED,
    SIGN_CHANGING,
    WITH_HABITS,
    Kind,
    P,
    Settings,
    moment_names,
    preset_title,
)

_COVARIANCE_HELP = (
    "The covariance with that earlier flip, counting heads as +1 and tails as −1. "
    "Above zero it tends to be copied; below zero, avoided."
)


def presets(settings: Settings) -> None:
    """The pill that is lit follows the controls, so a changed preset is no longer named."""
    st.session_state["preset"] = preset_title(settings)
    st.pills(
        "Ready-made sources",
        list(NAMED),
        key="preset",
        on_change=lambda: apply(NAMED.get(st.session_state["preset"], settings)),
        label_visibility="collapsed",
        wrap=True,
    )


def apply(settings: Settings) -> None:
    """Move the controls. Only a callback may."""
    st.session_state.update(settings.control_values())


def choose_settings() -> Settings:
    settings = Settings(KIND.menu("Source"))
    if settings.kind == Kind.TOSSED:
        rate = SAME_SIDE.slider("Lands as it started", format="percent")
        settings = replace(settings, same_side=rate)
    if settings.kind in WITH_HABITS:
        settings = _choose_habits(settings)
    if settings.kind in DRIFTING:
        epsilon = EPSILON.slider("How fast habits wander (ε)", format="%.3f")
        settings = replace(settings, epsilon=epsilon)
    if settings.kind in SIGN_CHANGING:
        delta = DELTA.slider("Chance of a turn at each flip (δ)", format="%.3f")
        settings = replace(settings, delta=delta)
    return settings


def choose_sample() -> tuple[int, int]:
    """The number of flips and the seed."""
    flips = FLIPS.segments("Flips", width="stretch")
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        seed = SEED.field("Seed", help="The same seed and settings give the same flips.")
        st.button("New flips", icon=":material/casino:", on_click=_reseed)
    return flips, seed


def _choose_habits(settings: Settings) -> Settings:
    p = P.slider(moment_names(0)[0])
    sliders = st.container()
    lags = LAGS.field("Flips remembered (lags)")
    with sliders:
        covariances = tuple(
            control.slider(name, help=_COVARIANCE_HELP)
            for control, name in zip(COVARIANCES, moment_names(lags)[1:], strict=False)
        )
    return replace(settings, p=p, covariances=covariances)


def _reseed() -> None:
    st.session_state[SEED.key] = secrets.randbelow(100_000)
