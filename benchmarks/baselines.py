"""How quick the baselines are, and how they do against other libraries.

python -m venv /tmp/peer && /tmp/peer/bin/pip install hmmlearn statsmodels
python -m benchmarks.baselines [/tmp/peer/bin/python]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from fakecoin.cli.output import print_table
from fakecoin.detect import METHODS, get_detector
from fakecoin.detect.baselines.base import Baseline
from fakecoin.detect.baselines.mom import PARAMETERS_FILE
from fakecoin.flips import MAX_FLIPS
from fakecoin.simulate import IdealCoin

PEERS = Path(__file__).parent / "peers" / "baseline_libraries.py"
PEER_NAMES = {"runs-test": "statsmodels", "static": "statsmodels", "mom": "hmmlearn"}


def seconds(job, *arguments):
    started = time.process_time()
    job(*arguments)
    return time.process_time() - started


def time_methods():
    (longest,) = IdealCoin().sample(MAX_FLIPS, rng=1)
    inputs = {
        "10,000 x 200": IdealCoin().sample(200, 10_000, rng=0),
        "500 lengths": [longest[:length] for length in range(100, 600)],
        "200,000 flips": [longest[:200_000]],
        "2,000,000 flips": [longest],
    }
    rows = []
    for method in METHODS:
        if isinstance(detector := get_detector(method), Baseline):
            times = [seconds(detector.judge_all, sequences) for sequences in inputs.values()]
            rows.append([method, *(f"{one:.3f}" for one in times)])
    print_table(["seconds", *inputs], rows)


def time_peers(peer_python, folder):
    for count, flips in ((5_000, 200), (1, 1_000_000)):
        batch = IdealCoin().sample(flips, count, rng=2)
        np.save(folder / "batch.npy", batch)
        command = [peer_python, PEERS, folder / "batch.npy", PARAMETERS_FILE]
        results = json.loads(subprocess.check_output(command))
        np.testing.assert_allclose(get_detector("mom").scores(batch), results["mom"][1], atol=1e-4)
        for method, (theirs, _) in results.items():
            ours = seconds(get_detector(method).scores, batch)
            print(
                f"{method}, {count:,} x {flips:,}: {ours:.4f} s against {PEER_NAMES[method]}'s "
                f"{theirs:.4f} s, {theirs / ours:.1f} times as fast"
            )


if __name__ == "__main__":
    time_methods()
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) > 1:
            time_peers(sys.argv[1], Path(scratch))
