"""The tables of a comparison: who catches most, who guesses best, and in which study."""

import streamlit as st

from fakecoin.detect.evaluation.results import MAIN_LENGTH, Comparison, Estimate
from fakecoin.report import colours
from fakecoin.report import comparison as wording
from fakecoin.ui.compare.table import bar, noted, show_table

_FILTER_COLOURS = {"learned": colours.ACCENT, "paper": colours.HEADS, "mom": colours.TAILS}
_STUDIES = {
    "biesaga2021_s1": "In a lab",
    "biesaga2024_s1": "Online, paced",
    "ellis_mturk": "Online, typing fast",
    "guseva2025_fmri": "In a scanner",
    "illinois_class": "Students",
    "illinois_eoh": "Fake Randomness project",
}


def featured(comparison: Comparison, length: str) -> dict[str, str]:
    """The colours of the methods that stand out: the three filters, and the best of the rest."""
    best = next(name for name in wording.ranking(comparison, length) if name not in _FILTER_COLOURS)
    chosen = {**_FILTER_COLOURS, best: colours.REAL}
    return {name: colour for name, colour in chosen.items() if name in comparison["methods"]}


def show_caught(comparison: Comparison, length: str) -> None:
    colour = featured(comparison, length)
    show_table(
        "Share caught",
        ["Method", f"Caught in {length} flips", _gap_heading(comparison)],
        (
            [
                wording.marked_title(comparison, name),
                bar(result["caught"], colour.get(name, colours.NEUTRAL)),
                _gap(result["behind"]),
            ]
            for name in wording.ranking(comparison, length)
            for result in [comparison["methods"][name]["at"][length]]
        ),
    )
    st.caption(
        "Every method is set to accuse 5% of fair coins. Lines and brackets are 95% intervals; "
        "a gap is in points, paired person by person, and is a tie when its interval holds zero."
    )


def show_guesses(comparison: Comparison, length: str) -> None:
    colour = featured(comparison, length)
    guessers = [item for item in comparison["methods"].items() if "guessed" in item[1]]
    show_table(
        "Next flip guessed",
        ["Method", "Next flip guessed", _gap_heading(comparison)],
        (
            [
                wording.marked_title(comparison, name),
                bar(result["guessed"], colour.get(name, colours.NEUTRAL), decimals=1),
                _gap(result.get("guessed_behind")),
            ]
            for name, result in sorted(guessers, key=lambda item: -item[1]["guessed"]["value"])
        ),
    )
    st.caption(
        "Over each person's first 100 flips. Nothing can guess more than 50% of a fair coin's. "
        "The other methods make no guesses."
    )


def show_sources(comparison: Comparison, length: str) -> None:
    methods, rows = comparison["methods"], []
    for source, result in comparison["sources_left_out"].items():
        shares = {name: caught["value"] for name, caught in result["caught"].items()}
        best = max((name for name in shares if name not in _FILTER_COLOURS), key=shares.__getitem__)
        rows.append(
            [
                noted(_STUDIES.get(source, source), f"{result['people']} people"),
                *(f"{shares[name]:.0%}" for name in _FILTER_COLOURS),
                noted(f"{shares[best]:.0%}", methods[best]["title"]),
            ]
        )
    titles = [methods[name]["title"] for name in _FILTER_COLOURS]
    show_table("Caught by study", ["Study", *titles, "Best of the rest"], rows)
    st.caption(
        f"Caught in {MAIN_LENGTH} flips, with that whole study left out of the fitting: what to "
        "expect of people from somewhere new. The studies are small, so a few points mean little."
    )


def _gap_heading(comparison: Comparison) -> str:
    return "Gap to learned filter" if comparison["methods"]["learned"]["held_out"] else ""


def _gap(behind: Estimate | None) -> str:
    return noted(*wording.gap(behind), style="gap") if behind else ""
