"""The recomputed figures, as tables for people and as JSON for scripts."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass

import numpy as np

from fakecoin.reproduce.figure import Figure
from fakecoin.reproduce.joint_laws import PAPER_WITHIN_BOUNDS, counter_example, within_bounds
from fakecoin.reproduce.simulation_error import simulation_errors

BOUNDS_TRIALS = 100_000
ERROR_TRIALS = {2: 5000, 5: 1000}
"""By lags. The error at two lags is heavy-tailed; possible settings of five are slow to find."""

_COUNTER_EXAMPLE_ROWS = {
    "p": "Chance of heads",
    "β1": "Covariance at lag 1",
    "β2": "Covariance at lag 2",
    "chance": "Chance of heads after HT",
}


@dataclass(frozen=True)
class Table:
    title: str
    about: str
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]
    finding: str


@dataclass(frozen=True)
class Reproduction:
    counter_example: dict[str, Figure]
    errors: dict[int, dict[int, Figure]]
    """By lags, then by flips."""
    within_bounds: dict[int, Figure]
    """By the number of flips in the law."""

    def tables(self) -> list[Table]:
        return [
            _table(
                "The counter-example (section 3.2)",
                "A true law of three flips, for which Proposition 3.1 gives a chance above one.",
                "Figure",
                {_COUNTER_EXAMPLE_ROWS[name]: row for name, row in self.counter_example.items()},
                "{:.6g}",
            ),
            _table(
                "Simulation error (section 3.1.3)",
                "The mean squared gap between wanted and measured moments, over random settings.",
                "Setting",
                {
                    f"{lags} lags, {flips:,} flips": figure
                    for lags, by_flips in self.errors.items()
                    for flips, figure in by_flips.items()
                },
                "{:.4f}",
                remark=self._error_trend(),
            ),
            _table(
                "Laws within bounds (section 3.2)",
                f"The share of {BOUNDS_TRIALS:,} random laws that Proposition 3.1 can match.",
                "Law of",
                {f"{flips} flips": figure for flips, figure in self.within_bounds.items()},
                "{:.4f}",
            ),
        ]

    def to_json(self) -> dict[str, object]:
        return {
            "counter_example": self.counter_example["chance"].ours,
            "within_bounds": {str(flips): row.ours for flips, row in self.within_bounds.items()},
            "errors": {
                str(lags): {str(flips): row.ours for flips, row in by_flips.items()}
                for lags, by_flips in self.errors.items()
            },
            "compared": {
                "counter_example": _compared(self.counter_example),
                "within_bounds": _compared(self.within_bounds),
                "errors": {str(lags): _compared(rows) for lags, rows in self.errors.items()},
            },
        }

    def _error_trend(self) -> str:
        short, long = self.errors[5][100], self.errors[5][1000]
        ratios = [figure.ours / figure.paper for figure in self.errors[2].values()]
        return (
            f"With 2 lags ours is {min(ratios):.1f} to {max(ratios):.1f} times the paper's. "
            "Ten times the flips should leave about a tenth of the error. With 5 lags ours leaves "
            f"{long.ours / short.ours:.0%} of it, and the paper's {long.paper / short.paper:.0%}."
        )


def reproduce(
    *, seed: int = 0, progress: Callable[[float], object] = lambda _: None
) -> Reproduction:
    """Recompute the counter-example and both tables. ``progress`` hears the share done."""
    rng = np.random.default_rng(seed)
    errors = {
        lags: simulation_errors(lags, trials=trials, rng=rng)
        for lags, trials in ERROR_TRIALS.items()
    }
    bounds = {}
    for variables in PAPER_WITHIN_BOUNDS:
        progress(0.4 + 0.6 * 2.0 ** (variables - 1 - max(PAPER_WITHIN_BOUNDS)))
        bounds[variables] = within_bounds(variables, trials=BOUNDS_TRIALS, rng=rng)
    return Reproduction(counter_example(), errors, bounds)


def _table(
    title: str, about: str, heading: str, figures: dict[str, Figure], style: str, remark: str = ""
) -> Table:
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
    return Table(title, about, headings, rows, f"{finding} {remark}".strip())


def _compared(figures: Mapping[str, Figure] | Mapping[int, Figure]) -> dict[str, object]:
    return {str(name): asdict(row) | {"agrees": row.agrees} for name, row in figures.items()}
