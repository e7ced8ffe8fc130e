import math
import tracemalloc
from collections import defaultdict
from copy import deepcopy
from itertools import product

import numpy as np
import pytest

from fakecoin.detect.paper import PaperFilter
from fakecoin.errors import InputError
from fakecoin.files import read_sequences
from fakecoin.flips import parse_flips
from fakecoin.simulate import Drift, IdealCoin
from fakecoin.simulate.kernel import systematic_ancestors

EPSILON, DELTA = 0.2, 0.15


def drift_steps(p, betas, delta):
    """Every outcome of the paper's equation 4.2, with its probability."""
    turns = [(False, 1 - delta), (True, delta)] if delta else [(False, 1)]
    ps = [
        (p + turn * (1 - 2 * p) + EPSILON * p * (1 - p) * xi, chance / 2)
        for turn, chance in turns
        for xi in (-1, 1)
    ]
    each_beta = [
        [
            ((-beta if turn else beta) + EPSILON * (beta + 1) * (1 - beta) * xi, chance / 2)
            for turn, chance in turns
            for xi in (-1, 1)
        ]
        for beta in betas
    ]
    for outcome in product(ps, *each_beta):
        values, chances = zip(*outcome, strict=True)
        yield values[0], values[1:], math.prod(chances)


def heads_given_window(p, betas, q):
    """Equation 3.1 for every window, newest flip first."""
    return {
        window: p
        + sum(m * beta for m, beta in zip(window, betas, strict=False))
        / (2 ** (len(window) + 1) * chance)
        for window, chance in q.items()
    }


def overshoot(p, betas, q):
    """Above 1 when equation 3.1 leaves [0, 1]: the factor by which the covariances are too big."""
    chances = heads_given_window(p, betas, q).values()
    return max((max(chances) - p) / (1 - p), (p - min(chances)) / p)


def exact_likelihood(signs, p, betas, q, delta, seen=()):
    """The probability of the flips, summed over every path of the signal."""
    heads = heads_given_window(p, betas, q)
    first = heads[seen] if signs[0] > 0 else 1 - heads[seen]
    if len(signs) == 1:
        return first
    later = defaultdict(float)
    for window, sign in product(q, (-1, 1)):
        chance = heads[window] if sign > 0 else 1 - heads[window]
        later[(sign, *window)[: len(betas)]] += q[window] * chance
    seen = (signs[0], *seen)[: len(betas)]
    total = 0
    for next_p, next_betas, chance in drift_steps(p, betas, delta):
        if overshoot(next_p, next_betas, later) > 1:
            next_p, next_betas = p, betas
        if (excess := overshoot(next_p, next_betas, later)) > 1:
            next_betas = [0.9 * beta / excess for beta in betas]
        total += chance * exact_likelihood(signs[1:], next_p, next_betas, later, delta, seen)
    return first * total


def state_after(detector, text):
    state = detector.start()
    for flip in parse_flips(text):
        state = detector.step(state, flip[None])
    return state


@pytest.mark.parametrize(("text", "lags"), [("HTHTH", 1), ("HHHTH", 1), ("HHH", 2), ("HTT", 2)])
def test_the_posterior_matches_an_exact_enumeration(text, lags):
    signs = [1 if flip == "H" else -1 for flip in text]
    trivial, changing = (
        exact_likelihood(signs, 0.5, (0.0,) * lags, {(): 1.0}, delta) for delta in (0, DELTA)
    )
    joint = np.array([trivial / 4, changing / 4, 0.5 ** len(text) / 2])

    detector = PaperFilter(250_000, lags, Drift(EPSILON, DELTA), p_spread=0, covariance_spread=0)
    state = state_after(detector, text)

    assert state.posterior[0] == pytest.approx(joint / joint.sum(), abs=0.0015)
    assert state.log_evidence[0] == pytest.approx(math.log(joint[:2].sum() / joint[2]), abs=0.005)


def test_the_evidence_is_the_product_of_the_predictions():
    batch = np.array(list(product((0, 1), repeat=9)), dtype=np.int8)
    detector = PaperFilter(200, covariance_spread=0.4)
    trace = detector.trace(batch)
    assert state_after(detector, "T" * 8).p_heads == pytest.approx(trace.p_heads[0, 8], abs=1e-6)
    predicted = np.where(batch == 1, trace.p_heads, 1 - trace.p_heads)
    assert trace.log_evidence == pytest.approx(np.log(2 * predicted).cumsum(axis=1), abs=1e-4)
    # So it averages one over a fair coin's sequences, which is what Ville's inequality needs.
    assert np.exp(trace.log_evidence[:, -1]).mean() == pytest.approx(1, abs=1e-4)


def test_the_estimates_find_a_markov_chains_covariances():
    turns = np.random.default_rng(3).random(600) < 0.7
    text = "".join("TH"[side] for side in turns.cumsum() % 2)
    steady = PaperFilter(4000, lags=2, drift=Drift(0.005, 0))
    # A chain that switches with chance 0.7 has covariances (1 - 2·0.7)^lag.
    assert state_after(steady, text).estimates[0] == pytest.approx([0.5, -0.4, 0.16], abs=0.08)


@pytest.mark.parametrize("text", ["H" * 100, "HT" * 50, "T" * 2000 + "H", "HT" * 1000 + "TT"])
def test_extreme_sequences_are_fake(text):
    assert PaperFilter().judge(text).verdict == "fake"


def test_the_fakers_outlive_a_long_honest_start():
    honest = IdealCoin().sample(1000, rng=0)[0]
    path = PaperFilter().evidence_paths([np.append(honest, [1, 0] * 100)])[0]
    assert path[999] < 0
    assert path[-1] > math.log(20)


def test_a_step_leaves_its_state_as_it_was():
    detector = PaperFilter(100)
    state = state_after(detector, "HT" * 10)
    before = deepcopy(vars(state))
    detector.step(state, np.array([1], dtype=np.int8))
    np.testing.assert_equal(vars(state), before)


def test_resampling_never_copies_a_particle_of_weight_zero():
    for weights in np.float32([[0, 0.5, 0, 0.5, 0], [0, 0, 0, 0, 1]]):
        for uniform in (0.0, 0.3, np.nextafter(1, 0)):
            assert weights[systematic_ancestors(weights, uniform)].min() > 0


@pytest.mark.parametrize("state", [PaperFilter().start(2), PaperFilter(2000).start()])
def test_a_state_that_does_not_fit_the_filter_or_the_flips_is_refused(state):
    with pytest.raises(InputError, match="state of this filter"):
        PaperFilter().step(state, np.array([1]))


def test_settings_out_of_range_are_named():
    with pytest.raises(InputError, match="particles must be between 2 and 250,000, not 1,000,000"):
        PaperFilter(particles=10**6)


def test_it_catches_most_people_within_100_flips(data_dir):
    files = [
        file
        for file in (data_dir / "human").glob("*.csv")
        if not file.name.startswith(("tapping", "single"))
    ]
    people = np.stack([s.flips[:100] for s in read_sequences(files).sequences if len(s.flips) > 99])
    threshold = np.quantile(PaperFilter().scores(IdealCoin().sample(100, 1500, rng=0)), 0.95)
    assert (PaperFilter().scores(people) > threshold).mean() >= 0.58


def test_many_particles_need_little_more_than_two_copies_of_their_windows():
    detector = PaperFilter(particles=20_000, lags=8)
    windows = 20_000 * 2**8 * 4
    tracemalloc.start()
    try:
        judgement = detector.judge("HT" * 10)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3 * windows
    assert judgement.score == pytest.approx(0.29293, abs=1e-4)  # As in release 0.1.0.


@pytest.mark.parametrize("detector", [PaperFilter(301, lags=5), PaperFilter(5000, lags=2)])
def test_typed_pasted_and_batched_flips_agree_to_the_last_digit(detector):
    texts = ["HT" * 70, "HHTHHTT" * 20]
    batched = detector.trace(np.stack([parse_flips(text) for text in texts])).log_evidence
    for text, path in zip(texts, batched, strict=True):
        assert detector.evidence_paths([text])[0].tolist() == path.tolist()
        assert state_after(detector, text).log_evidence[0] == path[-1]
