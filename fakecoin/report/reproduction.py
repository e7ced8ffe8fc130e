"""The paper's recomputed figures, as tables for people and as JSON for scripts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
from markupsafe import Markup

from fakecoin.flips import Flips
from fakecoin.report import html
from fakecoin.reproduce import (
    BOUNDS_TRIALS,
    PAPER_SEQUENCES,
    FilterResult,
    Recomputed,
    Reproduction,
)

_COUNTER_EXAMPLE_ROWS = {
    "p": "Chance of heads",
    "β1": "Covariance at lag 1",
    "β2": "Covariance at lag 2",
    "chance": "Chance of heads after HT",
}


@dataclass(frozen=True)
class PaperTable:
    title: str
    about: str
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]
    finding: str

    def html(self) -> Markup:
        numbers = range(1, len(self.headings))
        return html.table(self.title, self.headings, self.rows, style="figures", numbers=numbers)


def paper_tables(found: Reproduction) -> list[PaperTable]:
    return [
        _table(
            "The counter-example (section 3.2)",
            "A true law of three flips, for which Proposition 3.1 gives a chance above one.",
            "Figure",
            {_COUNTER_EXAMPLE_ROWS[name]: row for name, row in found.counter_example.items()},
            "{:.6g}",
        ),
        _table(
            "Simulation error (section 3.1.3)",
            "The mean squared gap between wanted and measured moments, over random settings.",
            "Setting",
            {
                f"{lags} lags, {flips:,} flips": figure
                for lags, by_flips in found.errors.items()
                for flips, figure in by_flips.items()
            },
            "{:.4f}",
            remark=_error_trend(found),
        ),
        _table(
            "Laws within bounds (section 3.2)",
            f"The share of {BOUNDS_TRIALS:,} random laws that Proposition 3.1 can match.",
            "Law of",
            {f"{flips} flips": figure for flips, figure in found.within_bounds.items()},
            "{:.4f}",
        ),
    ]


def to_json(found: Reproduction) -> dict[str, object]:
    return {
        "counter_example": found.counter_example["chance"].ours,
        "within_bounds": {str(flips): row.ours for flips, row in found.within_bounds.items()},
        "errors": {
            str(lags): {str(flips): row.ours for flips, row in by_flips.items()}
            for lags, by_flips in found.errors.items()
        },
        "compared": {
            "counter_example": _compared(found.counter_example),
            "within_bounds": _compared(found.within_bounds),
            "errors": {str(lags): _compared(rows) for lags, rows in found.errors.items()},
        },
    }


def filter_table(results: Sequence[FilterResult], fakes: Sequence[Flips]) -> PaperTable:
    return PaperTable(
        "The filter's accuracy (section 5)",
        f"On {len(fakes):,} made-up sequences of {np.mean([len(fake) for fake in fakes]):.0f} "
        "flips on average, and as many simulated fair ones.",
        ("Lags", "Particles", "Paper", "Ours", "Paper's seconds", "Our seconds"),
        [
            (
                str(row.lags),
                f"{row.particles:,}",
                f"{row.paper_accuracy:.3f}",
                f"{row.accuracy:.3f}",
                f"{row.paper_seconds:,.0f}",
                f"{row.seconds:,.1f}",
            )
            for row in results
        ],
        f"The paper's {PAPER_SEQUENCES} sequences are unpublished and its computer is not yours, "
        "so compare the trends and not the figures.",
    )


def _error_trend(found: Reproduction) -> str:
    short, long = found.errors[5][100], found.errors[5][1000]
    ratios = [figure.ours / figure.paper for figure in found.errors[2].values()]
    return (
        f"With 2 lags ours is {min(ratios):.1f} to {max(ratios):.1f} times the paper's. "
        "Ten times the flips should leave about a tenth of the error. With 5 lags ours leaves "
        f"{long.ours / short.ours:.0%} of it, and the paper's {long.paper / short.paper:.0%}."
    )


def _table(
    title: str,
    about: str,
    heading: str,
    figures: dict[str, Recomputed],
    style: str,
    remark: str = "",
) -> PaperTable:
    rows: list[tuple[str, ...]] = [
        (name, style.format(row.paper), style.format(row.ours), "yes" if row.agrees else "NO")
        for name, row in figures.items()
    ]
    differing = sum(not figure.agrees for figure in figures.values())
    finding = (
        f"{differing} of {len(rows)} figures differ by more than chance explains."
        if differing
        else "Every figure agrees, within chance and rounding."
    )
    headings = heading, "Paper", "Ours", "Agrees"
    return PaperTable(title, about, headings, rows, f"{finding} {remark}".strip())


def _compared(figures: Mapping[str, Recomputed] | Mapping[int, Recomputed]) -> dict[str, object]:
    return {str(name): asdict(row) | {"agrees": row.agrees} for name, row in figures.items()}
