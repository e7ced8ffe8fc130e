"""Verdicts and comparisons in words, for the pages and the command line."""

from typing import TYPE_CHECKING, Any, Literal

from fakecoin.detect import Verdict
from fakecoin.detect.evaluation.results import Comparison, Estimate, main_length

if TYPE_CHECKING:
    from fakecoin.detect.evaluation.comparison import Verdicts

VERDICT_WORDS: dict[Verdict, str] = {
    "fake": "fake",
    "real": "not caught",  # Weak evidence proves nothing.
    "too short": "too short to tell",
}
LABEL_WORDS = {True: "made up", False: "real", None: "unlabelled"}

Placing = Literal["behind", "tie", "ahead"]

_VERBS: dict[Placing, str] = {"ahead": "loses to", "tie": "ties with"}


def verdict_words(verdict: Verdict, caught_at: int | None) -> str:
    """The verdict is of the final evidence, but touching the line once is being caught."""
    return "caught" if caught_at and verdict == "real" else VERDICT_WORDS[verdict]


def verdict_columns(verdicts: "Verdicts") -> dict[str, list[object]]:
    """A table with one row a sequence, and each method's verdict and score."""
    table: dict[str, list[object]] = {
        "id": [sequence.id for sequence in verdicts.sequences],
        "source": [sequence.source for sequence in verdicts.sequences],
        "label": [LABEL_WORDS[sequence.is_fake] for sequence in verdicts.sequences],
        "length": [len(sequence.flips) for sequence in verdicts.sequences],
    }
    for method, judgements in verdicts.judgements.items():
        table[method] = [verdict_words(one.verdict, one.caught_at) for one in judgements]
    for method, judgements in verdicts.judgements.items():
        table[f"{method} score"] = [judgement.score for judgement in judgements]
    return table


def caught_columns(comparison: Comparison) -> dict[str, list[Any]]:
    """A table with one row for each method at each length."""
    rows = [
        [
            name,
            result["held_out"],
            int(length),
            comparison["people"][length],
            *at["caught"].values(),
        ]
        + (list(at["behind"].values()) if at["behind"] else [None] * 3)
        for name, result in comparison["methods"].items()
        for length, at in result["at"].items()
    ]
    headings = ["method", "held_out", "length", "people", "caught", "low", "high"]
    headings += ["learned_lead", "lead_low", "lead_high"]
    return dict(zip(headings, map(list, zip(*rows, strict=True)), strict=True))


def summary(comparison: Comparison) -> str:
    """The four methods that catch most, in a few lines."""
    length = main_length(comparison)
    people = comparison["people"][length]
    lines = [f"Caught in {length} flips, of {people:,}, with 5% of fair coins accused:"]
    for name in ranking(comparison, length)[:4]:
        caught = comparison["methods"][name]["at"][length]["caught"]
        lines.append(f"- {marked_title(comparison, name)}: {percent(caught)}")
    return "\n".join(filter(None, [*lines, *findings(comparison, length)[:1], caveat(comparison)]))


def standing(behind: Estimate) -> Placing:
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


def gap(behind: Estimate) -> tuple[str, str]:
    """A method's points less the default method's, and the interval.

    >>> gap({"value": 0.021, "low": -0.012, "high": 0.054})
    ('tie: -2.1', '(-5.4 to +1.2)')
    """
    value, high, low = _points(behind, "+z.1f", scale=-100)
    word = {"behind": "", "tie": "tie: ", "ahead": "wins: "}[standing(behind)]
    return f"{word}{value}", f"({low} to {high})"


def ranking(comparison: Comparison, length: str) -> list[str]:
    """The methods, those that catch most first."""
    methods = comparison["methods"]
    return sorted(methods, key=lambda name: -methods[name]["at"][length]["caught"]["value"])


def findings(comparison: Comparison, length: str) -> list[str]:
    """How the learned filter stands at one length; nothing if it was fitted to these people."""
    methods = comparison["methods"]
    rivals: dict[Placing, list[str]] = {"ahead": [], "tie": [], "behind": []}
    for name in ranking(comparison, length):
        if behind := methods[name]["at"][length]["behind"]:
            rivals[standing(behind)].append(methods[name]["title"])

    clauses = [f"{verb} {_listed(rivals[kind])}" for kind, verb in _VERBS.items() if rivals[kind]]
    if rivals["behind"]:
        clauses.append("beats the rest" if clauses else "beats every other method")
    if not clauses:
        return []
    *others, last = clauses
    placings = f"{', '.join(others)}, and {last}" if others else last
    sentences = [f"At {length} flips the learned filter {placings}."]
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
    if all(result["held_out"] for result in comparison["methods"].values()):
        return ""
    seen = comparison["seen_in_fitting"]
    reason = (
        f"The shipped models were fitted to at least {seen:,} of these sequences."
        if seen
        else "Your own model may have been fitted to these people."
    )
    return f"{reason} The figures marked * are therefore not held-out accuracy."


def marked_title(comparison: Comparison, method: str) -> str:
    result = comparison["methods"][method]
    return result["title"] + ("" if result["held_out"] else "*")


def _points(estimate: Estimate, spec: str, scale: int = 100) -> list[str]:
    parts = estimate["value"], estimate["low"], estimate["high"]
    return [format(scale * part, spec) for part in parts]


def _listed(titles: list[str]) -> str:
    return " and ".join(titles) if len(titles) < 3 else f"{len(titles)} methods"
