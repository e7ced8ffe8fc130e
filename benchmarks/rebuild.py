"""Rebuild what the package ships for the baselines and for comparisons.

    python -m benchmarks.rebuild mom          refit it to $FAKECOIN_DATA/human
    python -m benchmarks.rebuild digests      note whom the shipped models are fitted to
    python -m benchmarks.rebuild thresholds   for each baseline whose settings have changed
    python -m benchmarks.rebuild yardsticks   for each method whose scores have changed; all times

Run them in that order, each by itself. Delete an entry from its file to have it made again.
"""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from fakecoin.detect import METHODS, get_detector
from fakecoin.detect.baselines import mom, mom_fit, thresholds
from fakecoin.detect.evaluation import seen, yardstick
from fakecoin.files import read_sequences


def human_sequences():
    return read_sequences([Path(os.environ["FAKECOIN_DATA"]) / "human"]).sequences


def rebuild_mom():
    mom.PARAMETERS_FILE.write_text(mom_fit.fit(human_sequences()).parameters.to_json() + "\n")


def rebuild_digests():
    digests = {seen.digest(sequence.flips) for sequence in human_sequences()} - {""}
    seen.DIGESTS_FILE.write_text(" ".join(sorted(digests)) + "\n")


def rebuild_thresholds():
    shipped = thresholds.shipped_thresholds()
    entries = {
        repr(detector): shipped.get(repr(detector)) or thresholds.simulate_thresholds(detector)
        for detector in map(get_detector, METHODS)
        if isinstance(detector, thresholds.SimulatedBaseline)
    }
    write_entries(thresholds.THRESHOLDS_FILE, entries)


def rebuild_yardsticks():
    entries = {}
    for method in METHODS:
        detector, kept = get_detector(method), yardstick.shipped_yardsticks().get(method)
        if kept and kept.describes(detector):
            microseconds = np.array(yardstick.microseconds_per_flip(detector))
            entries[method] = replace(kept, microseconds_per_flip=microseconds).to_lists()
        else:
            entries[method] = yardstick.Yardstick.measure(detector).to_lists()
    write_entries(yardstick.YARDSTICKS_FILE, entries)


def write_entries(path, entries):
    """One entry a line, so that a change to one method is one line of a diff."""
    lines = [
        f"{json.dumps(name)}:{json.dumps(entry, separators=(',', ':'))}"
        for name, entry in entries.items()
    ]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


JOBS = {
    "mom": rebuild_mom,
    "digests": rebuild_digests,
    "thresholds": rebuild_thresholds,
    "yardsticks": rebuild_yardsticks,
}

if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    JOBS[sys.argv[1]]()
