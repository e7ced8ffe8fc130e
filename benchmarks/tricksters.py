"""Simulated players who use a trick. The tests share them."""

import itertools
from decimal import Decimal, localcontext

import numpy as np

from fakecoin.detect.base import Trick


def famous_digits(count):
    """By other methods than the filter's own, so that each checks the other."""
    with localcontext(prec=count + 20):
        # Gauss and Legendre's iteration for π.
        a, b, t = Decimal(1), 1 / Decimal(2).sqrt(), Decimal("0.25")
        for step in range(12):
            a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**step * ((a - b) / 2) ** 2
        numbers = {
            "pi": (a + b) ** 2 / (4 * t),
            "e": Decimal(1).exp(),
            "root 2": Decimal(2).sqrt(),
            "golden ratio": (1 + Decimal(5).sqrt()) / 2,
        }
    return {name: np.array(one.as_tuple().digits[:count]) for name, one in numbers.items()}


def shift_register(taps, seed, flips):
    """``taps`` are how far back the flips lie whose sum makes the next."""
    bits = list(seed)
    while len(bits) < flips:
        bits.append(sum(bits[-tap] for tap in taps) % 2)
    return np.array(bits)


def copied(flips, rng):
    """Pairs of a trick and a sequence that uses it, each also with heads and tails swapped."""
    for trick, sequence in _copied(flips, rng):
        yield trick, sequence[:flips].astype(np.int8)
        yield trick, 1 - sequence[:flips].astype(np.int8)


def _copied(flips, rng):
    for (name, digits), first in itertools.product(famous_digits(flips + 1).items(), (0, 1)):
        yield Trick(f"{name} odd/even"), digits[first:] % 2
        yield Trick(f"{name} high/low"), digits[first:] >= 5
    for width, first in itertools.product((0, 4, 5, 8), (0, 1)):
        numbers = (number % 2**width if width else number for number in range(first, flips))
        yield Trick.COUNTING, np.array(list("".join(f"{n:0{width}b}" for n in numbers)), int)
    for taps in ((7, 6), (9, 5), (12, 6, 4, 1), (16, 14, 13, 11), (19, 18, 17, 14), (20, 17)):
        seed = [1, *rng.integers(2, size=taps[0] - 1)]
        yield Trick.SHIFT_REGISTER, shift_register(taps, seed, flips)
    for length in (flips // 2, flips // 2 + 5):
        own = rng.integers(2, size=length)
        yield Trick.REPEAT, np.append(own, own)
        yield Trick.REPEAT, np.append(own, 1 - own)
        yield Trick.BACKWARDS, np.append(own, own[::-1])
        yield Trick.BACKWARDS, np.append(own, 1 - own[::-1])


def reacting(detector, rules, flips, rng, slips=0.0):
    """Players who see each guess, and switch or not by a fixed rule; one a row of ``rules``.

    A rule's columns are Shannon's situations: whether the last guess was right (1), the one before
    it was (2), and the player switched (4). With 16 columns, also whether they chose heads (8).
    """
    count = len(rules)
    state, batch = detector.start(count), np.empty((count, flips), dtype=np.int8)
    flip = last = rng.integers(2, size=count, dtype=np.int8)
    was_right = np.zeros(count, dtype=bool)
    for time in range(flips):
        batch[:, time] = flip
        right = np.where(flip, state.p_heads > 0.5, state.p_heads < 0.5)
        state = detector.step(state, flip)
        situation = (right + 2 * was_right + 4 * (flip != last) + 8 * flip) % rules.shape[1]
        switch = rules[np.arange(count), situation] ^ (rng.random(count) < slips)
        flip, last, was_right = (flip ^ switch).astype(np.int8), flip, right
    return batch


def every_rule(situations):
    return np.array(list(itertools.product([False, True], repeat=situations)))
