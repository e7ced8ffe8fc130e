"""Every check's findings at a glance."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fakecoin.report.audit_exports import findings_csv
from fakecoin.study.audit import Audit, Finding, findings
from fakecoin.study.audit.findings import CAUTION, Check, describe_scope
from fakecoin.study.simulated import PLANTED_FAULTS
from fakecoin.ui.audit.running import with_recodings
from fakecoin.ui.text import plain

_QUESTIONS: dict[Check, str] = {
    "Made-up trials": "Did anyone make tosses up?",
    "Duplicates": "Was anything copied?",
    "Spread": "Do trials vary as a coin's do?",
    "Re-coding": "Do the videos agree?",
}
_NO_RECODINGS = "Nothing is re-coded yet. Get a list of trials to check against their videos."


def draw(audit: Audit) -> None:
    audit = with_recodings(audit)
    found = findings(audit)
    if any(finding.flagged for finding in found):
        st.warning(f"**Some trials deserve a second look.** {CAUTION}", icon=":material/flag:")
    else:
        st.success("**Nothing is flagged.** That is no proof of honesty.", icon=":material/check:")
    st.caption(describe_scope(audit))

    cards = [*st.columns(2, border=True), *st.columns(2, border=True)]
    for card, check in zip(cards, _QUESTIONS, strict=True):
        with card:
            _card(check, [finding for finding in found if finding.check == check])

    st.download_button(
        "Download the findings",
        partial(findings_csv, audit),
        "audit-findings.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def planted_faults() -> None:
    with st.expander("What was planted in this simulated study"):
        st.markdown("\n".join(f"- {fault}" for fault in PLANTED_FAULTS))


def heading(check: Check) -> None:
    st.subheader(_QUESTIONS[check], anchor=False)


def list_check(audit: Audit, check: Check) -> None:
    own = [finding for finding in findings(audit) if finding.check == check]
    _list(own)
    if any(finding.flagged for finding in own):
        st.caption(CAUTION)


def _card(check: Check, own: Sequence[Finding]) -> None:
    """The first finding, which sums up, and all that names someone. Its view has the rest."""
    heading(check)
    shown = [*own[:1], *(finding for finding in own[1:] if finding.flagged or finding.tossers)]
    _list(shown or [Finding(check, False, _NO_RECODINGS)])
    st.button(
        "Details",
        key=f"details-{check}",
        icon=":material/arrow_forward:",
        icon_position="right",
        on_click=st.session_state.update,
        kwargs={"view": check},
    )


def _list(found: Sequence[Finding]) -> None:
    marks = {True: ":orange[:material/flag:] ", False: ""}
    st.markdown("\n\n".join(marks[finding.flagged] + plain(finding.text) for finding in found))
