"""Two sequences as coloured tiles, one above the other."""

from itertools import islice
from pathlib import Path

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from fakecoin.flips import HEADS, TAILS, Flips
from fakecoin.study.audit.alignment import GAP, Alignment

MAX_SHOWN = 600
STYLE = Path(__file__).with_suffix(".css")

_TILES = {HEADS: '<b class="H">H</b>', TAILS: '<b class="T">T</b>', GAP: "<b>–</b>"}


def draw_strip(upper: Flips, lower: Flips, styles: NDArray[np.str_]) -> None:
    """Each place's style is "mark", "dim" or ""."""
    places = "".join(
        f'<span class="{style}">{_TILES[above]}{_TILES[below]}</span>'
        for above, below, style in islice(zip(upper, lower, styles, strict=True), MAX_SHOWN)
    )
    st.html(f'<div class="strip">{places}</div>')
    if len(styles) > MAX_SHOWN:
        st.caption(f"The first {MAX_SHOWN} of {len(styles):,} places.")


def draw_alignment(alignment: Alignment, caption: str) -> None:
    swapped = " The lower row is shown with heads and tails swapped." if alignment.swapped else ""
    st.caption(f"{caption} Differences are marked; a dash is a toss that one row lacks.{swapped}")
    differs = alignment.reported != alignment.recoded
    draw_strip(alignment.reported, alignment.recoded, np.where(differs, "mark", "dim"))
