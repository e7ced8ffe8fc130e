"""The learned filter's speed, beside that of its habits alone and of the paper's filter.

    python -m benchmarks.learned_filter

Times are processor times, the best of several.
"""

import time
import timeit
from functools import partial

import numpy as np

from fakecoin.detect.learned import LearnedFilter
from fakecoin.detect.paper import PaperFilter
from fakecoin.simulate import IdealCoin

PAPER_ROWS = 200
BRANCHES = IdealCoin().sample(5, 32, rng=0)


def seconds(job, *arguments, number=1, repeat=3):
    job = partial(job, *arguments)
    return min(timeit.repeat(job, timer=time.process_time, number=number, repeat=repeat)) / number


def key_press(title, detector, flips_so_far):
    state, _ = detector.advance(detector.start(), IdealCoin().sample(flips_so_far, rng=0))
    parents = np.zeros(len(BRANCHES), dtype=int)
    step = seconds(detector.step, state, BRANCHES[:1, 0], number=100)
    ahead = seconds(lambda: detector.advance(state.take(parents), BRANCHES), number=100)
    print(f"{title}: a step takes {step * 1e3:.2f} ms, and a look-ahead {ahead * 1e3:.2f} ms.")


def main():
    learned = LearnedFilter()
    habits, earlier = learned.without_tricks(), learned.sample(100, 100, rng=0)
    key_press("Habits alone", habits, 60)
    key_press("With tricks", learned, 60)
    key_press("After 10,000 flips of this run", learned, 10_000)
    key_press("With 10,000 flips remembered", learned.remembering(earlier), 60)
    print(f"Remembering them takes {seconds(learned.remembering, earlier) * 1e3:.0f} ms.")

    for flips in (50, 100, 200):
        batch = IdealCoin().sample(flips, 5_000, rng=1)
        ours, plain = seconds(learned.judge_all, batch), seconds(habits.judge_all, batch)
        paper = seconds(PaperFilter().judge_all, batch[:PAPER_ROWS], repeat=1)
        print(
            f"5,000 sequences of {flips} flips: {ours:.2f} s, {ours / plain:.2f} times the habits "
            f"alone (target 1.5). The paper's filter: {paper * len(batch) / PAPER_ROWS:.0f} s "
            f"(scaled up from {PAPER_ROWS})."
        )

    for flips in (10_000, 100_000, 1_000_000):
        taken = seconds(learned.judge, IdealCoin().sample(flips, rng=2)[0], repeat=1)
        print(
            f"One sequence of {flips:,} flips: {taken:.2f} s, "
            f"{taken / flips * 1e6:.1f} µs a flip (target: level)."
        )


if __name__ == "__main__":
    main()
