"""Copies, side by side."""

import numpy as np
import streamlit as st

from fakecoin.flips import Flips, Ints
from fakecoin.study.audit import Audit
from fakecoin.study.audit.alignment import GAP, align
from fakecoin.study.audit.duplicates import Duplicate
from fakecoin.study.audit.findings import describe_duplicate, describe_near_copy
from fakecoin.study.audit.near_copies import NearCopy
from fakecoin.study.audit.stretches import Stretch
from fakecoin.ui.audit.strips import draw_alignment, draw_strip
from fakecoin.ui.audit.summary import list_check
from fakecoin.ui.text import plain

_CONTEXT = 20


def draw(audit: Audit) -> None:
    duplicates = audit.duplicates
    st.subheader("Was anything copied?", anchor=False)
    list_check(audit, "Duplicates")
    st.caption(
        "Every trial is compared with every other, at any offset and with heads and tails swapped. "
        f"In a study of this size, chance alone makes about {duplicates.usual_longest} tosses in a "
        f"row match somewhere, and hardly ever {duplicates.threshold}."
    )
    copies: list[Duplicate | NearCopy] = [*duplicates.found, *audit.near_copies]
    if not copies:
        return
    index = 0
    if len(copies) > 1:
        index = st.selectbox(
            f"Show one of the {len(copies):,}",
            range(len(copies)),
            format_func=lambda index: f"{index + 1}. {_describe(copies[index])}",
        )
    copy = copies[index]
    if isinstance(copy, Duplicate):
        _side_by_side(copy)
    else:
        caption = plain(f"Above: {copy.first}. Below: {copy.second}.")
        draw_alignment(align(copy.first.flips, copy.second.flips), caption)


def _describe(copy: Duplicate | NearCopy) -> str:
    return describe_duplicate(copy) if isinstance(copy, Duplicate) else describe_near_copy(copy)


def _side_by_side(duplicate: Duplicate) -> None:
    first, second = duplicate.parts()
    st.caption(plain(f"Above: {first}. Below: {second}. The tosses around them are faded."))
    places = np.arange(-_CONTEXT, duplicate.length + _CONTEXT)
    upper = _tosses_at(duplicate.first, duplicate.first_offset + places)
    lower = _tosses_at(duplicate.second, duplicate.second_offset + places)
    shown = (upper != GAP) | (lower != GAP)
    styles = np.where((places >= 0) & (places < duplicate.length), "", "dim")
    draw_strip(upper[shown], lower[shown], styles[shown])


def _tosses_at(stretch: Stretch, places: Ints) -> Flips:
    inside = (places >= 0) & (places < len(stretch.flips))
    return np.where(inside, stretch.flips.take(places, mode="clip"), GAP)
