"""Run by benchmarks/measures.py in the peers' own environment: seconds and measures, as JSON."""

import json
import sys
import time

import numpy as np
from antropy import lziv_complexity
from scipy.stats import entropy
from statsmodels.sandbox.stats.runs import runstest_1samp
from statsmodels.tsa.stattools import acf


def block_entropy(flips, block):
    return entropy(np.bincount(np.convolve(flips, 2 ** np.arange(block), "valid")), base=2)


def measure(flips):
    z, p = runstest_1samp(flips, cutoff=0.5, correction=False)
    correlations = acf(flips, nlags=5, fft=len(flips) > 5_000)
    return {
        "runs_z": z,
        "runs_p": p,
        **{f"lag_{lag}": correlations[lag] for lag in range(1, 6)},
        **{f"entropy_{block}": block_entropy(flips, block) for block in range(1, 5)},
        "lempel_ziv": int(lziv_complexity(flips)),
    }


def timed(job, batch):
    started = time.process_time()
    results = [job(flips) for flips in batch]
    return time.process_time() - started, results


if __name__ == "__main__":
    batch = np.load(sys.argv[1]).astype(int)
    measure(batch[0, :50])  # Numba compiles on the first call.
    seconds, rows = timed(measure, batch)
    print(
        json.dumps({"all": seconds, "lempel_ziv": timed(lziv_complexity, batch)[0], "rows": rows})
    )
