import streamlit as st

from fakecoin.report.audit import TITLES
from fakecoin.ui import audit
from fakecoin.ui.frame import page
from fakecoin.ui.linked import Choice, check_link
from fakecoin.ui.study.chooser import choose_study

VIEWS = {
    "Summary": audit.summary,
    "Made-up trials": audit.made_up,
    "Duplicates": audit.duplicates,
    "Spread": audit.spread,
    "Re-coding": audit.recoding,
}
LABELS = {"Summary": "Summary"} | TITLES
VIEW = Choice("view", "Summary", list(VIEWS))

LEAD = "Check a study for made-up trials, copies and keying errors."

with page("Audit", "Can these tosses be trusted?", LEAD):
    check_link([VIEW, audit.EACH, audit.SEED])
    if chosen := choose_study(needs_trials=True):
        view = VIEW.labelled(st.pills, "View", LABELS, label_visibility="collapsed")
        VIEWS[view](audit.audit_of(chosen))
        if chosen.source == "simulated":
            audit.planted_faults()
