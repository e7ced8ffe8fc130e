"""The paper's filter, as fakecoin runs it, written for the `particles` library.

Runs in the library's own environment: `python particles_filter.py FLIPS PARTICLES SEED...`.
Prints each run's seconds and log Bayes factor as JSON.
"""

import json
import sys
import time
from itertools import product

import numpy as np
import particles

LAGS, EPSILON, DELTA, P_SPREAD, BETA_SPREAD = 3, 0.02, 0.002, 0.03, 0.15
# Each window as ±1, newest flip first, in the order of its index.
WINDOWS = [np.array(list(product((-1.0, 1.0), repeat=n)))[:, ::-1] for n in range(LAGS + 1)]


class FakerClass(particles.FeynmanKac):
    """A particle is a row: p, the covariances, the chance of heads, then q."""

    def __init__(self, flips, delta, rng):
        super().__init__(len(flips))
        self.flips, self.delta, self.rng = flips, delta, rng

    def M0(self, N):  # noqa: N802, N803
        p = self.rng.normal(0.5, P_SPREAD, N)
        betas = self.rng.normal(0, BETA_SPREAD, (N, LAGS))
        return np.column_stack([p, betas, p, 1 - p, p])

    def M(self, t, xp):  # noqa: N802
        old_p, old_betas, q = xp[:, 0], xp[:, 1 : 1 + LAGS], xp[:, 2 + LAGS :]
        xi = 2 * self.rng.integers(2, size=(len(xp), 1 + LAGS)) - 1
        p = old_p + EPSILON * old_p * (1 - old_p) * xi[:, 0]
        betas = old_betas + EPSILON * (1 - old_betas**2) * xi[:, 1:]
        if self.delta:
            turns = self.rng.random(xi.shape) < self.delta
            p, betas = np.where(turns[:, 0], 1 - p, p), np.where(turns[:, 1:], -betas, betas)

        known = min(t, LAGS)
        signs = WINDOWS[known].T / 2 ** (known + 1)
        heads = p[:, None] * q + betas[:, :known] @ signs
        bad = ((heads < 0) | (heads > q)).any(axis=1)
        base, term = old_p[bad, None] * q[bad], old_betas[bad, :known] @ signs
        load = np.maximum(term / (q[bad] - base), -term / base).max(axis=1, keepdims=True)
        shrink = np.where(load > 1, 0.9 / load, 1)
        p[bad], betas[bad], heads[bad] = old_p[bad], shrink * old_betas[bad], base + shrink * term

        seen = sum(self.flips[t - 1 - lag] << lag for lag in range(known))
        later = np.stack([q - heads, heads], axis=2).reshape(len(q), -1)
        if known == LAGS:
            later = later[:, : 2**LAGS] + later[:, 2**LAGS :]
        return np.column_stack([p, betas, heads[:, seen] / q[:, seen], later])

    def logG(self, t, xp, x):  # noqa: N802
        heads = x[:, 1 + LAGS].clip(1e-4, 1 - 1e-4)
        return np.log(2 * (heads if self.flips[t] else 1 - heads))


def run(flips, count, seed):
    started = time.process_time()
    evidence = []
    for delta in (0, DELTA):
        model = FakerClass(flips, delta, np.random.default_rng([seed, delta > 0]))
        smc = particles.SMC(fk=model, N=count // 2, resampling="systematic", collect="off")
        smc.run()
        evidence.append(smc.logLt)
    return time.process_time() - started, float(np.logaddexp(*evidence) - np.log(2))


if __name__ == "__main__":
    flips = [int(flip == "H") for flip in sys.argv[1]]
    run(flips, 100, 0)  # The library compiles its resampling on first use.
    print(json.dumps([run(flips, int(sys.argv[2]), int(seed)) for seed in sys.argv[3:]]))
