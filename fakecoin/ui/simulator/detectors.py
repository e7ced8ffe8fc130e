"""How soon each detector catches the source."""

from collections.abc import Sequence

import streamlit as st

from fakecoin.lessons.race import Standing, checkpoints, race
from fakecoin.simulate.experiment import SEQUENCES, Experiment
from fakecoin.ui.jobs import heavy_job


def show_detectors(experiment: Experiment) -> None:
    """Draw a first look at once, then refine it. Call this last: it takes about a second."""
    st.subheader("How soon is it caught?", anchor=False)
    table = st.empty()
    st.caption(
        f"The share of {SEQUENCES} simulated sequences caught, good to about 10 points. A live "
        "detector (●) must reach 20:1, as in the game, and accuses at most 5% of ideal coins "
        "however long it watches. The others have it easier: they get 5% afresh at each length."
    )
    lengths = checkpoints(experiment.flips)
    results = race(experiment)
    table.html(_table(lengths, next(results)))
    with heavy_job("Trying more sequences…") as report:
        for standings in results:
            report(min(len(standing.caught) for standing in standings) / SEQUENCES)
            table.html(_table(lengths, standings))


def _table(lengths: Sequence[int], standings: Sequence[Standing]) -> str:
    headings = "".join(f"<th>{length}</th>" for length in lengths)
    is_final = all(standing.is_final for standing in standings)
    return (
        f'<table class="race" aria-busy="{str(not is_final).lower()}">'
        f"<tr><th>Caught by flip</th>{headings}</tr>{''.join(map(_row, standings))}</table>"
    )


def _row(standing: Standing) -> str:
    cells = "".join(
        f'<td style="--share: {share:.2f}">{share:.0%}</td>' for share in standing.shares
    )
    so_far = "" if standing.is_final else f" <small>{len(standing.caught)} so far</small>"
    return f"<tr><th>{standing.title}{' ●' * standing.is_live}{so_far}</th>{cells}</tr>"
