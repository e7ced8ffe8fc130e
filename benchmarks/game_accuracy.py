"""Rounds, memory and tricks: the figures of docs/detectors.md.

    FAKECOIN_DATA=... python -m benchmarks.game_accuracy [--save]

Each person is judged by a filter that was fitted without them, against that filter's own line.
``--save`` writes the summary against which the game sets a score.
"""

import json
import os
import sys
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import tricksters
from fakecoin.detect import get_detector
from fakecoin.detect.calibration import ROUND_FLIPS, round_line
from fakecoin.detect.evaluation import intervals
from fakecoin.detect.evaluation.comparison import catchable
from fakecoin.detect.evaluation.outcomes import fit_without
from fakecoin.detect.evaluation.recorded import GAME_FILE
from fakecoin.detect.evaluation.summary import People
from fakecoin.detect.live import LOG_CAUGHT
from fakecoin.files import read_sequences
from fakecoin.simulate import IdealCoin

FOLDS = 5
ROUNDS = (50, 100, 199)
SURVIVED_FLIPS = 500
COINS = 20_000
FRESH_SEED = 14
"""No line is placed on the coins of this seed."""
NOT_COIN_SETS = ("tapping", "single")


def held_out(everyone, measured):
    """For each measured sequence, a learned filter that has not seen its maker."""
    folds = People(measured).folds(FOLDS, seed=0)
    groups = [[measured[i] for i in np.flatnonzero(folds == fold)] for fold in range(FOLDS)]
    filters = [fit_without("learned", everyone, group, seed=0) for group in groups]
    return [filters[fold] for fold in folds]


def per_person(measured, detectors, flips, outcome):
    """The outcome of each person who made so many flips, given their detector and those flips."""
    values = [
        outcome(detector, one.flips[:flips]) if len(one.flips) >= flips else np.nan
        for one, detector in zip(measured, detectors, strict=True)
    ]
    return People(measured).average(np.array(values, dtype=float))


def shown(estimate):
    return "{value:.1%} ({low:.1%} to {high:.1%})".format(**estimate)


def caught(detector, flips):
    return detector.judge(flips).caught_at is not None


def caught_in_round(detector, flips):
    return detector.judge_all([flips], partial(round_line, detector))[0].caught_at is not None


def rounds(measured, detectors):
    shares = {}
    for flips in ROUNDS:
        flat = per_person(measured, detectors, flips, caught)
        share = intervals.share(per_person(measured, detectors, flips, caught_in_round))
        print(f"  {len(flat)} people, {flips} flips: {shown(share)}; at 20:1, {flat.mean():.1%}")
        shares[flips] = share["value"]
    return shares


def survival(measured, detectors):
    """The share of people who have reached 20:1 by each flip."""
    runs = [one.flips[:SURVIVED_FLIPS] for one in measured]
    ends = [one.judge(run).caught_at or np.inf for one, run in zip(detectors, runs, strict=True)]
    made = np.array([len(run) for run in runs])
    return People(measured).caught_by(np.array(ends, dtype=float), made).round(4).tolist()


def coins_in_rounds(detector, count, longest):
    coins = IdealCoin().sample(longest, count, rng=FRESH_SEED)
    paths = detector.trace(coins).log_evidence
    shares = {
        flips: (paths[:, :flips] >= round_line(detector, flips)).any(axis=1).mean()
        for flips in range(ROUND_FLIPS.start, longest + 1)
    }
    worst = max(shares, key=shares.get)
    usual = ", ".join(f"{shares[flips]:.2%} at {flips}" for flips in ROUNDS)
    print(f"  {count:,} fair coins: {usual}; at worst {shares[worst]:.2%}, at {worst} (target 5%)")


def trials_in_rounds(detector, trials):
    judged = detector.judge_all((one.flips for one in trials), partial(round_line, detector))
    print(f"  {len(trials):,} real trials: {np.mean([bool(one.caught_at) for one in judged]):.1%}")


def memory(measured, detectors):
    # Many people stop one flip short of a round number.
    for known, flips in ((100, 199), (100, 200), (200, 299), (400, 499)):

        def after_history(detector, own, known=known):
            return caught(detector.remembering([own[:known]]), own[known:])

        def alone(detector, own, known=known):
            return caught(detector, own[known:])

        with_memory = per_person(measured, detectors, flips, after_history)
        without = per_person(measured, detectors, flips, alone)
        gain = shown(intervals.share_difference(with_memory, without))
        print(
            f"  {len(without)} people, flips {known + 1} to {flips}: {without.mean():.1%} "
            f"alone, {with_memory.mean():.1%} remembered, a gain of {gain} (target 5%)"
        )


def after_histories(measured, detectors, rng):
    """Coins, and a win played again, after each person's own flips."""
    accused, replays = [], []
    for one, detector in zip(measured, detectors, strict=True):
        coins = IdealCoin().sample(300, COINS // len(measured) + 1, rng=rng)
        paths = detector.remembering([one.flips]).trace(coins).log_evidence
        accused += list(paths.max(axis=1) >= LOG_CAUGHT)
        win = next(row for row in coins[:, :100] if not caught(detector, row))
        replays.append(detector.remembering([win, one.flips]).judge(win).caught_at or np.inf)
    print(f"  {len(accused):,} coins of 300 flips after a person's: {np.mean(accused):.2%} caught")
    print(f"  A replay is caught by flip {np.median(replays):.0f}, at worst {max(replays)} (40)")


def tricks(learned, rng):
    by_trick = {}
    for trick, flips in tricksters.copied(100, rng):
        judged = learned.judge(flips)
        by_trick.setdefault(trick, []).append((judged.caught_at or np.inf, judged.trick is trick))
    for trick, outcomes in by_trick.items():
        flips, named = zip(*outcomes, strict=True)
        print(f"  {trick}: by flip {max(flips)} (target 100), named {sum(named)} of {len(named)}")
    for slips in (0, 0.1):
        players = tricksters.reacting(learned, tricksters.every_rule(8), 100, rng, slips)
        shares = [
            np.mean([bool(one.caught_at) for one in detector.judge_all(players)])
            for detector in (learned, learned.without_tricks())
        ]
        print(
            f"  Shannon's 256 rules, {slips:.0%} slips: {shares[0]:.1%} caught (target 95%), "
            f"{shares[1]:.1%} by habits alone"
        )


def cost_of_tricks(measured, detectors):
    plain = [detector.without_tricks() for detector in detectors]
    for name, outcome in (("at 20:1", caught), ("in a round", caught_in_round)):
        for flips in (50, 100):
            mixed, alone = (per_person(measured, one, flips, outcome) for one in (detectors, plain))
            change = 100 * (mixed.mean() - alone.mean())
            print(f"  Real people, {flips} flips {name}: {change:+.1f} points (target -0.5)")
    named = per_person(measured, detectors, 100, lambda one, flips: bool(one.judge(flips).trick))
    print(f"  Real people said to use a trick within 100 flips: {named.mean():.1%}")


def main():
    data = Path(os.environ["FAKECOIN_DATA"])
    everyone = read_sequences([data / "human"]).sequences
    measured = catchable(one for one in everyone if not one.source.startswith(NOT_COIN_SETS))
    trials = read_sequences(sorted(data.glob("tosses/bartos/merged-*.csv"))).sequences
    learned, paper = get_detector("learned"), get_detector("paper")
    strangers = held_out(everyone, measured)

    summary = {}
    for method, detectors in (("learned", strangers), ("paper", [paper] * len(measured))):
        print(f"Rounds against {method} (targets for learned: 51% at 50, 72% at 100)")
        summary[method] = {
            "caught_in_round": rounds(measured, detectors),
            "caught_by": survival(measured, detectors),
        }
    if "--save" in sys.argv:
        GAME_FILE.write_text(json.dumps(summary, separators=(",", ":")) + "\n")

    rng = np.random.default_rng(FRESH_SEED)
    print("Memory")
    memory(measured, strangers)
    after_histories(measured, strangers, rng)
    print("Tricks")
    tricks(learned, rng)
    cost_of_tricks(measured, strangers)
    for detector in (learned, paper):
        print(f"Real coins in rounds against {detector.title}")
        trials_in_rounds(detector, trials)
        coins_in_rounds(detector, COINS, ROUND_FLIPS[-1])


if __name__ == "__main__":
    main()
