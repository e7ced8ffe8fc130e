"""How the filter reads a strong habit, beside the paper's own rules written plainly."""

from dataclasses import replace

import numpy as np

from fakecoin.cli.output import print_table
from fakecoin.detect.paper import PaperFilter
from fakecoin.detect.trajectory import trajectory
from fakecoin.simulate import Correlated

TRUTH = (-0.6, 0.36)
FLIPS, SEQUENCES, PLAIN_PARTICLES = 100, 100, 5000


def ours(detector, flips):
    belief = trajectory(detector, flips)
    return belief.means[-1, 1], *belief.bands[-1, :, 1]


def as_printed(detector, flips):
    """Equations 3.1 and 4.2. Only the window seen must have a possible chance."""
    rng, size, lags = np.random.default_rng(0), PLAIN_PARTICLES, detector.lags
    p = rng.normal(0.5, detector.p_spread, size)
    betas = rng.normal(0, detector.covariance_spread, (lags, size)).clip(-0.99, 0.99)
    epsilon, delta = detector.drift.epsilon, detector.drift.delta * (np.arange(size) % 2)
    q, seen = np.ones((1, size)), 0
    for flip in flips.tolist():
        turns, steps = rng.random((1 + lags, size)) < delta, rng.choice((-1, 1), (1 + lags, size))
        p = np.where(turns[0], 1 - p, p) + epsilon * p * (1 - p) * steps[0]
        betas = np.where(turns[1:], -betas, betas) + epsilon * (1 - betas**2) * steps[1:]
        known = len(q).bit_length() - 1
        signs = 2 * (np.arange(len(q))[:, None] >> np.arange(known) & 1) - 1
        heads = p * q + signs @ betas[:known] / 2 ** (known + 1)
        chance = heads[seen] / q[seen]
        weights = np.where((chance >= 0) & (chance <= 1), chance if flip else 1 - chance, 0)
        joint = np.stack([q - heads, heads], axis=1)
        q = joint.reshape(-1, min(2 * len(q), 2**lags), size).sum(axis=0)
        seen = (2 * seen + flip) % len(q)
        places = (np.arange(size) + rng.random()) / size
        copied = np.searchsorted(weights.cumsum() / weights.sum(), places)
        p, betas, q, delta = p[copied], betas[:, copied], q[:, copied], delta[copied]
    return betas[0].mean(), *np.quantile(betas[0], [0.05, 0.95])


def reading(method, detector, batch):
    means, low, high = np.transpose([method(detector, flips) for flips in batch])
    return f"{means.mean():.2f} ({((low <= TRUTH[0]) & (TRUTH[0] <= high)).mean():.0%})"


if __name__ == "__main__":
    batch = Correlated(covariances=TRUTH).sample(FLIPS, SEQUENCES, rng=0)
    print(f"β₁ after {FLIPS} flips, and how often its band holds the true {TRUTH[0]}")
    rows = []
    for usual in (PaperFilter(lags=lags) for lags in (1, 2, 3)):
        wide = replace(usual, covariance_spread=0.5)
        columns = (ours, usual), (ours, wide), (as_printed, usual), (as_printed, wide)
        rows.append([usual.lags, *(reading(*column, batch) for column in columns)])
    print_table(["lags", "ours", "with a wide prior", "as printed", "with a wide prior"], rows)
