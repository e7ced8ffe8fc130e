from functools import partial

import streamlit as st

from fakecoin.ui.frame import page
from fakecoin.ui.linked import check_link
from fakecoin.ui.store import remembered
from fakecoin.ui.study import controls
from fakecoin.ui.study.chooser import choose_study
from fakecoin.ui.study.views import StudyViews, draw_plan

LEAD = "Physics says it does 51% of the time. Weigh the evidence in published tosses, or your own."

with page("Toss study", "Does a coin land on the side it started?", LEAD):
    check_link(controls.linked_controls())
    with st.container():
        chosen = choose_study()
    if chosen:
        summary = st.container()
        rates, evidence, over_time, what_if, download, plan = tabs = st.tabs(
            ["Rates", "Evidence", "Over time", "What if", "Download", "Plan"],
            key="view",
            bind="query-params",
        )
        # The verdict depends on the controls in every tab, so they are drawn even when hidden.
        with rates:
            view = controls.choose_rates()
        with evidence:
            priors = controls.choose_priors()
        with what_if:
            left_out = controls.choose_left_out(chosen.study)
        choices = chosen.study, priors, left_out
        views = remembered("study", choices, partial(StudyViews, chosen, priors, left_out))
        with plan:
            planned = controls.choose_plan(views.analysis.priors)

        with summary:
            views.verdict()
        with next((tab for tab in tabs if tab.open), rates):
            if evidence.open:
                views.evidence()
            elif over_time.open:
                views.slow_panels("Over time")
            elif what_if.open:
                views.slow_panels("What if")
            elif download.open:
                views.downloads()
            elif plan.open:
                draw_plan(*planned)
            else:
                views.rates(*view)
        views.audit_link()
