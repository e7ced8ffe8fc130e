"""Bayes factors and models in words. They are kept as logs throughout, so none overflows."""

import math

from fakecoin.study.counts import Grouping, Outcome
from fakecoin.study.evidence import CLAIMS, Claim, Model

STRONG = math.log(10)
"""The log Bayes factor at which we call a question answered."""

CLAIM_WORDS: dict[Claim, str] = {
    "same_side": "Same-side bias",
    "heads": "Heads or tails bias",
    "tossers": "Tossers differ",
    "coins": "Coins differ",
}
UNTESTABLE_WORDS: dict[Claim, str] = {
    "same_side": "needs starting sides",
    "heads": "needs heads and tails",
    "tossers": "needs two tossers with starting sides",
    "coins": "needs two coins with heads and tails",
}
THESIS_MODEL_WORDS = {
    "null": "No bias",
    "simple": "One same-side bias for all",
    "tossers": "It differs between tossers",
    "coins": "It differs between coins",
    "both": "It differs between both",
}
OUTCOME_WORDS: dict[Outcome, str] = {"same_side": "Same side", "heads": "Heads"}
GROUP_WORDS: dict[Grouping, str] = {"tossers": "tosser", "coins": "coin"}


def describe_model(model: Model) -> str:
    """
    >>> describe_model(frozenset({"tossers", "same_side"}))
    'Same-side bias, tossers differ'
    """
    claims = ", ".join(CLAIM_WORDS[claim] for claim in CLAIMS if claim in model)
    return claims.capitalize() or "No bias"
