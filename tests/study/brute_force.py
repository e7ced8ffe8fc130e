"""The models' integrals done the slow way, from their definitions and with scipy.stats."""

from functools import cache

import numpy as np
from scipy import special, stats


def rate_distribution(prior):
    """The Beta distribution, and the share of it that is cut off."""
    beta = stats.beta(prior.a, prior.b)
    return beta, beta.cdf(0.5) if prior.above_half else 0.0


def spread_distribution(prior):
    if prior.family == "gamma":
        return stats.gamma(4, scale=prior.scale / 4)
    return stats.halfnorm(scale=prior.scale)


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
        beta, cut = rate_distribution(rate)
        rates = special.expit(points)
        chances = beta.pdf(rates) * rates * (1 - rates) * step / (1 - cut)
        chances *= np.heaviside(points, 0.5) if rate.above_half else 1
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
        centre, scale = np.zeros(draws), 0
        if mean in model:
            prior = getattr(priors, mean)
            rates = rng.beta(prior.a, prior.b, 3 * draws)
            centre = special.logit(rates[rates > 0.5 * prior.above_half][:draws])
        if spread in model:
            scale = spread_distribution(getattr(priors, spread)).rvs(draws, random_state=rng)
        return {name: centre + scale * rng.standard_normal(draws) for name in sorted(set(names))}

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


def first_rate(hits, tosses, *, step=0.01, reach=16):
    """The first group's posterior mean and interval under the default priors for estimates."""
    logits = np.arange(-reach, reach + step / 2, step)
    edges = np.append(logits - step / 2, reach + step / 2)
    likelihoods = [
        stats.binom.pmf(*group, special.expit(logits)) for group in zip(hits, tosses, strict=True)
    ]
    posterior = np.zeros_like(logits)
    for spread in np.geomspace(1e-4, 20, 40):
        effect = np.diff(stats.t.cdf(edges, 3, scale=spread))
        others = np.prod([np.convolve(each, effect, "same") for each in likelihoods[1:]], axis=0)
        prior = np.convolve(stats.cauchy.pdf(logits, scale=0.2) * others, effect, "same")
        posterior += spread * stats.halfcauchy.pdf(spread, scale=0.04) * prior * likelihoods[0]
    posterior /= posterior.sum()
    ends = np.interp([0.025, 0.975], posterior.cumsum(), edges[1:])
    return posterior @ special.expit(logits), *special.expit(ends)
