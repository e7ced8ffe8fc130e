"""The models' integrals done the slow way, from their definitions and with scipy.stats."""

from functools import cache

import numpy as np
from scipy import special, stats

CLASSES = {
    "few tosses": [(9, 10), (2, 10), (5, 10)],
    "alike at 60%": [(300, 500), (310, 500), (290, 500), (305, 500)],
    "differing": [(hits, 400) for hits in (230, 180, 200, 215, 170, 240, 205, 195)],
    "a trick tosser among three": [(350, 500), (250, 500), (255, 500), (245, 500)],
    "a doubtful one among ten": [(290, 500), *[(hits, 500) for hits in range(240, 260, 2)]],
    "two trick tossers": [(350, 500), (90, 300), *[(hits, 500) for hits in range(240, 270, 3)]],
}
"""Each tosser's same sides and tosses."""


def rate_distribution(prior):
    """The Beta distribution, and the share of it that is cut off."""
    beta = stats.beta(prior.a, prior.b)
    return beta, beta.cdf(0.5) if prior.above_half else 0.0


def spread_distribution(prior):
    if prior.family == "gamma":
        return stats.gamma(4, scale=prior.scale / 4)
    return stats.halfnorm(scale=prior.scale)


def spread_density(prior, spreads):
    usual, wide = spread_distribution(prior).pdf(spreads), stats.halfnorm.pdf(spreads, scale=0.5)
    return (1 - prior.any_size) * usual + prior.any_size * wide


def logit_density(prior, logits):
    beta, cut = rate_distribution(prior)
    rates = special.expit(logits)
    usual = beta.pdf(rates) / (1 - cut) * (np.heaviside(logits, 0.5) if prior.above_half else 1)
    mixed = (1 - prior.any_size) * usual + prior.any_size * stats.beta.pdf(rates, 2, 2)
    return mixed * rates * (1 - rates)


def log_likelihood(tally, bias, heads):
    def binomial(hits, misses, logit):
        if not hits + misses:
            return 0
        return hits * special.log_expit(logit) + misses * special.log_expit(-logit)

    return (
        binomial(tally.heads_from_heads, tally.tails_from_heads, heads + bias)
        + binomial(tally.heads_from_tails, tally.tails_from_tails, heads - bias)
        + binomial(tally.heads_from_unknown, tally.tails_from_unknown, heads)
        + binomial(tally.same_side_only, tally.other_side_only, bias)
    )


@cache
def logit_chances(step, reach, rate, spread):
    """The prior of a mean plus one effect, on an even grid."""
    points = step * np.arange(-round(reach / step), round(reach / step) + 1)
    chances = (points == 0).astype(float)
    if rate:
        chances = logit_density(rate, points) * step
    if spread:
        spreads = np.geomspace(1e-5, 12, 400)
        weights = spread_distribution(spread).pdf(spreads) * np.gradient(spreads)
        effect = special.softmax(-0.5 * (points / spreads[:, None]) ** 2, axis=1)
        chances = np.convolve(chances, weights @ effect, "same")
    return points, chances


def one_tosser_log_evidence(tally, models, priors, *, step, reach):
    """With one tosser and one coin, every model is an integral over two logits."""
    points = logit_chances(step, reach, None, None)[0]
    logs = log_likelihood(tally, points[:, None], points) + np.zeros((len(points), len(points)))
    likelihood = np.exp(logs - logs.max())

    def prior(model, *claims):
        chosen = [getattr(priors, claim) if claim in model else None for claim in claims]
        return logit_chances(step, reach, *chosen)[1]

    return {
        model: logs.max()
        + np.log(prior(model, "same_side", "tossers") @ likelihood @ prior(model, "heads", "coins"))
        for model in models
    }


def sampled_log_evidence(tallies, model, priors, *, draws=2**15):
    """The average likelihood over draws from the prior. Good for few tosses only."""
    rng = np.random.default_rng(0)

    def logits(mean, spread, names):
        centre, scale, exceptions = np.zeros(draws), 0, 0
        if mean in model:
            prior = getattr(priors, mean)
            rates = rng.beta(prior.a, prior.b, 3 * draws)
            centre = special.logit(rates[rates > 0.5 * prior.above_half][:draws])
            wide = special.logit(rng.beta(2, 2, draws))
            centre = np.where(rng.random(draws) < prior.any_size, wide, centre)
        if spread in model:
            prior = getattr(priors, spread)
            scale = spread_distribution(prior).rvs(draws, random_state=rng)
            scale = np.where(
                rng.random(draws) < prior.any_size, abs(rng.normal(0, 0.5, draws)), scale
            )
            exceptions = prior.exceptions
        return {
            name: rng.normal(centre, np.hypot(scale, rng.random(draws) < exceptions))
            for name in sorted(set(names))
        }

    bias = logits("same_side", "tossers", [tally.tosser for tally in tallies])
    heads = logits("heads", "coins", [tally.coin for tally in tallies])
    logs = sum(log_likelihood(t, bias[t.tosser], heads[t.coin]) for t in tallies)
    return special.logsumexp(logs) - np.log(draws)


def tossers_log_evidence(hits, tosses, priors, *, means, spreads):
    """The model with a common bias and differing tossers, on the given even grids."""
    beta, cut = rate_distribution(priors.same_side)
    deviations, weights = special.roots_hermitenorm(80)
    logits = means[:, None, None] + spreads[:, None] * deviations
    up, down = special.log_expit(logits), special.log_expit(-logits)
    logs = sum(
        special.logsumexp(hit * up + (tosses - hit) * down, b=weights / weights.sum(), axis=2)
        for hit in hits
    )
    rates = special.expit(means)
    logs += (beta.logpdf(rates) + np.log(rates * (1 - rates) / (1 - cut)))[:, None]
    logs += spread_distribution(priors.tossers).logpdf(spreads)
    return special.logsumexp(logs) + np.log((means[1] - means[0]) * (spreads[1] - spreads[0]))


class Tossers:
    """A model of same-side counts on even grids of the mean, the spread and each tosser's logit."""

    logits = np.linspace(-5, 5, 1001)
    spreads = (np.arange(100) + 0.5) ** 2 / 100**2 * 2.5

    def __init__(self, groups, model, priors):
        up, down = special.log_expit(self.logits), special.log_expit(-self.logits)
        logs = np.array([hits * up + (tosses - hits) * down for hits, tosses in groups])
        self.likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
        means = 1.0 * np.isclose(self.logits, 0)
        if "same_side" in model:
            means = logit_density(priors.same_side, self.logits) * 0.01
        self.effects, weights = [np.ones(1)], [1]
        if "tossers" in model:
            rare = priors.tossers.exceptions
            self.effects = [
                (1 - rare) * self._normal(spread) + rare * self._normal(np.hypot(spread, 1))
                for spread in self.spreads
            ]
            weights = spread_density(priors.tossers, self.spreads) * np.gradient(self.spreads)
        self.given_mean = np.array(
            [
                [np.convolve(each, effect, "same") for each in self.likelihoods]
                for effect in self.effects
            ]
        )
        with np.errstate(divide="ignore"):
            joint = np.log(self.given_mean).sum(axis=1) + np.log(np.outer(weights, means))
        self.log_evidence = special.logsumexp(joint) + logs.max(axis=1).sum()
        self.posterior = special.softmax(joint)

    def typical(self):
        return self._summary(self.posterior.sum(axis=0))

    def first(self):
        others = self.posterior / (self.given_mean[:, 0] + 1e-300)
        prior = sum(map(np.convolve, others, self.effects, ["same"] * len(others)))
        return self._summary(prior * self.likelihoods[0])

    def _normal(self, spread):
        return special.softmax(-0.5 * (self.logits / spread) ** 2)

    def _summary(self, mass):
        ends = np.interp([0.5, 0.025, 0.975], mass.cumsum() / mass.sum(), self.logits + 0.005)
        return special.expit(ends)
