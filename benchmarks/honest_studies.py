"""The default analysis of simulated honest studies, and the planner's promises.

    python -m benchmarks.honest_studies grid [STUDIES]      # in each of the 1,500 worlds
    python -m benchmarks.honest_studies hardest [STUDIES]
    python -m benchmarks.honest_studies plans [STUDIES]

A world needs hundreds of studies for a share of its own. So ``grid`` gives the shares over all the
worlds with a setting in common, and ``hardest`` those of single worlds where luck most looks like a
bias: tossers and coins differ around 50%.

Targets: false strong claims in at most 5% of studies, and coverage of at least 92%.
"""

import sys
from collections import defaultdict

import numpy as np

from fakecoin.study.planning import Plan
from tests.study.worlds import SIZES, World, found_as_planned, grid, marks

PLANS = (
    Plan(1, 0.51),
    Plan(100, 0.51, 0.016),
    Plan(10, 0.6, 0.05),
    Plan(30, 0.45, 0.05, chance=0.9),
    Plan(5, 0.55, chance=0.5),
    Plan(1, 0.7),
)


def whole_grid(studies=1):
    def settings(world):
        return (
            "all",
            f"same side {world.same_side}",
            f"heads {world.heads}",
            f"starts {world.starts}",
            f"{world.tossers:3} tossers, spreads {world.tosser_spread} and {world.coin_spread}",
        )

    print_shares(grid(), studies, settings)


def hardest(studies=200):
    worlds = [World(0.5, 0.5, 0.2, 0.2, *size) for size in SIZES]
    print_shares(worlds, studies, lambda world: [f"{world.tossers:3} tossers"])


def plans(studies=400):
    for plan in PLANS:
        found = [found_as_planned(plan, seed) for seed in range(studies)]
        each = plan.size.tosses_each
        print(
            f"{plan.tossers} tossers, {plan.rate:.0%}, spread {100 * plan.spread:g}: "
            f"{each:,} each, promised {plan.chance_with(each):.1%}, found {share(found)}"
        )


def print_shares(worlds, studies, rows_of):
    results = defaultdict(lambda: defaultdict(list))
    for place, world in enumerate(worlds):
        for repeat in range(studies):
            for name, values in marks(world, seed=(place, repeat)).items():
                for row in rows_of(world):
                    results[row][name] += values
    names = list(next(iter(results.values())))
    print(f"{'':34}", *(f"{name:>18}" for name in names))
    for row, found in sorted(results.items()):
        print(f"{row:34}", *(f"{share(found[name]):>18}" for name in names))


def share(values):
    return f"{np.mean(values):.1%} of {len(values):,}" if values else ""


if __name__ == "__main__":
    part, *studies = sys.argv[1:] or ["grid"]
    {"grid": whole_grid, "hardest": hardest, "plans": plans}[part](*map(int, studies))
