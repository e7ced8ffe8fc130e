"""The comparison, run live on a visitor's file or on sequences sent from another page."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from fakecoin.detect import get_detector
from fakecoin.detect.calibration import LENGTHS
from fakecoin.detect.evaluation import intervals
from fakecoin.detect.evaluation.comparison import Verdicts, catchable, count_seen
from fakecoin.files.export import rows_to_csv, sequences_to_csv
from fakecoin.flips import NamedSequence
from fakecoin.report import colours
from fakecoin.report.comparison import LABEL_WORDS, verdict_columns
from fakecoin.simulate import PRESETS
from fakecoin.ui import handoff
from fakecoin.ui.compare.jobs import comparison_of, verdicts_on
from fakecoin.ui.compare.report import offer, show_report
from fakecoin.ui.compare.table import bar, show_table
from fakecoin.ui.text import plain
from fakecoin.ui.uploads import upload_sequences

_VERDICTS, _ACCURACY = "Verdicts", "Accuracy"
_LABEL_COLOURS = {True: colours.FAKE, False: colours.REAL, None: colours.NEUTRAL}


def show_upload() -> None:
    if sequences := upload_sequences():
        _show(sequences)
        return
    st.markdown(
        "Every method judges every sequence in your file. Write one sequence of H and T a line, "
        "or a table with a `flips` column. With a `label` column (`fake` or `real`), you also "
        "see how often each method is right."
    )
    offer("An example file (simulated)", _example, "example.csv")


def show_sent() -> None:
    if sent := handoff.sent_sequences():
        st.caption(plain(sent.label))
        _show(sent.sequences)
    else:
        st.info("These sequences are not in this browser. Send them again from their own page.")


def _show(sequences: Sequence[NamedSequence]) -> None:
    fakes = catchable(sequences)
    if not fakes or _choose_tab(labelled=any(one.is_fake for one in fakes)) == _VERDICTS:
        _show_verdicts(verdicts_on(sequences))
        return
    notes = [f"Sequences measured: {len(fakes):,}."]
    if unlabelled := sum(sequence.is_fake is None for sequence in fakes):
        notes.append(f"Unlabelled, and taken here to be made up: {unlabelled:,}.")
    if others := len(sequences) - len(fakes):
        notes.append(f"Left out as real or shorter than {LENGTHS[0]} flips: {others:,}.")
    st.caption(" ".join(notes))
    show_report(comparison_of(sequences))


def _choose_tab(*, labelled: bool) -> str:
    first = _ACCURACY if labelled else _VERDICTS
    return st.segmented_control(
        "Show", [_VERDICTS, _ACCURACY], default=first, required=True, label_visibility="collapsed"
    )


def _show_verdicts(verdicts: Verdicts) -> None:
    if seen := count_seen(verdicts.sequences):
        st.warning(
            f"The learned filter and the Markov observation model were fitted to at least {seen:,} "
            "of these sequences, so their shares here are not held-out accuracy.",
            icon=":material/warning:",
        )
    st.caption(
        "Each method's own verdict on whole sequences, leaving out those too short for it to tell. "
        "The two filters wait for odds of 20:1, so they accuse far fewer real coins than the 5% "
        "that the others do, and fewer fakers too. Accuracy puts them all on one rule."
    )
    counts = Counter(sequence.is_fake for sequence in verdicts.sequences)
    labels = [label for label in LABEL_WORDS if counts[label]]
    show_table(
        "Called fake",
        [
            "Method",
            *(f"Called fake, of {counts[label]:,} {LABEL_WORDS[label]}" for label in labels),
        ],
        (
            [
                get_detector(method).title,
                *(_called_fake(verdicts, method, label) for label in labels),
            ]
            for method in verdicts.judgements
        ),
    )
    columns = verdict_columns(verdicts)
    titles = {method: get_detector(method).title for method in verdicts.judgements}
    shown = ["id", "label", "length", *titles]
    st.dataframe({name: columns[name] for name in shown}, column_config=titles, hide_index=True)
    offer(
        "Verdicts and scores (CSV)",
        lambda: rows_to_csv(list(columns), zip(*columns.values(), strict=True)),
        "verdicts.csv",
    )


def _called_fake(verdicts: Verdicts, method: str, label: bool | None) -> str:
    called = verdicts.called_fake(method, label)
    return (
        bar(intervals.share(called), _LABEL_COLOURS[label]) if len(called) else "too short to tell"
    )


def _example() -> bytes:
    return sequences_to_csv(
        NamedSequence(f"{name}-{number}", flips, PRESETS[name].is_fake, "simulated")
        for seed, name in enumerate(["switches-too-often", "balances-the-count", "ideal-coin"])
        for number, flips in enumerate(PRESETS[name].source.sample(200, 20, rng=seed), 1)
    )
