"""Rebuild what the package ships for the baselines and for comparisons.

    python -m benchmarks.rebuild mom           refit it to $FAKECOIN_DATA/human
    python -m benchmarks.rebuild digests       note whom the shipped models are fitted to
    python -m benchmarks.rebuild calibrations  for each method that has changed; all times
    python -m benchmarks.rebuild ranges        a coin's range of each measure

Run them in that order, each by itself. Delete an entry from its file to have it made again.
"""

import json
import os
import sys
from pathlib import Path

from fakecoin.detect import METHODS, LiveDetector, calibration, get_detector, measures
from fakecoin.detect.baselines import mom
from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.evaluation import comparison
from fakecoin.files import read_sequences


def human_sequences():
    return read_sequences([Path(os.environ["FAKECOIN_DATA"]) / "human"]).sequences


def rebuild_mom():
    mom.PARAMETERS_FILE.write_text(mom.fit(human_sequences()).parameters.to_json() + "\n")


def rebuild_digests():
    digests = {comparison.digest(sequence.flips) for sequence in human_sequences()} - {""}
    comparison.DIGESTS_FILE.write_text(" ".join(sorted(digests)) + "\n")


def rebuild_calibrations():
    entries = {}
    for detector in map(get_detector, METHODS):
        entry = calibration.shipped_calibrations().get(repr(detector))
        if not (entry and calibration.is_up_to_date(entry, detector)):
            entry = calibrate(detector)
        entry["null"]["microseconds_per_flip"] = round(
            calibration.microseconds_per_flip(detector), 6
        )
        entries[repr(detector)] = entry
    write_entries(calibration.CALIBRATIONS_FILE, entries)


def rebuild_ranges():
    write_entries(measures.RANGES_FILE, measures.simulate_coin_ranges())


def calibrate(detector):
    null = calibration.NullDistribution.simulate(detector)
    entry = {
        "fingerprint": calibration.fingerprint(detector).round(6).tolist(),
        "null": {name: values.round(6).tolist() for name, values in vars(null).items()},
    }
    if isinstance(detector, Baseline) and type(detector).threshold is Baseline.threshold:
        entry["thresholds"] = calibration.simulate_thresholds(detector)
    if isinstance(detector, LiveDetector):
        # The paper's filter takes several times as long over a coin.
        coins = calibration.ROUND_SEQUENCES * (1 if detector is get_detector("paper") else 5)
        paths = calibration.fair_paths(detector, calibration.ROUND_FLIPS[-1], coins)
        entry["drops"] = calibration.simulate_drops(paths)
    return entry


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
    "calibrations": rebuild_calibrations,
    "ranges": rebuild_ranges,
}

if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    JOBS[sys.argv[1]]()
