"""The benchmark on real people that ships with the package, and the game's questions to it."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from fakecoin.detect.evaluation.results import QUANTILES, Comparison

RECORDED_FILE = Path(__file__).with_name("recorded.json")
GAME_FILE = Path(__file__).with_name("recorded_game.json")


@cache
def recorded() -> Comparison:
    """Written by ``fakecoin benchmark``. Every fitted method is cross-validated by person."""
    comparison: Comparison = json.loads(RECORDED_FILE.read_bytes())
    return comparison


def rank_among_people(method: str, flips: int, log_evidence: float) -> float:
    """The share of people who had more evidence against them after as many flips.

    People were measured from 20 to 199 flips; outside that range the nearer end stands in.
    """
    at = recorded()["methods"][method]["at"]
    by_quantile = np.transpose([result["evidence_quantiles"] for result in at.values()])
    lengths = [int(length) for length in at]
    evidence = [np.interp(flips, lengths, by_length) for by_length in by_quantile]
    return 1 - float(np.interp(log_evidence, evidence, QUANTILES))


def people_caught(method: str, flips: int) -> float:
    """The share of people whose evidence reached 20:1 within so many flips, 200 at most.

    For Varga's rule it is the share accused at the nearest length that was measured.
    """
    result = recorded()["methods"][method]
    if method == "varga":
        nearest = min(result["at"], key=lambda length: abs(int(length) - flips))
        return result["at"][nearest]["caught_outright"]
    return _by_flip(result["people_caught_by"], flips)


def survival_rank(method: str, flips: int) -> float:
    """The share of people whom a filter caught within so many flips of their first run.

    They were followed for 500 flips, and the share stays level after that.
    """
    return _by_flip(_recorded_game()[method]["caught_by"], flips)


def people_caught_in_round(method: str, flips: int) -> float:
    """The share of people who touched a filter's line, at the nearest of 50, 100 and 199 flips."""
    shares: dict[str, float] = _recorded_game()[method]["caught_in_round"]
    return shares[min(shares, key=lambda length: abs(int(length) - flips))]


@cache
def _recorded_game() -> dict[str, Any]:
    """Written by ``python -m benchmarks.game_accuracy --save``, cross-validated by person."""
    return dict(json.loads(GAME_FILE.read_bytes()))


def _by_flip(shares: list[float], flips: int) -> float:
    return [0.0, *shares][min(flips, len(shares))]
