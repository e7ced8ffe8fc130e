"""Toss studies: the time for the published data, growth with size, and PyMC as a peer.

    FAKECOIN_DATA=... python -m benchmarks.study

With the Python of an environment that has PyMC, it times that instead:

    python -m venv /tmp/peer && /tmp/peer/bin/pip install pymc
    FAKECOIN_DATA=... python -m benchmarks.study /tmp/peer/bin/python
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from fakecoin.files import read_study
from fakecoin.files.export import study_to_csv
from fakecoin.study.analysis import Analysis
from fakecoin.study.data import Study, Trial
from fakecoin.study.simulated import landings_from

DATA = Path(os.environ["FAKECOIN_DATA"]) / "tosses"
PUBLIC = sorted(DATA.glob("bartos/merged-*.csv"))
PEER = Path(__file__).parent / "peers" / "pymc_tossers.py"
# Draws and chains. At its default draws PyMC's evidence is biased low, so a longer run follows.
PEER_RUNS = (2000, 4), (20_000, 2)
TRIALS_A_FILE = 50_000
SIZES = {  # Tossers and coins, coins for each tosser, trials for each tosser, tosses in a trial.
    "48 tossers, 3,500,000 tosses": (48, 5, 730, 100),
    "500 tossers with a coin each, 350,000 tosses": (500, 1, 7, 100),
    "500 tossers with a coin each, 3,500,000 tosses": (500, 1, 70, 100),
    "500 tossers with 70 of 500 coins, 3,500,000 tosses": (500, 70, 70, 100),
    "500 tossers with all 500 coins, 3,500,000 tosses": (500, 500, 500, 14),
}


def seconds(job, repeats=1):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return float(np.median(times))


def command(files):
    """The seconds and peak megabytes of `fakecoin tosses`, from start to exit."""
    arguments = [sys.executable, "-m", "fakecoin", "tosses", *files, "--json"]
    started = time.perf_counter()
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def simulated(groups, coins_each, trials_each, length):
    rng = np.random.default_rng(0)
    trials = []
    for tosser, rate in enumerate(rng.normal(0.51, 0.015, groups)):
        for number, start in enumerate(rng.integers(2, size=trials_each)):
            coin = (tosser + number % coins_each) % groups
            landings = landings_from(start, rng.random(length) < rate)
            trials.append(Trial.chained(f"T{tosser}", f"C{coin}", str(number), start, landings))
    return Study(tuple(trials))


def five_models():
    study = read_study([DATA / "sahrani/counts.csv"]).study
    elapsed = seconds(lambda: Analysis(study).thesis_log_evidence, 5)
    print(f"The thesis's five models: {elapsed:.3f} s (target 1 s)")
    return Analysis(study), elapsed


def against_pymc(peer_python):
    analysis, ours = five_models()
    counts = [json.dumps(each.tolist()) for each in analysis.counts.totals("same_side", "tossers")]
    print(f"Our log evidence for the tossers model: {analysis.thesis_log_evidence['tossers']:.2f}")
    for draws, chains in PEER_RUNS:
        output = subprocess.check_output([peer_python, PEER, *counts, str(draws), str(chains)])
        peer = json.loads(output.splitlines()[-1])
        print(
            f"PyMC's SMC, {chains} chains of {draws:,}: {peer['seconds']:.1f} s, "
            f"{peer['seconds'] / ours:.0f} times our five models (target 100). "
            f"Log evidence {', '.join(f'{log:.2f}' for log in peer['log_evidence'])}"
        )


def growth():
    five_models()
    library = seconds(lambda: Analysis(read_study(PUBLIC).study).evidence, 3)
    base, memory = min(command(PUBLIC) for _ in range(3))
    print(f"Reading 350,757 tosses, with the evidence: {library:.2f} s (target 3 s)")
    print(f"The whole command on them, with every estimate: {base:.2f} s, {memory:.0f} MB")
    print("The command on simulated studies (targets: about 10 times that, 1,000 MB):")
    for name in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            # Written by a process of its own: a child's peak memory starts at its parent's.
            subprocess.run([sys.executable, "-m", "benchmarks.study", name, folder], check=True)
            elapsed, memory = command([folder])
        print(f"  {name}: {elapsed:.2f} s, {elapsed / base:.1f} times, {memory:.0f} MB")


def write_study(size, folder):
    trials = simulated(*SIZES[size]).trials
    for first in range(0, len(trials), TRIALS_A_FILE):
        part = Study(trials[first : first + TRIALS_A_FILE])
        Path(folder, f"{first}.csv").write_bytes(study_to_csv(part))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [peer_python]:
            against_pymc(peer_python)
        case [size, folder]:
            write_study(size, folder)
        case _:
            growth()
