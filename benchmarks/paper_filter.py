"""The paper's filter against the `particles` library running the same model.

Both are timed in processor time, with a fresh seed for each run.
`particles` pins NumPy 1, so it needs an environment of its own:

    python -m venv /tmp/peer && /tmp/peer/bin/pip install particles
    python -m benchmarks.paper_filter /tmp/peer/bin/python
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from fakecoin.detect.paper import PaperFilter
from fakecoin.flips import to_text
from fakecoin.simulate import PRESETS

PEER = Path(__file__).parent / "peers" / "particles_filter.py"
ONE_THREAD = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
"""More threads only spin, which would count against the peer."""
SEEDS = range(40)


def ours(flips, count, seed):
    started = time.process_time()
    score = PaperFilter(count, seed=seed).judge(flips).score
    return time.process_time() - started, score


def main(peer_python):
    flips = to_text(PRESETS["switches-too-often"].source.sample(200, rng=7)[0])
    ours(flips, 100, 0)  # Loads the compiled loops, as the peer does before it is timed.
    for count in (1_000, 25_000):
        command = [peer_python, PEER, flips, str(count), *map(str, SEEDS)]
        theirs = np.array(json.loads(subprocess.check_output(command, env=ONE_THREAD)))
        mine = np.array([ours(flips, count, seed) for seed in SEEDS])
        times = np.median(mine[:, 0]), np.median(theirs[:, 0])
        error = np.sqrt((mine[:, 1].var(ddof=1) + theirs[:, 1].var(ddof=1)) / len(SEEDS))
        print(
            f"{count:,} particles, 200 flips: {times[0] * 1e3:.1f} ms against "
            f"{times[1] * 1e3:.1f} ms, {times[1] / times[0]:.1f} times as fast (target 10). "
            f"Log evidence {mine[:, 1].mean():.3f} against {theirs[:, 1].mean():.3f}, "
            f"standard error of the difference {error:.3f}."
        )


if __name__ == "__main__":
    main(sys.argv[1])
