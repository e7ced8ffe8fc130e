"""The simulator's presets and sliders."""

import secrets

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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
    kind = KIND.menu("Source")
    has_habits = kind in WITH_HABITS
    p_name, *names = moment_names(len(COVARIANCES))
    with _shown(kind == Kind.TOSSED, "same-side"):
        same_side = SAME_SIDE.slider("Lands as it started", format="percent")
    with _shown(has_habits, "habits"):
        p = P.slider(p_name)
        lags = LAGS.field("Flips remembered (lags)")
        covariances = []
        for lag, (control, name) in enumerate(zip(COVARIANCES, names, strict=True)):
            with _shown(lag < lags, control.key):
                covariances.append(control.slider(name, help=None if lag else _COVARIANCE_HELP))
    with _shown(kind in DRIFTING, "drift"):
        epsilon = EPSILON.slider("How fast habits wander (ε)", format="%.3f")
    with _shown(kind in SIGN_CHANGING, "turns"):
        delta = DELTA.slider("Chance of a turn at each flip (δ)", format="%.3f")
    return Settings(kind, same_side, p, tuple(covariances[:lags]), epsilon, delta).tidied()


def choose_sample() -> tuple[int, int]:
    """The number of flips and the seed."""
    flips = FLIPS.segments("Flips", width="stretch")
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        seed = SEED.field("Seed", help="The same seed and settings give the same flips.")
        st.button("New flips", icon=":material/casino:", on_click=_reseed)
    return flips, seed


def _shown(is_shown: bool, name: str) -> DeltaGenerator:
    """Unused controls are drawn and hidden, not left out.

    Streamlit does not put a preset's value in the address if its control appears in the same run.
    """
    return st.container(key=f"{'used' if is_shown else 'unused'}-{name}")


def _reseed() -> None:
    st.session_state[SEED.key] = secrets.randbelow(100_000)
