"""The one list of methods. Pages, commands and the benchmark all read it."""

from functools import cache
from pkgutil import resolve_name

from fakecoin.detect.base import Detector
from fakecoin.errors import InputError

# Named, not imported, so that scoring one sequence loads one method.
_FACTORIES = {
    "learned": "fakecoin.detect.learned:LearnedFilter",
    "paper": "fakecoin.detect.paper:PaperFilter",
}

METHODS = tuple(_FACTORIES)
DEFAULT_METHOD = "learned"


@cache
def get_detector(method: str = DEFAULT_METHOD) -> Detector:
    """The detector with this name, at its default settings."""
    if method not in _FACTORIES:
        raise InputError(f"There is no method {method!r}; choose from {', '.join(METHODS)}.")
    detector: Detector = resolve_name(_FACTORIES[method])()
    return detector
