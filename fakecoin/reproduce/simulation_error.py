"""Section 3.1.3: how far the moments of one simulated sequence fall from the wanted ones."""

import numpy as np

from fakecoin.flips import Floats
from fakecoin.reproduce.figure import Figure, chance_margin
from fakecoin.simulate import Correlated, measure_moments
from fakecoin.simulate.bounds import is_possible

PAPER_ERRORS = {
    2: {100: 0.0362142, 200: 0.0242806, 500: 0.0116569, 1000: 0.00454978},
    5: {100: 0.228708, 200: 0.207152, 500: 0.176541, 1000: 0.135316},
}
"""The mean squared error, by lags and then by flips."""
_PAPER_TRIALS = 1000
_DRAWS_AT_ONCE = 2**14


def simulation_errors(lags: int, *, trials: int, rng: np.random.Generator) -> dict[int, Figure]:
    """The mean squared error at each of the paper's lengths, over random possible settings."""
    settings = _possible_settings(lags, trials, rng)
    longest = max(PAPER_ERRORS[lags])
    batch = np.vstack([Correlated(p, betas).sample(longest, rng=rng) for p, *betas in settings])
    figures = {}
    for flips, paper in PAPER_ERRORS[lags].items():
        errors = ((measure_moments(batch[:, :flips], lags) - settings) ** 2).mean(axis=1)
        margin = chance_margin(errors.std(), trials, _PAPER_TRIALS)
        figures[flips] = Figure(paper, float(errors.mean()), margin)
    return figures


def _possible_settings(lags: int, count: int, rng: np.random.Generator) -> Floats:
    """Rows of p and covariances, uniform over the possible settings."""
    found = np.empty((0, lags + 1))
    while len(found) < count:
        # One in 10,000 draws of five lags is possible. A setting that fails at one lag fails at
        # all later ones, so only the survivors get another.
        settings = rng.random((1, _DRAWS_AT_ONCE))
        for _ in range(lags):
            settings = np.vstack([settings, rng.uniform(-1, 1, settings.shape[1])])
            settings = settings.compress(is_possible(settings[0], settings[1:]), axis=1)
        found = np.vstack([found, settings.T])
    return found[:count]
