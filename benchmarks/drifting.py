"""Drifting fakers against another commit's, in processor time. 1dc690c is the last without Numba.

python -m benchmarks.drifting 1dc690c
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
FLIPS, COUNT = 200, 10_000
TIMER = f"""
import sys, time, timeit
from fakecoin.simulate import DriftingFaker
source = DriftingFaker(covariances=[0] * int(sys.argv[1]))
source.sample(2)
runs = timeit.repeat(lambda: source.sample({FLIPS}, {COUNT}), timer=time.process_time, number=1)
print(min(runs))
"""


def seconds(folder, lags):
    """Python imports the package in the working folder first."""
    return float(subprocess.check_output([sys.executable, "-c", TIMER, str(lags)], cwd=folder))


def main(commit):
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "fakecoin"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        print(f"{COUNT:,} sequences of {FLIPS} flips, best of 5 (target 4 with 5 and 8 lags)")
        for lags in (3, 5, 8):
            now, then = seconds(ROOT, lags), seconds(folder, lags)
            times = f"{now * 1e3:.0f} ms against {then * 1e3:.0f} ms"
            print(f"  {lags} lags: {times}, {then / now:.1f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1])
