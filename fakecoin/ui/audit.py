"""The audit page's views: a summary, and one for each check."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fakecoin.report import audit as words
from fakecoin.report import audit_figures as figures
from fakecoin.report.panels import Panel
from fakecoin.study.audit import Audit, Finding, audit_study, findings, trials_to_recode
from fakecoin.study.audit.alignment import align
from fakecoin.study.audit.findings import Check, describe_copy, describe_spread
from fakecoin.study.audit.recoding import Recoded
from fakecoin.study.audit.sampling import FLAGGED_FACTOR, MAX_PER_TOSSER, MAX_SEED, PER_TOSSER
from fakecoin.study.simulated import PLANTED_FAULTS, simulated_study
from fakecoin.ui import handoff
from fakecoin.ui.charts import show_chart
from fakecoin.ui.linked import Number
from fakecoin.ui.panels import offer, show_panel, worked_out
from fakecoin.ui.study.chooser import ChosenStudy
from fakecoin.ui.text import plain
from fakecoin.ui.uploads import upload_recodings, uploaded_recodings
from fakecoin.wording import counted

EACH = Number("each", PER_TOSSER, 1, MAX_PER_TOSSER, 1)
SEED = Number("seed", 0, 0, MAX_SEED, 1)

_CHECKING = "Checking the trials…"
_NO_RECODINGS = "Nothing is checked yet. Get a list of trials to note again from their videos."
_MOST_OFFERED = 500


def audit_of(chosen: ChosenStudy) -> Audit:
    """The audit without uploaded re-codings. The simulated study brings its own."""
    if chosen.source == "simulated":
        return _simulated_audit()
    study = chosen.study
    return worked_out("audit", study, _CHECKING, lambda report: audit_study(study, progress=report))


def with_recodings(audit: Audit) -> Audit:
    if audit.recoded or (recodings := uploaded_recodings(audit.study)) is None:
        return audit
    key, trials = (audit, recodings), recodings.trials
    return worked_out("audit-recoded", key, _CHECKING, lambda _: audit.with_recodings(trials))


@st.cache_resource(show_spinner=_CHECKING)
def _simulated_audit() -> Audit:
    simulated = simulated_study()
    return audit_study(simulated.study, simulated.recodings)


def planted_faults() -> None:
    with st.expander("What was planted in this simulated study"):
        st.markdown("\n".join(f"- {fault}" for fault in PLANTED_FAULTS))


def summary(audit: Audit) -> None:
    audit = with_recodings(audit)
    found = findings(audit)
    if any(finding.flagged for finding in found):
        st.warning(
            f"**Some trials deserve a second look.** {words.CAUTION}", icon=":material/flag:"
        )
    else:
        st.success("**Nothing is flagged.** That is no proof of honesty.", icon=":material/check:")
    st.caption(words.describe_scope(audit))
    cards = [*st.columns(2, border=True), *st.columns(2, border=True)]
    for card, check in zip(cards, words.QUESTIONS, strict=True):
        with card:
            _card(check, [finding for finding in found if finding.check == check])
    offer("Download the findings", partial(words.findings_csv, audit), "audit-findings.csv")


def made_up(audit: Audit) -> None:
    _introduce(audit, "Made-up trials")
    screenings, most = audit.screenings, figures.NAMES_SHOWN
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(
            "**Each tosser**" if len(screenings) <= most else f"**The {most} least coin-like**"
        )
        show_chart(figures.tossers_chart(screenings), key="tossers")
    with right:
        by_name = {screening.tosser: screening for screening in screenings}
        screening = by_name[st.selectbox("The trials of", by_name)]
        show_chart(figures.trials_chart(screening), key="trials")
    show_panel(figures.least_coin_like(screening))
    if st.button("Replay it in the game", icon=":material/play_arrow:"):
        handoff.open_in_game(screening.least_coin_like.flips)


def duplicates(audit: Audit) -> None:
    _introduce(audit, "Duplicates")
    if copies := audit.copies[:_MOST_OFFERED]:
        chosen = _pick("Show side by side", list(map(describe_copy, copies))) if copies[1:] else 0
        show_panel(figures.side_by_side(copies[chosen]))


def spread(audit: Audit) -> None:
    _introduce(audit, "Spread")
    left, right = st.columns(2, gap="large")
    with left:
        for own in audit.spreads_of[st.selectbox("The trials of", audit.spreads_of)]:
            show_panel(Panel(describe_spread(own), figures.spread_chart(own)), key=own.success)
    with right:
        show_panel(words.spread_table(audit).panel())


def recoding(audit: Audit) -> None:
    st.subheader("1. Pick trials to check against their videos", anchor=False)
    _sample(audit)
    st.subheader("2. Compare what the videos show", anchor=False)
    if audit.recoded:
        st.caption("A re-coding is a trial noted again from its video. These are simulated too.")
    else:
        st.caption(
            "Fill in the sheet's sequence column from the videos, without looking at the reports: "
            "h, t, x for a failed toss and u for one you cannot see. Either side may be heads."
        )
        upload_recodings(audit.study)
        audit = with_recodings(audit)
    if audit.recoded:
        left, right = st.columns(2, gap="large")
        with left:
            _list_check(audit, "Re-coding")
        if audit.errors.kept:
            with right:
                show_chart(figures.error_rates_chart(audit.errors))
        _one_recoding(audit.recoded)


def _card(check: Check, own: Sequence[Finding]) -> None:
    """The first finding, which sums up, and all that names someone. Its view has the rest."""
    st.subheader(words.QUESTIONS[check], anchor=False)
    shown = [*own[:1], *(finding for finding in own[1:] if finding.flagged or finding.tossers)]
    _list(shown or [Finding(check, False, _NO_RECODINGS)])
    st.button(
        "Details",
        key=f"details-{check}",
        icon=":material/arrow_forward:",
        icon_position="right",
        on_click=lambda: st.query_params.update(view=check),
    )


def _introduce(audit: Audit, check: Check) -> None:
    st.subheader(words.QUESTIONS[check], anchor=False)
    _list_check(audit, check)
    st.caption(words.how_it_checks(audit)[check])


def _list_check(audit: Audit, check: Check) -> None:
    _list(own := [finding for finding in findings(audit) if finding.check == check])
    if any(finding.flagged for finding in own):
        st.caption(words.CAUTION)


def _list(found: Sequence[Finding]) -> None:
    marks = {True: ":orange[:material/flag:] ", False: ""}
    st.markdown("\n\n".join(marks[finding.flagged] + plain(finding.text) for finding in found))


def _pick(label: str, options: Sequence[str]) -> int:
    """The place of the chosen option. They are numbered, since two may read alike."""
    return st.selectbox(label, range(len(options)), format_func=lambda n: f"{n + 1}. {options[n]}")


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
        label = f"Download the sheet of {counted(len(picks), 'trial')}"
        offer(label, partial(words.picks_csv, picks), f"to-recode-seed-{seed}.csv")
    listing.dataframe(
        [{"Tosser": p.stretch.tosser, "Trial": p.stretch.name, "Why": p.why} for p in picks],
        height=212 if len(picks) > 5 else "auto",
    )


def _one_recoding(recoded: Sequence[Recoded]) -> None:
    worst_first = sorted(recoded, key=lambda r: -r.alignment.mismatches if r.alignment else 0)
    chosen = worst_first[_pick("Show the alignment of", list(map(words.describe_fit, worst_first)))]
    if chosen.alignment:
        show_panel(
            figures.aligned(chosen.alignment, f"Above: {chosen.reported}. Below: the video.")
        )
    if likely := chosen.likely_trial:
        note = f"A better fit. Above: {likely}. Below: the same video."
        show_panel(figures.aligned(align(likely.flips, chosen.recoding.flips), note))
