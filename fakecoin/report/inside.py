"""What a filter believes, worded and scaled for the game's "Inside the filter" view."""

import math
from typing import Any, NamedTuple

import numpy as np

from fakecoin.detect.live import Inside
from fakecoin.detect.trajectory import most_telling
from fakecoin.flips import Floats, Reals
from fakecoin.report import colours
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
CLASS_COLOURS = {"trivial": colours.ACCENT, "sign change": colours.HEADS, "coin": colours.REAL}

_CLOUD_DOTS = 1000
_CLOUD_REACH = 0.8


def symbol(moment: int) -> str:
    return f"β{'₁₂₃₄₅₆₇₈'[moment - 1]}" if moment else "p"


def axis_title(moment: int) -> str:
    """
    >>> axis_title(3)
    'reverses ← β₃ → copies'
    """
    low, high = {0: ("tails", "heads"), 1: ("switches", "repeats")}.get(
        moment, ("reverses", "copies")
    )
    return f"{low} ← {symbol(moment)} → {high}"


class _Dial(NamedTuple):
    label: str
    coin: float = 0.5
    low: float = 0
    high: float = 1
    number_format: str = ".0%"


_DIALS = {
    "switching": _Dial("Switches sides"),
    "after two": _Dial("Switches after two alike"),
    "after three": _Dial("Switches after three or more"),
    "zigzagging": _Dial("Keeps a zigzag going"),
    "evening up": _Dial("Picks the side that is behind"),
    "p": _Dial("Chance of heads, p", 0.5, 0.3, 0.7, ".1%"),
    **{
        f"beta {lag}": _Dial(f"Copies the flip {lag} back, {symbol(lag)}", 0, -0.6, 0.6, "+z.2f")
        for lag in range(1, 9)
    },
}


def drawable(inside: Inside) -> dict[str, Any]:
    """What the pad's ``inside.js`` draws."""
    return {
        "classes": [
            (
                CLASS_LABELS[name],
                share,
                chance_text(share),
                inside.particles and CLASS_COLOURS[name],
            )
            for name, share in inside.classes.items()
        ],
        "gauges": [_gauge(_DIALS[name], value) for name, value in inside.estimates.items()],
        "cloud": None if inside.particles is None else _cloud(*inside.particles),
    }


def _gauge(dial: _Dial, value: float) -> dict[str, Any]:
    return {**dial._asdict(), "value": value, "text": format(value, dial.number_format)}


def _cloud(moments: Reals, weights: Floats) -> dict[str, Any]:
    """The particles, or a sample of many, on the two moments that matter most.

    A dot is its place in hundredths of a square with a coin at the centre, and its area, which is
    100 at the average weight.
    """
    axes = most_telling(np.einsum("cmp,cp->m", moments, weights)[None])[:2]
    sample = np.s_[..., :: math.ceil(weights.size / _CLOUD_DOTS)]
    places = (50 + 50 * moments[:, axes][sample] / _CLOUD_REACH).clip(0, 100)
    areas = (100 * weights.size * weights[sample]).clip(10, 5000)
    dots = np.concatenate([places, areas[:, None]], axis=1).swapaxes(1, 2).round().astype(int)
    ends = [("−0.8", "0.8") if moment else ("0.1", "0.9") for moment in axes]
    return {
        "axes": [(low, axis_title(one), high) for one, (low, high) in zip(axes, ends, strict=True)],
        "classes": list(zip(CLASS_COLOURS.values(), dots.tolist(), strict=False)),
    }
