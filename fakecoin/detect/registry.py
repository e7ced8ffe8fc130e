"""The one list of methods. Pages, commands and the benchmark all read it."""

import os
from collections.abc import Sequence
from functools import cache, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from fakecoin.detect.base import Detector, Judgement
from fakecoin.detect.calibration import round_line
from fakecoin.detect.live import LiveDetector
from fakecoin.errors import InputError, require_among
from fakecoin.flips import NamedSequence

if TYPE_CHECKING:
    from fakecoin.detect.learned import LearnedFilter

MODEL_VARIABLE = "FAKECOIN_MODEL"

# Named, not imported, so that scoring one sequence loads one method.
_FACTORIES = {
    "learned": "fakecoin.detect.registry:learned_filter",
    "paper": "fakecoin.detect.paper:PaperFilter",
    "varga": "fakecoin.detect.baselines.runs:Varga",
    "run-length": "fakecoin.detect.baselines.runs:RunLengths",
    "long-runs": "fakecoin.detect.baselines.runs:LongRuns",
    "binomial": "fakecoin.detect.baselines.patterns:Binomial",
    "frequency": "fakecoin.detect.baselines.patterns:Frequency",
    "static": "fakecoin.detect.baselines.patterns:StaticCovariance",
    "combined": "fakecoin.detect.baselines.patterns:Combined",
    "runs-test": "fakecoin.detect.baselines.runs:RunsTest",
    "oracle": "fakecoin.detect.baselines.contexts:Oracle",
    "ctw": "fakecoin.detect.baselines.contexts:ContextTree",
    "mom": "fakecoin.detect.baselines.mom:MarkovObservation",
}
_FITTERS = {
    "learned": "fakecoin.detect.learned:fit",
    "mom": "fakecoin.detect.baselines.mom:fit",
}

METHODS = tuple(_FACTORIES)
FITTED_METHODS = tuple(_FITTERS)
"""The methods whose parameters are fitted to people."""
DEFAULT_METHOD = "learned"
SHOWN_FIRST = ("learned", "paper", "runs-test", "varga")
"""The methods that a table opens on: the two filters, and the two best known tests."""


@cache
def get_detector(method: str = DEFAULT_METHOD) -> Detector:
    """The detector with this name, at its default settings."""
    require_among("method", method, METHODS)
    detector: Detector = resolve_name(_FACTORIES[method])()
    return detector


@cache
def learned_filter() -> "LearnedFilter":
    """With the model that FAKECOIN_MODEL names, or else the shipped one. Nothing else reads it."""
    from fakecoin.detect.learned import LearnedFilter

    path = os.environ.get(MODEL_VARIABLE)
    return LearnedFilter.load(path) if path else LearnedFilter()


def fit_detector(method: str, sequences: Sequence[NamedSequence], *, seed: int = 0) -> Detector:
    """One of FITTED_METHODS, fitted afresh to these people's sequences."""
    detector: Detector = resolve_name(_FITTERS[method])(sequences, seed=seed)
    return detector


def judge_sequences(
    detector: Detector,
    sequences: Sequence[NamedSequence],
    *,
    as_round: bool = False,
    remember: bool = False,
) -> list[Judgement]:
    """Each alone, or as a round of its own length, or knowing its participant's earlier ones."""
    rows = [sequence.flips for sequence in sequences]
    if as_round and remember:
        raise InputError("Choose a round or remembering: a round's opponent remembers nobody.")
    if remember:
        if not (isinstance(detector, LiveDetector) and detector.remembers):
            raise InputError("Only the learned filter can remember people.")
        return detector.judge_runs(sequences)
    if as_round:
        if not isinstance(detector, LiveDetector):
            raise InputError("Only the filters play rounds: choose the method learned or paper.")
        return detector.judge_all(rows, line=partial(round_line, detector))
    return detector.judge_all(rows)
