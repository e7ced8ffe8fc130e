"""The default analysis in every honest world: false claims, coverage, and large effects found.

    python -m benchmarks.honest_studies [STUDIES_A_WORLD [EVERY_NTH_WORLD]]

A world needs hundreds of studies for a share of its own, so shares are given for all the worlds
that have a setting in common.
"""

import sys
from collections import defaultdict

import numpy as np

from tests.study.worlds import grid, marks

SETTINGS = {
    "all": lambda world: "",
    "same side": lambda world: world.same_side,
    "heads": lambda world: world.heads,
    "starts": lambda world: world.starts,
    "tossers, spreads": lambda world: (world.tossers, world.tosser_spread, world.coin_spread),
}


def main(studies=1, stride=1):
    results = defaultdict(lambda: defaultdict(list))
    for place, world in list(enumerate(grid()))[::stride]:
        for repeat in range(studies):
            for name, values in marks(world, seed=(place, repeat)).items():
                for setting, value_in in SETTINGS.items():
                    results[setting, value_in(world)][name] += values
    names = list(results["all", ""])
    print(f"{'':32}", *(f"{name:>17}" for name in names))
    for (setting, value), found in sorted(results.items()):
        print(f"{setting + ' ' + str(value):32}", *(f"{share(found[name]):>17}" for name in names))


def share(values):
    return f"{np.mean(values):.1%} of {len(values):,}" if values else ""


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
