"""A view of each check on the tosses: made-up trials, duplicates and the spread."""

import math

import numpy as np
import streamlit as st

from fakecoin.flips import Flips, Ints, count_switches, longest_run
from fakecoin.report.audit_figures import NAMES_SHOWN, spread_chart, tossers_chart, trials_chart
from fakecoin.study.audit import Audit
from fakecoin.study.audit.alignment import GAP, align
from fakecoin.study.audit.duplicates import Duplicate
from fakecoin.study.audit.fabrication import Screening
from fakecoin.study.audit.findings import SUCCESS_WORDS, describe_copy, describe_spread
from fakecoin.study.audit.near_copies import NearCopy
from fakecoin.ui import handoff
from fakecoin.ui.audit.strips import draw_alignment, draw_strip
from fakecoin.ui.audit.summary import heading, list_check
from fakecoin.ui.charts import show_chart
from fakecoin.ui.tape import tape
from fakecoin.ui.text import plain
from fakecoin.wording import counted

_CONTEXT = 8
_MOST_OFFERED = 500


def made_up(audit: Audit) -> None:
    screenings = audit.screenings
    heading("Made-up trials")
    list_check(audit, "Made-up trials")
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
    heading("Duplicates")
    list_check(audit, "Duplicates")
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
    heading("Spread")
    list_check(audit, "Spread")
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
        rows = [
            {
                "Tosser": each.tosser,
                "Count": SUCCESS_WORDS[each.success],
                "Verdict": each.verdict,
                "Trials": len(each.successes),
                "Spread": each.variance_ratio,
                "p-value": each.p_value,
            }
            for own in audit.spreads_of.values()
            for each in own
        ]
        formats = {
            "Spread": st.column_config.NumberColumn(format="%.2f"),
            "p-value": st.column_config.NumberColumn(format="%.2g"),
        }
        st.dataframe(rows, placeholder="–", column_config=formats)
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
    st.html(tape(flips, columns=50))
    if st.button("Replay it in the game", icon=":material/play_arrow:"):
        handoff.open_in_game(flips)


def _side_by_side(copy: Duplicate | NearCopy) -> None:
    first, second = copy.parts()
    if isinstance(copy, NearCopy):
        draw_alignment(align(first.flips, second.flips), plain(f"Above: {first}. Below: {second}."))
        return
    swapped = ", with heads and tails swapped back" if copy.swapped else ""
    st.caption(plain(f"Above: {first}. Below: {second}{swapped}. Tosses around them are faded."))
    places = np.arange(-_CONTEXT, copy.length + _CONTEXT)
    upper = _tosses_at(copy.first.flips, copy.first_offset + places)
    lower = _tosses_at(copy.second.flips ^ copy.swapped, copy.second_offset + places)
    shown = (upper != GAP) | (lower != GAP)
    styles = np.where((places >= 0) & (places < copy.length), "", "dim")
    draw_strip(upper[shown], lower[shown], styles[shown])


def _tosses_at(flips: Flips, places: Ints) -> Flips:
    inside = (places >= 0) & (places < len(flips))
    return np.where(inside, flips.take(places, mode="clip"), GAP)
