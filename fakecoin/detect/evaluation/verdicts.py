"""Every method's own verdict on whole sequences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fakecoin.detect.base import VERDICT_WORDS, Judgement
from fakecoin.detect.evaluation.comparison import relative_costs
from fakecoin.detect.evaluation.progress import Progress, ignore, steps
from fakecoin.detect.registry import METHODS, get_detector
from fakecoin.flips import Floats, NamedSequence

LABEL_WORDS = {True: "made up", False: "real", None: "unlabelled"}

_BATCH_ROWS = 128


@dataclass(frozen=True, eq=False)
class Verdicts:
    sequences: Sequence[NamedSequence]
    judgements: Mapping[str, Sequence[Judgement]]
    """By method, in the order of the sequences."""

    def called_fake(self, method: str, is_fake: bool | None) -> Floats:
        """1 or 0 for each sequence with that label, but for those too short to tell."""
        judged = zip(self.sequences, self.judgements[method], strict=True)
        verdicts = [one.verdict for sequence, one in judged if sequence.is_fake is is_fake]
        return np.array(
            [verdict == "fake" for verdict in verdicts if verdict != "too short"], float
        )

    def columns(self) -> dict[str, list[object]]:
        """A table with one row a sequence, and each method's verdict and score."""
        table: dict[str, list[object]] = {
            "id": [sequence.id for sequence in self.sequences],
            "source": [sequence.source for sequence in self.sequences],
            "label": [LABEL_WORDS[sequence.is_fake] for sequence in self.sequences],
            "length": [len(sequence.flips) for sequence in self.sequences],
        }
        for method, judgements in self.judgements.items():
            table[method] = [VERDICT_WORDS[judgement.verdict] for judgement in judgements]
        for method, judgements in self.judgements.items():
            table[f"{method} score"] = [judgement.score for judgement in judgements]
        return table


def judge_with(
    sequences: Sequence[NamedSequence],
    methods: Sequence[str] = METHODS,
    progress: Progress = ignore,
) -> Verdicts:
    """Judge every sequence with every method."""
    # In order of length, so that a batch holds few lengths.
    order = sorted(range(len(sequences)), key=lambda index: len(sequences[index].flips))
    judgements = {}
    detectors = {method: get_detector(method) for method in methods}
    for method, report in steps(progress, relative_costs(detectors)):
        judged: dict[int, Judgement] = {}
        for first in range(0, len(order), _BATCH_ROWS):
            report(first / len(order))
            indices = order[first : first + _BATCH_ROWS]
            batch = detectors[method].judge_all(sequences[index].flips for index in indices)
            judged.update(zip(indices, batch, strict=True))
        judgements[method] = [judged[index] for index in range(len(sequences))]
    return Verdicts(sequences, judgements)
