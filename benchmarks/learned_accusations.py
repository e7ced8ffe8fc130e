"""How often the learned filter accuses real coins: the figures of docs/model-card.md.

FAKECOIN_DATA=... python -m benchmarks.learned_accusations
"""

import os
from collections import defaultdict
from pathlib import Path

import numpy as np

from fakecoin.detect.learned import LearnedFilter
from fakecoin.files import read_sequences
from fakecoin.simulate import IdealCoin


def accused(judgements):
    ever = sum(one.caught_at is not None for one in judgements)
    at_end = sum(one.verdict == "fake" for one in judgements)
    count = len(judgements)
    return f"of {count:,}, {ever} ever caught ({ever / count:.1%}) and {at_end} fake at the end"


def real_tosses(learned, folder):
    trials = defaultdict(list)
    for trial in read_sequences(sorted(folder.glob("tosses/bartos/merged-*.csv"))).sequences:
        trials[trial.participant].append(trial.flips)
    judged = [learned.judge_all(own) for own in trials.values()]
    print(f"Real trials: {accused([one for own in judged for one in own])} (target 5% ever).")
    judged.sort(key=lambda own: -np.mean([one.caught_at is not None for one in own]))
    for own in judged[:3]:
        print(f"  One of the three most accused tossers: {accused(own)}.")
    records = learned.judge_all(np.concatenate(own) for own in trials.values())
    print(f"Whole records: {accused(records)} (target: at most 1 ends as fake).")


def main():
    learned = LearnedFilter()
    fair = learned.judge_all(IdealCoin().sample(1000, 20_000, rng=0))
    print(f"Simulated fair sequences of 1,000 flips: {accused(fair)} (target 5% ever).")
    if folder := os.environ.get("FAKECOIN_DATA"):
        real_tosses(learned, Path(folder))
    else:
        print("Set FAKECOIN_DATA to the folder of public data for the real tosses.")


if __name__ == "__main__":
    main()
