"""Proposition 3.1 as the paper writes it, over whole sequences: slow, and independent of ours."""

from collections import defaultdict


def exact_law(p, covariances):
    """The probability of each ±1 sequence, from one p and one row of covariances a flip.

    None if some probability would be negative.
    """
    law = {(): 1.0}
    for chance, betas in zip(p, covariances, strict=True):
        windows = defaultdict(float)
        for flips, probability in law.items():
            windows[flips[::-1][: len(betas)]] += probability
        longer = {}
        for flips, probability in law.items():
            window = flips[::-1][: len(betas)]
            pull = sum(m * beta for m, beta in zip(window, betas, strict=False))
            heads = chance + pull / (2 ** (len(window) + 1) * windows[window])
            if not 0 < heads < 1:
                return None
            longer[*flips, 1] = probability * heads
            longer[*flips, -1] = probability * (1 - heads)
        law = longer
    return law


def constant_law(p, covariances, flips):
    return exact_law([p] * flips, [covariances] * flips)
