"""The thesis's tossers model under PyMC's sequential Monte Carlo.

Runs in PyMC's own environment: `python pymc_tossers.py SAME_SIDE_JSON TOSSES_JSON DRAWS CHAINS`.
Prints the seconds, without compiling, and each chain's log evidence as JSON.
"""

import json
import sys
import time

import numpy as np
import pymc as pm

same_side, tosses = (np.array(json.loads(argument)) for argument in sys.argv[1:3])
draws, chains = map(int, sys.argv[3:])

with pm.Model():
    rate = pm.Truncated("rate", pm.Beta.dist(5069, 4931), lower=0.5, upper=1)
    spread = pm.HalfNormal("spread", 0.01)
    effects = spread * pm.Normal("deviations", shape=len(tosses))
    logits = pm.math.logit(rate) + effects
    pm.Potential("tosses", (same_side * logits - tosses * pm.math.log1pexp(logits)).sum())

    options = {"cores": 1, "progressbar": False, "compute_convergence_checks": False}
    pm.sample_smc(100, chains=1, random_seed=0, **options)
    started = time.perf_counter()
    trace = pm.sample_smc(draws, chains=chains, random_seed=1, **options)
    seconds = time.perf_counter() - started

stages = trace.sample_stats["log_marginal_likelihood"].values.ravel()
logs = np.concatenate([np.ravel(stage) for stage in stages]).astype(float)
print(json.dumps({"seconds": seconds, "log_evidence": logs[np.isfinite(logs)].tolist()}))
