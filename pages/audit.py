from fakecoin.ui.audit import checks, recoding, strips, summary
from fakecoin.ui.audit.running import audit_of
from fakecoin.ui.frame import page
from fakecoin.ui.linked import Choice, check_link
from fakecoin.ui.study.chooser import choose_study
from fakecoin.ui.tape import add_style

VIEWS = {
    "Summary": summary.draw,
    "Made-up trials": checks.made_up,
    "Duplicates": checks.duplicates,
    "Spread": checks.spread,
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
