"""The study page's choices. All of them live in the page's address."""

from dataclasses import replace
from itertools import chain
from typing import Any

import streamlit as st

from fakecoin.simulate.source import SAME_SIDE_RATE
from fakecoin.study import planning
from fakecoin.study.analysis import tossers_of
from fakecoin.study.counts import Grouping, Outcome
from fakecoin.study.data import Study
from fakecoin.study.estimates import HEAVY_TAILED, PUBLISHED
from fakecoin.study.priors import (
    DEFAULT,
    FOLLOW_UP,
    MAX_BETA,
    MAX_SPREAD,
    MIN_BETA,
    MIN_SPREAD,
    POINTS_PER_LOGIT,
    THESIS,
    Priors,
    RatePrior,
    SpreadPrior,
)
from fakecoin.ui.linked import Choice, Number
from fakecoin.wording import shown_name

_OUTCOMES: dict[str, Outcome] = {"Same side": "same_side", "Heads": "heads"}
_GROUPINGS: dict[str, Grouping] = {"By tosser": "tossers", "By coin": "coins"}
_PRESETS = {"Any size": DEFAULT, "Published": FOLLOW_UP, "Thesis": THESIS}
_PRESET_LABELS = {"Any size": "Any size", "Published": "Published", "Thesis": "Five simpler models"}
_RATE_NAMES = {"same_side": "same-side", "heads": "heads"}

_OUTCOME = Choice("rate", "Same side", list(_OUTCOMES))
_GROUPING = Choice("by", "By tosser", list(_GROUPINGS))
_PRESET = Choice("preset", "Any size", list(_PRESETS))


def _plan_number(name: str, default: float, step: float) -> Number[Any]:
    low, high = map(type(step), planning.LIMITS[name])
    return Number(f"plan_{name}", type(step)(round(default, 6)), low, high, step)


_PLAN = {
    "Tossers": _plan_number("tossers", planning.USUAL_TOSSERS, 1),
    "True same-side rate (%)": _plan_number("rate", 100 * SAME_SIDE_RATE, 0.5),
    "Tossers differ by (points)": _plan_number("spread", 100 * planning.PUBLISHED_SPREAD, 0.2),
    "Wanted chance (%)": _plan_number("chance", 100 * planning.USUAL_CHANCE, 5),
    "Seconds a toss": _plan_number("seconds", planning.SECONDS_A_TOSS, 0.5),
}


def linked_controls() -> list[Any]:
    """For ``check_link``."""
    numbers = [number for preset in _PRESETS for number in chain(*_prior_fields(preset).values())]
    return [_OUTCOME, _GROUPING, _PRESET, *numbers, *_PLAN.values()]


def choose_rates() -> tuple[Outcome, Grouping]:
    with st.container(horizontal=True, gap="medium"):
        outcome = _OUTCOME.segments("Rate")
        grouping = _GROUPING.segments("Split")
    return _OUTCOMES[outcome], _GROUPINGS[grouping]


def choose_plan(priors: Priors) -> tuple[planning.Plan, float]:
    """The plan, and the seconds that a toss takes."""
    st.caption(
        "How large must a new study be? In the published one the rate was 51%, and tossers "
        "differed from it by 1.6 points (a standard deviation)."
    )
    with st.container(horizontal=True):
        tossers, rate, spread, chance, seconds = (
            number.field(label, width=170, format="%g" if isinstance(number.step, float) else "%d")
            for label, number in _PLAN.items()
        )
    return planning.Plan(tossers, rate / 100, spread / 100, chance / 100, priors), seconds


def choose_priors() -> dict[str, Priors]:
    """The arguments of `Analysis` that the chosen models set."""
    preset = _PRESET.labelled(
        st.segmented_control,
        "Models",
        _PRESET_LABELS,
        help="“Any size” expects a small bias, but allows any size and either direction. "
        "“Published” is the analysis of Bartoš et al., made for a bias of 1% to the same side. "
        "“Five simpler models” are those of Sahrani's thesis, which came before it.",
    )
    usual, fields = _PRESETS[preset], _prior_fields(preset)
    changed: dict[str, Any] = {}
    with st.expander("Change the priors"):
        st.caption("Priors say what each claim leads you to expect, before any toss is seen.")
        for claim, column in zip(fields, st.columns(len(fields)), strict=True):
            with column:
                edit = _edit_rate if claim in _RATE_NAMES else _edit_spread
                changed[claim] = edit(claim, getattr(usual, claim), *fields[claim])
        defaults = {number.key: number.default for number in chain(*fields.values())}
        st.button("Back to the usual priors", on_click=st.session_state.update, args=[defaults])
    priors = replace(usual, **changed)
    if usual is THESIS:
        return {"thesis_priors": priors}
    return {"priors": priors, "estimate_priors": PUBLISHED if usual is FOLLOW_UP else HEAVY_TAILED}


def choose_left_out(study: Study) -> tuple[str, ...]:
    tossers = tossers_of(study)
    if len(tossers) < 2:
        return ()
    chosen = st.multiselect(
        "Leave tossers out of everything on this page",
        tossers,
        format_func=shown_name,
        max_selections=len(tossers) - 1,
        placeholder="Nobody is left out",
        key="without",
        bind="query-params",
    )
    return tuple(name for name in chosen if name in tossers)


def _prior_fields(preset: str) -> dict[str, list[Number[Any]]]:
    prefix = "" if preset == _PRESET.default else f"{preset.lower()}_"
    fields: dict[str, list[Number[Any]]] = {}
    for claim, prior in vars(_PRESETS[preset]).items():
        if isinstance(prior, RatePrior):
            weight, lowest = round(prior.a + prior.b), 50.0 if prior.above_half else 1.0
            fields[claim] = [
                Number(prefix + claim, round(100 * prior.a / weight, 2), lowest, 99.0, 0.1),
                Number(f"{prefix}{claim}_weight", weight, 2 * MIN_BETA, MAX_BETA, 100),
            ]
        elif isinstance(prior, SpreadPrior):
            scale, low, high = (POINTS_PER_LOGIT * x for x in (prior.scale, MIN_SPREAD, MAX_SPREAD))
            fields[claim] = [Number(f"{prefix}{claim}_spread", scale, low, high, 0.05)]
    return fields


def _edit_rate(claim: str, usual: RatePrior, rate: Number[float], weight: Number[int]) -> RatePrior:
    share = rate.field(f"Expected {_RATE_NAMES[claim]} rate (%)") / 100
    tosses = weight.field("…as sure as after this many tosses")
    # A very vague prior cannot lean far: neither side of a Beta prior goes below MIN_BETA.
    a, b = (max(round(tosses * side, 6), MIN_BETA) for side in (share, 1 - share))
    prior = replace(usual, a=a, b=b)
    st.caption(str(prior))
    return prior


def _edit_spread(claim: str, usual: SpreadPrior, points: Number[float]) -> SpreadPrior:
    chosen = points.field(f"How much {claim} differ (points)", help="Percentage points, near 50%.")
    prior = replace(usual, scale=round(chosen / POINTS_PER_LOGIT, 9))
    st.caption(f"σ ~ {prior}, in logits")
    return prior
