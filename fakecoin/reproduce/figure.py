"""One of the paper's numbers beside ours."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    paper: float
    ours: float
    margin: float
    """How far apart chance and rounding can put the two."""

    @property
    def agrees(self) -> bool:
        return bool(abs(self.ours - self.paper) <= self.margin)


def chance_margin(spread: float, *trials: int) -> float:
    """Three standard errors of the difference between means over these numbers of trials."""
    return 3 * spread * math.sqrt(sum(1 / count for count in trials))
