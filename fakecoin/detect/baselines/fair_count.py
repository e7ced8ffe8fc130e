"""Exact thresholds for counts that a fair coin makes binomial."""

from bisect import bisect_left

from fakecoin.flips import Floats, Ints


def z_score(successes: Ints | int, trials: int) -> Floats | float:
    """How many standard deviations the successes are above half of the trials."""
    return (2 * successes - trials) / float(trials**0.5)


def z_threshold(trials: int, chance: float) -> float:
    """The lowest z-score that fair trials exceed with at most this chance."""
    from scipy.special import bdtrc  # Slow to import, and the game needs only Varga's rule.

    most = bisect_left(range(trials), -chance, key=lambda count: -float(bdtrc(count, trials, 0.5)))
    return float(z_score(most, trials))
