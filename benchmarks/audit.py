"""The audit's time and memory: on the public tosses, at ten times the size, on degenerate data.

FAKECOIN_DATA=... python -m benchmarks.audit
"""

import os
import subprocess
import sys
import time
import tracemalloc
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path

import numpy as np

from fakecoin.files import read_study
from fakecoin.flips import to_text
from fakecoin.study.audit import audit_study, findings, trials_to_recode
from fakecoin.study.audit.duplicates import find_duplicates
from fakecoin.study.audit.stretches import join_short
from fakecoin.study.data import Study
from tests.audit.studies import honest, tossed, trial

RNG = np.random.default_rng(0)
PASTED = tossed(RNG)
KINDS = {
    "48 honest tossers": lambda n: honest(RNG, 48, n // 48),
    "7 trials a tosser": lambda n: honest(RNG, n // 7, 7),
    "one long trial": lambda n: [trial("A", "", tossed(RNG, 100 * n))],
    "one trial pasted": lambda n: [trial("A", i, PASTED) for i in range(n)],
    "pasted into one trial": lambda n: [trial("A", "", np.tile(PASTED, n))],
    "all heads": lambda n: [trial("A", i, np.ones(100)) for i in range(n)],
    "nearly all heads": lambda n: [trial("A", i, RNG.random(100) < 0.98) for i in range(n)],
}


def seconds(job, *arguments):
    started = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - started


def whole_audit(trials):
    audit = audit_study(Study(tuple(trials)))
    return findings(audit), trials_to_recode(audit)


def pairwise_search(texts):
    """The standard library's longest match for each pair of trials, without swapping sides."""
    for one, other in combinations(texts, 2):
        SequenceMatcher(None, one, other, autojunk=False).find_longest_match()


def public_tosses(folder):
    files = sorted(folder.glob("bartos/merged-*.csv"))
    command = [sys.executable, "-m", "fakecoin", "audit", *files, "--json"]
    command += ["--recoded", folder / "sahrani/recodings.csv"]
    elapsed = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    print(f"fakecoin audit, 350,757 tosses and 60 re-codings: {elapsed:.2f} s (target 10 s)")

    trials = read_study(files).study.trials[:100]
    ours = seconds(lambda: find_duplicates(join_short(trials)))
    theirs = seconds(pairwise_search, [to_text(each.landings) for each in trials])
    print(f"Duplicates among 100 trials: {ours:.4f} s against difflib's {theirs:.2f} s")


def main():
    whole_audit(honest(RNG))
    public_tosses(Path(os.environ["FAKECOIN_DATA"]) / "tosses")
    print("Simulated, 100,000 then 1,000,000 tosses (target: about 10 times the time):")
    for name, make in KINDS.items():
        small, large = (seconds(whole_audit, make(trials)) for trials in (1_000, 10_000))
        print(f"  {name}: {small:.2f} s, {large:.2f} s, {large / small:.1f} times")
    trials = honest(RNG, 500, 70)
    tracemalloc.start()
    whole_audit(trials)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    print(f"3,500,000 tosses by 500 tossers: {peak:.0f} MB allocated at the peak (target 1,000)")


if __name__ == "__main__":
    main()
