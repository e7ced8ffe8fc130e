"""The simulator's presets and sliders, and the way back from an impossible setting."""

import secrets
from dataclasses import replace
from importlib import import_module
from typing import Literal

import streamlit as st

from fakecoin.report.simulator import moment_names
from fakecoin.simulate.bounds import nearest_possible
from fakecoin.ui.simulator.settings import (
    COVARIANCES,
    DELTA,
    EPSILON,
    FLIPS,
    KIND,
    LAGS,
    NAMED,
    SAME_SIDE,
    SEED,
    SOURCE_CONTROLS,
    P,
    Settings,
    preset_title,
)

_LAGS_HELP = (
    "Each remembered flip has a slider: its covariance β with the next flip, counting heads as +1 "
    "and tails as −1. Above zero it tends to be copied; below zero, avoided."
)


def presets(settings: Settings) -> None:
    """The one that is lit follows the controls, so a changed preset is no longer named.

    They are buttons, which hold no value. A browser that had not yet heard that a pill was put out
    would send it again, and so choose the preset anew.
    """
    lit = preset_title(settings)
    with st.container(key="presets", horizontal=True, gap="xxsmall"):
        for title, named in NAMED.items():
            kind: Literal["primary", "secondary"] = "primary" if title == lit else "secondary"
            st.button(title, key=f"preset-{title}", type=kind, on_click=apply, args=(named,))


def apply(settings: Settings) -> None:
    """Move the controls, from a callback. Unused ones return to their defaults.

    Each one that is set costs the browser a redraw, so those already right are left alone.
    """
    values = settings.control_values()
    for control in SOURCE_CONTROLS:
        value = values.get(control.key, control.default)
        if st.session_state[control.key] != value:
            st.session_state[control.key] = value


def choose_settings() -> Settings:
    """Draw every control, and hide those that the source does not use.

    Left out instead, a control would miss the address when a preset both sets and shows it.
    """
    p_name, *names = moment_names(len(COVARIANCES))
    kind = KIND.menu("Source")
    same_side = SAME_SIDE.slider("Lands as it started", format="percent")
    p = P.slider(p_name)
    lags = LAGS.field("Flips remembered (lags)", help=_LAGS_HELP)
    covariances = [control.slider(name) for control, name in zip(COVARIANCES, names, strict=True)]
    epsilon = EPSILON.slider("How fast habits wander (ε)", format="%.3f")
    delta = DELTA.slider("Chance of a turn at each flip (δ)", format="%.3f")

    settings = Settings(kind, same_side, p, tuple(covariances[:lags]), epsilon, delta)
    unused = {control.key for control in SOURCE_CONTROLS} - settings.control_values().keys()
    selectors = ", ".join(f".st-key-{key}" for key in sorted(unused))
    st.html(f"<style>{selectors} {{ display: none; }}</style>")
    return settings.tidied()


def choose_sample() -> tuple[int, int]:
    """The number of flips and the seed."""
    flips = FLIPS.segments("Flips", width="stretch")
    return flips, SEED.field("Seed", help="The same seed and settings give the same flips.")


def reseed() -> None:
    st.session_state[SEED.key] = secrets.randbelow(100_000)


def load_solver() -> None:
    """Import it while the visitor reads the page, not when they first drag a slider too far."""
    import_module("scipy.optimize")


def offer_nearest(settings: Settings) -> Settings:
    """Explain an impossible setting, and offer the nearest possible one, which is returned."""
    nearest = replace(settings, covariances=nearest_possible(settings.p, settings.covariances))
    st.warning(f"**No flips can be drawn like this.** {settings.fault}", icon=":material/block:")
    values = ", ".join(f"{value:.2f}" for value in nearest.covariances)
    st.button(
        f"Use the nearest possible: β = {values}",
        type="primary",
        key="nearest",
        on_click=apply,
        args=(nearest,),
    )
    return nearest
