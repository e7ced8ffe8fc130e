"""Choosing trials to check against their videos, and what that check found."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.report.audit_exports import picks_csv
from fakecoin.report.audit_figures import error_rates_chart
from fakecoin.study.audit import Audit, trials_to_recode
from fakecoin.study.audit.alignment import align
from fakecoin.study.audit.findings import describe_outcome
from fakecoin.study.audit.recoding import Recoded
from fakecoin.study.audit.sampling import FLAGGED_FACTOR, MAX_PER_TOSSER, MAX_SEED, PER_TOSSER
from fakecoin.ui.audit.running import with_recodings
from fakecoin.ui.audit.strips import draw_alignment
from fakecoin.ui.audit.summary import list_check
from fakecoin.ui.charts import show_chart
from fakecoin.ui.linked import Number
from fakecoin.ui.text import plain
from fakecoin.ui.uploads import upload_recodings
from fakecoin.wording import counted

EACH = Number("each", PER_TOSSER, 1, MAX_PER_TOSSER, 1)
SEED = Number("seed", 0, 0, MAX_SEED, 1)


def draw(audit: Audit) -> None:
    st.subheader("1. Pick trials to check against their videos", anchor=False)
    _sample(audit)
    st.subheader("2. Compare what the videos show", anchor=False)
    if audit.recoded:
        st.caption("These re-codings are simulated too. With your own study, upload them here.")
    else:
        st.caption(
            "Fill in the sheet's sequence column from the videos, without looking at the reports: "
            "h, t, x for a failed toss and u for one you cannot see. Either side may be heads."
        )
        upload_recodings(audit.study)
        audit = with_recodings(audit)
    if audit.recoded:
        _results(audit)


def _sample(audit: Audit) -> None:
    choices, listing = st.columns([2, 3], gap="large")
    with choices:
        with st.container(horizontal=True):
            per_tosser, seed = EACH.field("Trials per tosser"), SEED.field("Seed")
        picks = trials_to_recode(audit, per_tosser=per_tosser, seed=seed)
        st.caption(
            f"The same seed gives the same list. Flagged tossers get {FLAGGED_FACTOR} times as "
            "many, and the trials that a check points at."
        )
        st.download_button(
            f"Download the sheet of {counted(len(picks), 'trial')}",
            picks_csv(picks),
            f"to-recode-seed-{seed}.csv",
            icon=":material/download:",
            on_click="ignore",
        )
    listing.dataframe(
        [{"Tosser": p.stretch.tosser, "Trial": p.stretch.name, "Why": p.why} for p in picks],
        height=212 if len(picks) > 5 else "auto",
    )


def _results(audit: Audit) -> None:
    errors = audit.errors
    words, picture = st.columns(2, gap="large")
    with words:
        list_check(audit, "Re-coding")
    if errors.kept:
        with picture:
            show_chart(error_rates_chart(errors))
    _one_recoding(audit.recoded)


def _one_recoding(recoded: Sequence[Recoded]) -> None:
    worst_first = sorted(recoded, key=lambda r: -r.alignment.mismatches if r.alignment else 0)
    index = st.selectbox(
        "Show the alignment of",
        range(len(worst_first)),
        format_func=lambda index: f"{index + 1}. {_label(worst_first[index])}",
    )
    chosen = worst_first[index]
    if chosen.alignment:
        draw_alignment(chosen.alignment, plain(f"Above: {chosen.reported}. Below: the video."))
    if likely := chosen.likely_trial:
        caption = plain(f"A better fit. Above: {likely}. Below: the same video.")
        draw_alignment(align(likely.flips, chosen.recoding.flips), caption)


def _label(recoded: Recoded) -> str:
    differing = f"{recoded.alignment.mismatches:,} differ, " if recoded.alignment else ""
    return f"{recoded.recoding}: {differing}{describe_outcome(recoded)}"
