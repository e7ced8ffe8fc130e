"""How often the detector tells a made-up sequence from a real one beside it.

    FAKECOIN_DATA=... python -m benchmarks.pairs [--save]

Each person's first flips are set against every stretch of as many real tosses, by a filter that
was fitted without that person. ``--save`` writes the figures that the classroom shows.
"""

import json
import os
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.game_accuracy import NOT_COIN_SETS, held_out, per_person, shown
from fakecoin.classroom.results import PAIRS_FILE
from fakecoin.detect.evaluation import intervals
from fakecoin.detect.evaluation.comparison import catchable
from fakecoin.files import read_sequences

LENGTHS = (20, 30, 50, 75, 100, 150, 199)


def stretches(trials, flips):
    """Each tosser's tosses in the order of the files, cut into stretches that do not overlap."""
    by_tosser = defaultdict(list)
    for trial in trials:
        by_tosser[trial.participant].append(trial.flips)
    joined = map(np.concatenate, by_tosser.values())
    return np.concatenate([own[: len(own) // flips * flips].reshape(-1, flips) for own in joined])


def measure(people, strangers, real):
    real_scores = cache(lambda detector: detector.scores(real))

    def share_right(detector, flips):
        lead = detector.scores(flips[None])[0] - real_scores(detector)
        return np.mean((lead > 0) + (lead == 0) / 2)

    shares = per_person(people, strangers, real.shape[1], share_right)
    return {"people": len(shares), **intervals.mean(shares)}


def main():
    data = Path(os.environ["FAKECOIN_DATA"])
    everyone = read_sequences([data / "human"]).sequences
    people = catchable(one for one in everyone if not one.source.startswith(NOT_COIN_SETS))
    trials = read_sequences(sorted(data.glob("tosses/bartos/merged-*.csv"))).sequences
    strangers = held_out(everyone, people)
    figures = {}
    for flips in LENGTHS:
        real = stretches(trials, flips)
        figures[flips] = found = measure(people, strangers, real)
        print(f"{flips} flips, {found['people']} people, {len(real):,} real: {shown(found)}")
    if "--save" in sys.argv:
        PAIRS_FILE.write_text(json.dumps(figures, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
