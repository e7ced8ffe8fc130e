"""The recorded accuracy beside its targets, and each baseline beside other settings of it.

Needs FAKECOIN_DATA. The other settings are measured on the people in the recorded benchmark.
"""

from dataclasses import replace

import numpy as np

from benchmarks.rebuild import human_sequences
from fakecoin.cli.output import print_table
from fakecoin.detect import get_detector
from fakecoin.detect.baselines.contexts import Oracle
from fakecoin.detect.calibration import LENGTHS, MAIN_LEVEL
from fakecoin.detect.evaluation.outcomes import outcomes_of
from fakecoin.detect.evaluation.recorded import recorded
from fakecoin.detect.evaluation.summary import People

SHOWN = (50, 100, 199)
USUAL_ORACLE = {"depth": 5, "expects_switch": False}
OTHER_SETTINGS = {
    "run-length": [{"longest": longest} for longest in (3, 6)],
    "frequency": [{"depth": depth} for depth in (1, 2, 4, 5)],
    "static": [{"lags": lags} for lags in (1, 2, 4, 5, 8)],
    "combined": [
        {name: weight * factor}
        for name, weight in vars(get_detector("combined")).items()
        for factor in (0, 2)
    ],
    "oracle": [USUAL_ORACLE, {"expects_switch": False}, *({"depth": n} for n in (2, 4, 5))],
    "ctw": [{"depth": 4}, {"depth": 12}, *({"prior_flips": n} for n in (0.5, 1.5, 6))],
}


def measure(detector, sequences):
    """The share caught at each of SHOWN, and the share of flips guessed."""
    outcomes, people = outcomes_of(detector, sequences), People(sequences)
    caught = [people.average(outcomes.accused[:, LENGTHS.index(n), MAIN_LEVEL]) for n in SHOWN]
    return [one.mean() for one in caught], people.average(outcomes.guessed)


def print_targets(sequences):
    for length in ("100", "199"):
        misses = recorded()["miss_ratios"][length]
        value, low, high = misses["ratio"].values()
        print(
            f"Misses at {length} flips: {value:.3f} ({low:.2f} to {high:.2f}) times those of "
            f"{misses['best_baseline']}. Target 0.62, goal 0.5."
        )
    learned = recorded()["methods"]["learned"]["guessed"]["value"]
    for name, oracle in {"usual": Oracle(**USUAL_ORACLE), "tuned": Oracle()}.items():
        theirs = measure(oracle, sequences)[1].mean()
        print(
            f"Next flip: {learned:.1%} against the {name} oracle's {theirs:.1%}, "
            f"{100 * (learned - theirs):.1f} points ahead. Target 5."
        )


def print_tuning(sequences):
    rows = []
    for method, others in OTHER_SETTINGS.items():
        for settings in [{}, *others]:
            caught, _ = measure(replace(get_detector(method), **settings), sequences)
            shares = [f"{share:.3f}" for share in [*caught, np.mean(caught)]]
            rows.append([method, settings or "as shipped", *shares])
    print_table(["caught", "", *map(str, SHOWN), "mean"], rows)


if __name__ == "__main__":
    coin_sets = [one for one in human_sequences() if one.source in recorded()["sources_left_out"]]
    print_targets(coin_sets)
    print_tuning(coin_sets)
