"""Tell real coin flips from made-up ones. docs/library.md is the guide.

>>> import fakecoin as fc
>>> fc.judge("HTHHTHTTHT" * 5).verdict
'fake'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from fakecoin.errors import InputError

if TYPE_CHECKING:
    from fakecoin.api.sequences import compare, judge, measure, plot, score, tells, trace
    from fakecoin.api.studies import analyse, audit, read_study
    from fakecoin.detect import METHODS, get_detector
    from fakecoin.flips import parse_flips, to_text

# A name's module is loaded on first use. No subpackage may share a name: it would replace it.
_HOMES = {
    "api.sequences": ("judge", "trace", "tells", "score", "measure", "compare", "plot"),
    "api.studies": ("read_study", "analyse", "audit"),
    "detect": ("METHODS", "get_detector"),
    "flips": ("parse_flips", "to_text"),
}

__all__ = [
    "METHODS",
    "InputError",
    "analyse",
    "audit",
    "compare",
    "get_detector",
    "judge",
    "measure",
    "parse_flips",
    "plot",
    "read_study",
    "score",
    "tells",
    "to_text",
    "trace",
]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
