"""Auditing the chosen study once, not on every rerun."""

import streamlit as st

from fakecoin.study.audit import Audit, audit_study
from fakecoin.study.simulated import simulated_study
from fakecoin.ui import store
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.study.chooser import ChosenStudy
from fakecoin.ui.uploads import uploaded_recodings

_CHECKING = "Checking the trials…"


def audit_of(chosen: ChosenStudy) -> Audit:
    """The audit without uploaded re-codings. The simulated study brings its own."""
    if chosen.source == "simulated":
        return _simulated_audit()

    def check() -> Audit:
        with heavy_job(_CHECKING) as report:
            return audit_study(chosen.study, progress=report)

    return store.remembered("audit", chosen.key, check)


def with_recodings(audit: Audit) -> Audit:
    if audit.recoded or (recodings := uploaded_recodings(audit.study)) is None:
        return audit
    return store.remembered(
        "audit-recoded",
        (audit, recodings),
        lambda: audit.with_recodings(recodings.trials),
        within=heavy_job(_CHECKING),
    )


@st.cache_resource(show_spinner=_CHECKING)
def _simulated_audit() -> Audit:
    simulated = simulated_study()
    return audit_study(simulated.study, simulated.recodings)
