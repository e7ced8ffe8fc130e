"""Auditing the chosen study once, not on every rerun."""

from collections.abc import Callable, Hashable

import streamlit as st

from fakecoin.study.audit import Audit, audit_study
from fakecoin.study.data import Study
from fakecoin.study.simulated import simulated_study
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.study.chooser import ChosenStudy
from fakecoin.ui.uploads import upload_recodings


def audit_of(chosen: ChosenStudy) -> Audit:
    """The audit without uploaded re-codings. The simulated study brings its own."""
    if chosen.source == "simulated":
        return _simulated_audit()
    return _remembered(
        "audit", chosen.key, lambda report: audit_study(chosen.study, progress=report)
    )


def ask_for_recodings() -> None:
    st.session_state["recodings"] = upload_recodings()


def with_recodings(audit: Audit) -> Audit:
    recodings: Study | None = st.session_state.get("recodings")
    if recodings is None or audit.recoded:
        return audit
    return _remembered(
        "audit-recoded", (audit, recodings), lambda _: audit.with_recodings(recodings.trials)
    )


@st.cache_resource(show_spinner="Checking the trials…")
def _simulated_audit() -> Audit:
    simulated = simulated_study()
    return audit_study(simulated.study, simulated.recodings)


def _remembered(
    name: str, key: Hashable, compute: Callable[[Callable[[float], None]], Audit]
) -> Audit:
    """Keep the latest result under ``name``, for this visitor only."""
    held: tuple[Hashable, Audit] | None = st.session_state.get(name)
    if held is None or held[0] != key:
        with heavy_job("Checking the trials…") as report:
            held = st.session_state[name] = key, compute(report)
    return held[1]
