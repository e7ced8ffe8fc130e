from fakecoin.ui.audit import duplicates, made_up, recoding, spread, strips, summary
from fakecoin.ui.audit.running import audit_of
from fakecoin.ui.frame import page
from fakecoin.ui.linked import Choice, check_link
from fakecoin.ui.study.chooser import choose_study
from fakecoin.ui.tape import add_style

VIEWS = {
    "Summary": summary.draw,
    "Made-up trials": made_up.draw,
    "Duplicates": duplicates.draw,
    "Spread": spread.draw,
    "Re-coding": recoding.draw,
}
VIEW = Choice("view", "Summary", list(VIEWS))

LEAD = "Check a study for made-up trials, copies and keying errors."

with page("Audit", "Can these tosses be trusted?", LEAD):
    add_style(strips.STYLE)
    check_link([VIEW, recoding.EACH, recoding.SEED])
    if chosen := choose_study(needs_trials=True):
        view = VIEW.segments("View", label_visibility="collapsed")
        VIEWS[view](audit_of(chosen))
        if chosen.source == "simulated":
            summary.planted_faults()
