"""How many planted typists the audit names.

    FAKECOIN_DATA=... python -m benchmarks.audit_accuracy

Each typist is judged by a filter that was fitted without their half of the people.
"""

import math
import os
from pathlib import Path
from unittest import mock

import numpy as np

from fakecoin.detect.learned import LearnedFilter, fit
from fakecoin.files import read_sequences, read_study
from fakecoin.study.audit import fabrication
from fakecoin.study.audit.fabrication import screen_tossers
from fakecoin.study.audit.stretches import join_short
from tests.audit.studies import trial

DATA = Path(os.environ["FAKECOIN_DATA"])
RNG = np.random.default_rng(0)
NOT_COIN_SETS = ("tapping", "single")


def plantings(flips, real):
    """A typist's first 300 flips as three trials: alone, and among 27 real trials."""
    fakes = list(flips[:300].reshape(3, 100))
    padding = [real[index].landings for index in RNG.choice(len(real), 27, replace=False)]
    mixed = fakes + padding
    return {
        "3 trials, all typed": fakes,
        "3 typed in a row among 30": padding[:20] + fakes + padding[20:],
        "3 typed, scattered among 30": [mixed[index] for index in RNG.permutation(30)],
    }


def named(detector, typists, real):
    """Whether each typist would be named as the one newcomer among the real tossers."""
    screenings = screen_tossers(join_short(real), detector)
    others = [screening.log_evidence for screening in screenings]
    print(
        f"  real tossers named: {sum(screening.flagged for screening in screenings)}; "
        f"highest evidence {math.exp(max(others)):.1f} to 1"
    )
    full = [each for each in real if len(each.landings) == 100]
    outcomes = {}
    # A tosser's evidence is their own, so the real tossers need not be read again for each typist.
    bar = fabrication.log_threshold
    with mock.patch.object(fabrication, "log_threshold", lambda own: bar(np.append(others, own))):
        for flips in typists:
            for scenario, rows in plantings(flips, full).items():
                trials = [trial("Typist", number, row) for number, row in enumerate(rows)]
                (screening,) = screen_tossers(join_short(trials), detector)
                outcomes.setdefault(scenario, []).append(screening.flagged)
    return outcomes


def report(title, *halves):
    print(title)
    for scenario in halves[0]:
        outcomes = [outcome for half in halves for outcome in half[scenario]]
        print(f"  {scenario}: {sum(outcomes)} of {len(outcomes)}, {np.mean(outcomes):.0%}")


def main():
    real = read_study(sorted(DATA.glob("tosses/bartos/merged-*.csv"))).study.trials
    sequences = read_sequences([DATA / "human"]).sequences
    typists = {
        s.person: s.flips
        for s in sequences
        if len(s.flips) >= 300 and not s.source.startswith(NOT_COIN_SETS)
    }
    people = sorted({sequence.person for sequence in sequences})
    half_of = dict(zip(people, RNG.permutation(len(people)) % 2, strict=True))
    halves = []
    for half in (0, 1):
        detector = fit([s for s in sequences if half_of[s.person] != half], seed=half)
        unseen = [flips for person, flips in typists.items() if half_of[person] == half]
        halves.append(named(detector, unseen, real))
    report("Held out (target: 45% of those with 3 trials, all typed)", *halves)
    report(
        "The shipped filter, which has seen them", named(LearnedFilter(), typists.values(), real)
    )


if __name__ == "__main__":
    main()
