"""The simulated flips, and the ways to take them elsewhere."""

import streamlit as st

from fakecoin.flips import Flips, NamedSequence, count_switches, longest_run
from fakecoin.report.html import tape
from fakecoin.ui import handoff
from fakecoin.ui.simulator.controls import reseed
from fakecoin.ui.simulator.settings import Settings, describe, preset_title


def show_sequence(settings: Settings, batch: Flips) -> None:
    """Show the batch's first sequence."""
    flips = batch[0]
    title = preset_title(settings) or settings.kind
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{title}.** {describe(settings)}", width="stretch")
        st.button("New flips", icon=":material/casino:", on_click=reseed)
    st.html(tape(flips, columns=50, phone_columns=25))

    def named() -> list[NamedSequence]:
        return [
            NamedSequence(f"simulated-{number}", row, settings.is_fake, f"Simulated: {title}")
            for number, row in enumerate(batch, start=1)
        ]

    def as_csv() -> bytes:
        from fakecoin.files.export import sequences_to_csv  # Slow to import; few visitors need it.

        return sequences_to_csv(named())

    with st.container(key="take-away", horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Simulated: {flips.sum()} heads, {count_switches(flips)} switches, "
            f"longest run {longest_run(flips)}.",
            width="stretch",
        )
        if st.button("Open in the game", type="tertiary", icon=":material/play_arrow:"):
            handoff.open_in_game(flips)
        if st.button("Send to Compare", type="tertiary", icon=":material/balance:"):
            handoff.open_in_compare(f"{title} (simulated)", named())
        st.download_button(
            f"Download {len(batch)} sequences",
            as_csv,
            "simulated-flips.csv",
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
