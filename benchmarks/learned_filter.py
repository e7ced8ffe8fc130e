"""The learned filter's speed: a key press, a batch beside the paper's filter, long sequences.

python -m benchmarks.learned_filter
"""

import time
import timeit

import numpy as np

from fakecoin.detect.learned import LearnedFilter
from fakecoin.detect.paper import PaperFilter
from fakecoin.simulate import IdealCoin

PAPER_ROWS = 200


def seconds(job, *arguments):
    started = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - started


def step_seconds(learned, rows, flips_so_far):
    state, _ = learned.advance(learned.start(), IdealCoin().sample(flips_so_far, rng=0))
    parents, flips = np.zeros(rows, dtype=int), IdealCoin().sample(rows, rng=0)[0]
    return min(timeit.repeat(lambda: learned.step(state.take(parents), flips), number=100)) / 100


def main():
    learned = LearnedFilter()
    for rows in (1, 8, 16):
        early, late = (step_seconds(learned, rows, flips) * 1e3 for flips in (10, 10_000))
        print(
            f"A step on {rows} rows: {early:.2f} ms after 10 flips, "
            f"{late:.2f} ms after 10,000 (aim 0.2)."
        )

    batch = IdealCoin().sample(200, 10_000, rng=1)
    ours = seconds(learned.judge_all, batch)
    paper = seconds(PaperFilter(1000).judge_all, batch[:PAPER_ROWS]) * len(batch) / PAPER_ROWS
    print(
        f"10,000 sequences of 200 flips: {ours:.1f} s. The paper's filter with 1,000 particles: "
        f"{paper:.0f} s (scaled up from {PAPER_ROWS}). Ratio {paper / ours:.0f} (target above 1)."
    )

    for flips in (10_000, 100_000, 1_000_000):
        taken = seconds(learned.judge, IdealCoin().sample(flips, rng=2)[0])
        print(
            f"One sequence of {flips:,} flips: {taken:.2f} s, "
            f"{taken / flips * 1e6:.1f} µs a flip (target: level)."
        )


if __name__ == "__main__":
    main()
