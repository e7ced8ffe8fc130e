"""Run by benchmarks/baselines.py in the peers' own environment: seconds and scores, as JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from statsmodels.sandbox.stats.runs import runstest_1samp
from statsmodels.tsa.stattools import acovf


def hidden_markov_model(parameters):
    """The Markov observation model as a hidden chain on (flip, state) that shows its flip."""
    start, moves, heads = (np.array(parameters[n]) for n in ("start", "transitions", "p_heads"))
    model = CategoricalHMM(2 * len(start), n_features=2, implementation="scaling")
    model.startprob_ = np.tile(start, 2) / 2
    model.transmat_ = np.block([[moves * (1 - after), moves * after] for after in heads])
    model.emissionprob_ = np.eye(2).repeat(len(start), axis=0)
    return model


def main(batch_file, parameters_file):
    batch = np.load(batch_file)
    model = hidden_markov_model(json.loads(Path(parameters_file).read_text()))
    peers = {
        "runs-test": lambda flips: runstest_1samp(flips, cutoff=0.5)[0],
        "static": lambda flips: acovf(2.0 * flips, nlag=3, fft=False)[1],
        "mom": lambda flips: model.score(flips[:, None]) + len(flips) * np.log(2),
    }
    results = {}
    for method, score in peers.items():
        started = time.process_time()
        scores = [float(score(flips)) for flips in batch]
        results[method] = time.process_time() - started, scores
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
