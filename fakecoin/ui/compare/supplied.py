"""A visitor's file, or sequences sent from another page: who is caught, and how the methods do."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from fakecoin.detect import get_detector
from fakecoin.detect.calibration import LENGTHS
from fakecoin.detect.evaluation.comparison import catchable, count_seen
from fakecoin.detect.registry import SHOWN_FIRST
from fakecoin.files.export import sequences_to_csv
from fakecoin.flips import NamedSequence
from fakecoin.report import measures
from fakecoin.report.comparison import verdict_columns
from fakecoin.report.comparison_panels import called_fake
from fakecoin.report.measure_figures import measure_figure
from fakecoin.simulate import PRESETS
from fakecoin.ui import handoff
from fakecoin.ui.charts import show_chart
from fakecoin.ui.compare.jobs import comparison_of, measures_of, verdicts_on
from fakecoin.ui.compare.report import choose_methods, show_report
from fakecoin.ui.linked import Choice
from fakecoin.ui.panels import offer, offer_table, show_panel
from fakecoin.ui.text import plain
from fakecoin.ui.uploads import upload_sequences

_CAUGHT, _METHODS, _VERDICTS = "Who is caught", "Best method", "All verdicts"
_UNSPLIT = "(nothing)"


def show_upload() -> None:
    headline = st.container()  # Above the account of the files, which fills a screen.
    if sequences := upload_sequences():
        with headline:
            _name_the_caught(sequences)
        _show(sequences, _CAUGHT)
        return
    st.markdown(
        "See who is caught, and measure each sequence against a coin. Write one sequence of H and "
        "T a line, or a table with a `flips` column. Its other columns, such as a name or a "
        "condition, are kept. With a `label` column (`fake` or `real`), you also see how often "
        "each method is right."
    )
    offer("An example file (simulated)", _example, "example.csv")


def show_sent() -> None:
    if sent := handoff.sent_sequences():
        st.caption(plain(sent.label))
        _name_the_caught(sent.sequences)
        has_fakes = any(one.is_fake for one in catchable(sent.sequences))
        _show(sent.sequences, _METHODS if has_fakes else _CAUGHT)
    else:
        st.info("These sequences are not in this browser. Send them again from their own page.")


def _show(sequences: Sequence[NamedSequence], first: str) -> None:
    tabs = {_CAUGHT: _show_caught, _METHODS: _show_methods, _VERDICTS: _show_verdicts}
    if not catchable(sequences):
        del tabs[_METHODS]
    tabs[Choice("tab", first, list(tabs)).segments("Show", label_visibility="collapsed")](sequences)


def _name_the_caught(sequences: Sequence[NamedSequence]) -> None:
    headline, names = measures.who_is_caught([one.id for one in sequences], measures_of(sequences))
    st.markdown(f"**{headline}** {plain(names)}")


def _show_caught(sequences: Sequence[NamedSequence]) -> None:
    own, measured = measures.own_columns(sequences), measures_of(sequences)
    ids = [sequence.id for sequence in sequences]
    st.caption(
        "Caught means that the learned filter's odds on a faker reached 20:1. Not being caught "
        f"does not prove a coin real. {measures.RANGE_NOTE}"
    )
    _warn_if_seen(sequences)

    by_title = {title: name for name, title in measures.TITLES.items()}
    with st.container(horizontal=True):
        title = Choice("measure", "Switch rate", list(by_title)).menu("Measure", width=200)
        splits = [_UNSPLIT, *(name for name in own if name != _UNSPLIT)]
        by = Choice("by", measures.likely_split(own) or _UNSPLIT, splits).menu(
            "Split by", width=140
        )
    split = () if by == _UNSPLIT else (by, own[by])
    show_chart(measure_figure(ids, measured, by_title[title], *split), key="measure chart")

    shown = measures.table_to_read(own, measured)
    formats = dict.fromkeys(measures.COUNTS, "%d") | dict.fromkeys(measures.SHARES, "percent")
    columns = {
        title: st.column_config.NumberColumn(format=formats.get(name, "%.3f"))
        for name, title in measures.TITLES.items()
        if title not in own and name != "p_faker"
    }
    columns[next(iter(shown))] = st.column_config.Column(pinned=True)
    st.dataframe(pd.DataFrame(shown), column_config=columns, hide_index=True)
    offer_table("Measures (CSV)", lambda: measures.joined(own, measured), "measures.csv")


def _show_methods(sequences: Sequence[NamedSequence]) -> None:
    fakes = catchable(sequences)
    notes = [f"Sequences measured: {len(fakes):,}."]
    if unlabelled := sum(sequence.is_fake is None for sequence in fakes):
        notes.append(f"Unlabelled, and taken here to be made up: {unlabelled:,}.")
    if others := len(sequences) - len(fakes):
        notes.append(f"Left out as real or shorter than {LENGTHS[0]} flips: {others:,}.")
    st.caption(" ".join(notes))
    show_report(comparison_of(sequences))


def _show_verdicts(sequences: Sequence[NamedSequence]) -> None:
    verdicts = verdicts_on(sequences)
    _warn_if_seen(sequences)
    shown = choose_methods(verdicts.judgements, SHOWN_FIRST)
    show_panel(called_fake(verdicts, shown))
    columns = verdict_columns(verdicts)
    table = {name: columns[name] for name in ["id", "label", "length", *shown]}
    titles = {method: get_detector(method).title for method in shown}
    st.dataframe(table, column_config=titles, hide_index=True)
    offer_table("Verdicts and scores (CSV)", lambda: columns, "verdicts.csv")


def _warn_if_seen(sequences: Sequence[NamedSequence]) -> None:
    if seen := count_seen(sequences):
        st.warning(
            f"The shipped models were fitted to at least {seen:,} of these sequences, so the "
            "share caught here is not held-out accuracy.",
            icon=":material/warning:",
        )


def _example() -> bytes:
    return sequences_to_csv(
        NamedSequence(
            f"{name}-{number}", flips, preset.is_fake, "simulated", columns={"kind": preset.title}
        )
        for seed, name in enumerate(["switches-too-often", "balances-the-count", "ideal-coin"])
        for preset in [PRESETS[name]]
        for number, flips in enumerate(preset.source.sample(200, 20, rng=seed), 1)
    )
