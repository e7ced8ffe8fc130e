"""Each score against the same formula written slowly and plainly."""

import math
from collections import Counter, defaultdict
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fakecoin.detect import METHODS, get_detector
from fakecoin.detect.baselines.contexts import ContextTree, Oracle
from fakecoin.errors import InputError
from fakecoin.flips import parse_flips

BASELINES = [method for method in METHODS if method not in ("learned", "paper")]
texts = st.text("HT", min_size=20, max_size=90)


def score(method, text):
    return get_detector(method).judge(text).score


def runs(text):
    return [len(list(run)) for _, run in groupby(text)]


def stretches(text, width):
    return [text[start : start + width] for start in range(len(text) - width + 1)]


def expected_runs(flips, length):
    """Two runs at the ends need one switch each; those inside need two."""
    return 2 / 2**length + (flips - length - 1) / 2 ** (length + 1)


@given(texts)
def test_varga_scores_the_longest_run(text):
    assert score("varga", text) == -max(runs(text))


@given(texts)
def test_run_lengths_is_the_papers_error_metric(text):
    counts = Counter(runs(text))
    squares = sum((counts[k] - expected_runs(len(text), k)) ** 2 for k in range(1, 13))
    assert score("run-length", text) == pytest.approx(math.sqrt(squares / len(text)))


@given(texts)
def test_long_runs_counts_runs_that_reach_four_to_seven(text):
    observed = [sum(run >= k for run in runs(text)) for k in range(4, 8)]
    expected = [2 / 2**k + (len(text) - k) / 2**k for k in range(4, 8)]
    assert score("long-runs", text) == pytest.approx(
        math.dist(np.sqrt(observed), np.sqrt(expected))
    )


@given(texts)
def test_binomial_compares_head_counts_with_the_binomial(text):
    squares = 0
    for width in (3, 4, 5, 6):
        heads = Counter(stretch.count("H") for stretch in stretches(text, width))
        for count in range(width + 1):
            squares += (heads[count] - heads.total() * math.comb(width, count) / 2**width) ** 2
    assert score("binomial", text) == pytest.approx(math.sqrt(squares / len(text)))


@given(texts)
def test_frequency_is_pearsons_statistic_over_contexts(text):
    counts = Counter(stretches(text, 4))
    pairs = [(counts[c + "H"], counts[c + "T"]) for c in set(stretches(text[:-1], 3))]
    pearson = stats.chisquare(pairs, axis=1).statistic.sum()
    assert score("frequency", text) == pytest.approx(math.sqrt(pearson))


@given(texts)
def test_static_is_the_distance_of_probability_and_covariances(text):
    signs = 2.0 * parse_flips(text) - 1
    covariances = [np.cov(signs[lag:], signs[:-lag], bias=True)[0, 1] for lag in (1, 2, 3)]
    distance = math.hypot(text.count("H") / len(text) - 0.5, *covariances)
    assert score("static", text) == pytest.approx(distance * math.sqrt(len(text)), abs=1e-9)


@given(texts)
def test_combined_adds_its_five_checks(text):
    flips = len(text)
    squares = sum(
        (stretches(text, width).count("".join(pattern)) - (flips - width + 1) / 2**width) ** 2
        for width in range(2, 7)
        for pattern in product("HT", repeat=width)
    )
    lone, switches = runs(text).count(1) - (flips + 2) / 4, len(runs(text)) - (flips + 1) / 2
    total = 0.5 * score("binomial", text) + 6 * score("frequency", text)
    total += (2 * math.sqrt(squares) + lone + switches) / math.sqrt(flips)
    assert score("combined", text) == pytest.approx(total)


@given(texts)
def test_runs_test_agrees_with_the_exact_binomial_test(text):
    rejected = stats.binomtest(len(runs(text)) - 1, len(text) - 1).pvalue <= 0.05
    assert (get_detector("runs-test").judge(text).verdict == "fake") == rejected


@given(st.text("HT", min_size=1, max_size=90), st.integers(1, 5), st.booleans())
def test_oracle_guesses_the_commonest_follower(text, depth, expects_switch):
    leads, expected = defaultdict(int), []
    for position, flip in enumerate(text):
        context = text[position - depth : position] if position >= depth else position
        switch_to_heads = expects_switch and text[position - 1 : position] == "T"
        expected.append(leads[context] > 0 if leads[context] else switch_to_heads)
        leads[context] += 1 if flip == "H" else -1
    (guesses,) = Oracle(depth, expects_switch).guesses(parse_flips(text)[None])
    assert guesses.tolist() == expected


def weighted_probability(text, context, depth, prior):
    """Willems, Shtarkov and Tjalkens's recursion. A flip too early for a child is fair there."""
    after = [text[end] for end in range(len(context), len(text)) if text[:end].endswith(context)]
    heads, tails = after.count("H"), after.count("T")
    as_leaf = stats.betabinom.pmf(heads, len(after), prior, prior) / math.comb(heads + tails, heads)
    if len(context) == depth:
        return as_leaf
    children = math.prod(weighted_probability(text, side + context, depth, prior) for side in "HT")
    too_early = text.startswith(context) and len(text) > len(context)
    return (as_leaf + children * (0.5 if too_early else 1)) / 2


@given(st.text("HT", min_size=1, max_size=50), st.integers(0, 3), st.sampled_from([0.5, 3.0]))
def test_context_tree_multiplies_up_to_the_weighted_probability(text, depth, prior):
    expected = math.log(weighted_probability(text, "", depth, prior) * 2 ** len(text))
    (found,) = ContextTree(depth, prior).scores(parse_flips(text)[None])
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("method", BASELINES)
def test_a_batch_is_judged_like_its_sequences_alone(method):
    rng = np.random.default_rng(0)
    sequences = [rng.integers(2, size=length) for length in [60] * 20 + [0, 5, 20, 61, 333]]
    together = get_detector(method).judge_all(sequences)
    for flips, judgement in zip(sequences, together, strict=True):
        alone = get_detector(method).judge(flips)
        assert (alone.verdict, alone.score) == (judgement.verdict, pytest.approx(judgement.score))


@pytest.mark.parametrize("method", BASELINES)
def test_short_sequences_are_too_short_and_plain_alternation_is_fake(method):
    judgements = get_detector(method).judge_all(["", "H", "HT" * 9 + "H", "HT" * 50, "HT" * 5_000])
    assert [one.verdict for one in judgements] == ["too short"] * 3 + ["fake"] * 2
    assert judgements[2].score is None


@pytest.mark.parametrize("method", [method for method in BASELINES if method != "varga"])
def test_a_held_key_is_fake(method):
    assert {one.verdict for one in get_detector(method).judge_all(["H" * 200, "T" * 200])} == {
        "fake"
    }


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"'vargas'.*varga"):
        get_detector("vargas")
