"""The audit page's views: a summary, and one for each check."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from fakecoin.flips import Flips, Ints, count_switches, longest_run
from fakecoin.report import html
from fakecoin.report.audit_exports import findings_csv, picks_csv, spread_rows
from fakecoin.report.audit_figures import (
    NAMES_SHOWN,
    error_rates_chart,
    spread_chart,
    tossers_chart,
    trials_chart,
)
from fakecoin.study.audit import Audit, Finding, audit_study, findings, trials_to_recode
from fakecoin.study.audit.alignment import GAP, Alignment, align
from fakecoin.study.audit.duplicates import Duplicate
from fakecoin.study.audit.fabrication import Screening
from fakecoin.study.audit.findings import (
    CAUTION,
    Check,
    describe_copy,
    describe_outcome,
    describe_scope,
    describe_spread,
)
from fakecoin.study.audit.near_copies import NearCopy
from fakecoin.study.audit.recoding import Recoded
from fakecoin.study.audit.sampling import FLAGGED_FACTOR, MAX_PER_TOSSER, MAX_SEED, PER_TOSSER
from fakecoin.study.simulated import PLANTED_FAULTS, simulated_study
from fakecoin.ui import handoff, store
from fakecoin.ui.charts import show_chart
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.linked import Number
from fakecoin.ui.study.chooser import ChosenStudy
from fakecoin.ui.text import plain
from fakecoin.ui.uploads import upload_recodings, uploaded_recodings
from fakecoin.wording import counted

_CHECKING = "Checking the trials…"


def audit_of(chosen: ChosenStudy) -> Audit:
    """The audit without uploaded re-codings. The simulated study brings its own."""
    if chosen.source == "simulated":
        return _simulated_audit()

    def check() -> Audit:
        with heavy_job(_CHECKING) as report:
            return audit_study(chosen.study, progress=report)

    return store.remembered("audit", chosen.study, check)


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


_QUESTIONS: dict[Check, str] = {
    "Made-up trials": "Did anyone make tosses up?",
    "Duplicates": "Was anything copied?",
    "Spread": "Do trials vary as a coin's do?",
    "Re-coding": "Do the videos agree?",
}
_NO_RECODINGS = "Nothing is re-coded yet. Get a list of trials to check against their videos."


def summary(audit: Audit) -> None:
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


def _heading(check: Check) -> None:
    st.subheader(_QUESTIONS[check], anchor=False)


def _list_check(audit: Audit, check: Check) -> None:
    own = [finding for finding in findings(audit) if finding.check == check]
    _list(own)
    if any(finding.flagged for finding in own):
        st.caption(CAUTION)


def _card(check: Check, own: Sequence[Finding]) -> None:
    """The first finding, which sums up, and all that names someone. Its view has the rest."""
    _heading(check)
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


_CONTEXT = 8
_MOST_OFFERED = 500


def made_up(audit: Audit) -> None:
    screenings = audit.screenings
    _heading("Made-up trials")
    _list_check(audit, "Made-up trials")
    st.caption(
        "The game's detector reads every trial. It allows each tosser, with each coin, to favour "
        f"a face and the starting side. With {counted(len(screenings), 'tosser')}, a flag takes "
        f"evidence of {math.exp(screenings[0].log_threshold):,.0f} to 1: the dashed line."
    )
    left, right = st.columns(2, gap="large")
    with left:
        everyone = len(screenings) <= NAMES_SHOWN
        st.markdown("**Each tosser**" if everyone else f"**The {NAMES_SHOWN} least coin-like**")
        show_chart(tossers_chart(screenings), key="tossers")
    with right:
        by_name = {screening.tosser: screening for screening in screenings}
        screening = by_name[st.selectbox("The trials of", by_name)]
        show_chart(trials_chart(screening), key="trials")
    _least_coin_like(screening)


def duplicates(audit: Audit) -> None:
    _heading("Duplicates")
    _list_check(audit, "Duplicates")
    st.caption(
        "Every trial is compared with every other, at any offset and with heads and tails swapped. "
        f"In a study of this size, fair coins match for about {audit.duplicates.usual_longest} "
        f"tosses in a row somewhere, and hardly ever for {audit.duplicates.threshold}. Biased "
        "tosses match more easily, so they must match for longer."
    )
    copies, index = audit.copies[:_MOST_OFFERED], 0
    if len(copies) > 1:
        index = st.selectbox(
            "Show side by side",
            range(len(copies)),
            format_func=lambda index: f"{index + 1}. {describe_copy(copies[index])}",
        )
    if copies:
        _side_by_side(copies[index])


def spread(audit: Audit) -> None:
    _heading("Spread")
    _list_check(audit, "Spread")
    st.caption(
        "In 100 fair tosses, anything from 40 to 60 heads is ordinary, and so for same sides. "
        "People who make up or tidy their results often stay too close to 50."
    )
    left, right = st.columns(2, gap="large")
    with left:
        tosser = st.selectbox("The trials of", audit.spreads_of)
        for own in audit.spreads_of[tosser]:
            show_chart(spread_chart(own), key=own.success)
            st.caption(plain(describe_spread(own)))
    with right:
        formats = {
            "Spread": st.column_config.NumberColumn(format="%.2f"),
            "p-value": st.column_config.NumberColumn(format="%.2g"),
        }
        st.dataframe(spread_rows(audit), placeholder="–", column_config=formats)
        st.caption(
            "Spread is the variance between trials over that of honest tossing with the same "
            "biases and starts, so 1 is a coin's. The p-value is a two-sided chi-squared test. A "
            "flag also allows for the number of tests, and for a rate that drifts with practice."
        )


def _least_coin_like(screening: Screening) -> None:
    stretch = screening.stretches[int(screening.trial_evidence.argmax())]
    flips = stretch.flips
    st.markdown(f"**The least coin-like is {plain(str(stretch))}**")
    luck = "" if screening.flagged else " Some honest trial always comes last."
    st.caption(
        f"It changes side {count_switches(flips)} times, where a fair coin would about "
        f"{len(flips) // 2}, and its longest run is {longest_run(flips)}.{luck}"
    )
    st.html(html.tape(flips, columns=50))
    if st.button("Replay it in the game", icon=":material/play_arrow:"):
        handoff.open_in_game(flips)


def _side_by_side(copy: Duplicate | NearCopy) -> None:
    first, second = copy.parts()
    if isinstance(copy, NearCopy):
        _draw_alignment(
            align(first.flips, second.flips), plain(f"Above: {first}. Below: {second}.")
        )
        return
    swapped = ", with heads and tails swapped back" if copy.swapped else ""
    st.caption(plain(f"Above: {first}. Below: {second}{swapped}. Tosses around them are faded."))
    places = np.arange(-_CONTEXT, copy.length + _CONTEXT)
    upper = _tosses_at(copy.first.flips, copy.first_offset + places)
    lower = _tosses_at(copy.second.flips ^ copy.swapped, copy.second_offset + places)
    shown = (upper != GAP) | (lower != GAP)
    styles = np.where((places >= 0) & (places < copy.length), "", "dim")
    _draw_strip(upper[shown], lower[shown], styles[shown])


def _tosses_at(flips: Flips, places: Ints) -> Flips:
    inside = (places >= 0) & (places < len(flips))
    return np.where(inside, flips.take(places, mode="clip"), GAP)


EACH = Number("each", PER_TOSSER, 1, MAX_PER_TOSSER, 1)
SEED = Number("seed", 0, 0, MAX_SEED, 1)


def recoding(audit: Audit) -> None:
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
        _list_check(audit, "Re-coding")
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
        _draw_alignment(chosen.alignment, plain(f"Above: {chosen.reported}. Below: the video."))
    if likely := chosen.likely_trial:
        caption = plain(f"A better fit. Above: {likely}. Below: the same video.")
        _draw_alignment(align(likely.flips, chosen.recoding.flips), caption)


def _label(recoded: Recoded) -> str:
    differing = f"{recoded.alignment.mismatches:,} differ, " if recoded.alignment else ""
    return f"{recoded.recoding}: {differing}{describe_outcome(recoded)}"


MAX_SHOWN = 600


def _draw_strip(upper: Flips, lower: Flips, styles: NDArray[np.str_]) -> None:
    st.html(html.strip(upper[:MAX_SHOWN], lower[:MAX_SHOWN], styles[:MAX_SHOWN]))
    if len(styles) > MAX_SHOWN:
        st.caption(f"The first {MAX_SHOWN} of {len(styles):,} places.")


def _draw_alignment(alignment: Alignment, caption: str) -> None:
    swapped = " The lower row is shown with heads and tails swapped." if alignment.swapped else ""
    st.caption(f"{caption} Differences are marked; a dash is a toss that one row lacks.{swapped}")
    differs = alignment.reported != alignment.recoded
    _draw_strip(alignment.reported, alignment.recoded, np.where(differs, "mark", "dim"))
