"""A result with its explanation, in the one form that pages, reports and commands all show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from markupsafe import Markup

from fakecoin.report import html

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

Cell: TypeAlias = str | float | None
TEXT, WHOLE, TENTHS, HUNDREDTHS = "", ",.0f", ",.1f", ",.2f"


@dataclass(frozen=True)
class ResultTable:
    title: str
    columns: Mapping[str, str]
    """Each heading with the format of its cells."""
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def frame(self) -> "pd.DataFrame":
        import pandas as pd  # It is slow to import, and a verdict need not wait for it.

        return pd.DataFrame(list(self.rows), columns=list(self.columns))

    def text_rows(self) -> list[list[str]]:
        rows = (zip(row, self.columns.values(), strict=True) for row in self.rows)
        return [["" if cell is None else format(cell, form) for cell, form in row] for row in rows]

    def __html__(self) -> Markup:
        numbers = [place for place, form in enumerate(self.columns.values()) if form != TEXT]
        return html.table(self.title, list(self.columns), self.text_rows(), numbers=numbers)

    def panel(self, figure: "go.Figure | None" = None) -> "Panel":
        return Panel(self.note, figure, self if self.rows else None, self.title)


@dataclass(frozen=True)
class Panel:
    note: str
    """Plain text, which may hold users' names."""
    figure: "go.Figure | None" = None
    table: ResultTable | Markup | None = None
    title: str = ""
