"""The bit counts against plain loops over text."""

import numpy as np
import pytest

from fakecoin.detect.learned.features import DEPTH, MEMORY, blank_history, look, to_signs
from fakecoin.flips import parse_flips, to_text
from fakecoin.simulate import IdealCoin

MIRROR = str.maketrans("HT", "TH")


def view_of(text):
    return look(np.concatenate([blank_history(1), to_signs(parse_flips(text)[None])]))


def recalled(text, depth, patterns):
    """Repeats less switches after the patterns, and their number, older cases counting less."""
    surplus = cases = 0
    for age in range(1, MEMORY):
        end = len(text) - age
        if end >= depth and text[end - depth : end] in patterns:
            weight = (1, 0.75, 0.5)[age // 64]
            cases += weight
            surplus += weight if text[end] == text[end - 1] else -weight
    return surplus, cases


@pytest.mark.parametrize("length", [1, 2, 13, 64, 65, 66, 129, 192, 193, 300])
@pytest.mark.parametrize("motif", [300, 23, 1])
def test_recall_counts_what_followed_each_pattern(length, motif):
    text = (to_text(IdealCoin().sample(motif, rng=3)[0]) * 300)[:length]
    recall = view_of(text).recall
    for depth in range(1, DEPTH + 1):
        pattern = text[-depth:]
        for kind, patterns in enumerate([{pattern}, {pattern, pattern.translate(MIRROR)}]):
            found = recall.surplus[depth - 1, kind, -1, 0], recall.cases[depth - 1, kind, -1, 0]
            assert found == recalled(text, depth, patterns)


def test_later_flips_change_no_earlier_feature():
    text = to_text(IdealCoin().sample(260, rng=1)[0])
    assert np.array_equal(view_of(text).features[:, :230], view_of(text[:230]).features)


def test_features_stay_small_on_extreme_input():
    for text in ("H" * 300, "HT" * 150, "H" * 70 + "T" * 70):
        assert np.abs(view_of(text).features).max() < 5
