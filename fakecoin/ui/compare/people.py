"""The recorded benchmark on real people, and what a reader needs in order to trust it."""

import streamlit as st

from fakecoin.detect.baselines.runs import HISTORICAL_RUN, required_run
from fakecoin.detect.evaluation.recorded import recorded
from fakecoin.detect.evaluation.results import Comparison
from fakecoin.report import html
from fakecoin.simulate.runs import chance_of_no_run
from fakecoin.ui.compare.report import show_report

_PAPERS_TABLE = {
    "The paper's filter": 0.910,
    "Weighted combination": 0.904,
    "Static covariances": 0.894,
    "Runs of 4 to 7": 0.886,
    "Varga's rule as written": 0.672,
}
_CREDIT = (
    "The sequences are by A. J. Hildebrand (Illinois Geometry Lab), Chad Franzen, Brian Ellis, "
    "Biesaga, Talaga and Nowak (2021), Biesaga and Nowak (2024), and Guseva and colleagues (2025). "
    "Tapping studies by Mittner, Aasen, Drevland, Groot and their colleagues, and two typists, "
    "are used only for fitting."
)


def show() -> None:
    comparison = recorded()
    people = max(comparison["people"].values())
    st.caption(
        f"{people:,} real people from {len(comparison['sources_left_out'])} studies tried to act "
        "like a coin. Each is judged by models that were fitted without them."
    )
    show_report(comparison)
    with st.expander("What each method looks at"):
        methods = comparison["methods"].items()
        rows = ([result["title"], result["summary"], name] for name, result in methods)
        st.html(html.table("Methods", ["Method", "What it does", "On the command line"], rows))
    with st.expander("The paper's own table (other data)"):
        _show_papers_table()
    with st.expander("Varga's rule as first written"):
        _show_historical_rule()
    with st.expander("Where these figures come from"):
        _show_provenance(comparison)


def _show_papers_table() -> None:
    st.markdown(
        "Kouritzin, Newton, Orsten and Wilson (2008) report the share of right verdicts on 345 "
        "made-up and 345 real sequences of 200 flips. Their sequences are not published and the "
        "measure is another, so **these figures cannot be compared with those above.**"
    )
    rows = ([name, f"{share:.1%}"] for name, share in _PAPERS_TABLE.items())
    st.html(html.table("The paper's table", ["Method", "Right verdicts, on other data"], rows))


def _show_historical_rule() -> None:
    st.markdown(
        f"Varga called a sequence fake unless it held a run of {HISTORICAL_RUN}. That suits 200 "
        "flips, but accuses many honest shorter sequences, so here the run depends on the length."
    )
    table = html.table(
        "Varga's rule",
        ["Flips", "Fair coins accused as written", "Run asked for here", "Fair coins accused here"],
        (
            [
                str(flips),
                f"{chance_of_no_run(flips, HISTORICAL_RUN):.1%}",
                str(required_run(flips)),
                f"{chance_of_no_run(flips, required_run(flips)):.1%}",
            ]
            for flips in (50, 100, 200)
        ),
    )
    st.html(table)


def _show_provenance(comparison: Comparison) -> None:
    provenance = comparison["provenance"]
    st.markdown(
        "The learned filter and the Markov observation model are cross-validated by person, in "
        f"{comparison['folds']} folds. The learned filter's design, and the few settings of the "
        "other methods, were chosen with these same people in view, which flatters each a little. "
        f"Thresholds come from {comparison['fair_sequences']:,} simulated fair sequences."
        f"\n\n{_CREDIT}\n\n"
        f"Recorded on {provenance['date']} with fakecoin {provenance['versions']['fakecoin']}. "
        "The JSON download holds a checksum of each study's sequences."
    )
    st.text(provenance["command"])
