"""What a filter believes, worded and scaled for the game's "Inside the filter" view."""

from typing import Any, NamedTuple

import numpy as np

from fakecoin.detect.live import Inside
from fakecoin.flips import Floats
from fakecoin.wording import chance_text

CLASS_LABELS = {
    "coin": "Real coin",
    "faker": "Faker",
    "trivial": "Trivial faker",
    "sign change": "Random sign change",
    "zigzagger": "Falls into zigzags",
    "switcher": "Switches too often",
    "streaker": "Makes long streaks",
    "run cutter": "Cuts runs short",
    "pair maker": "Likes pairs and triples",
    "quirky": "Has personal quirks",
    "pattern": "A fixed pattern or bias",
    "trick": "Uses a trick",
}


class _Scale(NamedTuple):
    label: str
    coin: float = 0.5
    low: float = 0
    high: float = 1
    number_format: str = ".0%"


_SCALES = {
    "switching": _Scale("Switches sides"),
    "after two": _Scale("Switches after two alike"),
    "after three": _Scale("Switches after three or more"),
    "zigzagging": _Scale("Keeps a zigzag going"),
    "evening up": _Scale("Picks the side that is behind"),
    "p": _Scale("Chance of heads, p", 0.5, 0.3, 0.7, ".1%"),
    **{
        f"beta {lag}": _Scale(f"Copies the flip {lag} back, β{subscript}", 0, -0.6, 0.6, "+z.2f")
        for lag, subscript in enumerate("₁₂₃₄₅₆₇₈", start=1)
    },
}


def drawable(inside: Inside) -> dict[str, Any]:
    """What the pad's ``inside.js`` draws."""
    return {
        "classes": [
            (CLASS_LABELS[name], share, chance_text(share))
            for name, share in inside.classes.items()
        ],
        "gauges": [_gauge(_SCALES[name], value) for name, value in inside.estimates.items()],
        "cloud": None if inside.particles is None else _cloud(inside.particles),
    }


def _gauge(scale: _Scale, value: float) -> dict[str, Any]:
    return {**scale._asdict(), "value": value, "text": format(value, scale.number_format)}


def _cloud(particles: Floats) -> dict[str, Any]:
    """Points in the unit square, with a fair coin at its centre."""
    p, beta = particles.T
    points = np.column_stack([0.5 + beta / 1.6, 2 * p - 0.5]).clip(0, 1).round(3)
    return {
        "x_label": "switches ← β₁ → repeats",
        "y_label": "tails ← p → heads",
        "points": points.tolist(),
    }
