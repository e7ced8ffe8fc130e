"""A sequence drawn as tiles, with each run joined into one bar, as in the game."""

from pathlib import Path

import streamlit as st

from fakecoin.flips import Flips, run_lengths, to_text

_STYLE = Path(__file__).with_suffix(".css")


def add_style(*sheets: Path) -> None:
    """Add a page's style sheets, after the tape's own."""
    rules = "".join(path.read_text(encoding="utf-8") for path in (_STYLE, *sheets))
    st.html(f"<style>{rules}</style>")


def tape(flips: Flips, *, columns: int, phone_columns: int = 20, mark_longest: bool = False) -> str:
    """The HTML of one sequence. ``mark_longest`` fades all but its first longest run."""
    text, runs = to_text(flips), run_lengths(flips)
    longest = runs.argmax() if len(runs) else None
    tiles: list[str] = []
    for index, length in enumerate(runs.tolist()):
        faded = " faded" if mark_longest and index != longest else ""
        for place in range(length):
            ends = " first" * (place == 0) + " last" * (place == length - 1)
            side = text[len(tiles)]
            tiles.append(f'<span class="{side}{ends}{faded}">{side}</span>')
    return (
        f'<div class="still-tape" role="img" aria-label="{text}" '
        f'style="--wide: {columns}; --narrow: {phone_columns}"><div>{"".join(tiles)}</div></div>'
    )
