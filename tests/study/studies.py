"""Small made-up studies."""

import numpy as np

from fakecoin.flips import parse_flips
from fakecoin.study.data import Study, Tally, Trial


def study_of(*tallies):
    return Study(tallies=tallies)


def same_side_study(*tossers):
    """Each tosser is (same side, tosses). They are called 0, 1, 2 and so on."""
    return study_of(
        *(
            Tally(str(name), "", same_side_only=int(hits), other_side_only=int(tosses - hits))
            for name, (hits, tosses) in enumerate(tossers)
        )
    )


def trial(tosser, start, landings, coin="penny"):
    return Trial.chained(tosser, coin, "1", start, parse_flips(landings))


def crossed_study(size, *, coins_each, from_heads=0.5, seed=0):
    """As many tossers as coins, and 100 tosses by each tosser with each of their coins."""
    rng = np.random.default_rng(seed)
    rates = rng.normal(0.51, 0.02, size)
    tallies = []
    for tosser, rate in enumerate(rates):
        for coin in range(tosser, tosser + coins_each):
            starts = rng.binomial(100, from_heads)
            heads, tails = rng.binomial([starts, 100 - starts], rate).tolist()
            counts = heads, starts - heads, 100 - starts - tails, tails
            tallies.append(Tally(str(tosser), str(coin % size), *counts))
    return study_of(*tallies)
