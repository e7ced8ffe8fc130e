"""How often the audit flags anything in an honest study, over the grid of simulated worlds.

    python -m benchmarks.audit_worlds [--studies 4] [--again 200]

Every world gets a few studies. The worlds with the most flags are then measured on many fresh ones,
and the exit status is 1 if any of those is flagged more than 5% of the time.
"""

import argparse
import sys
from collections import defaultdict
from itertools import count, islice

import numpy as np

from fakecoin.study.audit import audit_study, findings
from tests.study.worlds import grid

TARGET = 0.05
WORST = 10
CHECKS = ("Made-up trials", "Duplicates", "Spread")
SEEDS = count()


def flags(world, studies):
    """A row for each fresh study: whether each check flagged it, and whether any did."""
    rows = []
    for seed in islice(SEEDS, studies):
        flagged = {each.check for each in findings(audit_study(world.study(seed))) if each.flagged}
        rows.append([*(check in flagged for check in CHECKS), bool(flagged)])
    return np.array(rows)


def show(label, rows):
    shares = "".join(f"{share:16.1%}" for share in rows.mean(axis=0))
    print(f"{label:24}{len(rows):8}{shares}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=4, help="for each world")
    parser.add_argument("--again", type=int, default=200, help=f"for each of the worst {WORST}")
    options = parser.parse_args()

    found = {world: flags(world, options.studies) for world in grid()}
    groups = defaultdict(list)
    for factor in ("same_side", "heads", "tosser_spread", "coin_spread", "tossers", "starts"):
        for world, rows in found.items():
            groups[f"{factor} {getattr(world, factor)}"].append(rows)
    print(f"{'Worlds':24}{'Studies':>8}" + "".join(f"{name:>16}" for name in (*CHECKS, "Any")))
    for label, rows in {f"all {len(found)}": list(found.values()), **groups}.items():
        show(label, np.vstack(rows))

    print(f"The worlds with the most flags, on fresh studies (target: at most {TARGET:.0%})")
    highest = 0
    for world in sorted(found, key=lambda world: -found[world][:, -1].sum())[:WORST]:
        rows = flags(world, options.again)
        print(world)
        show("", rows)
        highest = max(highest, rows[:, -1].mean())
    return int(highest > TARGET)


if __name__ == "__main__":
    sys.exit(main())
