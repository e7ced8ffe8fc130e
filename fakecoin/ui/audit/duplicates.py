"""Copies, side by side."""

import numpy as np
import streamlit as st

from fakecoin.flips import Flips, Ints
from fakecoin.study.audit import Audit
from fakecoin.study.audit.alignment import GAP, align
from fakecoin.study.audit.duplicates import Duplicate
from fakecoin.study.audit.findings import describe_duplicate, describe_near_copy
from fakecoin.study.audit.near_copies import NearCopy
from fakecoin.ui.audit.strips import draw_alignment, draw_strip
from fakecoin.ui.audit.summary import heading, list_check
from fakecoin.ui.text import plain

_CONTEXT = 8
_MOST_OFFERED = 500


def draw(audit: Audit) -> None:
    duplicates = audit.duplicates
    heading("Duplicates")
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
            "Show side by side",
            range(min(len(copies), _MOST_OFFERED)),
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
    swapped = ", with heads and tails swapped back" if duplicate.swapped else ""
    st.caption(plain(f"Above: {first}. Below: {second}{swapped}. Tosses around them are faded."))
    places = np.arange(-_CONTEXT, duplicate.length + _CONTEXT)
    upper = _tosses_at(duplicate.first.flips, duplicate.first_offset + places)
    lower = _tosses_at(duplicate.second.flips ^ duplicate.swapped, duplicate.second_offset + places)
    shown = (upper != GAP) | (lower != GAP)
    styles = np.where((places >= 0) & (places < duplicate.length), "", "dim")
    draw_strip(upper[shown], lower[shown], styles[shown])


def _tosses_at(flips: Flips, places: Ints) -> Flips:
    inside = (places >= 0) & (places < len(flips))
    return np.where(inside, flips.take(places, mode="clip"), GAP)
