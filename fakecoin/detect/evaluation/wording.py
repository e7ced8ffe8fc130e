"""A comparison in sentences, for the page and the command line."""

from typing import Literal

from fakecoin.detect.evaluation.results import Comparison, Estimate
from fakecoin.detect.registry import DEFAULT_METHOD

Standing = Literal["behind", "tie", "ahead"]


def standing(behind: Estimate) -> Standing:
    """A method against the default one: a tie unless the paired interval leaves out zero."""
    if behind["low"] > 0:
        return "behind"
    return "ahead" if behind["high"] < 0 else "tie"


def percent(estimate: Estimate, decimals: int = 0) -> str:
    """
    >>> percent({"value": 0.646, "low": 0.602, "high": 0.688})
    '65% (60 to 69)'
    """
    value, low, high = _points(estimate, f".{decimals}f")
    return f"{value}% ({low} to {high})"


def gap(behind: Estimate) -> str:
    """
    >>> gap({"value": 0.021, "low": -0.012, "high": 0.054})
    'tie: +2.1 (-1.2 to +5.4)'
    """
    value, low, high = _points(behind, "+z.1f")
    word = {"behind": "", "tie": "tie: ", "ahead": "loses: "}[standing(behind)]
    return f"{word}{value} ({low} to {high})"


def ranking(comparison: Comparison, length: str) -> list[str]:
    """The methods, those that catch most first."""
    methods = comparison["methods"]
    return sorted(methods, key=lambda name: -methods[name]["at"][length]["caught"]["value"])


def findings(comparison: Comparison, length: str) -> list[str]:
    """How the learned filter stands at one length. Nothing is claimed for a model that saw the data."""
    methods = comparison["methods"]
    if DEFAULT_METHOD not in methods or not methods[DEFAULT_METHOD]["held_out"]:
        return []
    rivals: dict[Standing, list[str]] = {"ahead": [], "tie": [], "behind": []}
    for name in ranking(comparison, length):
        if behind := methods[name]["at"][length]["behind"]:
            rivals[standing(behind)].append(methods[name]["title"])

    sentences = []
    if rivals["ahead"]:
        sentences.append(
            f"At {length} flips the learned filter loses to: {_listed(rivals['ahead'])}."
        )
    if rivals["tie"]:
        sentences.append(
            f"At {length} flips the learned filter ties with: {_listed(rivals['tie'])}."
        )
    if rivals["behind"] and not sentences:
        sentences.append(f"At {length} flips the learned filter beats every other method.")
    misses = comparison["miss_ratios"].get(length)
    if misses and (ratio := misses["ratio"]):
        sentences.append(
            f"It misses {ratio['value']:.2f} times as many ({ratio['low']:.2f} to "
            f"{ratio['high']:.2f}) as the best method that is not fitted to people "
            f"({methods[misses['best_baseline']]['title']})."
        )
    return sentences


def caveat(comparison: Comparison) -> str:
    """Why some figures are not held-out accuracy; empty if all are."""
    titles = [
        result["title"] for result in comparison["methods"].values() if not result["held_out"]
    ]
    if not titles:
        return ""
    seen = comparison["seen_in_fitting"]
    reason = (
        f"The shipped models were fitted to at least {seen:,} of these {comparison['sequences']:,} sequences."
        if seen
        else "The model that FAKECOIN_MODEL names may have been fitted to these people."
    )
    return f"{reason} The figures marked * are therefore too good, and are not held-out accuracy."


def marked_title(comparison: Comparison, method: str) -> str:
    result = comparison["methods"][method]
    return result["title"] + ("" if result["held_out"] else " *")


def _points(estimate: Estimate, spec: str) -> list[str]:
    return [
        format(100 * part, spec) for part in (estimate["value"], estimate["low"], estimate["high"])
    ]


def _listed(titles: list[str]) -> str:
    return ", ".join(titles)
